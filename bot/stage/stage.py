"""The one way onto the stream: approval first, then the queue."""

import asyncio
import logging
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import replace

from bot.chat.message import Message
from bot.chat.viewer import Role, Viewer
from bot.chat.word_filter import WordFilter
from bot.errors import RefusalError
from bot.settings.file import SettingsFile
from bot.stage.act import Act
from bot.stage.approvals import Approvals, Request, Verdict
from bot.stage.lineup import Cue, Lineup
from bot.stage.outcome import Outcome
from models.pictures.picture import Rendered

log = logging.getLogger(__name__)


class Stage:
    def __init__(self, settings: SettingsFile, words: WordFilter, clock: Callable[[], float] = time.monotonic) -> None:
        self._settings, self._words, self.clock = settings, words, clock
        self._approvals = Approvals(settings)
        self.lineup = Lineup(settings)
        self.overlays = 0
        self._unwatched: str | None = None  # the key of a cue that came while no overlay was connected
        self._watchers: list[Callable[[], None]] = []
        self._timer: asyncio.TimerHandle | None = None
        self._telling: set[asyncio.Task[None]] = set()
        settings.watch(lambda _: self.advance())

    @property
    def can_hold(self) -> bool:
        """Whether anybody moderates."""
        return self._approvals.can_hold

    @property
    def held(self) -> list[Request]:
        return list(self._approvals.held)

    def showing(self) -> Rendered | None:
        return self.lineup.on_screen[-1].act.picture if self.lineup.on_screen else None

    def name_of(self, viewer: Viewer) -> str | None:
        """The viewer's name, if it is fit to be shown or repeated."""
        return viewer.name if self._words.allows(viewer.name) else None

    def notice(self, message: Message, subject: str = "It") -> str:
        """A sentence, with a space before it, to end the reply to a message whose picture is held."""
        numbers = [request.number for request in self.held if request.act.message is message]
        return f" {subject} shows on stream if a moderator approves number {numbers[-1]}." if numbers else ""

    def check_room(self, viewer: Viewer) -> None:
        """Raise what `submit` would for a safe picture, so that none is made only to be turned away."""
        # With no overlay a queue would only turn viewers away, so each picture takes the last one's place.
        if any(cue.key == self._unwatched for cue in self.lineup.cues):
            return
        self._check_share(viewer, (cue.act for cue in self.lineup.queued), "its turn")
        if self.lineup.full:
            raise RefusalError("The queue for the stream is full. Please try again in a moment.")

    def submit(self, act: Act) -> asyncio.Future[Outcome]:
        """Queue or hold an act, or raise RefusalError."""
        fuller = replace(act, picture=act.fuller, card=True, needs_approval=True, fuller=None) if act.fuller else None
        trusted = self._approvals.trusts(act)
        try:
            if act.needs_approval and not trusted:
                return self._hold(act).outcome
            cue = self._queue(fuller if fuller and trusted else replace(act, fuller=None))
            if fuller and not trusted:
                with suppress(RefusalError):
                    self._hold(fuller, replaces=cue.key)
            return cue.outcome
        finally:
            self.advance()

    def offer(self, act: Act) -> asyncio.Future[Outcome] | None:
        """Submit an act whose answer in chat stands without it. None if it may not or cannot go on stream."""
        with suppress(RefusalError):
            return self.submit(act) if act.message.place.on_stream else None
        return None

    def approve(self, request: Request, by: str) -> None:
        """Raises RefusalError if the request is no longer waiting; so does `deny`."""
        self._judge(request, Verdict("approved", by))
        self.lineup.add(request.act, request.outcome, self.clock(), request.replaces)
        self.advance()

    def deny(self, request: Request, by: str) -> None:
        self._judge(request, Verdict("denied", by))
        self.advance()

    def skip(self, key: str | None = None) -> bool:
        """Drop one cue, by default the oldest on screen. False if there is none."""
        cues = [cue for cue in self.lineup.cues if cue.key == key] if key else self.lineup.on_screen[:1]
        self.lineup.drop(cues.__contains__, Outcome.WITHDRAWN)
        self.advance()
        return bool(cues)

    def pause(self) -> None:
        """Start nothing new. What is on screen finishes its turn."""
        self.lineup.paused = True
        self.advance()

    def resume(self) -> None:
        self.lineup.paused = False
        self.advance()

    def clear(self) -> None:
        """Empty the screen and the queue."""
        self.lineup.drop(lambda _: True, Outcome.WITHDRAWN)
        self.advance()

    def panic(self) -> None:
        """Drop everything, held pictures too, and pause."""
        self.lineup.paused = True
        self.withdraw(lambda _: True)

    def withdraw(self, matches: Callable[[Message], bool]) -> None:
        for request in self.held:
            if matches(request.act.message):
                self._approvals.settle(request, Verdict("withdrawn"))
        self.lineup.drop(lambda cue: matches(cue.act.message), Outcome.WITHDRAWN)
        self.advance()

    def moderating(self, on_held: Callable[[Request], None]) -> AbstractContextManager[None]:
        """Within this, somebody moderates, and `on_held` hears of each new request."""
        return self._approvals.moderating(on_held)

    @contextmanager
    def watching(self, on_change: Callable[[], None], *, as_overlay: bool = False) -> Iterator[None]:
        self._watchers.append(on_change)
        self.overlays += as_overlay
        if as_overlay:
            self._unwatched = None
        try:
            self.advance()
            yield
        finally:
            self._watchers.remove(on_change)
            self.overlays -= as_overlay
            self.advance()

    def advance(self) -> None:
        """Catch up with the clock, tell the watchers, and set the timer for whatever ends next."""
        now = self.clock()
        for request in self.held:
            if request.expires <= now:
                self._approvals.settle(request, Verdict("expired"))
        self.lineup.advance(now, watched=self.overlays > 0)
        if self._timer:
            self._timer.cancel()
        if ends := [cue.until for cue in self.lineup.cues] + [request.expires for request in self.held]:
            self._timer = asyncio.get_running_loop().call_later(min(ends) - now, self.advance)
        for on_change in self._watchers:
            on_change()

    async def close(self) -> None:
        """Settle every outcome, and let the last verdicts be saved."""
        self.panic()
        await asyncio.gather(*self._telling)

    def _hold(self, act: Act, replaces: str | None = None) -> Request:
        self._check_share(act.message.viewer, (request.act for request in self.held), "a moderator")
        return self._approvals.hold(act, self.clock(), replaces)

    def _queue(self, act: Act) -> Cue:
        self.check_room(act.message.viewer)
        self.lineup.drop(lambda cue: cue.key == self._unwatched, Outcome.EXPIRED)
        cue = self.lineup.add(act, asyncio.Future(), self.clock())
        self._unwatched = None if self.overlays or self.lineup.paused else cue.key
        return cue

    def _check_share(self, viewer: Viewer, waiting: Iterable[Act], awaited: str) -> None:
        theirs = sum(other.message.viewer.id == viewer.id for other in waiting)
        if theirs >= self._settings.current.overlay.per_viewer and not viewer.role.at_least(Role.MODERATOR):
            raise RefusalError(f"Your last picture is still waiting for {awaited}.")

    def _judge(self, request: Request, verdict: Verdict) -> None:
        self.advance()  # a request whose time is up cannot be approved, even if the timer is late
        self._approvals.settle(request, verdict)
        log.info("Picture %d was %s by %s", request.number, verdict.result, verdict.by)
        task = asyncio.create_task(_tell(request.act, approved=verdict.result == "approved"))
        self._telling.add(task)
        task.add_done_callback(self._telling.discard)


async def _tell(act: Act, *, approved: bool) -> None:
    try:
        if act.on_verdict:
            await act.on_verdict(approved)
    except Exception:
        log.exception("A verdict could not be remembered")
