"""Which messages each recent answer stands on, so that it can go when they do."""

from collections import deque
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field

_REMEMBERED_REQUESTS = 2000


@dataclass
class Trail:
    id: str  # of the chat core's messages
    channel_id: int
    sources: set[int]  # the command, and the messages that held its pictures
    attachments: dict[int, int] = field(default_factory=dict)  # each one that was read, with its message
    answers: set[int] = field(default_factory=set)
    withdrawn: bool = False


class Trails:
    def __init__(self) -> None:
        self._trails: deque[Trail] = deque(maxlen=_REMEMBERED_REQUESTS)

    def start(self, command_id: int, channel_id: int) -> Trail:
        self._trails.append(Trail(f"discord:{command_id}", channel_id, {command_id}))
        return self._trails[-1]

    def standing_on(self, message_ids: Collection[int]) -> list[Trail]:
        return [trail for trail in self._live() if not trail.sources.isdisjoint(message_ids)]

    def missing_a_picture(self, message_id: int, remaining: Collection[int]) -> list[Trail]:
        """Those that read an attachment which an edit has taken out of this message."""
        return [
            trail
            for trail in self._live()
            if any(held_in == message_id and read not in remaining for read, held_in in trail.attachments.items())
        ]

    def answered_by(self, message_ids: Collection[int]) -> list[Trail]:
        return [trail for trail in self._live() if not trail.answers.isdisjoint(message_ids)]

    def _live(self) -> Iterator[Trail]:
        return (trail for trail in self._trails if not trail.withdrawn)
