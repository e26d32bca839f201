"""The post of a model worker on this machine."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass

from models.engine import Engine
from models.pool.hangs import Patience
from models.pool.host import Call
from models.pool.post import Worker
from models.pool.process import worker_process
from models.runtime.plan import Plan


@dataclass(frozen=True)
class ModelPost:
    plan: Plan
    number: int = 0
    remote = False
    warm_up = Call(Engine.warm_up)

    @property
    def name(self) -> str:
        return str(self.plan)

    @property
    def batch_size(self) -> int:
        return self.plan.batch_size

    @asynccontextmanager
    async def hire(self) -> AsyncIterator[Worker]:
        async with worker_process(Patience()) as worker:
            await worker.call(Call(self.plan.open_engine, installs=True))
            yield worker
