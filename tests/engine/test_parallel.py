import itertools
import threading
import time
from contextlib import closing

import numpy as np
import pytest

import engine
from engine import parallel
from engine.advice.trials import Trials
from engine.comparison.comparison import Comparison, ComparisonRequest
from engine.comparison.pinned_run import CellView
from engine.comparison.ranking import ValidationQueue
from engine.data.dataset import Recipe
from engine.data.presets import generate
from engine.data.viewport import Viewport
from engine.experiments.heat_map import HeatMap
from engine.experiments.resampling import Resampling
from engine.parallel import in_parallel, overlapping
from engine.pausing import Cancelled, pause_point, pausing_with


@pytest.fixture(autouse=True)
def three_threads(monkeypatch):
    monkeypatch.setenv("FITSCOPE_THREADS", "3")
    monkeypatch.setattr(parallel, "_LEAST_SHARE", 0.0)


def thread_of(_item):
    with overlapping():
        time.sleep(0.002)
    return threading.get_ident()


@pytest.mark.parametrize("threads", ["1", "3"])
def test_results_come_in_order_and_nested_work_stays_on_its_thread(threads, monkeypatch):
    monkeypatch.setenv("FITSCOPE_THREADS", threads)

    def work(item):
        with overlapping():
            time.sleep(0.002 * (item % 3))
        return item, set(in_parallel(thread_of, range(2))) == {threading.get_ident()}

    assert list(in_parallel(work, range(20))) == [(item, True) for item in range(20)]


def test_overlapping_parts_run_at_the_same_time():
    everyone = threading.Barrier(3, timeout=20)

    def meet(item):
        thread_of(item)
        with overlapping():
            return everyone.wait()

    assert sorted(in_parallel(meet, range(3))) == [0, 1, 2]


def test_work_that_holds_pythons_lock_starts_no_thread():
    before = threading.active_count()
    seen = set(in_parallel(lambda _: (threading.get_ident(), threading.active_count()), range(50)))
    assert seen == {(threading.get_ident(), before)}


def test_work_goes_on_if_the_system_allows_no_thread(monkeypatch):
    def refuse(_thread):
        raise RuntimeError("can't start new thread")

    monkeypatch.setattr(threading.Thread, "start", refuse)
    assert list(in_parallel(thread_of, range(4))) == [threading.get_ident()] * 4


def test_an_error_reaches_the_caller_after_the_results_before_it():
    results = in_parallel(lambda item: thread_of(item) and 1 / item, [2, 1, 0, 3])
    assert [next(results), next(results)] == [0.5, 1]
    with pytest.raises(ZeroDivisionError):
        next(results)


@pytest.mark.parametrize("overlaps", [False, True])
def test_pausing_holds_every_thread_and_giving_up_stops_them(overlaps):
    before, passes, while_paused = threading.active_count(), [], []

    def endless(item):
        thread_of(item)
        while True:
            with overlapping(overlaps):
                time.sleep(0.001)
            passes.append(item)
            pause_point()

    def pause_and_give_up():
        if len(passes) > 20:
            count = len(passes)
            time.sleep(0.05)
            while_paused.append(len(passes) - count)
            raise Cancelled

    with pausing_with(pause_and_give_up), pytest.raises(Cancelled):
        list(in_parallel(endless, range(9)))
    assert while_paused[0] <= 3 and threading.active_count() == before


@pytest.mark.parametrize("overlaps", [False, True])
def test_early_results_do_not_wait_for_endless_later_ones(overlaps):
    def work(item):
        thread_of(item)
        for _ in itertools.count() if item >= 4 else range(10 if item == 1 else 1):
            with overlapping(overlaps):
                time.sleep(0.001)
            pause_point()
        return item

    with closing(in_parallel(work, range(9))) as results:
        assert list(itertools.islice(results, 4)) == [0, 1, 2, 3]


MOONS = generate(Recipe("moons", 200, 0.8))
LEARNERS = engine.SVM(), engine.RandomForest(n_estimators=4), engine.MLP(max_iter=3), engine.KNN(n_neighbors=500)


def queued():
    queue = ValidationQueue(MOONS, 4)
    queue.wanted = LEARNERS
    queue.finish()
    return list(map(queue.result, LEARNERS))


def compared():
    comparison, request = Comparison(), ComparisonRequest(LEARNERS, MOONS, CellView(Viewport(-5, 5, -5, 5), 24))
    while not (state := comparison.serve(request, 0.01)).charted:
        pass
    pins = state.pin_states.values()
    return [pin.refusal or (pin.picture.surface.shades.tolist(), pin.history[1].test_loss.tolist()) for pin in pins]


WORK = {
    "cross_validate": lambda: engine.cross_validate(LEARNERS[0], MOONS.inputs.values, MOONS.target).tolist(),
    "queue": queued,
    "pins": compared,
    "trials": lambda: Trials(MOONS).all_folds(LEARNERS[2]).held_out.tolist(),
    "heat map": lambda: [
        result.errors.tolist()
        for result in HeatMap(values=(1, 9), second_values=(1, 9)).run(LEARNERS[0], MOONS).results
    ],
    "resampling": lambda: [(fan.bias, fan.variance) for fan in Resampling(count=4).run(LEARNERS[0], MOONS).fans],
}


@pytest.mark.parametrize("work", WORK)
def test_results_do_not_depend_on_the_number_of_threads(work, monkeypatch):
    begin, threads, jitter = engine.core.learner.Learner.begin, set(), np.random.default_rng(0)

    def begin_after_a_while(*arguments):
        """As on large data, so that the threads start, and end in any order."""
        with overlapping():
            time.sleep(jitter.uniform(0.001, 0.005))
        threads.add(threading.get_ident())
        return begin(*arguments)

    monkeypatch.setattr(engine.core.learner.Learner, "begin", begin_after_a_while)
    monkeypatch.setattr(parallel, "_LEAST_SHARE", 0.0)  # on Windows it is of elapsed time, which a busy machine adds to
    on_three = WORK[work]()
    assert len(threads) > 1
    monkeypatch.setattr(parallel, "thread_count", lambda: 1)
    assert WORK[work]() == on_three
