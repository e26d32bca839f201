import base64
import subprocess
import sys

import pytest
from PIL import Image

from models.errors import PictureError
from models.pictures.svg import draw_svg
from tests.fixtures.pictures import saved, shown

RED = saved(Image.new("RGB", (4, 4), "red"))


def svg(body, size='viewBox="0 0 20 10"', before=""):
    spaces = 'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'
    return f"{before}<svg {spaces} {size}>{body}</svg>".encode()


def embedding(data, kind="png"):
    return svg(
        f'<image width="20" height="10" xlink:href="data:image/{kind};base64,{base64.b64encode(data).decode()}"/>'
    )


@pytest.mark.parametrize(
    ("size", "expected"),
    [
        ('viewBox="0 0 20 10"', (800, 400)),
        ('width="10mm" height="20mm"', (400, 800)),
        ('width="1em" height="1em"', (800, 800)),
    ],
)
def test_the_longest_side_is_as_asked_and_the_ground_is_clear(size, expected):
    image = shown(draw_svg(svg('<rect width="5" height="5" fill="blue"/>', size)))
    assert image.size == expected
    assert image.getpixel((2, 2)) == (0, 0, 255, 255)
    assert image.getpixel((expected[0] - 1, expected[1] - 1))[3] == 0


def test_styles_entities_inner_references_and_inner_pictures_are_drawn():
    body = '<style>rect{fill:&ink;}</style><defs><rect id="a" width="20" height="10"/></defs><use xlink:href="#a"/>'
    for drawing in (svg(body, before='<!DOCTYPE svg [<!ENTITY ink "red">]>'), embedding(RED)):
        assert shown(draw_svg(drawing, 40)).getpixel((20, 10)) == (255, 0, 0, 255)


@pytest.mark.parametrize("family", ["Arial", "sans-serif", "monospace"])
def test_text_is_drawn_whatever_font_it_names(family):
    assert shown(draw_svg(svg(f'<text y="8" font-size="8" font-family="{family}">Hi</text>'), 80)).getbbox()


def test_no_file_and_no_address_is_opened(tmp_path, monkeypatch):
    (tmp_path / "private.png").write_bytes(RED)
    monkeypatch.chdir(tmp_path)
    path = (tmp_path / "private.png").as_posix()
    for target in (path, "private.png", f"file://{path}", "#/../private.png", "&place;", "&#112;rivate.png"):
        for body in (
            f'<image width="20" height="10" href="{target}"/>',
            f'<image width="20" height="10" xmlns:l="http://www.w3.org/1999/xlink" l:href="{target}"/>',
            f'<filter id="f"><feImage xlink:href="{target}"/></filter><rect width="20" height="10" filter="url(#f)"/>',
        ):
            drawing = svg(body, before=f'<!DOCTYPE svg [<!ENTITY place "{path}">]>')
            assert shown(draw_svg(drawing, 40)).getbbox() is None, body


def test_bad_drawings_are_refused(forms, tmp_path):
    (tmp_path / "private.txt").write_text("private")
    outside = f'<!DOCTYPE svg [<!ENTITY e SYSTEM "{(tmp_path / "private.txt").as_uri()}">]>'
    laughs = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    for drawing, cause in (
        (b"", "damaged"),
        (b"<html/>", "damaged"),
        (svg("<g>" * 5000 + "</g>" * 5000), "damaged"),
        (svg("<text>&e;</text>", before=outside), "damaged"),
        (svg("<text>&e9;</text>", before=f'<!DOCTYPE svg [<!ENTITY e0 "ha ha ha ha ha ha">{laughs}]>'), "damaged"),
        (svg(" " * 10_000_000), "10 MB"),
        (embedding(forms.read("900-megapixels.png")), "120 megapixels"),
        (embedding(svg('<image href="private.png"/>'), "svg+xml"), "SVG"),
    ):
        with pytest.raises(PictureError, match=cause):
            draw_svg(drawing)


def test_the_drawing_process_starts_without_numpy():
    check = "import sys, models.pictures.svg, models.pictures.render; assert 'numpy' not in sys.modules"
    subprocess.run([sys.executable, "-c", check], check=True)
