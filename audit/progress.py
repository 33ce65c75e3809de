"""Works through a list a few items at a time, and shows how far it has got."""

import asyncio
import sys
from collections.abc import Awaitable, Callable, Iterable, Iterator
from contextlib import contextmanager, redirect_stdout
from typing import TypeVar

import rich.progress
from rich.console import Console

Item = TypeVar("Item")
Value = TypeVar("Value")
Progress = Callable[[str, int, int], None]
"""Told the stage, how many of its items are done, and how many there are."""


async def each(
    stage: str, work: Callable[[Item], Awaitable[Value]], items: Iterable[Item], at_once: int, progress: Progress | None
) -> list[Value]:
    """`work` on every item. The results are in the items' order, and the first error ends it."""
    waiting = list(enumerate(items))[::-1]
    total = len(waiting)
    results: dict[int, Value] = {}

    def tell() -> None:
        if progress:
            progress(stage, len(results), total)

    async def worker() -> None:
        while waiting:
            index, item = waiting.pop()
            results[index] = await work(item)
            tell()

    tell()
    try:
        async with asyncio.TaskGroup() as group:
            for _ in range(at_once):
                group.create_task(worker())
    except ExceptionGroup as errors:
        raise errors.exceptions[0] from None
    return [results[index] for index in range(total)]


def progress_bar(*, shown: bool = True) -> rich.progress.Progress:
    """On standard error, if that is a terminal. It is gone when the work is done."""
    console = Console(stderr=True, highlight=False)
    counts = (rich.progress.BarColumn(), rich.progress.MofNCompleteColumn(), rich.progress.TimeRemainingColumn())
    hidden = not (shown and console.is_terminal)
    return rich.progress.Progress("{task.description}", *counts, console=console, transient=True, disable=hidden)


@contextmanager
def shown_progress() -> Iterator[Progress]:
    """A bar on a terminal; elsewhere, one line a stage. What the app prints stays out of the report."""
    with redirect_stdout(sys.stderr), progress_bar() as bar:
        task = bar.add_task("Loading the judge", total=None)

        def update(stage: str, done: int, total: int) -> None:
            if not done:
                bar.reset(task, description=stage, total=total)
                if bar.disable:
                    bar.console.print(f"{stage}: {total} to do")
            bar.update(task, completed=done)

        yield update
