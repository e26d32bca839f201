"""The calibration of the encoder's int8 form, and the known answer that devices are checked against."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from models.arrays import Floats
from models.art.emoji import drawings
from models.encoder.check import ANSWER_FILE, known_picture
from models.encoder.weights import CALIBRATION_FILE, REVISION, Weights, weights_folder
from models.engine import Engine
from models.pictures.decode import encoder_pixels
from models.pictures.svg import draw_svg
from models.runtime.session import RuntimeSession
from models.shipped import Manifest
from models.tasks.vocabulary import shipped_vocabulary
from training.datasets import public, sources
from training.datasets.example import Example, spread
from training.encoder_calibration import calibrate
from training.progress import progress
from training.recipe import Run
from training.report.scores import Scores


async def make(run: Run) -> None:
    photos = [*spread(public.objects(run.data).validation, 90), *spread(public.people(run.data).validation, 25)]
    art = run.some(spread([drawing for drawing in drawings() if drawing.concept], 25), 1)
    files = [photo.picture().data for photo in run.some(photos, 2)]
    files += [draw_svg(drawing.path.read_bytes()).data for drawing in art]
    texts = [wording.format(drawing.title) for drawing in art for wording in ("{}", "this is a photo of {}.")]
    with tempfile.TemporaryDirectory() as scratch:

        def open_session(graph: bytes) -> RuntimeSession:
            path = Path(scratch) / "watched.onnx"
            path.write_bytes(graph)
            return RuntimeSession(path)

        calibration = calibrate(Weights(weights_folder()), [*map(encoder_pixels, files)], texts, open_session)
    answer = Engine.local("float32").encode([known_picture()])[0]
    np.save(run.out / ANSWER_FILE, answer)
    np.savez(run.out / CALIBRATION_FILE, allow_pickle=False, drift=np.zeros_like(answer), **calibration)
    vectors = _both_ways(run, run.some(public.objects(run.data).validation, 1))
    drift = np.mean(vectors["float32"] - vectors["int8"], axis=0)
    np.savez(run.out / CALIBRATION_FILE, allow_pickle=False, drift=drift, **calibration)
    Manifest(
        recipe="clipartbot-train recipe encoder",
        data=f"Statistics of {sources.OBJECTS.credit}, {sources.PEOPLE.credit}, Twemoji and OpenMoji",
        licence="Apache-2.0",
        encoder=REVISION,
    ).write(run.out)


async def evaluate(run: Run) -> Scores:
    """How closely int8 with merged tokens follows float32, and what that costs among ImageNet's names."""
    photos, vocabulary = run.some(public.objects(run.data).test, 1), shipped_vocabulary()
    vectors, truths = _both_ways(run, photos), np.array([[vocabulary.index_of(photo.label)] for photo in photos])
    cosines = np.sum(vectors["int8"] * vectors["float32"], axis=1)
    measures = {"mean cosine": cosines.mean(), "lowest cosine": cosines.min()}
    for precision, seen in vectors.items():
        hits = np.argsort(-vocabulary.shares(seen) * vocabulary.imagenet)[:, :5] == truths
        measures |= {f"{precision}, top one": hits[:, 0].mean(), f"{precision}, top five": hits.any(axis=1).mean()}
    return Scores(measures=measures)


def _both_ways(run: Run, photos: Sequence[Example]) -> dict[str, Floats]:
    """The photos' vectors in int8, with the calibration in `run.out`, and in float32."""
    pictures, vectors = [encoder_pixels(photo.picture().data) for photo in photos], dict[str, Floats]()
    for precision in ("int8", "float32"):
        engine = Engine.local(precision, run.threads, Weights(weights_folder(), run.out / CALIBRATION_FILE))
        vectors[precision] = np.concatenate([engine.encode([pixels]) for pixels in progress(pictures, precision)])
    return vectors
