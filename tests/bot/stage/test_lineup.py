"""The queue's promises, over random orders of events."""

import random
from collections import Counter

import pytest

from bot.stage.outcome import Outcome
from tests.fixtures.stage import act_by


@pytest.mark.parametrize("seed", range(12))
async def test_the_queue_is_fair_bounded_and_settles_every_request(make_stage, seed):
    chance = random.Random(seed)
    at_once = chance.randint(1, 3)
    stage = make_stage(f"[overlay]\nat_once = {at_once}\nseconds = {chance.choice([4, 6, 25])}")
    asked, started, outcomes = {}, {}, []

    def ask():
        act = act_by(f"viewer{chance.randrange(20)}")
        asked[act.message.id] = stage.now
        outcomes.append(stage.offer(act))

    def check():
        lineup = stage.lineup
        assert len(lineup.on_screen) <= at_once
        assert lineup.paused or not lineup.queued or len(lineup.on_screen) == at_once
        assert set(Counter(cue.act.message.viewer for cue in lineup.queued).values()) <= {1}
        for cue in lineup.on_screen:
            assert cue.act.message.id in started or not lineup.paused
            started.setdefault(cue.act.message.id, stage.now)

    def withdraw():
        name = f"viewer{chance.randrange(20)}"
        stage.withdraw(lambda message: message.viewer.name == name)

    events = {ask: 40, lambda: stage.wait(chance.uniform(0, 10)): 15, stage.skip: 3, withdraw: 3, stage.resume: 4}
    events |= {stage.pause: 1, stage.clear: 0.5, stage.panic: 0.5}
    with stage.watching(check, as_overlay=True):
        for event in chance.choices(list(events), list(events.values()), k=300):
            event()
        stage.wait(120)

    assert list(started) == [key for key in asked if key in started]
    assert max(started[key] - asked[key] for key in started) < 60
    assert [outcome.result() for outcome in outcomes if outcome].count(Outcome.SHOWN) == len(started)
