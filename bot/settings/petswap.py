from pydantic import Field

from bot.settings.section import Folder, Section


class PetswapSettings(Section):
    gallery: Folder | None = None
    """A folder of cat and dog photos to match against. They show on stream without approval."""
    credit: str = Field(default="", max_length=100)
    """Who took the photos in that folder, as the cards should say it."""
    download: bool = True
    """With no folder, fetch the 7,390 Oxford pet photos once (790 MB)."""
