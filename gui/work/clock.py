"""How much time the window's own thread has worked."""

from collections.abc import Iterator
from contextlib import contextmanager
from time import perf_counter, thread_time

from PySide6.QtCore import QAbstractEventDispatcher, QObject, Slot

from engine import pausing


class WindowClock(QObject):
    """Processor time. Where that is too coarse for a frame, it is the time that has passed, less all waiting."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._coarse, self._waited = pausing.COARSE_THREAD_TIME, 0.0
        self._waiting_since: float | None = None
        if self._coarse:
            events = QAbstractEventDispatcher.instance()
            events.aboutToBlock.connect(self._stop)
            events.awake.connect(self._go_on)

    def seconds(self) -> float:
        self._go_on()  # some event loops run a timer before they say that they are awake
        return perf_counter() - self._waited if self._coarse else thread_time()

    @contextmanager
    def stopped(self) -> Iterator[None]:
        self._stop()
        yield
        self._go_on()

    @Slot()
    def _stop(self) -> None:
        self._waiting_since = self._waiting_since or perf_counter()

    @Slot()
    def _go_on(self) -> None:
        if self._waiting_since:
            self._waited += perf_counter() - self._waiting_since
        self._waiting_since = None
