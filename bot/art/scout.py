"""Looking up viewers' words on the web: at once when the library has nothing, and otherwise in the background."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, replace

from bot.art.finds import Find, Finds
from bot.art.intake import Candidate, Intake, caption
from bot.art.piece import Wish
from bot.art.sources.sites import Sites, SourceError
from bot.art.sources.source import DAY, Hit, Query, Source
from bot.art.words import could_spell, name_of, words_of
from bot.storage.database import Database
from models.errors import ModelsError
from models.pool.asker import BACKGROUND, asking_as
from models.pool.workers import Workers

log = logging.getLogger(__name__)

TRIED_PER_SITE = 5
KEPT_PER_SITE = 3
_MOST_WORDS = 6
_MOST_NOTED = 50
_MOST_AT_ONCE = 18
_MOST_BOOKMARKS = 5000
_BACKGROUND_SHARE = 0.5  # of a site's limits; the rest is for viewers who are waiting


@dataclass(frozen=True)
class Bookmark:
    """Where the next look-up of some words on a site goes on, so that each one brings new pictures."""

    at: float = 0
    page: int = 1
    skip: int = 0


class Scout:
    def __init__(
        self, sites: Sites, intake: Intake, finds: Finds, database: Database, on_found: Callable[[], Awaitable[None]]
    ) -> None:
        self._sites, self._intake, self._finds, self._on_found = sites, intake, finds, on_found
        self._bookmarks = database.table("web bookmarks", Bookmark)
        self._noted: asyncio.Queue[Wish] = asyncio.Queue(_MOST_NOTED)
        self._visits: dict[str, asyncio.Task[None]] = {}

    async def run(self, workers: Workers) -> None:
        try:
            with asking_as(BACKGROUND):
                while True:
                    wish = await self._noted.get()
                    await workers.wait_ready()
                    if visits := self._start(wish, _BACKGROUND_SHARE):
                        await asyncio.wait(visits)
                    self._noted.task_done()
        finally:
            for visit in self._visits.values():
                visit.cancel()
            await asyncio.gather(*self._visits.values(), return_exceptions=True)

    def note(self, wish: Wish) -> None:
        if self.sources_for(wish) and not self._noted.full():
            self._noted.put_nowait(wish)

    async def look_up(self, wish: Wish, seconds: float, found: Callable[[], bool]) -> None:
        """Return once something is `found`, or time is up. The slower sites go on, for the next viewer."""
        visits = self._start(wish, share=1)
        deadline = asyncio.get_running_loop().time() + seconds
        while visits and not found() and (left := deadline - asyncio.get_running_loop().time()) > 0:
            _, visits = await asyncio.wait(visits, timeout=left, return_when=asyncio.FIRST_COMPLETED)

    async def idle(self) -> None:
        await self._noted.join()
        await asyncio.gather(*self._visits.values())

    def sources_for(self, wish: Wish) -> list[Source]:
        if could_spell(wish.words) or len(words_of(wish.words)) > _MOST_WORDS or not self._intake.allows(wish.words):
            return []
        sources = self._sites.usable()
        return [source for source in sources if wish.style in source.styles and (source.curated or wish.open_sources)]

    def _start(self, wish: Wish, share: float) -> set[asyncio.Task[None]]:
        # Only plain words leave the machine, and no site's search operators.
        wish = replace(wish, words=" ".join(words_of(wish.words)))
        visits = set()
        for source in self.sources_for(wish):
            key = f"{source.name}/{wish.style}/{name_of(wish.words)}"
            due = self._sites.clock() >= self._bookmarks.get(key, Bookmark()).at + DAY
            free = len(self._visits) < _MOST_AT_ONCE and not self._sites.wait_for(source, share)
            if key not in self._visits and due and free:
                self._visits[key] = asyncio.create_task(self._visit(key, source, wish))
            if key in self._visits:
                visits.add(self._visits[key])
        return visits

    async def _visit(self, key: str, source: Source, wish: Wish) -> None:
        try:
            mark = self._bookmarks.get(key, Bookmark())
            results = await self._sites.search(source, Query(wish.words, wish.style, mark.page))
            end = mark.skip + TRIED_PER_SITE
            await self._take(source, results.hits[mark.skip : end], wish)
            page, skip = (mark.page, end) if end < len(results.hits) else (mark.page + 1 if results.more else 1, 0)
            oldest = list(self._bookmarks)[:-_MOST_BOOKMARKS]
            await self._bookmarks.change(put={key: Bookmark(self._sites.clock(), page, skip)}, delete=oldest)
        except (SourceError, ModelsError) as error:
            log.debug("A look-up on %s ended early: %s", source.title, error)
        except Exception:
            log.exception("A look-up on %s failed", source.title)
        finally:
            del self._visits[key]

    async def _take(self, source: Source, hits: Sequence[Hit], wish: Wish) -> None:
        candidates: list[Candidate] = []
        for hit in hits:
            if self._finds.get(_id(source, hit)):
                await self._finds.add_words(_id(source, hit), wish.words)
            elif self._intake.is_worth_fetching(hit) and (data := await self._sites.download(source, hit)):
                candidates += filter(None, [await self._intake.judge(hit, data, wish)])
        for best in sorted(candidates, key=lambda candidate: -candidate.fit)[:KEPT_PER_SITE]:
            await self._finds.add(_id(source, best.hit), _find(source, best, wish), best.picture)
        await self._on_found()


def _find(source: Source, best: Candidate, wish: Wish) -> Find:
    return Find(
        source=source.name,
        title=caption(best.hit.title) or f"untitled {wish.style}",
        credit=caption(best.hit.credit),
        page=best.hit.page,
        style=wish.style,
        words=(wish.words,),
        digest=best.digest,
        format=best.picture.format,
        curated=source.curated,
    )


def _id(source: Source, hit: Hit) -> str:
    return f"{source.name}:{hit.id}"
