from typing import Annotated

from pydantic import Field

from bot.settings.section import Section


class LogoSettings(Section):
    brands: tuple[Annotated[str, Field(min_length=1, max_length=60)], ...] = ()
    """More brands for !logo, by name. For one that is little known, use !teach with a picture."""
