"""Opening bytes with the one decoder that their signature names, within the limits."""

import io
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice

from PIL import BmpImagePlugin, GifImagePlugin, Image, JpegImagePlugin, PngImagePlugin, TiffImagePlugin
from PIL.ImageFile import ImageFile

from models.errors import PictureError
from models.pictures.limits import MAX_BYTES, MAX_FRAMES, TOO_MANY_BYTES, TOO_MANY_PIXELS, check_extent
from models.pictures.signatures import Format, format_of

_ANIMATED: tuple[Format, ...] = ("GIF", "PNG", "WebP", "AVIF")  # further frames of the rest are pages or depth maps
_PNG_CHUNKS = {b"IHDR", b"PLTE", b"IDAT", b"IEND", b"tRNS", b"iCCP", b"eXIf", b"acTL", b"fcTL", b"fdAT"}
_MOST_PNG_CHUNKS = 100_000
_JPEG_END = b"\xff\xd9"
_JPEG_SCAN = re.compile(rb"\xff\xda\x00[\x08\x0a\x0c\x0e][\x01-\x04]")
_MOST_JPEG_SCANS = 100  # encoders write about ten, and each is a pass over the whole picture


@dataclass(frozen=True)
class Source:
    """A picture whose header has been read and found within the limits."""

    image: ImageFile
    frames: int
    end_added: bool  # a JPEG that may have been cut short


@contextmanager
def opened(data: bytes) -> Iterator[Source]:
    """Open a picture. Whatever its decoder raises inside the block becomes a PictureError."""
    if len(data) > MAX_BYTES:
        raise PictureError(TOO_MANY_BYTES)
    name = format_of(data)
    warnings.filterwarnings("ignore", module=r"PIL\.")  # about broken metadata, and sizes within our own limits
    try:
        image = _read_header(name, data)
        check_extent(image.size)
        frames = _count_frames(image, data) if name in _ANIMATED else 1
        check_extent(image.size, frames)
        yield Source(image, frames, end_added=name == "JPEG" and not data.endswith(_JPEG_END))
    except (PictureError, ImportError):
        raise
    except Image.DecompressionBombError:
        raise PictureError(TOO_MANY_PIXELS) from None
    except MemoryError:
        raise PictureError("That picture needs more memory than is free.") from None
    except Exception as error:  # on damaged bytes, decoders raise nearly every built-in kind
        raise PictureError(f"That {name} picture is damaged or cut short.") from error


def _read_header(name: Format, data: bytes) -> ImageFile:
    # The last three load large libraries, which wait until a picture needs them.
    match name:
        case "JPEG":
            return JpegImagePlugin.JpegImageFile(io.BytesIO(_whole_jpeg(data)))
        case "PNG":
            return PngImagePlugin.PngImageFile(io.BytesIO(_bare_png(data)))
        case "GIF":
            return GifImagePlugin.GifImageFile(io.BytesIO(data))
        case "BMP":
            return BmpImagePlugin.BmpImageFile(io.BytesIO(data))
        case "TIFF":
            return TiffImagePlugin.TiffImageFile(io.BytesIO(data))
        case "WebP":
            from PIL.WebPImagePlugin import WebPImageFile

            return WebPImageFile(io.BytesIO(data))
        case "AVIF":
            from PIL.AvifImagePlugin import AvifImageFile

            return AvifImageFile(io.BytesIO(data))
        case "HEIC":
            from pi_heif import HeifImageFile

            heic: ImageFile = HeifImageFile(io.BytesIO(data))
            return heic


def _whole_jpeg(data: bytes) -> bytes:
    """Some cameras leave the end marker out, which no viewer minds."""
    if next(islice(_JPEG_SCAN.finditer(data), _MOST_JPEG_SCANS, None), None):
        raise ValueError("too many scans")
    return data if data.endswith(_JPEG_END) else data + _JPEG_END


def _bare_png(data: bytes) -> bytes:
    """Only the chunks that bear on the look: editors leave notes so long that Pillow refuses the file."""
    whole = memoryview(data)
    kept, start = [whole[:8]], 8
    for _ in range(_MOST_PNG_CHUNKS):
        end = start + 12 + int.from_bytes(whole[start : start + 4])
        kind = data[start + 4 : start + 8]
        if kind in _PNG_CHUNKS:
            kept.append(whole[start:end])
        if kind == b"IEND" or end >= len(data):
            return b"".join(kept)
        start = end
    raise ValueError("too many chunks")


def _count_frames(image: ImageFile, data: bytes) -> int:
    if isinstance(image, GifImagePlugin.GifImageFile):
        return _count_gif_frames(data)
    frames: int = getattr(image, "n_frames", 1)
    return frames


def _count_gif_frames(data: bytes) -> int:
    """A GIF declares no count, and Pillow would walk a million frames to find it. This stops at the limit."""

    def palette_bytes(flags: int) -> int:
        return 6 << (flags & 7) if flags & 0x80 else 0

    frames, at = 0, 13 + palette_bytes(data[10])
    while frames <= MAX_FRAMES and at + 10 < len(data) and data[at] in b",!":
        if data[at] == ord(","):
            frames += 1
            at += 11 + palette_bytes(data[at + 9])
        else:
            at += 2
        while at < len(data) and data[at]:
            at += data[at] + 1
        at += 1
    return max(frames, 1)
