"""The Data tab's time and memory as tables grow, and its first picture. Run: python -m tests.benchmarks.data_tab"""

import time
import tracemalloc
from functools import partial

import numpy as np

from engine.data.dataset import Dataset
from engine.data.inputs import Inputs
from engine.data.treatments import AS_WORDS
from engine.document.workspace import with_table
from engine.overview.summary import Overview
from engine.pausing import pausing_with
from gui.shell.app import start_application
from gui.shell.window import MainWindow
from tests.benchmarks.timing import best_seconds


def table(inputs, target):
    return Dataset(inputs, target, ("A", "B"), np.zeros(len(target), bool), source="table").resplit(0.25, 0)


def numbers(rows, width=20, times=1):
    values = np.tile(np.random.default_rng(0).normal(size=(rows // times, width)), (times, 1))
    return table(Inputs.of_numbers(values), (values[:, :3].sum(axis=1) > 0).astype(int))


def sentences(rows):
    words = np.random.default_rng(0).zipf(1.3, (rows, 20)) % 20_000
    texts = tuple(" ".join(f"w{word}" for word in row) for row in words.tolist())
    inputs = Inputs(("text",), np.arange(rows, dtype=float)[:, None], (texts,), treatments={"text": AS_WORDS})
    return table(inputs, words[:, 0] % 2)


def measure(title, dataset):
    (seconds,) = best_seconds(partial(Overview.of, dataset), repeats=2, patience=1)
    times = [time.thread_time()]
    with pausing_with(lambda: times.append(time.thread_time())):
        Overview.of(dataset)
    longest = np.diff([*times, time.thread_time()]).max()
    tracemalloc.start()
    Overview.of(dataset)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    print(f"{title:<32}{seconds:7.3f} s {peak / 1e6:7.1f} MB   longest stretch {longest * 1e3:4.0f} ms", flush=True)


def first_picture(dataset):
    """Processor time from the click on Data until its cards are painted."""
    application, window = start_application(), MainWindow()
    window.show()
    document = window.document
    document.go_to_screen("Lessons", dataset.task)
    document.edit("Open", with_table(document.workspace, dataset))
    application.processEvents()
    began = time.process_time()
    document.go_to_screen("Data", dataset.task)
    while window.screen_in_view.scatter.plot.cloud is None:
        application.processEvents()
        time.sleep(0.002)
    window.grab()
    seconds = time.process_time() - began
    window.close_without_asking()
    return seconds


if __name__ == "__main__":
    for rows in (100_000, 1_000_000):
        measure(f"{rows:,} × 20", numbers(rows))
    measure("100,000 × 20, each row twice", numbers(100_000, times=2))
    measure("1,000 × 2,000", numbers(1000, 2000))
    for rows in (5000, 50_000):
        measure(f"{rows:,} sentences", sentences(rows))
    print(f"First picture of 100,000 × 20: {first_picture(numbers(100_000)):.2f} s")
