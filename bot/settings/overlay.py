from typing import Literal

from pydantic import Field

from bot.settings.section import Section

Position = Literal[
    "top left", "top", "top right", "left", "centre", "right", "bottom left", "bottom", "bottom right", "scatter"
]


class OverlaySettings(Section):
    position: Position = "centre"
    """Where pictures appear. Scatter picks a new spot each time."""
    size: int = Field(default=42, ge=10, le=80)
    """A picture's size, in percent of the overlay's shorter side."""
    seconds: float = Field(default=6, gt=0, le=60)
    """How many seconds a picture stays."""
    at_once: int = Field(default=1, ge=1, le=6)
    """How many pictures may show together."""
    entrance: Literal["surprise", "pop", "drop", "spin", "swing", "fade"] = "surprise"
    """How a picture comes and goes. Surprise picks one of the lively ones each time."""
    volume: int = Field(default=0, ge=0, le=100)
    """How loud the chime of a new picture is. 0 is silent."""
    show_names: bool = True
    """Show who asked, if their name passes the word filter."""
    show_queue: bool = True
    """Show how many pictures are waiting."""
    per_viewer: int = Field(default=1, ge=1, le=20)
    """How many pictures one viewer may have waiting. Moderators have no limit."""
    longest_wait: float = Field(default=60, gt=0, le=600)
    """Seconds that a picture may wait for its turn. The queue takes no more than fit in this time."""
