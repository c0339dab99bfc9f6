"""Time saving, autosaving and opening a large table, and the longest that the window waits meanwhile.

Run: python -m tests.benchmarks.documents [ROWS]
"""

import io
import os
import sys
import tempfile
from pathlib import Path
from time import perf_counter

import numpy as np
from PySide6.QtCore import QEventLoop, Qt, QTimer

from gui.shell.app import start_application
from gui.shell.window import MainWindow
from tests.engine.document.samples import table


def watch(start, done):
    """Seconds until `done`, and the gaps between ticks of a 1 ms timer."""
    ticks, loop = [perf_counter()], QEventLoop()
    timer = QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(lambda: (ticks.append(perf_counter()), done() and loop.quit()))
    timer.start()
    start()
    loop.exec()
    return ticks[-1] - ticks[0], np.diff(ticks)


def main(rows, folder):
    os.environ["FITSCOPE_HOME"] = folder
    application, window = start_application(), MainWindow()
    window.show()
    files, dataset = window.files, table(rows=rows, extra=17)
    began = perf_counter()
    np.savez_compressed(io.BytesIO(), dataset.inputs.values, dataset.target, dataset.is_test)
    reference = perf_counter() - began
    watch(lambda: window.tab.context.edit_data("Table", dataset), lambda: window.tab.player.at_rest)
    files.path = Path(folder, "table.fitscope")
    for title, start in [
        ("autosave", files.autosave.write),
        ("save", files.save),
        ("open", lambda: files.open_path(files.path)),
    ]:
        seconds, gaps = watch(start, lambda: not files.client.busy)
        print(
            f"{title:9}{seconds:5.2f} s, {seconds / reference:.2f} × numpy.savez_compressed; "
            f"window waits: 99% under {np.quantile(gaps, 0.99) * 1000:.0f} ms, longest {gaps.max() * 1000:.0f} ms"
        )
    print(f"file: {files.path.stat().st_size / 1e6:.0f} MB")
    window.close_without_asking()
    application.quit()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        main(int(sys.argv[1]) if sys.argv[1:] else 200_000, home)
