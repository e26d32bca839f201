"""The typeface that installs with the package, so that text looks the same on every machine."""

from importlib.resources import files

FAMILY = "Nunito"


def font_path() -> str:
    return str(files("fontpkg_nunito") / "files" / "Nunito[wght].ttf")
