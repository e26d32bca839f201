"""All of config.toml."""

from pydantic import Field

from bot.settings.approval import ApprovalSettings
from bot.settings.clipart import ClipartSettings
from bot.settings.commands import CommandSettings
from bot.settings.discord import DiscordSettings
from bot.settings.logo import LogoSettings
from bot.settings.models import ModelSettings
from bot.settings.overlay import OverlaySettings
from bot.settings.petswap import PetswapSettings
from bot.settings.pictures import PictureSettings
from bot.settings.screening import ScreeningSettings
from bot.settings.section import Section
from bot.settings.sources import SourceSettings
from bot.settings.twitch import TwitchSettings
from bot.settings.web import WebSettings


class Settings(Section):
    twitch: TwitchSettings = TwitchSettings()
    discord: DiscordSettings = DiscordSettings()
    clipart: ClipartSettings = ClipartSettings()
    sources: SourceSettings = SourceSettings()
    pictures: PictureSettings = PictureSettings()
    logo: LogoSettings = LogoSettings()
    petswap: PetswapSettings = PetswapSettings()
    overlay: OverlaySettings = OverlaySettings()
    approval: ApprovalSettings = ApprovalSettings()
    screening: ScreeningSettings = ScreeningSettings()
    models: ModelSettings = ModelSettings()
    web: WebSettings = WebSettings()
    commands: dict[str, CommandSettings] = Field(default_factory=dict)
