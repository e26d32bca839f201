from dataclasses import astuple

import numpy as np
import pytest

from models.label import Label
from models.pictures.region import Region
from models.tasks.figures import MOST_FIGURES, Figure, cast_of, regions_in
from training.datasets.groups import Group

LEFT, MIDDLE, RIGHT = (Region(third / 3, 0.25, (third + 1) / 3, 0.75) for third in range(3))


def marks(regions):
    return Group(None, regions).cores(56)[..., 0] * np.linspace(1, 0.9, 56 * 56).reshape(56, 56)


def cast(whole, *close):
    """Each figure is given as its best labels, which stand in for its vector."""
    figures = [Figure(whole, None), *map(Figure, close, (LEFT, MIDDLE, RIGHT))]
    found = cast_of(figures, lambda scores: [Label(*pair) for pair in scores.items()])
    return [(sighting.label.name, sighting.region) for sighting in found.sightings], found.strangers


def test_the_marks_that_the_finder_learns_lead_back_to_figures_that_touch():
    found = regions_in(marks([LEFT, MIDDLE, RIGHT]))
    assert np.array(sorted(map(astuple, found))) == pytest.approx(
        np.array([astuple(region) for region in (LEFT, MIDDLE, RIGHT)]), abs=0.04
    )


def test_a_crowd_costs_no_more_than_the_most_figures():
    crowd = [Region(x / 3, y / 3, (x + 1) / 3, (y + 1) / 3) for x in range(3) for y in range(3)]
    assert len(regions_in(marks(crowd))) == MOST_FIGURES


def test_a_group_is_named_best_first_and_its_strangers_are_counted():
    assert cast({"A": 0.9}, {"A": 0.6}, {"C": 0.1}, {"B": 0.8}) == ([("B", RIGHT), ("A", LEFT)], 1)


def test_one_figure_that_was_cut_up_keeps_its_own_name():
    assert cast({"Trio": 0.8, "One": 0.2}, {"One": 0.9}, {"One": 0.9}) == ([("Trio", None), ("One", None)], 0)


def test_a_close_up_speaks_where_the_whole_is_in_doubt():
    assert cast({}, {"A": 0.7, "B": 0.1}) == ([("A", LEFT), ("B", None)], 0)
    assert cast({}, {}) == ([], 0)
