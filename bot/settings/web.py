from pydantic import Field

from bot.settings.section import Section


class WebSettings(Section):
    port: int = Field(default=8765, ge=0, le=65535)
    """The port of the dashboard, the overlay and the API, on 127.0.0.1. A change applies at the next start."""
