from threading import Event, current_thread, main_thread

import pytest

from engine import parallel, pausing


def test_on_windows_work_is_timed_finely_and_without_its_pauses(monkeypatch):
    now = [100.0]

    def spend(seconds):
        now[0] += seconds

    monkeypatch.setattr(pausing, "COARSE_THREAD_TIME", True)
    monkeypatch.setattr(pausing, "perf_counter", lambda: now[0])
    with pausing.pausing_with(lambda: spend(5.0)):
        began = pausing.work_time()
        spend(0.001)
        pausing.pause_point()
        spend(0.002)
        assert pausing.work_time() - began == pytest.approx(0.003)


def test_on_windows_a_pause_while_other_threads_work_is_left_out_too(monkeypatch):
    now, paused = [100.0], Event()
    monkeypatch.setenv("FITSCOPE_THREADS", "2")
    monkeypatch.setattr(pausing, "COARSE_THREAD_TIME", True)
    monkeypatch.setattr(pausing, "perf_counter", lambda: now[0])
    monkeypatch.setattr(parallel, "_LEAST_OVERLAP", 0)

    def pause():
        now[0] += 5
        paused.set()

    def work(item):
        with parallel.overlapping():
            if current_thread() is not main_thread():
                paused.clear()
                paused.wait(0.05)
        return item

    with pausing.pausing_with(pause):
        began = pausing.work_time()
        assert list(parallel.in_parallel(work, range(6))) == list(range(6))
        assert pausing.work_time() == began and now[0] > 100
