"""Progress and remarks, on standard error."""

from collections.abc import Iterable
from typing import TypeVar

from rich.console import Console
from rich.markup import escape
from rich.progress import track

T = TypeVar("T")


def progress(items: Iterable[T], doing: str, total: int | None = None) -> Iterable[T]:
    console = Console(stderr=True)
    return track(items, escape(doing), total, console=console, transient=True, disable=not console.is_terminal)


def remark(text: str) -> None:
    Console(stderr=True).print(text, markup=False, highlight=False, emoji=False, soft_wrap=True)
