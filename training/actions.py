"""What each command of `clipartbot-train` does."""

from collections.abc import Sequence
from pathlib import Path
from types import ModuleType
from typing import cast

from models.shipped import MANIFEST, Manifest
from training import fitted, recipes, reproductions
from training.datasets.idx import holds_idx
from training.datasets.sources import SOURCES
from training.downloads import fetch_encoder, fetch_set
from training.errors import TrainingError
from training.recipe import Comparison, Recipe, Reproduction, Run
from training.report.curves import load_curves
from training.report.scores import Scores
from training.scan import load, names_in


async def get_data(name: str, data: Path) -> None:
    source = next((source for source in SOURCES if source.name == name), None)
    if source is None:
        raise TrainingError(f"There is no {name!r}. Choose from: {', '.join(source.name for source in SOURCES)}.")
    await fetch_set(source, data / name)
    print(f"Credit: {source.credit}.")
    print(f"{source.directions} The folder is {data / name}." if source.directions else f"It is in {data / name}.")


async def fit(run: Run, architecture: str | None, epochs: int, side: int | None, report: Path) -> None:
    if run.out.exists() and any(run.out.iterdir()) and not (run.out / fitted.SEEN).exists():
        raise TrainingError(f"{run.out} holds other files. Choose another --out.")
    architecture = architecture or ("convolutional" if holds_idx(run.data) else fitted.HEAD)
    if architecture == fitted.HEAD:
        await fetch_encoder()
    scores = await fitted.fit(run, architecture, epochs, side)
    _record(scores, run.out)
    _show(scores, run.out.name, run.out, report)


async def make(name: str, run: Run, report: Path) -> None:
    recipe = cast(Recipe, await _ready(recipes, name))
    run.out.mkdir(parents=True, exist_ok=True)
    await recipe.make(run)
    scores = await recipe.evaluate(run)
    _record(scores, run.out)
    _show(scores, name, run.out, report)


async def evaluate(name: str, run: Run, report: Path) -> None:
    if not (run.out / MANIFEST).exists():
        choices = ", ".join(names_in(recipes))
        raise TrainingError(f"There is no model at {run.out}. Name a fitted model's folder, or one of: {choices}.")
    if name in names_in(recipes):
        scores = await cast(Recipe, await _ready(recipes, name)).evaluate(run)
    else:
        if Manifest.read(run.out).encoder:
            await fetch_encoder()
        scores = await fitted.evaluate(run)
    _show(scores, Path(name).name, run.out, report)


async def reproduce(name: str, run: Run) -> None:
    reproduction = cast(Reproduction, await _ready(reproductions, name))
    print(_comparison_text(await reproduction.reproduce(run)))


async def _ready(package: ModuleType, name: str) -> ModuleType:
    module = load(package, name)
    if getattr(module, "USES_ENCODER", True):
        await fetch_encoder()
    return module


def _record(scores: Scores, folder: Path) -> None:
    manifest = Manifest.read(folder)
    manifest.model_copy(update={"accuracy": {**manifest.accuracy, **scores.figures}}).write(folder)


def _show(scores: Scores, title: str, folder: Path, report: Path) -> None:
    from training.report.page import write_report

    for name, figure in scores.figures.items():
        results = scores.results.get(name)
        print(f"{name}: {figure:.2%} of {len(results):,}" if results else f"{name}: {figure:g}")
    write_report(report, title, scores, load_curves(folder))
    print(f"The model is in {folder}, and its report is {report}.")


def _comparison_text(comparisons: Sequence[Comparison]) -> str:
    lines = []
    for one in comparisons:
        published = [] if one.published is None else [f"published {one.published:.2%}"]
        measured = "quoted, not run" if one.measured is None else f"measured {one.measured:.2%}"
        lines.append(f"{one.method}: {', '.join([*published, measured])}")
        lines += [f"  substitution: {substitution}" for substitution in one.substitutions]
    return "\n".join(lines)
