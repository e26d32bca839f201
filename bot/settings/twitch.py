from bot.settings.section import Section


class TwitchSettings(Section):
    client_id: str = ""
    """The client id of your Twitch app. Empty leaves Twitch off."""
    channel: str = ""
    """The channel to join. Empty means the channel of the account that logs in."""
