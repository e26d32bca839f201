"""How much a picture may ask of the machine. Each limit is well above what people bring."""

from models.errors import PictureError

MAX_BYTES = 50_000_000
MAX_PIXELS = 120_000_000
MAX_SIDE = 65_535  # decoders keep a pointer for each row, so a thin picture can cost far more than its area
MAX_FRAMES = 2_000
MAX_ANIMATION_PIXELS = 400_000_000  # frames times pixels
MAX_SVG_BYTES = 10_000_000

TOO_MANY_BYTES = f"That file is too big: the limit is {MAX_BYTES // 10**6} MB."
TOO_MANY_PIXELS = f"That picture is too big: the limit is {MAX_PIXELS // 10**6} megapixels."


def check_size(size: int) -> None:
    """Refuse a file of `size` bytes if that is past the limit."""
    if size > MAX_BYTES:
        raise PictureError(TOO_MANY_BYTES)


def check_extent(size: tuple[int, int], frames: int = 1) -> None:
    """Refuse a picture by what its header declares, before any of it is decoded."""
    pixels = size[0] * size[1]
    if pixels > MAX_PIXELS:
        raise PictureError(TOO_MANY_PIXELS)
    if max(size) > MAX_SIDE:
        raise PictureError(f"That picture is too long: the limit is {MAX_SIDE:,} pixels a side.")
    if frames > MAX_FRAMES:
        raise PictureError(f"That animation is too long: the limit is {MAX_FRAMES:,} frames.")
    if frames * pixels > MAX_ANIMATION_PIXELS:
        raise PictureError(
            f"That animation is too big: the limit is {MAX_ANIMATION_PIXELS // 10**6} megapixels over all its frames."
        )
