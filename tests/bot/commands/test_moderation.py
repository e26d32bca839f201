"""The moderators' commands, through the dispatcher."""

import pytest

from bot.chat.viewer import Role
from tests.fixtures.stage import act_by, message_from
from tests.fixtures.web import HOLDING, LINGERING

COMMANDS = ("approve", "deny", "skip", "pause", "resume", "clear", "panic", "block", "unblock")


@pytest.fixture
async def bot(start_bot):
    bot = await start_bot(HOLDING + LINGERING)
    with bot.services.stage.watching(lambda: None, as_overlay=True):
        yield bot


def moderate(bot, text, **place):
    return bot.dispatcher.handle(message_from("moderator", text, Role.MODERATOR, **place))


async def test_only_the_streams_own_moderators_may_use_them(bot):
    for name in COMMANDS:
        assert "moderator role" in (await bot.dispatcher.handle(message_from("viewer1", f"!{name}", Role.VIP))).text
        assert "works only where" in (await moderate(bot, f"!{name}", on_stream=False)).text


async def test_a_verdict_needs_the_pictures_number(bot):
    stage = bot.services.stage
    outcomes = [stage.submit(act_by(name, needs_approval=True)) for name in ("viewer1", "viewer2")]
    first, second = (request.number for request in stage.held)
    assert (await moderate(bot, "!approve")).text.endswith(f"{first}, {second}.")
    await moderate(bot, f"!deny {first}")
    assert not (await moderate(bot, f"!approve {first}")).ok
    await moderate(bot, f"!approve #{second}")
    assert [outcome.result() for outcome in outcomes] == ["denied", "shown"]


async def test_skip_clear_pause_resume_and_panic_steer_the_stage(bot):
    stage, acts = bot.services.stage, [act_by(f"viewer{number}") for number in range(4)]
    for act in (*acts[:3], act_by(needs_approval=True)):
        stage.submit(act)
    await moderate(bot, "!skip")
    assert stage.showing() is acts[1].picture
    await moderate(bot, "!clear")
    assert (stage.lineup.cues, len(stage.held)) == ([], 1)
    await moderate(bot, "!pause")
    stage.submit(acts[3])
    assert not (await moderate(bot, "!skip")).ok
    await moderate(bot, "!resume")
    assert stage.showing() is acts[3].picture
    await moderate(bot, "!panic")
    assert (stage.lineup.cues, stage.held, stage.lineup.paused) == ([], [], True)


async def test_a_blocked_viewer_loses_their_picture_and_their_name_is_not_repeated_if_rude(bot):
    await bot.dispatcher.handle(message_from("Sh1t_viewer", "!clipart taco"))
    assert bot.services.stage.showing()
    assert (await moderate(bot, "!block @sh1t_viewer")).text == "Blocked that viewer."
    assert bot.services.stage.showing() is None
    assert await bot.dispatcher.handle(message_from("Sh1t_viewer", "!help")) is None
    await moderate(bot, "!unblock sh1t_viewer")
    assert (await bot.dispatcher.handle(message_from("Sh1t_viewer", "!help"))).ok
    assert not (await moderate(bot, "!block moderator")).ok
    assert not (await moderate(bot, "!block nobody")).ok
