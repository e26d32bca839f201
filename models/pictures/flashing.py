"""Whether an animation flashes fast enough to harm someone, after the rule of three flashes a second."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate

from PIL import Image

from models.pictures.frames import Frame

_GRID = 8  # cells a side
_LEAST_AREA = 0.2
_MOMENT = 80  # milliseconds within which cells count as changing together, unlike those under a moving figure
_LEAST_SWING = 0.1  # of the display's light
_MOST_SWINGS = 6  # a second; a flash is one up and one down
_LINEAR = [round(255 * (level / 255) ** 2.2) for level in range(256)]


def flashes(frames: Sequence[Frame]) -> bool:
    """Judged as it loops, over a dark scene and a light one, in brightness and in pure red."""
    loop = sum(frame.milliseconds for frame in frames)
    repeats = 2 + 1000 // loop
    starts = list(accumulate([frame.milliseconds for frame in frames] * repeats, initial=0))
    grids = [frame.image.convert("RGBA").resize((_GRID, _GRID), Image.Resampling.BOX) for frame in frames]
    for scene in ("black", "white"):
        for measure in zip(*(_measures(grid, scene) for grid in grids), strict=True):
            cells = zip(*measure, strict=True)
            together = Counter(swing for levels in cells for swing in _fast_swings(levels * repeats, starts))
            if max(together.values(), default=0) >= _LEAST_AREA * _GRID**2:
                return True
    return False


def _measures(grid: Image.Image, scene: str) -> tuple[bytes, bytes]:
    light = Image.alpha_composite(Image.new("RGBA", grid.size, scene), grid).convert("RGB").point(_LINEAR * 3)
    return light.convert("L", (0.2126, 0.7152, 0.0722, 0)).tobytes(), light.convert("L", (1, -2, -2, 0)).tobytes()


def _fast_swings(levels: Sequence[int], starts: Sequence[int]) -> set[tuple[int, int]]:
    """The moment and direction of each swing that is one too many within a second."""
    swings = [(starts[index], direction) for index, direction in _swings(levels)]
    pairs = zip(swings, swings[_MOST_SWINGS:], strict=False)
    return {(time // _MOMENT, direction) for (earlier, _), (time, direction) in pairs if time - earlier < 1000}


def _swings(levels: Sequence[int]) -> Iterator[tuple[int, int]]:
    """Each index at which the level has turned round and gone far enough, and which way."""
    peak, direction = levels[0], 1
    for index, level in enumerate(levels):
        change = (level - peak) * direction
        if change > 0:
            peak = level
        elif -change >= 255 * _LEAST_SWING:
            peak, direction = level, -direction
            yield index, direction
