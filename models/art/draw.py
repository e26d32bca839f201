"""Drawing a file of art. This runs in a light process."""

from pathlib import Path

from models.errors import PictureError
from models.pictures.folders import is_svg
from models.pictures.limits import MAX_BYTES, TOO_MANY_BYTES
from models.pictures.picture import Rendered
from models.pictures.render import render
from models.pictures.svg import draw_svg


def draw_file(path: Path, side: int) -> Rendered:
    if path.stat().st_size > MAX_BYTES:
        raise PictureError(TOO_MANY_BYTES)
    return (draw_svg if is_svg(path) else render)(path.read_bytes(), side)
