from bot.settings.section import Section


class WebSettings(Section):
    port: int = 8765
    """The port of the dashboard, the overlay and the API, on 127.0.0.1."""
