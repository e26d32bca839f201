"""Recipes and reproductions are found by their files, so there is no list to edit."""

import importlib
import pkgutil
from types import ModuleType

from training.errors import TrainingError


def names_in(package: ModuleType) -> list[str]:
    return [found.name.replace("_", "-") for found in pkgutil.iter_modules(package.__path__) if found.name[0] != "_"]


def load(package: ModuleType, name: str) -> ModuleType:
    if name not in names_in(package):
        raise TrainingError(f"There is no {name!r}. Choose from: {', '.join(names_in(package))}.")
    return importlib.import_module(f"{package.__name__}.{name.replace('-', '_')}")
