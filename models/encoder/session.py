"""What the encoder needs of a runtime."""

from collections.abc import Mapping, Sequence
from typing import Any, Protocol

from numpy.typing import NDArray

from models.arrays import Floats


class Session(Protocol):
    @property
    def input_names(self) -> Sequence[str]: ...

    def run(self, outputs: Sequence[str], inputs: Mapping[str, NDArray[Any]], /) -> Sequence[Floats]: ...
