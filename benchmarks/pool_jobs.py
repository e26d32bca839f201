"""Jobs of the pool's benchmarks. A worker cannot import them from a module that runs as `__main__`."""

import os
import time

from models.arrays import Pixels
from models.engine import Engine


def bare_seconds(pictures: list[Pixels], threads: int) -> float:
    """The encoder alone, on pictures that are already decoded."""
    engine = Engine.local(threads=threads)
    engine.encode(pictures[:1])
    started = time.perf_counter()
    engine.encode(pictures)
    return time.perf_counter() - started


def echo(ticket: int) -> int:
    time.sleep(0.001)  # long enough for a fault to strike in the middle
    return ticket


def echo_beside_model(engine: Engine, ticket: int) -> int:
    return echo(ticket)


def echo_batch(engine: Engine, tickets: list[int]) -> list[int]:
    return [echo(ticket) for ticket in tickets]


def pid_beside_model(engine: Engine) -> int:
    return os.getpid()
