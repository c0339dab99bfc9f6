"""Shares each frame's time between the window and the workers, which take turns."""

from time import perf_counter
from typing import Protocol

from PySide6.QtCore import QCoreApplication, QEvent, QObject, Qt, QTimer, Signal, Slot

from gui.work.clock import WindowClock
from gui.work.worker import Outcome, Task, Worker, outcome_of

# In seconds:
FRAME = 0.016
_SHORTEST_TURN, _LONGEST_TURN = 0.003, 0.012
_LONGEST_WAIT = 0.1  # of other work, while a moving picture wants every turn


class TurnTaker(Protocol):
    """What the pacer needs of a `Client`."""

    draws: bool
    paused: bool
    waits_for_frame: bool

    def begin_turn(self, seconds: float) -> Task | None: ...

    def end_turn(self, outcome: Outcome) -> None: ...


class Pacer(QObject):
    """A client that draws has the first turn of a frame. Others have what is left, and all the time between frames."""

    thread_refused = Signal()  # the system would not start a thread, so work is done on the window's own

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        # A client keeps a thread only while its task is under way, as each thread holds on to memory.
        self._workers: dict[TurnTaker, Worker] = {}
        self._spare: list[Worker] = []
        self._waiting: dict[TurnTaker, float] = {}  # since when
        self._current: TurnTaker | None = None
        self._frame_began = 0.0
        self._paint_seconds = 0.004  # what the window's own thread needs of a frame
        self._clock = WindowClock(self)
        self._window_used = self._clock.seconds()
        self._stopped = self._no_more_threads = False
        self._timer = QTimer(self, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._begin_turn)

    @property
    def idle(self) -> bool:
        return self._current is None and not self._waiting

    def queue(self, client: TurnTaker) -> None:
        if not self._stopped:
            self._waiting.setdefault(client, perf_counter())
            self._schedule()

    def stop(self) -> None:
        self._stopped = True
        self._timer.stop()
        self._waiting.clear()
        for worker in [*self._workers.values(), *self._spare]:
            worker.stop()

    def _next(self) -> tuple[TurnTaker, float, float]:
        """Who has the next turn, how long until it begins, and how long it may last."""
        now = perf_counter()
        drawing = next((client for client in self._waiting if client.draws), None)
        other = next((client for client in self._waiting if not client.draws), None)
        if drawing is None:
            assert other is not None
            return other, 0.0, _LONGEST_TURN
        paced = drawing.waits_for_frame and not drawing.paused
        free = self._frame_began + FRAME - now if paced else 0.0
        if other and (free > 2 * _SHORTEST_TURN or now - self._waiting[other] > _LONGEST_WAIT):
            return other, 0.0, max(free - _SHORTEST_TURN, _SHORTEST_TURN)
        seconds = FRAME - self._paint_seconds - 0.001 if paced else _LONGEST_TURN
        return drawing, max(free, 0.0), min(max(seconds, _SHORTEST_TURN), _LONGEST_TURN)

    def _schedule(self) -> None:
        if self._current is None and self._waiting:
            wait = int(self._next()[1] * 1000)
            if not self._timer.isActive() or wait + 1 < self._timer.remainingTime():
                self._timer.start(wait)

    @Slot()
    def _begin_turn(self) -> None:
        # Finish painting while no worker wants the lock. Scenes pass their changes on by queued calls first.
        self._current = next(iter(self._waiting))
        for kind in (QEvent.Type.MetaCall, QEvent.Type.LayoutRequest, QEvent.Type.UpdateRequest):
            QCoreApplication.sendPostedEvents(None, kind)
        if self._stopped:
            return
        client, wait, seconds = self._next()
        if wait > 0.002:
            self._current = None
            self._schedule()
            return
        self._current = client
        if client.draws and client.waits_for_frame:
            self._note_frame()
        task = None
        try:
            task = client.begin_turn(seconds)
        finally:
            self._waiting.pop(client, None)
            if self._stopped or (task is None and not client.paused):
                self._current = None
                self._schedule()
        if self._current is None:
            return
        if worker := self._worker_for(client):
            with self._clock.stopped():
                worker.give_turn(seconds, task)
        elif task:
            self._end_turn(outcome_of(task))

    def _note_frame(self) -> None:
        self._frame_began, used = perf_counter(), self._clock.seconds()
        self._paint_seconds += 0.2 * (min(used - self._window_used, FRAME) - self._paint_seconds)
        self._window_used = used

    def _worker_for(self, client: TurnTaker) -> Worker | None:
        if client not in self._workers and (worker := self._spare.pop() if self._spare else self._new_worker()):
            self._workers[client] = worker
        return self._workers.get(client)

    def _new_worker(self) -> Worker | None:
        if self._no_more_threads:
            return None
        worker = Worker(self)
        worker.turn_ended.connect(self._end_turn)
        worker.start()
        if worker.isRunning():
            return worker
        self._no_more_threads = True
        self.thread_refused.emit()
        return None

    @Slot(object)
    def _end_turn(self, outcome: Outcome) -> None:
        client = self._current
        if client is None or self._stopped:
            return
        if not outcome.paused and client in self._workers:
            self._spare.append(self._workers.pop(client))
        try:
            client.end_turn(outcome)
        finally:
            self._current = None
            self._schedule()
