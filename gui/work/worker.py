"""A thread that works only when it is given a turn.

Small NumPy calls fight the window for Python's lock, so a free-running thread would make it stutter.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from queue import SimpleQueue
from threading import Event
from time import perf_counter

import numpy as np
from PySide6.QtCore import QObject, QThread, Signal

from engine.pausing import Cancelled, pausing_with

Task = Callable[[], object]
_OVERTIME = 0.004  # seconds; lets a task that watches the clock itself finish before it is paused
_STACK_BYTES = 16 * 2**20  # as Python's own threads have on macOS, where Qt's get 512 kB: too little for OpenBLAS


@dataclass(frozen=True)
class Outcome:
    paused: bool = False
    result: object = None
    error: BaseException | None = None


def outcome_of(task: Task) -> Outcome:
    try:
        with np.errstate(all="ignore"):  # a wild run must not fill the console
            return Outcome(result=task())
    except Exception as error:
        return Outcome(error=error)


@dataclass(frozen=True)
class _Turn:
    seconds: float
    task: Task | None  # None goes on with the paused one


class Worker(QThread):
    turn_ended = Signal(object)  # an Outcome

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.setStackSize(_STACK_BYTES)
        self._turns: SimpleQueue[_Turn | None] = SimpleQueue()
        self._deadline = 0.0
        self._resting = Event()

    def give_turn(self, seconds: float, task: Task | None) -> None:
        """A new task cancels a paused one. The caller stays out of the way for the turn's time, but no longer."""
        self._resting.clear()
        self._turns.put(_Turn(seconds, task))
        self._resting.wait(seconds + 2 * _OVERTIME)

    def stop(self) -> None:
        self._deadline = 0.0
        self._turns.put(None)
        self.wait()

    def run(self) -> None:
        with pausing_with(self._pause_if_due):
            while (turn := self._next_turn()) and turn.task:
                with suppress(Cancelled):
                    self._end_turn(outcome_of(turn.task))

    def _end_turn(self, outcome: Outcome) -> None:
        self.turn_ended.emit(outcome)
        self._resting.set()

    def _next_turn(self) -> _Turn | None:
        turn = self._turns.get()
        self._deadline = perf_counter() + (turn.seconds if turn else 0.0) + _OVERTIME
        return turn

    def _pause_if_due(self) -> None:
        if perf_counter() < self._deadline:
            return
        self._end_turn(Outcome(paused=True))
        turn = self._next_turn()
        if turn is None or turn.task:
            self._turns.put(turn)  # for `run`, once the task has unwound
            raise Cancelled
