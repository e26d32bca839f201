import re
from typing import Annotated

from pydantic import AfterValidator, Field

from bot.settings.section import Section

_HOST = re.compile(r"(?:https?://)?((?:\*\.)?[\w-]+(?:\.[\w-]+)*|\[[0-9a-f:]+\])\.?(:\d+)?/?")


def _plain_host(entry: str) -> str:
    found = _HOST.fullmatch(entry.lower())
    if found is None:
        raise ValueError('write a host alone, such as "example.com", "*.example.com" or "192.168.1.5:8000"')
    return found[1].encode("idna").decode() + (found[2] or "")


class PictureSettings(Section):
    hosts: tuple[Annotated[str, AfterValidator(_plain_host)], ...] = ()
    """Hosts to fetch links from, besides the big picture sites. Whoever runs one can see this PC's address."""

    contact: str = Field(default="", pattern=r"^[ -~]*$")
    """An email or web address at which picture sites can reach you. Empty means your Twitch channel's page."""
