import pytest

from models.runtime.cores import threads_for


@pytest.mark.parametrize(("cores", "threads"), [(1, 1), (2, 2), (4, 2), (6, 3), (8, 4), (16, 4)])
def test_one_worker_takes_both_of_two_cores_and_at_most_half_of_more(cores, threads):
    assert threads_for(1, cores) == threads


def test_workers_share_the_threads_and_each_has_one():
    assert [threads_for(workers, 8) for workers in (2, 8)] == [2, 1]
