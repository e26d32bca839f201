"""Encoding pictures afresh, so that nothing of a stranger's file but its look reaches OBS or Discord."""

import io
from dataclasses import replace
from math import ceil, sqrt

from PIL import Image

from models.pictures.flashing import flashes
from models.pictures.formats import Source, opened
from models.pictures.frames import Frame, decode_frames, most_telling, scaled, shrunk, telling_frame, within
from models.pictures.picture import Rendered

_MOST_FRAMES = 150
_ANIMATION_PIXELS = 16_000_000  # over all frames: this bounds the memory, the time and the file
_LONGEST_FRAME = 60_000  # milliseconds
_LARGE_PIXELS = 1_500_000
_WORKING_PIXELS = 600_000


def render(data: bytes, side: int = 800) -> Rendered:
    """The picture at most `side` long, with its transparency and its animation, unless that flashes."""
    with opened(data) as source:
        if source.frames == 1:
            return encode(shrunk(telling_frame(source, within(source.image.size, side)), side))
        frames = _bounded_frames(source, side)
        if flashes(frames):
            return encode(most_telling(frame.image for frame in frames))
        return _encode_animation(frames)


def encode(image: Image.Image) -> Rendered:
    """A still: PNG for transparency and flat colours, and for the rest JPEG, which is several times quicker."""
    file = io.BytesIO()
    bare = image.convert("RGBA" if image.has_transparency_data else "RGB")
    bare.info.clear()
    if bare.mode == "RGBA" or bare.getcolors(256):
        bare.save(file, "PNG", compress_level=2)
        return Rendered(file.getvalue(), "png")
    bare.save(file, "JPEG", quality=92, subsampling="4:4:4")
    return Rendered(file.getvalue(), "jpeg")


def is_large_still(data: bytes) -> bool:
    """Only the header is read."""
    with opened(data) as source:
        return source.frames == 1 and source.image.width * source.image.height > _LARGE_PIXELS


def working_copy(data: bytes) -> bytes:
    """A still of about a megapixel, uncompressed, to stand in for a large one so that that is decoded only once."""
    with opened(data) as source:
        pixels = source.image.width * source.image.height
        image = telling_frame(source, scaled(source.image.size, sqrt(_WORKING_PIXELS / pixels)))
        if image.width * image.height > _LARGE_PIXELS:
            image = image.resize(scaled(image.size, 2 / 3), Image.Resampling.BICUBIC)
        image.info.clear()
        file = io.BytesIO()
        image.save(file, "TIFF")
        return file.getvalue()


def _bounded_frames(source: Source, side: int) -> list[Frame]:
    """A long animation keeps its pace, and gives up some of its frames and its size."""
    stride = ceil(source.frames / _MOST_FRAMES)
    width, height = within(source.image.size, side)
    least = scaled((width, height), sqrt(_ANIMATION_PIXELS / (width * height * ceil(source.frames / stride))))
    kept: list[Frame] = []
    for index, frame in enumerate(decode_frames(source, least, range(source.frames))):
        if index % stride:
            kept[-1] = replace(kept[-1], milliseconds=kept[-1].milliseconds + frame.milliseconds)
        else:
            image = shrunk(frame.image, max(least))
            kept.append(replace(frame, image=image.resize(kept[0].image.size) if kept else image))
    return kept


def _encode_animation(frames: list[Frame]) -> Rendered:
    file = io.BytesIO()
    first, *rest = (frame.image for frame in frames)
    durations = [min(frame.milliseconds, _LONGEST_FRAME) for frame in frames]
    first.save(file, "WEBP", save_all=True, append_images=rest, duration=durations, loop=0, quality=80, method=0)
    return Rendered(file.getvalue(), "webp")
