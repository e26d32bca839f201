from typing import Annotated

from pydantic import AfterValidator, Field

from bot.chat.parse import PREFIX
from bot.chat.viewer import Role
from bot.settings.section import Section

Alias = Annotated[
    str, Field(pattern=rf"^{PREFIX}?\w+$"), AfterValidator(lambda name: name.removeprefix(PREFIX).casefold())
]


class CommandSettings(Section):
    """A key that is left out keeps what the command declares."""

    enabled: bool | None = None
    """Whether the bot answers this command."""
    role: Role | None = None
    """The lowest role that may use it."""
    cooldown: float | None = Field(default=None, ge=0)
    """Seconds that a viewer waits between uses. Moderators never wait."""
    aliases: tuple[Alias, ...] | None = None
    """Other names for it."""
