import threading
import time

import pytest

from engine.parallel import in_parallel
from engine.pausing import Cancelled, pause_point, pausing_with


@pytest.mark.parametrize("threads", ["1", "3"])
def test_results_come_in_order_and_nested_work_stays_on_its_thread(threads, monkeypatch):
    monkeypatch.setenv("FITSCOPE_THREADS", threads)

    def work(item):
        time.sleep(0.002 * (item % 3))
        return item, set(in_parallel(lambda _: threading.get_ident(), range(4))) == {threading.get_ident()}

    assert list(in_parallel(work, range(20))) == [(item, True) for item in range(20)]


def test_an_error_reaches_the_caller(monkeypatch):
    monkeypatch.setenv("FITSCOPE_THREADS", "2")
    with pytest.raises(ZeroDivisionError):
        list(in_parallel(lambda item: 1 / item, [2, 1, 0, 3]))


def test_giving_up_stops_every_thread(monkeypatch):
    monkeypatch.setenv("FITSCOPE_THREADS", "2")
    before = threading.active_count()

    def endless(_item):
        while True:
            pause_point()

    def give_up():
        raise Cancelled

    with pausing_with(give_up), pytest.raises(Cancelled):
        list(in_parallel(endless, range(9)))
    assert threading.active_count() == before
