"""Drawing SVG with no way for it to reach a file or the network."""

import base64
import re
from xml.etree import ElementTree

import resvg_py

from models.errors import PictureError
from models.pictures.font import FAMILY, font_path
from models.pictures.formats import opened
from models.pictures.limits import MAX_SVG_BYTES
from models.pictures.picture import Rendered
from models.pictures.signatures import format_of

_FRAGMENT = re.compile(r"#[^/\\]*")  # resvg tries an unknown target as a path, so it must not be able to climb
_EMBEDDED = re.compile(r"data:[^,]*;base64,(.*)", re.DOTALL)


def draw_svg(svg: bytes, side: int = 800) -> Rendered:
    """The drawing as a PNG whose longest side is `side`, with its transparency."""
    if len(svg) > MAX_SVG_BYTES:
        raise PictureError(f"That drawing is too big: the limit is {MAX_SVG_BYTES // 10**6} MB.")
    try:
        return Rendered(_draw(_sealed(svg), side), "png")
    except (ElementTree.ParseError, ValueError, LookupError, RecursionError) as error:
        raise PictureError("That SVG drawing is damaged.") from error


def _sealed(svg: bytes) -> ElementTree.Element:
    """The document with entities spelled out, and no reference left to anything outside it."""
    root = ElementTree.fromstring(svg)
    for element in root.iter():
        for name in [name for name in element.attrib if name.rpartition("}")[2] == "href"]:
            target = element.attrib.pop(name).strip()
            if _FRAGMENT.fullmatch(target):
                element.set("href", target)
            elif embedded := _EMBEDDED.fullmatch(target):
                element.set("href", _checked_picture(base64.b64decode(embedded[1])))
    return root


def _checked_picture(data: bytes) -> str:
    """A data address for a picture inside the drawing, once it is found within the limits."""
    with opened(data):
        return f"data:image/{format_of(data).lower()};base64,{base64.b64encode(data).decode()}"


def _draw(root: ElementTree.Element, side: int) -> bytes:
    has_text = root.find(".//{*}text") is not None
    return resvg_py.svg_to_bytes(
        svg_string=ElementTree.tostring(root, encoding="unicode"),
        width=side,
        height=side,
        dpi=96,
        skip_system_fonts=True,
        font_files=[font_path()] if has_text else None,
        font_family=FAMILY,
        serif_family=FAMILY,  # what resvg falls back on for any family that it lacks
    )
