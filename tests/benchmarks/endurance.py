"""Do threads, widgets and memory stay flat? Needs Linux, for its counts.

python -m tests.benchmarks.endurance open 100   opens and closes that many windows, each in mid-run
python -m tests.benchmarks.endurance play 20    plays every tab in turn for that many minutes
"""

import gc
import os
import sys
import tempfile
from itertools import count
from pathlib import Path
from time import monotonic

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

from PySide6.QtCore import QEventLoop, QObject, QTimer
from PySide6.QtWidgets import QApplication

from gui.shell.app import start_application
from gui.shell.registry import VIEWS
from gui.shell.window import MainWindow


def wait(seconds):
    loop = QEventLoop()
    QTimer.singleShot(round(seconds * 1000), loop.quit)
    loop.exec()


def report(when):
    status = dict(line.split(":", 1) for line in Path("/proc/self/status").read_text().splitlines())
    children = sum(
        len(window.findChildren(QObject)) for window in QApplication.topLevelWidgets() if not window.parent()
    )
    print(
        f"{when}: {int(status['Threads'])} threads, {len(QApplication.allWidgets())} widgets, {children} Qt objects,",
        f"{len(gc.get_objects()):,} Python objects, {int(status['VmRSS'].split()[0]) / 1000:.0f} MB",
        flush=True,
    )


def open_and_close(times):
    for done in range(1, times + 1):
        window = MainWindow()
        window.show()
        window.document.go_to(VIEWS[done % len(VIEWS)].title, window.document.task)
        window.tab.player.play()
        wait(0.1)
        window.close()
        window.deleteLater()
        del window
        wait(0.01)
        if done % 10 == 0:
            gc.collect()
            report(f"after {done} windows")


def play(minutes):
    window, began = MainWindow(), monotonic()
    window.show()
    gc.freeze()
    for lap in count(1):
        for view in VIEWS:
            window.document.go_to(view.title, window.document.task)
            for _ in range(60):
                if not window.tab.player.playing:
                    window.tab.player.play()
                wait(0.1)
        report(f"lap {lap}, {(monotonic() - began) / 60:.1f} minutes")
        if monotonic() - began > 60 * minutes:
            break
    window.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as os.environ["FITSCOPE_HOME"]:
        application = start_application()
        {"open": open_and_close, "play": play}[sys.argv[1]](int(sys.argv[2]))
