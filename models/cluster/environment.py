"""How Ray is set up in every process that imports it. It reads these as it is imported."""

import os

_MANY_NODES = "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"


def ray_environment() -> dict[str, str]:
    return {
        "RAY_AUTH_MODE": "token",
        "RAY_USAGE_STATS_ENABLED": "0",
        "RAY_ENABLE_UV_RUN_RUNTIME_ENV": "0",  # under `uv run` it would upload the working folder to the cluster
        _MANY_NODES: os.environ.get(_MANY_NODES, "1"),
    }
