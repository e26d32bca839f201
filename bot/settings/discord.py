from bot.settings.section import Section


class DiscordSettings(Section):
    stream_channel: int | None = None
    """The id of the one Discord channel whose commands reach the stream."""
