"""Which art stays off the stream: a shipped list, and the streamer's own choices over it."""

import re
import tomllib
from pathlib import Path

from bot.art.piece import Piece
from bot.storage.database import Database

_LIST = Path(__file__).with_name("hidden.toml")


class Hidden:
    def __init__(self, database: Database) -> None:
        self._chosen = database.table("hidden art", bool)
        lists = {name: "|".join(patterns) for name, patterns in tomllib.loads(_LIST.read_text("utf-8")).items()}
        self._emoji = re.compile(lists["emoji"])
        self._openclipart = re.compile(lists["openclipart"])
        self._web = re.compile(rf"\b(?:{lists['web']})\b", re.IGNORECASE)

    def __contains__(self, piece: Piece) -> bool:
        if piece.id in self._chosen:
            return self._chosen[piece.id]
        if piece.collection == "emoji":
            return bool(self._emoji.fullmatch(piece.title))
        return piece.collection == "openclipart" and bool(self._openclipart.match(piece.path.stem))

    def covers(self, description: str) -> bool:
        """Whether art from the web that is described like this is of a kind that the list hides."""
        return bool(self._web.search(description))

    async def set(self, piece_id: str, hidden: bool) -> None:
        await self._chosen.put(piece_id, hidden)
