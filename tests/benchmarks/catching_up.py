"""The wait from an edit to the finished picture.  Run:  python -m tests.benchmarks.catching_up [LEARNER …]

The playhead is at the end, and the edit brings fresh data, so nothing is computed ahead. The aim is a wait of at most
1.5 times the engine's own fit plus 0.3 s; the ratio is the wait over that allowance. "Curves" is when the chart is
whole too, and "stall" is the longest time for which the window could not answer.
"""

import sys
import time
from dataclasses import replace

from tests.benchmarks.frames import open_window, spin  # isort: skip  (it sets NumPy's threads first)

import numpy as np
from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QApplication

from engine.data.dataset import Dataset
from engine.data.inputs import as_inputs
from engine.data.opening import opening_projection
from engine.data.presets import default_recipe, generate
from engine.document.workspace import with_table

DATA = {"500 points": (500, 2), "5,000 points": (5000, 2), "1,000 × 20": (1000, 20), "10,000 × 20": (10_000, 20)}
PATIENCE = 120  # seconds


def fresh(task, rows, columns):
    generator, classify = np.random.default_rng(), task == "classification"
    if columns == 2:
        recipe = default_recipe("moons" if classify else "sine", int(generator.integers(9999)))
        return generate(replace(recipe, size=rows))
    X = generator.normal(size=(rows, columns))
    y = X[:, :4] @ generator.normal(size=4) + np.sin(2 * X[:, 4]) + generator.normal(size=rows) / 2
    target, classes = ((y > 0).astype(int), ("A", "B")) if classify else (y, None)
    table = Dataset(as_inputs(X), target, classes, np.zeros(rows, bool), source="table").resplit(0.25, 0)
    return replace(table, projection=opening_projection(table))


def wait_for_edit(window, workspace):
    """Seconds until the picture is painted, until the curves are whole, and of the longest stall."""
    player, loop, ticks, times = window.tab.player, QEventLoop(), [], {}

    def look():
        frame = player.frame
        if player.up_to_date and "picture" not in times and (frame.refusal or not frame.picture.hurried):
            QApplication.sendPostedEvents()
            times["picture"] = time.perf_counter()
        if "picture" in times and not frame.busy:
            times.setdefault("curves", time.perf_counter())
            loop.quit()

    timer = QTimer(interval=5, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(lambda: ticks.append(time.perf_counter()))
    timer.start()
    player.framed.connect(look)
    QTimer.singleShot(PATIENCE * 1000, loop, loop.quit)
    began = time.perf_counter()
    window.document.edit("Fresh data", workspace)
    loop.exec()
    player.framed.disconnect(look)
    stall = np.diff([began, *ticks, time.perf_counter()]).max()
    return times.get("picture", np.inf) - began, times.get("curves", np.inf) - began, stall


def time_learner(window, tab, learner):
    document, task = window.document, learner.tasks[0]
    document.go_to(tab, task)
    for name, shape in DATA.items():
        document.edit("Reset", window.defaults.with_learner(tab, learner))
        window.tab.player.to_end()
        spin(PATIENCE, until=lambda: window.tab.player.at_rest)
        spin(0.25)
        dataset = fresh(task, *shape)
        workspace = (
            with_table(document.workspace, dataset) if dataset.source else document.workspace.with_dataset(dataset)
        )
        wait, curves, stall = wait_for_edit(window, workspace)
        began = time.perf_counter()
        workspace.job(tab, task).begin().finish()
        fit = time.perf_counter() - began
        print(
            f"{learner.title:<22}{name:<14}fit {fit:7.3f} s   wait {wait:7.3f} s"
            f"   ratio {wait / (1.5 * fit + 0.3):5.2f}   curves {curves:7.3f} s   stall {stall * 1000:4.0f} ms",
            flush=True,
        )


def main(names):
    with open_window() as window:
        for tab, learners in window.defaults.learners.items():
            for learner in learners:
                if not names or type(learner).__name__ in names:
                    time_learner(window, tab, learner)


if __name__ == "__main__":
    main(sys.argv[1:])
