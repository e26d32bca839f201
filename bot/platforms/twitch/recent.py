"""Twitch may send an event twice."""

from collections import OrderedDict


class RecentIds:
    def __init__(self, size: int = 5000) -> None:
        self._size = size
        self._ids: OrderedDict[str, None] = OrderedDict()

    def add(self, new: str) -> bool:
        """Remember an id, and say whether it was unknown."""
        if new in self._ids:
            return False
        self._ids[new] = None
        if len(self._ids) > self._size:
            self._ids.popitem(last=False)
        return True

    def __contains__(self, wanted: str) -> bool:
        return wanted in self._ids
