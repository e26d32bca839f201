import numpy as np
import pytest
from PIL import Image

from bot.cards import theme
from bot.cards.box import Box
from bot.cards.card import Card
from bot.cards.labels import labels_card
from models.label import Label
from tests.fixtures.pictures import difference, saved, scene, shown

BOX = Box(100, 100, 400, 40)


def count(image, colour, row):
    return (np.abs(np.asarray(image, int)[row] - colour).max(axis=-1) < 20).sum()


def test_every_form_is_upright_and_in_its_colours_on_the_card(forms):
    area = Card().area
    place = area.cut_left(area.height)[0].fitted(forms.photo.size)
    for path in forms.same:
        card = shown(labels_card(path.read_bytes(), "cat", [Label("cat", 0.9)], "a photo"))
        expected = forms.photo.convert("L") if "grey" in path.name else forms.photo
        assert difference(card.crop((place.left, place.top, place.right, place.bottom)), expected) < 3, path.name


def test_the_best_labels_bar_is_as_long_as_its_score():
    def longest_bar(score):
        card = shown(labels_card(saved(scene()), "cat", [Label("cat", score), Label("dog", 0.1)], None))
        right = card.crop((theme.HEIGHT, 0, *card.size))
        return max(count(right, theme.ACCENT, row) for row in range(100, 200, 3))

    assert longest_bar(0.4) / longest_bar(0.8) == pytest.approx(0.5, abs=0.02)


@pytest.mark.parametrize("size", [(1, 1), (5000, 2), (2, 5000)])
def test_odd_pictures_and_long_words_stay_within_the_margins(size):
    labels = [Label("W" * 500, 1.0)] * 7
    pixels = np.asarray(shown(labels_card(saved(scene(size)), "W" * 500, labels, "W" * 500)), int)
    assert np.abs(pixels[:, -theme.MARGIN + 8 :] - theme.GROUND).max() < 10
    assert np.abs(pixels[-theme.MARGIN + 8 :] - theme.GROUND).max() < 10


def test_swatches_are_as_wide_as_their_shares():
    card = Card()
    card.swatches(BOX, [(255, 0, 0), (0, 255, 0)], [1, 3])
    assert count(card.image, (255, 0, 0), 120) == pytest.approx(100, abs=2)
    assert count(card.image, (0, 255, 0), 120) == pytest.approx(300, abs=2)


def test_an_outline_surrounds_a_part_of_the_picture_and_leaves_it_visible():
    card = Card()
    place = card.picture(Box(0, 0, 400, 400), Image.new("RGB", (20, 10), "blue"))
    part = place.part(0.25, 0.5, 0.75, 1)
    assert part == Box(100, 200, 200, 100)
    card.outline(part, tag="Pepsi")
    assert card.image.getpixel((part.left - 3, 250)) == theme.ACCENT
    assert count(card.image.crop((100, 0, 300, 400)), (0, 0, 255), 250) >= 196


def test_a_tag_at_the_edge_stays_on_the_card():
    box = Card().tag(theme.WIDTH - 10, -30, "Coca-Cola")
    assert box.right <= theme.WIDTH
    assert box.top >= 0
