from bot.settings.section import Folder, Section


class PetswapSettings(Section):
    gallery: Folder | None = None
    """A folder of cat and dog photos to match against."""
