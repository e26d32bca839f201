"""A post is a place in a pool for one worker, and knows how to fill itself."""

import asyncio
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass
from typing import Any, Protocol

from models.pool.hangs import Patience
from models.pool.host import Call, preload
from models.pool.process import NICENESS, worker_process


class Worker(Protocol):
    pid: int
    ended: asyncio.Future[None]

    async def call(self, call: Call) -> Any:  # noqa: ANN401 (whatever the job returned)
        """Run one call. Raises WorkerLostError when the worker is of no more use."""


class Post(Protocol):
    """Posts are hashable, and equal ones are the same place."""

    @property
    def name(self) -> str: ...

    @property
    def batch_size(self) -> int: ...

    @property
    def remote(self) -> bool:
        """While a remote worker is up, local ones stand by. A remote one never sleeps."""

    @property
    def warm_up(self) -> Call | None:
        """What a new worker does first if no job is waiting, so that the next one need not."""

    def hire(self) -> AbstractAsyncContextManager[Worker]: ...


@dataclass(frozen=True)
class LightPost:
    """A process with no model in it."""

    name: str
    module: str  # that its jobs will need
    patience: Patience
    number: int = 0
    niceness: int = NICENESS
    batch_size = 1
    remote = False

    @property
    def warm_up(self) -> Call:
        return Call(preload, (self.module,))

    def hire(self) -> AbstractAsyncContextManager[Worker]:
        return worker_process(self.patience, niceness=self.niceness)
