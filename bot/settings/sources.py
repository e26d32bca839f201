from typing import Literal, TypeAlias, get_args

from pydantic import Field

from bot.settings.section import Section

SourceName: TypeAlias = Literal["iconify", "pixabay", "pexels", "openclipart", "openverse", "commons"]


class SourceSettings(Section):
    use: tuple[SourceName, ...] = get_args(SourceName)
    """The sites that are asked for art and photos. Pixabay and Pexels also need a key. An empty list asks none."""
    seconds: float = Field(default=8, gt=0, le=20)
    """How many seconds a viewer waits for the sites when the library has nothing."""
