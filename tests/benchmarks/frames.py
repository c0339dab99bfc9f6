"""Frame times in a real window.  Run:  python -m tests.benchmarks.frames [--points N] [--tabs MLP …] [--pages] [--rows]

A frame is the time from one painting of the canvas to the next. The Working page is timed beside the canvas.
With --rows, the Rows picture plays on a table of 100,000 × 20, and the window thread's CPU time a frame is given too.
"""

import argparse
import gc
import math
import os
import secrets
import tempfile
import time
from contextlib import contextmanager, suppress
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QEventLoop, QPoint, Qt, QTimer
from PySide6.QtTest import QTest

from engine.compiled import load_all
from engine.data.dataset import Dataset
from engine.data.inputs import Inputs
from engine.data.opening import opening_projection
from engine.data.presets import default_recipe, generate
from engine.document.view_state import BESIDE_CANVAS
from engine.errors import InputError
from engine.playback.frames import END, START
from gui.shell.app import start_application
from gui.shell.window import MainWindow
from gui.work.pacer import FRAME
from gui.work.player import FLAT_OUT

LEFT, PLAIN = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
# Long enough that playing flat out never reaches the end.
ENDLESS = {"max_iter": 50_000_000, "tol": None}
SHAPES = {"MLP": {"hidden_layer_sizes": (8, 8), "batch_size": 10}}


def spin(seconds, every_few_milliseconds=None, until=lambda: False):
    loop, timer, began = QEventLoop(), QTimer(interval=8, timerType=Qt.TimerType.PreciseTimer), time.perf_counter()

    def tick():
        elapsed = time.perf_counter() - began
        if elapsed > seconds or until():
            loop.quit()
        elif every_few_milliseconds:
            every_few_milliseconds(elapsed)

    timer.setInterval(8 if every_few_milliseconds else 100)
    timer.timeout.connect(tick)
    timer.start()
    loop.exec()


@contextmanager
def open_window():
    """With a throwaway home, so that the user's settings and recovery files are left alone."""
    with tempfile.TemporaryDirectory() as home:
        os.environ["FITSCOPE_HOME"] = home
        load_all()  # `launching` times the loading
        start_application()
        window = MainWindow()
        window.show()
        gc.freeze()
        try:
            yield window
        finally:
            window.close_without_asking()


class Bench:
    def __init__(self, window, title, points, seconds):
        self.window, self.title, self.points, self.seconds = window, title, points, seconds
        window.document.go_to(title, "classification")
        self.tab, self.paints, self.pictures = window.tab, [], []
        self.tab.canvas.add_layer(lambda painter: self.paints.append(time.perf_counter()))
        self.tab.player.pictured.connect(self.pictures.append)
        self.defaults = self.tab.context.learner

    def reset(self, goal, **changes):
        context = self.tab.context
        preset = "spirals" if context.dataset.classes else "sine"
        context.edit_data("Load", generate(replace(default_recipe(preset, secrets.randbelow(9999)), size=self.points)))
        learner = self.defaults.changed(**SHAPES.get(self.title, {}))
        for name, value in changes.items():
            with suppress(TypeError, InputError):  # not every learner takes it
                learner = learner.changed(**{name: value})
        context.use_learner("Reset", learner)
        self.tab.player.go_to(goal)
        spin(5, until=lambda: self.tab.player.up_to_date if changes else self.tab.player.at_rest)

    def measure(self, activity, act=None, note=lambda: ""):
        self.paints.clear()
        self.pictures.clear()
        spin(self.seconds, act)
        gaps = np.diff(self.paints) * 1000 if len(self.paints) > 1 else [math.inf]
        print(
            f"{self.title:<12}{activity:<30}{np.median(gaps):7.1f} ms{np.percentile(gaps, 99):7.1f} ms"
            f"{len(self.pictures) / self.seconds:7.0f}   {note()}",
            flush=True,
        )

    def play(self, activity):
        self.reset(START, **ENDLESS)
        player = self.tab.player

        def keep_playing():
            """A run that ends by itself is played again, a step a frame."""
            if not player.playing:
                player.set_speed(1.05 / FRAME)  # any slower, and some frames would rightly have nothing new to paint
                player.play()

        def pace():
            epochs = player.position.step / player.run.steps_per_epoch / self.seconds
            return f"{epochs:,.0f} {player.run.units.epoch or player.run.units.step}s a second" * (
                player.speed == FLAT_OUT
            )

        player.set_speed(FLAT_OUT)
        player.play()
        player.framed.connect(keep_playing)
        self.measure(activity, note=pace)
        player.framed.disconnect(keep_playing)
        player.pause()

    def play_with_working(self):
        self.tab.context.change_view(working=BESIDE_CANVAS)
        self.play("playing, with the working")
        self.tab.context.change_view(working=None)

    def drag(self, activity, widget, path):
        def move(elapsed):
            QTest.mouseMove(widget, path(elapsed))
            self.tab.canvas.painting.redraw()  # in a run of few steps, most moves would need no frame at all

        QTest.mousePress(widget, LEFT, PLAIN, path(0))
        self.measure(activity, move)
        QTest.mouseRelease(widget, LEFT, PLAIN, path(self.seconds))

    def brush(self):
        self.reset(END)
        viewport = self.tab.canvas.viewport()
        centre = viewport.rect().center()
        self.drag(
            "brush, at the run's end",
            viewport,
            lambda t: centre + QPoint(int(120 * math.cos(2 * t)), int(120 * math.sin(2 * t))),
        )

    def scrub(self):
        self.reset(START)
        scrubber = self.tab.transport.scrubber
        self.drag("scrubbing", scrubber, lambda t: QPoint(int(scrubber.width() * abs(t % 2 - 1)), 8))


class RowsBench(Bench):
    def __init__(self, window, title, seconds):
        super().__init__(window, title, 100_000, seconds)
        rows = self.tab.canvas_card.rows
        draw, self.drawing = rows.draw, 0.0

        def timed_draw(*arguments):
            began = time.thread_time()
            draw(*arguments)
            self.drawing += time.thread_time() - began
            self.paints.append(time.perf_counter())

        rows.draw = timed_draw

    def reset(self, goal, **changes):
        random = np.random.default_rng(0)
        values = random.normal(size=(self.points, 20))
        target = (values @ random.normal(size=20) + 2 * random.normal(size=self.points) > 0).astype(int)
        table = Dataset(Inputs.of_numbers(values), target, ("no", "yes"), target < 0, source="table").resplit(0.25, 0)
        self.tab.context.edit_data("Load", replace(table, projection=opening_projection(table)))
        self.tab.player.go_to(goal)
        spin(20, until=lambda: self.tab.player.up_to_date)

    def measure(self, activity, act=None, note=lambda: ""):
        began, self.drawing = time.thread_time(), 0.0

        def with_cpu():
            whole, rows = 1000 * np.array([time.thread_time() - began, self.drawing]) / max(len(self.paints), 1)
            return f"{whole:.1f} ms of CPU a frame, {rows:.1f} of it for Rows"

        super().measure(activity, act, with_cpu)

    def play_rows(self):
        """A step a frame, which is the most that there can be to paint."""
        self.reset(START)
        player = self.tab.player
        player.set_unit("step")
        player.set_speed(1.05 / FRAME)
        self.measure("Rows, 100,000 × 20", lambda _: player.playing or player.play())
        player.pause()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--points", type=int, default=333, help="a quarter are held out; 333 trains on 250")
    parser.add_argument("--seconds", type=float, default=3.0)
    parser.add_argument("--tabs", nargs="*")
    parser.add_argument("--pages", action="store_true", help="also play with each other page and chart in view")
    parser.add_argument("--rows", action="store_true", help="time only the Rows picture, on a large table")
    options = parser.parse_args()
    print(f"{100_000 if options.rows else options.points} points: median, 99th percentile, new models a second")
    with open_window() as window:
        if options.rows:
            for title in options.tabs or ("Perceptron", "MLP", "Logistic"):
                RowsBench(window, title, options.seconds).play_rows()
        else:
            time_tabs(window, options)


def time_tabs(window, options):
    for title in options.tabs or window.document.workspace.learners:
        bench = Bench(window, title, options.points, options.seconds)
        bench.play("playing flat out")
        bench.play_with_working()
        bench.brush()
        bench.scrub()
        for chooser in (bench.tab.inside.chooser, bench.tab.progress.chooser) if options.pages else ():
            first, *others = chooser.buttons
            for name in others:
                chooser.buttons[name].click()
                bench.play(f"playing, {name}")
            chooser.buttons[first].click()


if __name__ == "__main__":
    main()
