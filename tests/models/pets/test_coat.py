import numpy as np
import pytest

from models.pets.coat import LENGTH, cielab, coat_of, fur_in

DARK, LIGHT = (60, 40, 25), (200, 160, 110)


def disc(side=200):
    rows, columns = np.indices((side, side))
    return np.hypot(rows - side / 2, columns - side / 2) < side * 0.4


def striped(width, side=200):
    return np.where((np.indices((side, side))[1] // width % 2)[..., None], DARK, LIGHT).astype(np.uint8)


def distance(one, other):
    first, second = (coat_of(fur_in(pixels, disc(len(pixels))), np.zeros(2)).numbers for pixels in (one, other))
    return np.linalg.norm(first - second)


@pytest.mark.parametrize(
    ("colour", "published"),
    [((255, 255, 255), (100, 0, 0)), ((0, 0, 0), (0, 0, 0)), ((255, 0, 0), (53.24, 80.09, 67.2))],
)
def test_colours_have_their_published_cielab_values(colour, published):
    assert cielab(np.array([colour], np.uint8))[0] == pytest.approx(published, abs=0.05)


def test_the_background_does_not_count():
    on_grass, on_snow = striped(10), striped(10)
    on_grass[~disc()], on_snow[~disc()] = (0, 200, 0), (255, 255, 255)
    assert distance(on_grass, on_snow) < 1


def test_stripes_are_nearer_to_stripes_than_to_patches_of_the_same_colours():
    assert 2 * distance(striped(10), striped(13)) < distance(striped(10), striped(100))


def test_swatches_give_each_colour_its_share():
    pixels = np.full((100, 100, 3), LIGHT, np.uint8)
    pixels[:25] = DARK
    light, dark = fur_in(pixels, np.ones((100, 100), bool)).swatches
    assert (light.colour, dark.colour) == (LIGHT, DARK)
    assert dark.share == pytest.approx(0.25, abs=0.01)


@pytest.mark.parametrize("mask", [np.ones((1, 1), bool), np.ones((1, 400), bool), np.eye(400, dtype=bool)])
def test_the_thinnest_mask_gives_finite_numbers(mask):
    numbers = coat_of(fur_in(np.zeros((*mask.shape, 3), np.uint8), mask), np.zeros(2)).numbers
    assert np.isfinite(numbers).sum() == LENGTH
