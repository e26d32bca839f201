import pytest
from PIL.ImageFont import Layout

from bot.cards import text, theme
from bot.cards.text import set_line

NAMES = [
    "żółć Việt",
    "Кошка",
    "Ελλάδα",
    "ピカチュウ 猫",
    "고양이",
    "قطة",
    "שלום",
    "बिल्ली",
    "แมว",
    "ድመት",
    "taco 🌮❤️",
    "𝓯𝓪𝓷𝓬𝔂",
]


@pytest.mark.parametrize("system_fonts", [True, False])
@pytest.mark.parametrize("name", NAMES)
def test_no_script_shows_a_missing_glyph_or_vanishes(name, system_fonts, monkeypatch):
    if not system_fonts:
        monkeypatch.setattr(text, "_system_faces", tuple)
    line = set_line(name, theme.BODY, 800)
    font = line.font.font_variant(layout_engine=Layout.BASIC)
    box = bytes(font.getmask("\U000f0000"))
    assert any(box)
    assert len(line.text) >= 3
    assert all(bytes(font.getmask(character)) != box for character in line.text)


@pytest.mark.parametrize("name", NAMES[:2])
def test_what_the_own_font_has_is_kept_as_written(name):
    assert set_line(name, theme.BODY, 800).text == name


def test_text_is_made_smaller_before_it_is_cut():
    name = "American Staffordshire terrier"
    full = set_line(name, theme.BODY, 2000).width
    assert set_line(name, theme.BODY, full - 40).text == name
    assert set_line(name, theme.BODY, full // 2).text.endswith("…")
    assert all(set_line(name * 20, theme.BODY, width).width <= width for width in range(30, 900, 97))


def test_line_breaks_and_invisible_characters_are_not_drawn():
    assert set_line(" a\n\tb\u202e\x00\ud800c ", theme.BODY, 800).text == "a bc"
