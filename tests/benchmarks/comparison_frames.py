"""Frame times of the Compare tab with all nine pinned.  Run:  python -m tests.benchmarks.comparison_frames

A frame is the time from one painting of the window to the next.
"""

import argparse
import gc
import math
import secrets
import time
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QEvent, QObject, QPointF
from PySide6.QtTest import QTest

from engine.compiled import load_all
from engine.data.presets import default_recipe, generate
from gui.shell.app import start_application
from gui.shell.window import MainWindow
from tests.benchmarks.frames import LEFT, PLAIN, spin


class Meter(QObject):
    def __init__(self, window):
        super().__init__(window)
        self.paints = []
        window.installEventFilter(self)

    def eventFilter(self, _window, event):
        if event.type() == QEvent.Type.UpdateRequest:
            self.paints.append(time.perf_counter())
        return False

    def measure(self, activity, act, seconds=3.0, until=lambda: False):
        self.paints.clear()
        spin(seconds, act, until)
        gaps = np.diff(self.paints) * 1000
        print(f"{activity:<36}{np.median(gaps):7.1f} ms{np.percentile(gaps, 99):7.1f} ms{1000 / gaps.mean():6.0f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--points", type=int, default=300)
    parser.add_argument("--preset", default="moons")
    options, application, window = parser.parse_args(), start_application(), MainWindow()
    dataset = generate(replace(default_recipe(options.preset, secrets.randbelow(9999)), size=options.points))
    window.document.edit("Load", window.document.workspace.with_dataset(dataset))
    window.document.go_to_screen("Compare", dataset.task)
    window.show()
    load_all()
    screen, meter = window.screen_in_view, Meter(window)
    screen.context.pin_all()
    spin(60, until=lambda: screen.at_rest)
    gc.freeze()
    print(f"{options.points} points on {application.platformName()}; median, 99th percentile, frames a second")

    def circling(elapsed):
        turn = QPointF(math.cos(4 * elapsed), math.sin(4 * elapsed))
        return (screen.grid.cells[0].plot.center() + 60 * turn).toPoint()

    def move(elapsed):
        QTest.mouseMove(screen.grid, circling(elapsed))

    screen.playhead.play()
    meter.measure("playing", None)
    screen.validator.set_folds(10)
    meter.measure("playing and cross-validating", None)
    screen.playhead.go_to(math.inf)
    spin(60, until=lambda: screen.at_rest)
    screen.validator.set_folds(20)
    meter.measure("cross-validating, pointer moving", move, until=lambda: screen.validator.complete)
    screen.validator.set_folds(5)
    QTest.mousePress(screen.grid, LEFT, PLAIN, circling(0))
    meter.measure("brush, at the runs' end", move)
    QTest.mouseRelease(screen.grid, LEFT, PLAIN, circling(3))
    window.close_without_asking()


if __name__ == "__main__":
    main()
