from itertools import pairwise
from pathlib import Path

from bot.art.piece import Piece
from bot.art.rotation import Rotation

PIECES = [Piece(f"twemoji:{number}", "emoji", "taco", "credit", Path()) for number in range(5)]


def test_none_repeats_until_all_have_shown_and_the_order_changes(home):
    rotation = Rotation(home.database)
    rounds = [tuple(rotation.next_of(PIECES) for _ in PIECES) for _ in range(40)]
    assert all(set(picks) == set(PIECES) for picks in rounds)
    assert all(earlier[-1] != later[0] for earlier, later in pairwise(rounds))
    assert len(set(rounds)) > 10


def test_a_lone_match_shows_again(home):
    rotation = Rotation(home.database)
    assert [rotation.next_of(PIECES[:1]) for _ in range(3)] == PIECES[:1] * 3


async def test_turns_outlast_a_restart(home):
    picks = []
    for _ in range(2 * len(PIECES)):
        rotation = Rotation(home.database)
        picks.append(rotation.next_of(PIECES))
        await rotation.save()
    assert set(picks[:5]) == set(picks[5:]) == set(PIECES)
