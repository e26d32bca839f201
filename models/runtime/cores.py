"""How much of the processor the bot takes when the settings leave it open."""

import psutil

_MOST_THREADS = 4  # in all; more would shave little off one picture, and the game needs them


def usable_cores() -> int:
    """Physical cores, or fewer when this process is confined to some."""
    process = psutil.Process()
    logical = len(process.cpu_affinity()) if hasattr(process, "cpu_affinity") else psutil.cpu_count() or 1
    return min(logical, max(2, psutil.cpu_count(logical=False) or logical))


def threads_for(workers: int, cores: int) -> int:
    """Half of the cores, but two where there are two, shared among the workers."""
    in_all = min(cores, max(2, cores // 2), _MOST_THREADS)
    return max(1, in_all // workers)
