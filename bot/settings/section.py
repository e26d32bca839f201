"""What all tables of config.toml have in common."""

from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, BaseModel, ConfigDict, ValidationInfo


class Section(BaseModel):
    """One table. Every key has a default, and its docstring is what the dashboard and the docs say of it."""

    model_config = ConfigDict(extra="forbid", frozen=True, str_strip_whitespace=True, use_attribute_docstrings=True)


def _beside_the_file(path: Path, info: ValidationInfo) -> Path:
    if any(not character.isprintable() and character.isascii() for character in str(path)):
        raise ValueError("a backslash in double quotes changed this path; put it in 'single quotes'")
    base: Path = info.context or Path()
    return base / path.expanduser()


Folder = Annotated[Path, AfterValidator(_beside_the_file)]  # a relative one starts at config.toml's folder
