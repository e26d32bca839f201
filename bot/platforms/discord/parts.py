"""What outlives a connection to Discord."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, field

from bot.chat.dispatch import Dispatcher
from bot.platforms.discord.servers import Servers
from bot.platforms.discord.trails import Trails
from bot.settings.file import SettingsFile
from bot.stage.approvals import Request as Held
from bot.stage.stage import Stage

_DOWNLOADS_AT_ONCE = 4  # so that a flood of attachments cannot fill the memory


@dataclass(frozen=True)
class Post:
    """A held picture as it stands in the moderators' channel or DM."""

    held: Held
    channel_id: int
    message_id: int


@dataclass(frozen=True)
class Parts:
    settings: SettingsFile
    dispatcher: Dispatcher
    stage: Stage
    allows_link: Callable[[str], bool]
    servers: Servers
    trails: Trails
    downloads: asyncio.Semaphore = field(default_factory=lambda: asyncio.Semaphore(_DOWNLOADS_AT_ONCE))
    posts: dict[tuple[str, int], Post] = field(default_factory=dict)  # by the request's key and where it went
