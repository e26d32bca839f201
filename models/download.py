"""Downloading one big pinned file: resumed after a cut, checked before it is used, and shared between bots."""

import asyncio
import hashlib
import shutil
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from http import HTTPStatus
from pathlib import Path

import aiohttp
from filelock import FileLock, Timeout

from models.errors import ModelsError

SLOW_BYTES_PER_SECOND = 2_000_000  # leaves most lines room for the stream and the game
_PIECE_BYTES = 2**20
_LOCK_POLL_SECONDS = 0.25
_TIMEOUT = aiohttp.ClientTimeout(connect=30, sock_read=30)


class DownloadError(ModelsError):
    """The file is not complete. What arrived is kept for the next try."""


async def download(
    url: str,
    path: Path,
    sha256: str,
    size: int,
    on_progress: Callable[[int, int], None] = lambda done, size: None,
    *,
    slowed: Callable[[], bool] = lambda: False,
) -> None:
    """Bring the file to `path`, unless it is there. It gets that name only once its checksum is right."""
    if _size_of(path) == size:
        return
    part = path.with_name(f"{path.name}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        async with _locked(path, while_waiting=lambda: on_progress(_size_of(part), size)):
            if _size_of(path) == size:  # another bot fetched it meanwhile
                return
            _check_space(part, size)
            await _complete(url, part, size, on_progress, slowed)
            if not await asyncio.to_thread(has_checksum, part, sha256):
                part.unlink()
                raise DownloadError("The download arrived damaged, and has to start again.")
            part.replace(path)
    except OSError as error:
        raise DownloadError(f"The download cannot be saved: {error.strerror}.") from error


def has_checksum(path: Path, sha256: str) -> bool:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest() == sha256


@asynccontextmanager
async def _locked(path: Path, while_waiting: Callable[[], None]) -> AsyncIterator[None]:
    lock = FileLock(path.with_name(f"{path.name}.lock"), blocking=False)
    while True:
        try:
            lock.acquire()
            break
        except Timeout:
            while_waiting()
            await asyncio.sleep(_LOCK_POLL_SECONDS)
    try:
        yield
    finally:
        lock.release()


def _check_space(part: Path, size: int) -> None:
    lacking = size - _size_of(part) - shutil.disk_usage(part.parent).free
    if lacking > 0:
        raise DownloadError(f"The download needs {lacking / 1e6:,.0f} MB more room on the disk.")


async def _complete(
    url: str, part: Path, size: int, on_progress: Callable[[int, int], None], slowed: Callable[[], bool]
) -> None:
    """Ask for the rest again and again, for as long as each try gets further."""
    async with aiohttp.ClientSession(timeout=_TIMEOUT, trust_env=True) as session:
        while (before := _size_of(part)) < size:
            on_progress(before, size)
            cause = "the server sent too little"
            try:
                async for done in _receive(session, url, part, size, slowed):
                    on_progress(done, size)
            except aiohttp.ClientResponseError as error:  # its text would quote a signed address
                cause = f"the server answered {error.status}"
            except (aiohttp.ClientError, TimeoutError):
                cause = "the connection failed"
            if _size_of(part) <= before:
                raise DownloadError(f"The download stopped because {cause}.")


async def _receive(
    session: aiohttp.ClientSession, url: str, part: Path, size: int, slowed: Callable[[], bool]
) -> AsyncIterator[int]:
    done = _size_of(part)
    headers = {"Range": f"bytes={done}-", "Accept-Encoding": "identity"}
    async with session.get(url, headers=headers, raise_for_status=True, read_bufsize=_PIECE_BYTES) as response:
        if response.status != HTTPStatus.PARTIAL_CONTENT:
            if response.content_length not in (None, size):  # a hotel's login page must not cost what has arrived
                raise DownloadError("The download stopped because the server sent something else.")
            done = 0
        with part.open("ab" if done else "wb") as file:
            while done < size and (piece := await response.content.read(min(_PIECE_BYTES, size - done))):
                done += await asyncio.to_thread(file.write, piece)
                yield done
                if slowed():
                    await asyncio.sleep(len(piece) / SLOW_BYTES_PER_SECOND)


def _size_of(path: Path) -> int:
    try:
        return path.stat().st_size
    except OSError:
        return 0
