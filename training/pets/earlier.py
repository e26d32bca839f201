"""The first PetSwap: 24 numbers for a coat, and the nearest pet within a cluster."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray
from PIL import Image
from sklearn.cluster import KMeans, MeanShift
from sklearn.mixture import GaussianMixture

from models.arrays import Floats, Pixels
from models.pets.coat import Mask

PHOTOS_IN_A_CLUSTER = 8800 // 440
COMPONENTS = 15
_GREYS = 256


def coat_numbers(pixels: Pixels, mask: Mask) -> Floats:
    """Means and deviations in RGB and YCbCr, an HSV histogram of eight bins, and four numbers of grey co-occurrence."""
    image = Image.fromarray(pixels)
    rgb, ycbcr, hsv = (np.asarray(image.convert(mode))[mask] for mode in ("RGB", "YCbCr", "HSV"))
    moments = [moment(colours, axis=0) for colours in (rgb, ycbcr) for moment in (np.mean, np.std)]
    histogram = np.bincount(hsv // 128 @ (4, 2, 1), minlength=8) / len(hsv)
    return np.concatenate([*moments, histogram, _co_occurrence(np.asarray(image.convert("L")), mask)], dtype=np.float32)


def _co_occurrence(grey: Pixels, mask: Mask) -> list[float]:
    """Contrast, homogeneity, energy and correlation, between each pixel and the one to its right."""
    both = mask[:, :-1] & mask[:, 1:]
    left, right = grey[:, :-1][both].astype(int), grey[:, 1:][both].astype(int)
    squares, shares = (left - right) ** 2, np.bincount(left * _GREYS + right) / len(left)
    return [squares.mean(), (1 / (1 + squares)).mean(), float(np.linalg.norm(shares)), np.corrcoef(left, right)[0, 1]]


def clusterings(asked: Floats, gallery: Floats, seed: int) -> dict[str, NDArray[np.bool_]]:
    """For each method, queries x gallery: whether the two lie in the same cluster."""
    clusters = max(len(gallery) // PHOTOS_IN_A_CLUSTER, 1)
    methods = {
        f"k-means (k = {clusters})": KMeans(clusters, random_state=seed),
        "mean shift": MeanShift(bin_seeding=len(gallery) > PHOTOS_IN_A_CLUSTER),
        "Gaussian mixture": _mixture(min(COMPONENTS, clusters), seed),
    }
    known = gallery.astype(np.float64)
    fitted = {name: method.fit(known) for name, method in methods.items()}
    return {name: one.predict(asked.astype(np.float64))[:, None] == one.predict(known) for name, one in fitted.items()}


def plot_choices(gallery: Floats, path: Path, seed: int) -> None:
    """The elbow by which k was chosen, and the criteria by which the number of components was."""
    known = gallery.astype(np.float64)
    counts = [count for count in (1, 2, 3, 5, 8, 11, 15, 20, 26, 33, 45, 60, 80) if count < len(known)]
    mixtures = {count: _mixture(count, seed).fit(known) for count in counts[:10]}
    figure = Figure((9, 3.4), layout="constrained")
    charts: Sequence[tuple[str, Mapping[str, Sequence[float]]]] = (
        ("k", {"sum of squared errors": [KMeans(count, random_state=seed).fit(known).inertia_ for count in counts]}),
        (
            "components",
            {"AIC": [m.aic(known) for m in mixtures.values()], "BIC": [m.bic(known) for m in mixtures.values()]},
        ),
    )
    for axes, (across, curves) in zip(figure.subplots(1, 2), charts, strict=True):
        for name, values in curves.items():
            axes.plot(counts[: len(values)], values, ".-", label=name)
        axes.set(xlabel=across)
        axes.legend()
    figure.savefig(path, dpi=100)


def _mixture(components: int, seed: int) -> GaussianMixture:
    return GaussianMixture(components, reg_covar=1e-3, random_state=seed)  # YCbCr's means follow from RGB's
