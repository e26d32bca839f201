"""A name for what a picture shows."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Label:
    name: str
    score: float  # 0 to 1
