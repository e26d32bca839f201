"""The running bot, as the pages see it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from models.service import ModelStatus

from bot.chat.context import Services
from bot.chat.dispatch import Dispatcher
from bot.platforms.platform import Platform


@dataclass(frozen=True)
class RunningBot:
    services: Services
    dispatcher: Dispatcher
    platforms: Mapping[str, Platform]
    model_status: Callable[[], ModelStatus]
