"""The one way to run work on a worker thread and get its result back on the window's thread."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Signal

from engine.errors import InputError
from engine.pausing import pause_point
from gui.work.pacer import Pacer
from gui.work.worker import Outcome, Task

T = TypeVar("T")
Failed = Callable[[InputError], object]


def _nothing(*_: object) -> None:
    pass


@dataclass(eq=False)
class _Work:
    task: Task
    done: Callable[[Any], object]
    failed: Failed
    title: str = ""


class Client(QObject):
    """Runs its tasks one at a time, in the turns that the pacer gives it.

    `done` and `failed` are called on the window's thread, and never for a task that was cancelled. Every failure
    reaches `failed` as an `InputError` with a sentence for the user. An unexpected one is then also raised.
    """

    changed = Signal()  # `busy`, `title` or `share`

    def __init__(self, pacer: Pacer, parent: QObject, draws: bool = False) -> None:
        """A client that `draws` the moving picture has its turns before the others."""
        super().__init__(parent)
        self._pacer, self.draws = pacer, draws
        self.share: float | None = None  # how much of the task is done, if it reports that
        self.paused = False  # a task is waiting at a pause point
        self.waits_for_frame = False
        self._active = True
        self._queue: deque[_Work] = deque()
        self._on_worker: _Work | None = None
        self._prepare: Callable[[float], None] | None = None

    @property
    def busy(self) -> bool:
        return bool(self._queue)

    @property
    def title(self) -> str:
        """What to tell the user of the work under way."""
        return next((work.title for work in self._queue if work.title), "")

    def start(self, task: Callable[[], T], done: Callable[[T], object], failed: Failed = _nothing) -> None:
        """Cancel all other tasks, and run this one."""
        self._queue.clear()
        self.add(task, done, failed)

    def add(
        self, task: Callable[[], T], done: Callable[[T], object], failed: Failed = _nothing, title: str = ""
    ) -> None:
        """Run this task after the others."""
        self._queue.append(_Work(task, done, failed, title))
        self._go_on()

    def before_turn(self, prepare: Callable[[float], None], wait_for_frame: bool = True) -> None:
        """Call `prepare` with the seconds of the next turn, just before it. It may then `start` a task."""
        self._prepare, self.waits_for_frame = prepare, wait_for_frame
        self._ask_for_turn()

    def cancel(self) -> None:
        """The task under way stops at its next pause point."""
        if self.busy:
            self._queue.clear()
            self._go_on()

    def set_active(self, active: bool) -> None:
        """While the client is not active, its task waits where it is."""
        self._active = active
        self._ask_for_turn()

    def report(self, share: float) -> None:
        """For the task to call, on its own thread."""
        self.share = share if share < 1 else None
        pause_point()

    @property
    def _current(self) -> _Work | None:
        return self._queue[0] if self._queue else None

    def _ask_for_turn(self) -> None:
        must_unwind = self.paused and self._on_worker is not self._current
        if must_unwind or (self._active and (self._queue or self._prepare)):
            self._pacer.queue(self)

    def _go_on(self) -> None:
        if self._on_worker is not self._current:
            self.share = None
        self._ask_for_turn()
        self.changed.emit()

    # Called by the pacer

    def begin_turn(self, seconds: float) -> Task | None:
        """The task for the worker. None lets a paused task go on, if there is one; a new task cancels it."""
        if self._active and self._prepare:
            prepare, self._prepare, self.waits_for_frame = self._prepare, None, False
            prepare(seconds)
        work = self._current
        if work is not None and work is self._on_worker:
            return None
        self._on_worker = work if self._active else None
        if self._on_worker:
            return self._on_worker.task
        return _nothing if self.paused else None

    def end_turn(self, outcome: Outcome) -> None:
        work, error = self._on_worker, outcome.error
        self.paused = outcome.paused
        if not outcome.paused:
            self._on_worker = None
        try:
            if work is not None and work is self._current:
                if not outcome.paused:
                    self._queue.popleft()
                if error:
                    work.failed(_for_the_user(error))
                elif not outcome.paused:
                    work.done(outcome.result)
        finally:
            self._go_on()
        if error and not isinstance(error, InputError | MemoryError):
            raise error


def _for_the_user(error: BaseException) -> InputError:
    if isinstance(error, InputError):
        return error
    if isinstance(error, MemoryError):
        return InputError("There is not enough memory.")
    return InputError(f"Something went wrong inside Fitscope: {error!r}")
