from typing import Literal

from pydantic import Field

from bot.settings.section import Section


class ModelSettings(Section):
    device: Literal["auto", "cuda", "webgpu", "cpu"] = "auto"
    """Where the model runs. "auto" takes a GPU that is right and faster than the CPU."""
    workers: int = Field(default=0, ge=0, le=32)
    """How many processes run the model. 0 means one on the CPU, or one for each GPU."""
    threads: int = Field(default=0, ge=0, le=64)
    """Threads for each worker. 0 chooses, and leaves cores to the game."""
    quiet_seconds: float = Field(default=300, gt=0)
    """After this long with nothing to do, the model's memory is given back."""
    ray_address: str = ""
    """HOST:PORT of a Ray cluster to run the model on. It needs the `cluster` extra."""
    ray_workers: int = Field(default=1, ge=1, le=32)
    """How many workers to keep on that cluster."""
