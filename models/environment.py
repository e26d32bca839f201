"""What the bot's process, its workers and the training package must agree on about the machine."""

from pathlib import Path

import platformdirs


def default_home() -> Path:
    return platformdirs.user_data_path("clipartbot", appauthor=False)


def is_secret_variable(name: str) -> bool:
    return name.startswith("CLIPARTBOT_") and name.endswith(("TOKEN", "KEY"))
