import os

import pytest

from bot.art.easel import Easel
from bot.art.finds import Finds
from bot.art.piece import Piece
from models.errors import PictureError


class CountingWorkers:
    drawn = 0

    async def draw(self, function, *args, **kwargs):
        self.drawn += 1
        return function(*args, **kwargs)


@pytest.fixture
def pieces(tmp_path, drawing):
    for name in "abc":
        (tmp_path / f"{name}.png").write_bytes(drawing("taco"))
    return [Piece(f"folder:{name}", "folders", name, "", tmp_path / f"{name}.png") for name in "abc"]


async def test_the_least_recently_shown_picture_makes_room(home, pieces):
    workers, (a, b, c) = CountingWorkers(), pieces
    size = len((await Easel(workers, Finds(home)).draw(a)).data)
    easel, counts = Easel(workers, Finds(home), cache_bytes=2 * size), []
    for piece in (a, b, a, c, a, b):
        await easel.draw(piece)
        counts.append(workers.drawn - 1)
    assert counts == [1, 2, 2, 3, 3, 4]


async def test_a_changed_file_is_drawn_anew_and_a_deleted_one_not_at_all(home, pieces, drawing):
    easel, piece = Easel(CountingWorkers(), Finds(home)), pieces[0]
    before = await easel.draw(piece)
    piece.path.write_bytes(drawing("pizza"))
    os.utime(piece.path, (1, 1))
    assert await easel.draw(piece) != before
    piece.path.unlink()
    with pytest.raises(PictureError, match="no longer be read"):
        await easel.draw(piece)
