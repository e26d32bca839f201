"""The models as a job sees them. Each part is loaded on first use."""

from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np
from safetensors import SafetensorError

from models.arrays import Floats, Pixels
from models.encoder.image import ImageEncoder
from models.encoder.text import TextEncoder
from models.encoder.weights import Weights, weights_folder
from models.graphs import Precision, graph_file
from models.pool.faults import DamagedCacheError
from models.runtime.device import CPU
from models.runtime.session import RuntimeSession

GPU_BATCH = 8  # bounds the video memory


class Engine:
    def __init__(
        self,
        open_image: Callable[[], ImageEncoder],
        open_text: Callable[[], TextEncoder],
        open_nsfw: Callable[[], RuntimeSession],
        *,
        threads: int = 1,
        batch_size: int = 1,
    ) -> None:
        self._open_image, self._open_text, self._open_nsfw = open_image, open_text, open_nsfw
        self._threads, self._batch_size = threads, batch_size
        self._networks: dict[Path, RuntimeSession] = {}

    @classmethod
    def local(cls, precision: Precision = "int8", threads: int = 1, weights: Weights | None = None) -> Self:
        """An engine on the CPU of this very process, for training and benchmarks. The weights must be there."""
        source = weights or Weights(weights_folder())
        return cls(
            lambda: ImageEncoder(RuntimeSession(graph_file(source, "image", precision), CPU, threads)),
            lambda: TextEncoder(RuntimeSession(graph_file(source, "text", precision), CPU, threads), source),
            lambda: RuntimeSession(graph_file(source, "open_nsfw", precision), CPU, threads),
            threads=threads,
        )

    @cached_property
    def _image(self) -> ImageEncoder:
        return self._open_image()

    @cached_property
    def _text(self) -> TextEncoder:
        return self._open_text()

    @cached_property
    def _nsfw(self) -> RuntimeSession:
        return self._open_nsfw()

    def warm_up(self) -> None:
        """Load the image tower now, so that the first picture does not wait for it."""
        _ = self._image

    def encode(self, pictures: Sequence[Pixels]) -> Floats:
        """A unit vector for each picture, the quick way, with similar patches merged."""
        starts = range(0, len(pictures), self._batch_size)
        return np.concatenate([self._image.encode(pictures[start : start + self._batch_size]) for start in starts])

    def encode_patches(self, pixels: Pixels) -> tuple[Floats, Floats]:
        """The picture's unit vector, and the grid of its patches' vectors, with none merged."""
        return self._image.encode_patches(pixels)

    def read(self, texts: Sequence[str]) -> Floats:
        """A unit vector for each text."""
        try:
            return self._text.read(texts)
        except (FileNotFoundError, SafetensorError) as error:
            raise DamagedCacheError("the weights cannot be read") from error

    def nsfw(self, inputs: Floats) -> Floats:
        """open_nsfw's chances that each picture is safe, and that it is not."""
        return self._nsfw.apply(inputs)

    def network(self, path: Path, inputs: Floats) -> Floats:
        """Run a small ONNX file that has one input and one output, on the CPU."""
        if path not in self._networks:
            try:
                self._networks[path] = RuntimeSession(path, CPU, self._threads)
            except DamagedCacheError as error:  # it is no part of the cache, so rebuilding that would not help
                raise RuntimeError(str(error)) from error
        return self._networks[path].apply(inputs)
