"""Use more than one core. NumPy and JAX release Python's lock while they work on arrays."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import chain, islice
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

WORKERS = min(4, os.cpu_count() or 1)


def thread_map(function: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """`map` on a few threads. Unlike `Executor.map`, it reads only a few items ahead.

    >>> list(thread_map(abs, [-1, 2, -3]))
    [1, 2, 3]
    """
    items = iter(items)
    first_two = list(islice(items, 2))
    if len(first_two) < 2:
        yield from map(function, first_two)
        return
    running: deque[Future[Result]] = deque()
    with ThreadPoolExecutor(WORKERS) as pool:
        for item in chain(first_two, items):
            running.append(pool.submit(function, item))
            if len(running) > WORKERS:
                yield running.popleft().result()
        yield from (future.result() for future in running)
