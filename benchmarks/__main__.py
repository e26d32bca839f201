"""Every feature through every interface: `python -m benchmarks DATA` prints the tables of docs/performance.md."""

import argparse
import asyncio
from pathlib import Path

from benchmarks import interfaces, overlay, recipes, starts, training

TABLES = {
    "commands": interfaces.table,
    "starts": starts.table,
    "pages": lambda _: overlay.table(),
    "training": training.table,
    "recipes": recipes.table,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of data sets")
    parser.add_argument("--only", nargs="+", choices=TABLES, help="default: all but the recipes, which take hours")
    options = parser.parse_args()
    for name in options.only or [name for name in TABLES if name != "recipes"]:
        asyncio.run(TABLES[name](options.data))
