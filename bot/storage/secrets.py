"""Tokens and keys: one file that only its owner can read, and the means to keep them out of logs."""

import json
import os
import re
import secrets
import threading
from collections import deque
from pathlib import Path

from bot.errors import SetupError
from models.environment import is_secret_variable
from models.files import write_atomically

_HIDDEN = "[hidden]"
# Libraries log a new token before the bot has it, so the places where tokens stand are hidden too.
_TOKEN_PLACES = re.compile(
    r"""((?:token|secret|device_code|api_key|\bkey|authorization)\\?["']?\s*[=:]\s*\\?["']?(?:(?:Bearer|OAuth|Bot) )?"""
    r"""|\b(?:Bearer|OAuth) |/(?:interactions|webhooks)/\d+/)[\w.~+=-]{8,}""",
    re.IGNORECASE,
)


class Secrets:
    """The secret "discord_token" can also be given as CLIPARTBOT_DISCORD_TOKEN, which wins; and so for each."""

    def __init__(self, path: Path) -> None:
        self._path = path
        try:
            self._saved: dict[str, str] = json.loads(path.read_bytes()) if path.exists() else {}
        except ValueError:
            raise SetupError(f"{path} is damaged. Delete it, then log in again on the dashboard.") from None
        self._retired: deque[str] = deque(maxlen=50)
        self._saving = threading.Lock()

    def get(self, name: str) -> str | None:
        return os.environ.get(_variable(name), "").strip() or self._saved.get(name)

    def set(self, **values: str | None) -> None:
        """Save several secrets in one step; None forgets one. If the disk fails, they serve until the bot stops."""
        with self._saving:
            self._retired.extend(self._saved[name] for name in values if name in self._saved)
            self._saved = {name: value.strip() for name, value in (self._saved | values).items() if value}
            write_atomically(self._path, json.dumps(self._saved, indent=2).encode())

    def api_token(self) -> str:
        if token := self.get("api_token"):
            return token
        self.set(api_token=secrets.token_urlsafe(32))
        return self._saved["api_token"]

    def redact(self, text: str) -> str:
        given = (value.strip() for name, value in os.environ.items() if is_secret_variable(name))
        for secret in (*self._saved.values(), *self._retired, *given):
            if len(secret) >= 6:
                text = text.replace(secret, _HIDDEN)
        return _TOKEN_PLACES.sub(rf"\1{_HIDDEN}", text)


def _variable(name: str) -> str:
    return f"CLIPARTBOT_{name.upper()}"
