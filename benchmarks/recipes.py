"""Each recipe and reproduction in full, into a temporary folder. All of them take hours."""

import argparse
import asyncio
import os
import tempfile
from collections.abc import Sequence
from pathlib import Path

from benchmarks import programs
from benchmarks.timing import heading, milliseconds, row
from training import recipes, reproductions
from training.scan import names_in


async def table(data: Path, names: Sequence[str] = (), threads: int = os.cpu_count() or 1) -> None:
    """They share one cache of vectors, empty at first, so a picture costs only the first that looks at it."""
    heading("`clipartbot-train`", "Minutes", "Core-minutes")
    with tempfile.TemporaryDirectory() as scratch, programs.just_downloaded():
        for name in names or (*names_in(recipes), *names_in(reproductions)):
            command, outputs = "reproduce", tuple[object, ...]()
            if name in names_in(recipes):
                command, outputs = "recipe", ("--out", Path(scratch, name), "--report", Path(scratch, "report"))
            before = _core_seconds()
            taken = await milliseconds(
                programs.run("training", command, name, "--data", data, "--threads", threads, *outputs)
            )
            row(f"`{command} {name}`", f"{taken / 60_000:.1f}", f"{(_core_seconds() - before) / 60:.1f}")


def _core_seconds() -> float:
    return os.times().children_user + os.times().children_system


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of data sets")
    parser.add_argument("names", nargs="*", help="default: all")
    parser.add_argument("--threads", type=int, default=os.cpu_count())
    asyncio.run(table(**vars(parser.parse_args())))
