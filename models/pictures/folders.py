"""Finding the pictures in a folder that people have filled by hand."""

import os
from pathlib import Path

from models.errors import PictureError
from models.pictures.signatures import HEAD_BYTES, format_of

_SYSTEM_FOLDERS = ("__MACOSX", "@eaDir", "$RECYCLE.BIN")


def picture_files(folder: Path, *, svg: bool = False) -> list[Path]:
    """Every picture under `folder`, sorted. Hidden files, and strays whose bytes are no picture, are left out."""
    found = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith(".") and name not in _SYSTEM_FOLDERS]
        paths = (Path(parent, name) for name in names if not name.startswith("."))
        found += [path for path in paths if path.is_file() and ((svg and is_svg(path)) or _is_picture(path))]
    return sorted(found)


def is_svg(path: Path) -> bool:
    return path.suffix.lower() == ".svg"


def _is_picture(path: Path) -> bool:
    try:
        with path.open("rb", buffering=0) as file:
            format_of(file.read(HEAD_BYTES))
    except (OSError, PictureError):
        return False
    return True
