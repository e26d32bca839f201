"""The home folder, which one process owns at a time: a Twitch refresh token works only once."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

import filelock

from bot.errors import SetupError
from bot.storage.database import Database
from bot.storage.secrets import Secrets

SECRETS_FILE = "secrets.json"
ADDRESS_FILE = "address"  # of the running bot's pages


class HomeInUseError(SetupError):
    """Another copy of the bot owns this home folder."""


@dataclass(frozen=True)
class Home:
    path: Path
    database: Database
    secrets: Secrets

    @property
    def cache(self) -> Path:
        """For whatever can be made again."""
        return self.path / "cache"


@contextmanager
def open_home(path: Path) -> Iterator[Home]:
    path = path.absolute()
    with ExitStack() as stack:
        try:
            path.mkdir(mode=0o700, parents=True, exist_ok=True)
            stack.enter_context(filelock.FileLock(path / "bot.lock", timeout=0))
        except filelock.Timeout:
            raise HomeInUseError(
                f"ClipArtBot is already running with the home folder {path}. Close it, or give this one another --home."
            ) from None
        except OSError as error:
            raise SetupError(
                f"The home folder {path} cannot be used: {error.strerror}. Choose another --home."
            ) from None
        database = stack.enter_context(closing(Database(path / "bot.sqlite3")))
        yield Home(path, database, Secrets(path / SECRETS_FILE))
