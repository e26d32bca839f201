from bot.settings.section import Section


class OverlaySettings(Section):
    seconds: float = 6
    """How long a picture stays."""
