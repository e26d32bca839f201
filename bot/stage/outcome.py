"""How a request for the stream ended."""

from enum import StrEnum


class Outcome(StrEnum):
    SHOWN = "shown"
    DENIED = "denied"
    EXPIRED = "expired"
    WITHDRAWN = "withdrawn"
