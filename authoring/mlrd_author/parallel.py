"""Spreads batches of work over the machine's cores, in order and in bounded memory."""

import os
import signal
import sys
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from mlrd_author.errors import BuildError

T = TypeVar("T")
R = TypeVar("R")
MOST_WORKERS = 8


def workers() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores, MOST_WORKERS)


def batches(items: Sequence[T], largest: int) -> list[Sequence[T]]:
    """Batches of even size, enough of them to keep every worker busy to the end."""
    rounds = -(-len(items) // (largest * workers()))
    count = min(len(items), rounds * workers())
    return [items[len(items) * index // count : len(items) * (index + 1) // count] for index in range(count)]


def spread(work: Callable[[T], R], jobs: Sequence[T]) -> Iterator[R]:
    if len(jobs) < 2 or workers() < 2:
        yield from map(work, jobs)
        return
    import multiprocessing
    from concurrent.futures import Future, ProcessPoolExecutor
    from concurrent.futures.process import BrokenProcessPool

    # Typst starts threads of its own, and a copy of a process that has them would hang.
    context = multiprocessing.get_context("spawn" if "typst" in sys.modules else None)
    # Ctrl-C is the parent's to handle: each worker finishes its batch, and tidies up after it.
    pool = ProcessPoolExecutor(workers(), context, initializer=signal.signal, initargs=(signal.SIGINT, signal.SIG_IGN))
    try:
        pending: deque[Future[R]] = deque()
        for job in jobs:
            pending.append(pool.submit(work, job))
            if len(pending) > workers():
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    except BrokenProcessPool:
        raise BuildError("a worker process was killed, perhaps for lack of memory") from None
    finally:
        pool.shutdown(cancel_futures=True)
