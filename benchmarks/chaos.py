"""Mixed requests while workers are killed and frozen at random: each must get its own answer, and soon."""

import argparse
import asyncio
import logging
import os
import random
import statistics
import time
from collections import Counter, defaultdict
from collections.abc import Awaitable, Callable, Iterator

import numpy as np
import psutil

from benchmarks import pool_jobs
from models.arrays import Floats
from models.encoder.check import known_picture
from models.engine import Engine
from models.errors import ModelsError
from models.pool.asker import Asker, asking_as
from models.service import ModelService

VIEWERS = 32
REAL_EVERY = 100  # the other requests are cheap jobs that return their ticket
TARGET_SECONDS = {"death": 3, "freeze": 10}
_NO_ANSWER_SECONDS = 300


class Chaos:
    def __init__(self, service: ModelService, seed: int) -> None:
        self._service = service
        self._random = random.Random(seed)
        self._pictures = [np.ascontiguousarray(np.rot90(known_picture(), turns)) for turns in range(4)]
        self._vectors: Floats
        self.outcomes: Counter[str] = Counter()
        self.recoveries: defaultdict[tuple[str, str], list[float]] = defaultdict(list)

    async def run(self, requests: int, faults: int) -> None:
        self._vectors = await self._service.run(Engine.encode, self._pictures)
        tickets = iter(range(requests))
        moments = sorted(self._random.sample(range(requests), faults))
        await asyncio.gather(self._sabotage(moments), *(self._viewer(number, tickets) for number in range(VIEWERS)))

    async def _viewer(self, number: int, tickets: Iterator[int]) -> None:
        with asking_as(Asker(("twitch", "discord")[number % 2], str(number % 3), f"viewer{number}")):
            for ticket in tickets:
                try:
                    async with asyncio.timeout(_NO_ANSWER_SECONDS):
                        outcome = "its own answer" if await self._ask(ticket) == ticket else "ANOTHER'S ANSWER"
                except ModelsError as error:
                    outcome = f"a refusal ({type(error).__name__})"
                except TimeoutError:
                    outcome = "NO ANSWER"
                self.outcomes[outcome] += 1

    async def _ask(self, ticket: int) -> int | None:
        service = self._service
        if ticket % REAL_EVERY == 0:
            which = self._random.randrange(len(self._pictures))
            (vector,) = await service.run(Engine.encode, [self._pictures[which]])
            return ticket if (self._vectors @ vector).argmax() == which else None
        ways: list[Callable[[], Awaitable[int]]] = [
            lambda: service.run(pool_jobs.echo_beside_model, ticket),
            lambda: service.run_batched(pool_jobs.echo_batch, ticket),
            lambda: service.decode(pool_jobs.echo, ticket),
            lambda: service.draw(pool_jobs.echo, ticket),
        ]
        return await self._random.choice(ways)()

    async def _sabotage(self, moments: list[int]) -> None:
        service = self._service
        lanes: dict[str, Callable[[], Awaitable[int]]] = {
            "model": lambda: service.run(pool_jobs.pid_beside_model),
            "decode": lambda: service.decode(os.getpid),
            "draw": lambda: service.draw(os.getpid),
        }
        for moment in moments:
            while self.outcomes.total() < moment:  # noqa: ASYNC110 (a count has no event)
                await asyncio.sleep(0.01)
            lane, fault = self._random.choice(list(lanes)), self._random.choice(["death", "death", "freeze"])
            victim = psutil.Process(await lanes[lane]())
            struck = time.perf_counter()
            (victim.kill if fault == "death" else victim.suspend)()
            await lanes[lane]()
            if lane == "model":  # it is back only once it can encode
                await service.run(Engine.encode, self._pictures[:1])
            self.recoveries[fault, lane].append(time.perf_counter() - struck)


async def main(requests: int, faults: int, seed: int) -> bool:
    logging.getLogger("models.pool").setLevel(logging.ERROR)
    async with ModelService("cpu") as service:
        await service.wait_ready()
        chaos = Chaos(service, seed)
        await chaos.run(requests, faults)
    left_behind = psutil.Process().children(recursive=True)
    for outcome, count in chaos.outcomes.most_common():
        print(f"{count:6} of {requests} got {outcome}")
    print(f"{len(left_behind):6} processes were left behind")
    print(f"{'back after':18}{'faults':>7}{'median s':>10}{'worst s':>9}{'target s':>10}")
    for (fault, lane), seconds in sorted(chaos.recoveries.items()):
        figures = f"{len(seconds):7}{statistics.median(seconds):10.2f}{max(seconds):9.2f}{TARGET_SECONDS[fault]:10}"
        print(f"{fault:8}{lane:10}{figures}")
    return not (chaos.outcomes["NO ANSWER"] or chaos.outcomes["ANOTHER'S ANSWER"] or left_behind)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--requests", type=int, default=10_000)
    parser.add_argument("--faults", type=int, default=40)
    parser.add_argument("--seed", type=int, default=0)
    raise SystemExit(0 if asyncio.run(main(**vars(parser.parse_args()))) else 1)
