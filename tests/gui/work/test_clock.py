from PySide6.QtCore import QAbstractEventDispatcher

from engine import pausing
from gui.work import clock


def test_where_processor_time_is_coarse_the_clock_counts_all_but_waiting(qapp, monkeypatch):
    now = [1.0]
    monkeypatch.setattr(pausing, "COARSE_THREAD_TIME", True)
    monkeypatch.setattr(clock, "perf_counter", lambda: now[0])
    window, events = clock.WindowClock(qapp), QAbstractEventDispatcher.instance()
    began = window.seconds()
    now[0] += 2
    with window.stopped():
        now[0] += 10
    events.aboutToBlock.emit()
    now[0] += 100
    events.awake.emit()
    now[0] += 3
    assert window.seconds() - began == 5
    window.deleteLater()
