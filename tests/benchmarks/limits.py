"""Launch, idle, memory, seeking and response in a real window.  Run:  python -m tests.benchmarks.limits

With the argument `table`, it measures only the memory that a table of ten million cells takes.
"""

import gc
import os
import subprocess
import sys
import time

import numpy as np
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

from engine.core.run import Run
from engine.data.dataset import Dataset
from engine.data.inputs import Inputs
from engine.data.presets import Recipe, generate
from engine.document.workspace import with_table
from engine.playback.frames import END, Position
from engine.playback.timeline import size_of
from gui.work.player import FLAT_OUT
from tests.benchmarks.frames import LEFT, PLAIN, open_window, spin

EMPTY = """
import os, PySide6, pyqtgraph as pg
class Plot(pg.PlotWidget):
    def paintEvent(self, event):
        super().paintEvent(event)
        os._exit(0)
application = pg.mkQApp()
plot = Plot()
plot.resize(1440, 900)
plot.show()
application.exec()
"""
FITSCOPE = """
import os, main
from gui.tab.canvas.painting import Painting
draw = Painting._draw_model
def draw_and_leave(self, painter):
    draw(self, painter)
    if self.picture:
        os._exit(0)
Painting._draw_model = draw_and_leave
main.main()
"""


def launch():
    best = {EMPTY: np.inf, FITSCOPE: np.inf}
    usual = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    for code in [*best] * 6:
        began = time.perf_counter()
        subprocess.run([sys.executable, "-c", code], check=True, env=usual)
        best[code] = min(best[code], time.perf_counter() - began)
    print(f"launch: {best[FITSCOPE]:.2f} s, {best[FITSCOPE] / best[EMPTY]:.2f}× an empty pyqtgraph window")


def peak_megabytes():
    import resource  # not on Windows

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def rest(window):
    spin(10, until=lambda: window.tab.player.at_rest)


def memory_and_idle(window):
    visits = []
    for title in window.document.workspace.learners:
        began = time.perf_counter()
        window.document.go_to(title, "classification")
        window.repaint()
        visits.append(time.perf_counter() - began)
        window.tab.player.go_to(END)
        rest(window)
    print(f"first visit to a tab: median {np.median(visits) * 1e3:.0f} ms, worst {max(visits) * 1e3:.0f} ms")
    paints = []
    window.tab.canvas.add_layer(paints.append)
    spin(1)
    paints.clear()
    began = time.process_time()
    spin(5)
    print(f"idle: {len(paints)} repaints, {(time.process_time() - began) / 5:.2%} of a core")
    print(f"memory: {peak_megabytes():.0f} MB after every tab has run")


def until_painted(canvas, act, shows):
    """Seconds from `act` until the canvas is painted while `shows()` holds."""
    painted = []
    layer = canvas.add_layer(lambda painter: shows() and painted.append(time.perf_counter()))
    spin(0.05, lambda _: None)
    painted.clear()
    began = time.perf_counter()
    act()
    spin(10, lambda _: None, until=lambda: painted)
    layer.hide()
    return painted[0] - began


def seek(window):
    window.document.go_to("MLP", "classification")
    context, player = window.tab.context, window.tab.player
    context.edit_data("Load", generate(Recipe("spirals", 333, 0.2)))
    context.change_settings("Set", hidden_layer_sizes=(8, 8), batch_size=10, max_iter=40_000)
    player.go_to(END)
    spin(300, until=lambda: player.at_rest)
    seconds = []
    for goal in np.random.default_rng().integers(0, player.frame.length, 30).tolist():
        spin(0.25)
        arrived = lambda goal=goal: player.picture.step.index == goal  # noqa: E731
        seconds.append(until_painted(window.tab.canvas, lambda goal=goal: player.go_to(Position(goal)), arrived))
    held = size_of(player._server.recording.timeline._checkpoints) / 2**20
    print(
        f"seek in {player.frame.length:,} steps: median {np.median(seconds) * 1e3:.0f} ms, "
        f"worst {max(seconds) * 1e3:.0f} ms; checkpoints hold {held:.0f} MB"
    )


def response(window, rows):
    """From a click to the new point on screen, while the tab trains."""
    worst = {}
    for title in window.document.workspace.learners:
        window.document.go_to(title, "classification")
        tab = window.tab
        tab.context.edit_data("Load", generate(Recipe("moons" if tab.context.dataset.classes else "sine", rows, 0.5)))
        tab.player.set_speed(FLAT_OUT)
        tab.player.play()
        viewport, seconds = tab.canvas.viewport(), []
        for i in range(6):
            spin(0.15)
            count, spot = len(tab.context.dataset), QPoint(200 + 9 * i, 200)
            click = lambda viewport=viewport, spot=spot: QTest.mouseClick(viewport, LEFT, PLAIN, spot)  # noqa: E731
            seconds.append(
                until_painted(tab.canvas, click, lambda tab=tab, count=count: len(tab.context.dataset) > count)
            )
        worst[title] = max(seconds)
    print(f"click to point, {rows:,} rows, worst ms: " + ", ".join(f"{t} {s * 1e3:.0f}" for t, s in worst.items()))


def large_table(window):
    """Ten million cells. Each tab trains for two seconds; Regression needs the table opened a second time."""
    generator = np.random.default_rng(0)
    values = generator.normal(size=(200_000, 50))
    target = (values[:, 0] + values[:, 1] > generator.normal(size=len(values))).astype(int)
    inputs, is_test = Inputs.of_numbers(values), np.zeros(len(values), bool)
    document = window.document
    for task, classes in (("classification", ("a", "b")), ("regression", None)):
        dataset = Dataset(inputs, target if classes else target * 1.0, classes, is_test, source="large")
        document.edit("Open", with_table(document.workspace, dataset.resplit(0.25, 0)))
        for title in document.workspace.learners:
            if document.workspace.task_of(title, "classification") == task:
                document.go_to(title, task)
                window.tab.player.go_to(END)
                spin(2, until=lambda: window.tab.player.at_rest)
                print(f"ten million cells, {task}: {peak_megabytes():.0f} MB after {title}", flush=True)
    window.document.edit("Load", window.document.workspace.with_new_data(generate(Recipe("moons", 200, 0.2))))
    window.document.edit("Load", window.document.workspace.with_new_data(generate(Recipe("sine", 200, 0.2))))
    rest(window)
    gc.collect()
    runs = [each for each in gc.get_objects() if isinstance(each, Run) and len(each.prepared) > 100_000]
    print(f"after the data changes: {len(runs)} runs on the table are still held")


def main():
    if sys.argv[1:] == ["table"]:
        with open_window() as window:
            large_table(window)
        return
    subprocess.run([sys.executable, "-m", __spec__.name, "table"], check=True)  # a process has only one peak
    with open_window() as window:
        launch()
        memory_and_idle(window)
        seek(window)
        for rows in (10_000, 199_000):
            response(window, rows)


if __name__ == "__main__":
    main()
