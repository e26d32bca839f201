import re
from typing import Annotated

from pydantic import BeforeValidator

from bot.settings.section import Section


def _digits(given: object) -> str:
    found = re.fullmatch(r"(?:https://[\w.]+/channels/[0-9]+/)?([0-9]{15,20})/?", str(given).strip())
    if found is None:
        raise ValueError("this is not a Discord id; right-click the channel or user and choose Copy ID")
    return found[1]


# Text, because an id is too long for the numbers of the dashboard's JavaScript.
DiscordId = Annotated[str, BeforeValidator(_digits)]


class DiscordSettings(Section):
    stream_channel: DiscordId | None = None
    """The id or link of the one Discord channel whose commands reach the stream."""
    approval_channel: DiscordId | None = None
    """The id or link of a moderators' channel, where held pictures are posted with buttons to approve or deny them."""
    approval_user: DiscordId | None = None
    """The id of a Discord user who gets held pictures as direct messages, and may approve them."""
