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
from models.pictures.limits import MAX_FRAMES, TOO_MANY_PIXELS, check_extent, check_size
from models.pictures.signatures import Format, format_of

_ANIMATED: tuple[Format, ...] = ("GIF", "PNG", "WebP", "AVIF")  # further frames of the rest are pages or depth maps
_PNG_CHUNKS = {b"IHDR", b"PLTE", b"IDAT", b"IEND", b"tRNS", b"iCCP", b"eXIf", b"acTL", b"fcTL", b"fdAT"}
_JPEG_END = b"\xff\xd9"
_JPEG_SCAN = re.compile(rb"\xff\xda\x00[\x08\x0a\x0c\x0e][\x01-\x04]")
_MOST_JPEG_SCANS = 100  # encoders write about ten, and each is a pass over the whole picture
_FREE_READS = 100_000
_BYTES_A_READ = 100  # what earns one more; a GIF, which has the smallest parts, takes two reads for 256 bytes


class _Metered(io.BytesIO):
    """Headers are parsed in Python, so a file made of millions of tiny parts could hold a process for minutes."""

    reads = 0

    def read(self, size: int | None = -1, /) -> bytes:
        self.reads += 1
        if self.reads > _FREE_READS + self.tell() // _BYTES_A_READ:
            raise PictureError("That picture is made of too many parts.")
        return super().read(size)


@dataclass(frozen=True)
class Source:
    """A picture whose header has been read and found within the limits."""

    image: ImageFile
    frames: int
    end_added: bool  # a JPEG that may have been cut short


@contextmanager
def opened(data: bytes) -> Iterator[Source]:
    """Open a picture. Whatever its decoder raises inside the block becomes a PictureError."""
    check_size(len(data))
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
            return JpegImagePlugin.JpegImageFile(_Metered(_whole_jpeg(data)))
        case "PNG":
            return PngImagePlugin.PngImageFile(_Metered(_bare_png(data)))
        case "GIF":
            return GifImagePlugin.GifImageFile(_Metered(data))
        case "BMP":
            return BmpImagePlugin.BmpImageFile(_Metered(data))
        case "TIFF":
            return TiffImagePlugin.TiffImageFile(_Metered(data))
        case "WebP":
            from PIL.WebPImagePlugin import WebPImageFile

            return WebPImageFile(_Metered(data))
        case "AVIF":
            from PIL.AvifImagePlugin import AvifImageFile

            return AvifImageFile(_Metered(data))
        case "HEIC":
            from pi_heif import HeifImageFile

            heic: ImageFile = HeifImageFile(_Metered(data))
            return heic


def _whole_jpeg(data: bytes) -> bytes:
    """Some cameras leave the end marker out, which no viewer minds."""
    if next(islice(_JPEG_SCAN.finditer(data), _MOST_JPEG_SCANS, None), None):
        raise ValueError("too many scans")
    return data if data.endswith(_JPEG_END) else data + _JPEG_END


def _bare_png(data: bytes) -> bytes:
    """Only the chunks that bear on the look: editors leave notes so long that Pillow refuses the file."""
    file = _Metered(data)
    kept = [file.read(8)]
    while head := file.read(8):
        rest = file.read(int.from_bytes(head[:4]) + 4)
        if head[4:] in _PNG_CHUNKS:
            kept += head, rest
        if head[4:] == b"IEND":
            break
    return b"".join(kept)


def _count_frames(image: ImageFile, data: bytes) -> int:
    if isinstance(image, GifImagePlugin.GifImageFile):
        return _count_gif_frames(_Metered(data))
    frames: int = getattr(image, "n_frames", 1)
    return frames


def _count_gif_frames(file: _Metered) -> int:
    """A GIF declares no count, and Pillow would walk a million frames to find it. This stops at the limit."""

    def skip_palette(flags: int) -> None:
        file.seek(6 << (flags & 7) if flags & 0x80 else 0, io.SEEK_CUR)

    skip_palette(file.read(13)[10])
    frames = 0
    while frames <= MAX_FRAMES and (kind := file.read(1)) in (b",", b"!"):
        if kind == b",":
            frames += 1
            skip_palette(file.read(9)[8])
        file.read(1)  # a frame's code size, or an extension's label
        while length := int.from_bytes(file.read(1)):
            file.seek(length, io.SEEK_CUR)
    return max(frames, 1)
