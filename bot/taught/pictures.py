"""The copies of taught pictures that are kept, so that a new encoder can learn them again."""

from models.pictures.decode import open_picture
from models.pictures.picture import Rendered
from models.pictures.render import encode

_SIDE = 448


def kept_copy(data: bytes) -> Rendered:
    """A job for a light process: a small still with no metadata."""
    return encode(open_picture(data, _SIDE))
