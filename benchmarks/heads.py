"""What screening, the heads of `!classify` and a viewer's own words add to the encoder's time."""

import argparse
import asyncio
import statistics
from pathlib import Path

from benchmarks.timing import milliseconds
from models.pictures.folders import picture_files
from models.pictures.picture import Picture
from models.runtime.cores import usable_cores
from models.service import ModelService
from models.tasks.choices import choice_shares
from models.tasks.labels import name_picture
from models.tasks.screening import SPELLED_OUT, Blocked, is_unfit
from models.tasks.spot import spot
from models.tasks.style import style_of
from models.tasks.subjects import read_subjects
from models.vision import Vision


async def measure(models: ModelService, number: int, picture: Picture) -> dict[str, float]:
    """Each step gets a Vision of its own, so that none finds the vector remembered."""

    async def classify(vision: Vision) -> None:
        vector, _ = await asyncio.gather(vision.look(picture), spot(vision, picture))
        name_picture(vector)
        style_of(vector)

    async def screen(vision: Vision) -> None:
        await is_unfit(vision, picture, await Blocked.of(vision, list(SPELLED_OUT)))

    async def choose(vision: Vision) -> None:
        options = [f"{number} red socks", f"{number} blue socks"]
        choice_shares(await read_subjects(vision, options), await vision.look(picture))

    encoder = await milliseconds(Vision(models).look(picture))
    steps = {"The heads add": classify, "Screening adds": screen, "Two new phrases add": choose}
    added = {name: await milliseconds(step(Vision(models))) - encoder for name, step in steps.items()}
    return {"Decoding and the encoder take": encoder, **added}


async def report(files: list[Path]) -> None:
    async with ModelService(device="cpu", workers=1, threads=usable_cores()) as models:
        await models.wait_ready()
        rows = [await measure(models, number, Picture.of(file.read_bytes())) for number, file in enumerate(files)]
    medians = {name: statistics.median(row[name] for row in rows) for name in rows[0]}
    encoder = next(iter(medians.values()))
    for name, median in medians.items():
        print(f"{name} {median:.1f} ms at the median, {median / encoder:.0%} of the encoder's time")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photos", type=Path, help="a folder")
    parser.add_argument("--count", type=int, default=40)
    options = parser.parse_args()
    asyncio.run(report(picture_files(options.photos)[: options.count]))


if __name__ == "__main__":
    main()
