import numpy as np
import pytest

from models.pets.coat import LENGTH, LENGTH_WITHOUT_TEXTURE
from models.pets.search import CoatIndex


@pytest.mark.parametrize("length", [LENGTH, LENGTH_WITHOUT_TEXTURE])
def test_search_is_exact_while_the_index_grows(length):
    query, *coats = np.random.default_rng(0).normal(10, 5, (301, LENGTH)).astype(np.float32)
    index = CoatIndex()
    assert list(index.nearest(query, 3)) == []
    for count, coat in enumerate(coats, 1):
        index.add(count - 1, coat)
        distances = np.linalg.norm((np.array(coats[:count]) - query)[:, :length], axis=1)
        expected = [(place, pytest.approx(distances[place])) for place in np.argsort(distances)[:3]]
        assert list(index.nearest(query[:length], 3)) == expected
