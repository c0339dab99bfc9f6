"""Exports at the usual size and ten times it.  Run:  python -m tests.benchmarks.exports"""

import tempfile
import time
from pathlib import Path

from engine import sklearn_script
from engine.data.presets import Recipe, generate
from engine.playback.frames import END
from gui.export.exporter import Animation
from tests.benchmarks.frames import open_window, spin


def seconds(window, steps):
    exporter, done, began = window.exports.exporter, [], time.perf_counter()
    exporter.start(steps, lambda _: done.append(time.perf_counter()), print)
    spin(120, until=lambda: not exporter.busy)
    return done[0] - began


def main(window, folder):
    window.document.go_to("MLP", "classification")
    tab, exporter = window.tab, window.exports.exporter
    for points in (300, 3000):
        dataset = generate(Recipe("spirals", points, 0.2))
        tab.context.edit_data("Load", dataset)
        tab.player.go_to(END)
        spin(60, until=lambda: tab.player.at_rest)
        times = {}
        for kind in ("png", "pdf", "svg"):
            times[kind] = seconds(window, exporter.save_picture(tab, "Canvas", 1200, folder / f"a.{kind}"))
        times["gif"] = seconds(
            window, exporter.save_animation(tab, "Canvas", 600, Animation(0, 100, 60, 10), folder / "a.gif")
        )
        began = time.perf_counter()
        sklearn_script(tab.context.learner, dataset.inputs, dataset.target)
        times["script"] = time.perf_counter() - began
        print(f"{points:>6,} points: " + ", ".join(f"{kind} {each:.2f} s" for kind, each in times.items()))


if __name__ == "__main__":
    with open_window() as window, tempfile.TemporaryDirectory() as name:
        main(window, Path(name))
