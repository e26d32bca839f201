"""SQLite, as tables of typed records that are read from memory and on disk before a write returns."""

import asyncio
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from typing import TypeVar

from pydantic import TypeAdapter

from bot.errors import SetupError

Record = TypeVar("Record")

# One script for each version of the format. A released one is never edited.
MIGRATIONS = ("CREATE TABLE records (kind TEXT NOT NULL, key TEXT NOT NULL, json BLOB NOT NULL, UNIQUE (kind, key));",)


class Database:
    def __init__(self, path: Path, migrations: Sequence[str] = MIGRATIONS) -> None:
        self._connection = sqlite3.connect(path, check_same_thread=False)
        try:
            _migrate(self._connection, path, migrations)
            self._connection.execute("PRAGMA journal_mode = WAL")
        except BaseException as error:
            self._connection.close()
            if isinstance(error, sqlite3.DatabaseError):
                raise SetupError(
                    f"{path} cannot be opened: {error}. Restore it, or move it away to start anew."
                ) from None
            raise
        # One thread, so that writes land in order and never hold up the event loop.
        self._thread = ThreadPoolExecutor(1, "database")

    def table(self, kind: str, record: type[Record]) -> "Table[Record]":
        """Load all records of one kind: dataclasses or pydantic models. Only the one owner of a kind calls this."""
        adapter = TypeAdapter(record)
        query = "SELECT key, json FROM records WHERE kind = ? ORDER BY rowid"
        rows = self._thread.submit(lambda: self._connection.execute(query, (kind,)).fetchall()).result()
        return Table(self, kind, adapter, {key: adapter.validate_json(json) for key, json in rows})

    async def write(self, kind: str, put: Mapping[str, bytes], delete: Sequence[str]) -> None:
        def transact() -> None:
            with self._connection as connection:
                connection.executemany("DELETE FROM records WHERE kind = ? AND key = ?", [(kind, k) for k in delete])
                connection.executemany("REPLACE INTO records VALUES (?, ?, ?)", [(kind, *row) for row in put.items()])

        await asyncio.wrap_future(self._thread.submit(transact))

    def close(self) -> None:
        self._thread.shutdown()
        self._connection.close()


class Table(Mapping[str, Record]):
    """Records by key, oldest write first."""

    def __init__(self, database: Database, kind: str, adapter: TypeAdapter[Record], records: dict[str, Record]) -> None:
        self._database, self._kind, self._adapter, self._records = database, kind, adapter, records

    async def put(self, key: str, record: Record) -> None:
        await self.change(put={key: record})

    async def delete(self, *keys: str) -> None:
        await self.change(put={}, delete=keys)

    async def change(self, put: Mapping[str, Record], delete: Sequence[str] = ()) -> None:
        """Delete and write several records: all of them, or none."""

        async def save() -> None:
            await self._database.write(self._kind, {k: self._adapter.dump_json(r) for k, r in put.items()}, delete)
            for key in (*delete, *put):
                self._records.pop(key, None)
            self._records.update(put)

        # A caller that is cancelled must not leave the disk and the memory apart.
        await asyncio.shield(save())

    def __getitem__(self, key: str) -> Record:
        return self._records[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._records)

    def __len__(self) -> int:
        return len(self._records)


def _migrate(connection: sqlite3.Connection, path: Path, migrations: Sequence[str]) -> None:
    (version,) = connection.execute("PRAGMA user_version").fetchone()
    if version > len(migrations):
        raise SetupError(f"{path} was written by a newer ClipArtBot. Update this one; the file is untouched.")
    if 0 < version < len(migrations):
        with closing(sqlite3.connect(path.with_suffix(f".version-{version}.backup"))) as backup:
            connection.backup(backup)
    for number, script in enumerate(migrations[version:], version + 1):
        connection.executescript(f"BEGIN; {script} PRAGMA user_version = {number}; COMMIT;")
