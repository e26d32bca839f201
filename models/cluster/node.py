"""`python -m models.cluster.node OPTIONS` is `ray start OPTIONS` with a token required and nothing reported."""

import os
import sys
from unittest import mock

from models.cluster.environment import RAY_ENVIRONMENT


def main(options: list[str]) -> None:
    os.environ.update(RAY_ENVIRONMENT)
    from ray._private.node import Node
    from ray.scripts.scripts import start

    head = ["--include-dashboard=false"] if "--head" in options else []
    # With the dashboard and usage reports both off, a head still starts the dashboard's process, and that asks the
    # metadata addresses of three clouds where it is running. Ray has no switch for it.
    with mock.patch.object(Node, "start_api_server"):
        start([*options, *head, "--disable-usage-stats", "--block"])


if __name__ == "__main__":
    main(sys.argv[1:])
