"""Small pieces of English for replies."""

from collections.abc import Sequence


def listed(items: Sequence[str]) -> str:
    """As a sentence has them: A, B and C."""
    *most, last = items
    return f"{', '.join(most)} and {last}" if most else last
