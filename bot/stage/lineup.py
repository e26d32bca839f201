"""The pictures that are cleared for the stream: those on screen, and the queue behind them."""

import asyncio
import secrets
from collections.abc import Callable
from dataclasses import dataclass, field

from bot.settings.file import SettingsFile
from bot.stage.act import Act
from bot.stage.futures import resolve
from bot.stage.outcome import Outcome


@dataclass(eq=False)
class Cue:
    act: Act
    outcome: asyncio.Future[Outcome]
    until: float  # the end of its wait while it is queued, and of its turn once it is on screen
    key: str = field(default_factory=secrets.token_urlsafe)


class Lineup:
    def __init__(self, settings: SettingsFile) -> None:
        self._settings = settings
        self.on_screen: list[Cue] = []
        self.queued: list[Cue] = []
        self.paused = False

    @property
    def cues(self) -> list[Cue]:
        return [*self.on_screen, *self.queued]

    @property
    def full(self) -> bool:
        """Whether one more picture might wait too long."""
        overlay = self._settings.current.overlay
        turns_ahead = (len(self.on_screen) + len(self.queued)) // overlay.at_once
        return turns_ahead * overlay.seconds >= overlay.longest_wait

    def add(self, act: Act, outcome: asyncio.Future[Outcome], now: float, replaces: str | None = None) -> Cue:
        """Join the queue, or take the place of the cue with the key `replaces` if that is still here."""
        overlay = self._settings.current.overlay
        cue = Cue(act, outcome, now + overlay.longest_wait)
        for earlier in self.queued:
            if earlier.key == replaces:
                earlier.act = act
                return earlier
        for index, earlier in enumerate(self.on_screen):
            if earlier.key == replaces and not self.paused:
                cue.outcome, cue.until = earlier.outcome, now + overlay.seconds
                self.on_screen[index] = cue
                return cue
        self.queued.append(cue)
        return cue

    def drop(self, matches: Callable[[Cue], bool], outcome: Outcome) -> None:
        for cues in (self.on_screen, self.queued):
            for cue in [cue for cue in cues if matches(cue)]:
                cues.remove(cue)
                resolve(cue.outcome, outcome)

    def advance(self, now: float, *, watched: bool) -> None:
        """End what is over and start what is next. A picture counts as shown only if an overlay was there."""
        overlay = self._settings.current.overlay
        self.drop(lambda cue: cue.until <= now, Outcome.EXPIRED)
        while self.queued and not self.paused and len(self.on_screen) < overlay.at_once:
            cue = self.queued.pop(0)
            cue.until = now + overlay.seconds
            self.on_screen.append(cue)
        if watched:
            for cue in self.on_screen:
                resolve(cue.outcome, Outcome.SHOWN)
