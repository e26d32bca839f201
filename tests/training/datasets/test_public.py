import gzip

import pytest

from training.datasets import public
from training.datasets.idx import read_idx
from training.datasets.logos import logo_queries
from training.errors import TrainingError


@pytest.mark.parametrize(
    ("read", "sizes"),
    [
        (public.mnist, [58_000, 2000, 10_000]),
        (public.objects, [0, 334, 666]),
        (public.people, [0, 134, 266]),
        (public.pets, [3312, 368, 607]),
    ],
)
def test_a_set_has_its_fixed_split(shared, read, sizes):
    assert [len(part) for part in read(shared / "data")] == sizes


def test_no_writer_is_in_two_parts(shared):
    writers = [{example.source.name[:4] for example in part} for part in public.pen_digits(shared / "data")]
    assert [len(part) for part in writers] == [8, 2, 4]
    assert len(set.union(*writers)) == 14


def test_no_logo_query_is_a_training_photo(shared):
    queries = {query.path.stem for query in logo_queries(shared / "data")}
    assert len(queries) == 268
    assert not queries & {"4057075142", "4510963350"}


@pytest.mark.parametrize("content", [b"", b"no gzip", gzip.compress(b"\0\0\x08\x03" + bytes([0, 0, 0, 9] * 3))])
def test_a_damaged_idx_file_is_named(tmp_path, content):
    (tmp_path / "train-images-idx3-ubyte.gz").write_bytes(content)
    with pytest.raises(TrainingError, match=r"idx3-ubyte\.gz is not an IDX file"):
        read_idx(tmp_path)
