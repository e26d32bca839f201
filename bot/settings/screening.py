from typing import Annotated

from pydantic import Field

from bot.settings.section import Section


class ScreeningSettings(Section):
    subjects: tuple[Annotated[str, Field(min_length=1, max_length=80)], ...] = ("gore", "hate symbols", "nudity")
    """What the bot refuses in pictures, searches and art, in plain words, such as "spiders". The check for
    pornography always runs."""
