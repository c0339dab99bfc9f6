"""Independent pieces of work on all cores. Results come in order, so the number of threads never changes them."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextvars import ContextVar
from itertools import islice
from threading import Event
from time import thread_time
from typing import TypeVar

import numpy as np

from .pausing import Cancelled, count_as_work, pause_point, pausing_with

T = TypeVar("T")
R = TypeVar("R")

_in_pool = ContextVar("in_pool", default=False)


def thread_count() -> int:
    """One a core, up to eight, unless FITSCOPE_THREADS gives another number."""
    given = os.environ.get("FITSCOPE_THREADS", "")
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return int(given) if given.isdecimal() else min(cores, 8)


def in_parallel(function: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
    """Like `map`. It gains only where `function` spends its time in compiled loops or large NumPy calls.

    The threads wait at their pause points whenever the caller is not waiting for them, and stop if it gives up.
    """
    threads = thread_count()
    if threads < 2 or _in_pool.get():
        for item in items:
            pause_point()
            yield function(item)
        return
    may_work, cancelled, errors = Event(), Event(), np.geterr()

    def wait_for_caller() -> None:
        may_work.wait()
        if cancelled.is_set():
            raise Cancelled

    def work(item: T) -> tuple[R, float]:
        _in_pool.set(True)
        began = thread_time()
        with pausing_with(wait_for_caller), np.errstate(**errors):
            pause_point()
            return function(item), thread_time() - began

    waiting = iter(items)
    futures: deque[Future[tuple[R, float]]] = deque()
    with ThreadPoolExecutor(threads) as pool:
        try:
            while True:
                futures.extend(pool.submit(work, item) for item in islice(waiting, 2 * threads - len(futures)))
                if not futures:
                    return
                may_work.set()
                wait([futures[0]], timeout=0.004)
                may_work.clear()
                pause_point()
                if futures[0].done():
                    result, seconds = futures.popleft().result()
                    count_as_work(seconds)
                    yield result
        finally:
            cancelled.set()
            may_work.set()
