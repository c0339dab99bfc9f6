"""Independent pieces of work on all cores. Results come in order, so the number of threads never changes them.

Threads that fight for Python's global lock are slower than one thread. So these take turns at running Python, and work
at the same time only inside `overlapping()`: in compiled loops and in NumPy calls on large arrays. The calling thread
does the work itself until it has spent enough of its time in such parts, and only then starts others.
"""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sized
from contextlib import contextmanager, suppress
from contextvars import ContextVar, copy_context
from dataclasses import dataclass
from itertools import islice
from threading import Event, Lock, Thread
from time import perf_counter, sleep, thread_time
from typing import Any, TypeVar

from .pausing import Cancelled, count_as_work, off_the_clock, pause_point, pausing_with, work_time

T = TypeVar("T")
R = TypeVar("R")

_LONGEST_WAIT = 0.003  # seconds for which the calling thread may block without reaching a pause point
_TURN = 0.005  # seconds after which a thread lets a waiting one run Python
_LEAST_OVERLAP, _LEAST_SHARE = 0.001, 0.4  # the seconds, and the share of the time, that make threads worth starting
_this_thread: ContextVar["_PoolThread | None"] = ContextVar("pool_thread", default=None)


def thread_count() -> int:
    """One a core, up to eight, unless FITSCOPE_THREADS gives another number."""
    given = os.environ.get("FITSCOPE_THREADS", "")
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return int(given) if given.isdecimal() else min(cores, 8)


def in_parallel(function: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
    """Like `map`, with a pause point before each item. A nested call stays on its thread.

    Whichever thread is free takes the next item, so `items` must be quick, raise nothing and have no pause point.
    When the caller waits at a pause point or gives up, so do the other threads.
    """
    threads = 1 if _this_thread.get() else thread_count()
    if isinstance(items, Sized):
        threads = min(threads, len(items))
    if threads > 1:
        yield from _Pool(function, iter(items), threads).results()
        return
    for item in items:
        pause_point()
        yield function(item)


@contextmanager
def overlapping(worthwhile: bool = True) -> Iterator[None]:
    """Marks work that releases Python's lock for 0.1 ms or more at a time. Other threads may run meanwhile."""
    thread = _this_thread.get()
    if thread is None or not worthwhile or not thread.wants_turn:
        yield
        return
    thread.end_turn()
    began = perf_counter()
    yield
    if thread.is_caller:
        thread.pool.note_overlap(perf_counter() - began)
    thread.take_turn()


@dataclass
class _Outcome:
    done: Event
    result: Any = None
    error: BaseException | None = None
    helper_seconds: float = 0.0


class _PoolThread:
    """One thread's hold on the turn to run Python. Turns are only for speed: no result depends on them."""

    def __init__(self, pool: "_Pool", is_caller: bool) -> None:
        self.pool, self.is_caller = pool, is_caller
        self.wants_turn = self.has_turn = False
        self._turn_began = 0.0

    def take_turn(self) -> None:
        """The caller does not wait long, as it must reach its pause points. It tries again at the next one."""
        self.wants_turn = True
        self.pool.waiting.add(self)
        self.has_turn = self.pool.turn.acquire(timeout=_LONGEST_WAIT if self.is_caller else -1)
        self.pool.waiting.remove(self)
        self._turn_began = perf_counter()

    def end_turn(self) -> None:
        if self.has_turn:
            self.pool.turn.release()
        self.wants_turn = self.has_turn = False

    def pause(self) -> None:
        if self.has_turn and self.pool.waiting and perf_counter() > self._turn_began + _TURN:
            self.end_turn()
            sleep(0.0001)  # or this thread would have the lock again before the other woke
            self.take_turn()
        if self.is_caller:
            self.pool.pause_all()
            while self.wants_turn and not self.has_turn:
                self.take_turn()
                self.pool.pause_all()
        else:
            self.pool.running.wait()
            if self.pool.stopped:
                raise Cancelled


class _Pool:
    def __init__(self, function: Callable[[Any], Any], items: Iterator[Any], threads: int) -> None:
        self.turn = Lock()
        self.waiting: set[_PoolThread] = set()  # for the turn
        self.running = Event()  # while it is clear, the helpers wait at their pause points
        self.stopped = False
        self._function, self._items = function, items
        self._items_lock = Lock()
        self._outcomes: deque[_Outcome] = deque()  # in the order of the items
        self._context = copy_context()  # with the caller's own pause hook and NumPy's error settings
        self._helpers: list[Thread] = []
        self._threads, self._started = threads, 0
        self._began, self._overlap = work_time(), 0.0

    def results(self) -> Iterator[Any]:
        caller, outcomes = _PoolThread(self, is_caller=True), self._outcomes
        try:
            while True:
                self.running.set()
                if self._helpers:
                    self._wait_for_an_item_to_begin()
                else:
                    self._work_on_next(caller)
                if not outcomes:
                    return
                outcome = outcomes.popleft()
                while not outcome.done.wait(_LONGEST_WAIT):
                    self.pause_all()
                if outcome.error:
                    raise outcome.error
                count_as_work(outcome.helper_seconds)
                self.running.clear()
                yield outcome.result
        finally:
            self.stopped = True
            self.running.set()
            for helper in self._helpers:
                helper.join()

    def _wait_for_an_item_to_begin(self) -> None:
        """One more helper takes the caller's place, so that no result waits behind a long item of the caller's."""
        self._start_helpers(self._threads)
        for helper in self._helpers:
            while helper.is_alive() and not self._outcomes:
                helper.join(_LONGEST_WAIT / 10)
                self.pause_all()

    def pause_all(self) -> None:
        """The caller's own pause point."""
        if self._helpers:
            self.running.clear()
        with off_the_clock():  # the pause point would stop the clock only in the copied context
            self._context.run(pause_point)
        if self._helpers:
            self.running.set()

    def note_overlap(self, seconds: float) -> None:
        """The caller has spent this long without Python's lock."""
        self._overlap += seconds
        if self._overlap >= max(_LEAST_OVERLAP, _LEAST_SHARE * (work_time() - self._began)):
            self._start_helpers(self._threads - 1)

    def _start_helpers(self, total: int) -> None:
        count = max(total - self._started, 0)
        self._started += count
        with suppress(RuntimeError):  # the system allows no more threads
            for _ in range(count):
                helper = Thread(target=self._context.copy().run, args=(self._help,), name="helper", daemon=True)
                helper.start()
                self._helpers.append(helper)

    def _help(self) -> None:
        thread = _PoolThread(self, is_caller=False)
        with suppress(Cancelled):
            while self._work_on_next(thread):
                pass

    def _work_on_next(self, thread: _PoolThread) -> bool:
        """Take the next item and work out its result. False if none is left."""
        token, began = _this_thread.set(thread), thread_time()
        try:
            with pausing_with(thread.pause):
                thread.take_turn()
                pause_point()
                with self._items_lock:
                    taken = list(islice(self._items, 1))
                    if not taken:
                        return False
                    self._outcomes.append(outcome := _Outcome(Event()))
                try:
                    outcome.result = self._function(*taken)
                except Exception as error:
                    outcome.error = error
        finally:
            _this_thread.reset(token)
            thread.end_turn()
        outcome.helper_seconds = 0.0 if thread.is_caller else thread_time() - began
        outcome.done.set()
        return True
