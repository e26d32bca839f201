from typing import Literal

from pydantic import Field

from bot.chat.viewer import Role
from bot.settings.section import Section


class ApprovalSettings(Section):
    hold: Literal["when watched", "always", "never"] = "when watched"
    """When strangers' pictures wait for a moderator; otherwise they stay off the stream. Watched means that the
    dashboard is open or that a moderators' channel on Discord is connected."""
    seconds: float = Field(default=120, gt=0, le=3600)
    """How many seconds a picture waits for a verdict."""
    trusted_roles: tuple[Role, ...] = ()
    """Roles whose own pictures show without approval. They are still screened."""
    trusted_sources: tuple[Literal["openclipart", "openverse", "commons"], ...] = ()
    """Open art sites whose pictures show without approval. Anybody can upload to them."""
