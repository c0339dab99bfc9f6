"""Pause points: places in long work where the thread that runs it may wait or give up."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from time import perf_counter, thread_time

COARSE_THREAD_TIME = sys.platform == "win32"  # there, processor time goes up in ticks of 16 ms
_hook: ContextVar[Callable[[], None] | None] = ContextVar("pause_hook", default=None)
_seconds_left_out = ContextVar("seconds_left_out", default=0.0)
_seconds_on_other_threads = ContextVar("seconds_on_other_threads", default=0.0)


class Cancelled(BaseException):
    """Raised at a pause point when nobody wants the result any more."""


def pause_point() -> None:
    """Call at least every 10 ms of work, with caches consistent: it may block or raise `Cancelled`."""
    hook = _hook.get()
    if hook is None:
        return
    if COARSE_THREAD_TIME:
        with off_the_clock():
            hook()
    else:
        hook()


def work_time() -> float:
    """A clock for timing this thread's work, in seconds. It stands still while the thread waits at a pause point."""
    passed = perf_counter() if COARSE_THREAD_TIME else thread_time() + _seconds_on_other_threads.get()
    return passed - _seconds_left_out.get()


@contextmanager
def off_the_clock() -> Iterator[None]:
    """`work_time` is afterwards as it was before."""
    began = work_time()
    try:
        yield
    finally:
        _seconds_left_out.set(_seconds_left_out.get() + work_time() - began)


def count_as_work(seconds: float) -> None:
    """Add to `work_time` the time that another thread has worked for this one."""
    _seconds_on_other_threads.set(_seconds_on_other_threads.get() + seconds)


@contextmanager
def pausing_with(hook: Callable[[], None]) -> Iterator[None]:
    """Call `hook` at every pause point that this thread reaches."""
    token = _hook.set(hook)
    try:
        yield
    finally:
        _hook.reset(token)


def chunks(count: int, size: int) -> Iterator[slice]:
    """Cover `count` rows in slices of `size`, with a pause point between them. No rows give one slice."""
    size = max(size, 1)
    yield slice(0, min(size, count))
    for start in range(size, count, size):
        pause_point()
        yield slice(start, min(start + size, count))
