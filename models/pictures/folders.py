"""Finding and reading the pictures in a folder that people have filled by hand."""

import os
from pathlib import Path

from models.errors import PictureError
from models.pictures.limits import check_size
from models.pictures.signatures import HEAD_BYTES, format_of

_SUFFIXES = (".jpg", ".jpeg", ".jfif", ".png", ".gif", ".webp", ".avif", ".heic", ".heif", ".bmp", ".tif", ".tiff")
_SYSTEM_FOLDERS = ("__MACOSX", "@eaDir", "$RECYCLE.BIN")


def picture_files(folder: Path, *, svg: bool = False, damaged: bool = False) -> list[Path]:
    """Every picture under `folder`, sorted. Hidden files, and strays whose bytes are no picture, are left out.

    `damaged` keeps the strays that are named like pictures, for callers that report them.
    """

    def wanted(path: Path) -> bool:
        return (svg and is_svg(path)) or (damaged and path.suffix.lower() in _SUFFIXES) or _is_picture(path)

    found = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith(".") and name not in _SYSTEM_FOLDERS]
        paths = (Path(parent, name) for name in names if not name.startswith("."))
        found += [path for path in paths if path.is_file() and wanted(path)]
    return sorted(found)


def read_picture(path: Path) -> bytes:
    """A file that is past the limit is refused unread."""
    check_size(path.stat().st_size)
    return path.read_bytes()


def is_svg(path: Path) -> bool:
    return path.suffix.lower() == ".svg"


def _is_picture(path: Path) -> bool:
    try:
        with path.open("rb", buffering=0) as file:
            format_of(file.read(HEAD_BYTES))
    except (OSError, PictureError):
        return False
    return True
