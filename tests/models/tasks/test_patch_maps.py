import numpy as np
import pytest

from models.pictures.region import Region
from models.tasks.patch_maps import blobs


def test_each_peak_becomes_one_place_best_first():
    chances = np.zeros((10, 10), np.float32)
    chances[1:3, 1:4], chances[3, 1:4] = 0.5, 0.2  # with a fringe
    chances[7:9, 8], chances[5, 5] = 0.9, 0.05
    found = blobs(chances, least_peak=0.1, most=5)
    assert [blob.region for blob in found] == [Region(0.8, 0.7, 0.9, 0.9), Region(0.1, 0.1, 0.4, 0.3)]
    assert [blob.peak for blob in found] == pytest.approx([0.9, 0.5])
    assert len(blobs(chances, least_peak=0.1, most=1)) == 1
    assert len(blobs(np.float32(chances >= 0.5), least_peak=0.1, most=5)) == 2


def test_a_thin_region_is_cut_wide_enough_and_stays_in_the_picture():
    pixels = np.zeros((100, 200, 3), np.uint8)
    assert Region(0.35, 0.5, 0.65, 0.52).cut(pixels).shape[:2] == pytest.approx((40, 60), abs=2)
    assert Region().cut(pixels, margin=0.5).shape == pixels.shape
    assert Region(0.9, 0.9, 1, 1).cut(pixels[:1, :1]).shape == (1, 1, 3)
