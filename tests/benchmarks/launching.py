"""How much of the compiler the user feels.  Run:  python -m tests.benchmarks.launching [--beside FOLDER] [--quick]

The program is launched with an empty cache of machine code, and then with the cache that this filled. The figures are
the time to the first picture, the longest wait of the window after that, the time until all code is loaded, and the
time to quit. `--beside` launches another checkout too. `--quick` takes this checkout's own cache as the full one.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from itertools import pairwise
from pathlib import Path

ROOT = Path(__file__).parents[2]
KEPT = ROOT / "tests/engine/document/kept/version-1"
OPENINGS = {
    "nothing": [],
    "a tree": [KEPT / "decision-tree-classification.fitscope"],
    "an SVM": [KEPT / "svm-classification.fitscope"],
}
# Runs in the launched process. It uses only what every release has, so that any checkout can be measured.
PROBE = """
import json, sys, threading, time
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication
import main

patience, run, ticks = float(sys.argv.pop()), QApplication.exec, []

def watch(application):
    window = next(each for each in application.topLevelWidgets() if hasattr(each, "pacer"))

    def tick():
        opened = len(sys.argv) == 1 or window.files.path
        if ticks or (opened and window.tab.context.picture):
            ticks.append(time.time())
            loading = any(thread.name == "loader" for thread in threading.enumerate())
            if len(ticks) > 1 and (not loading or ticks[-1] > ticks[0] + patience):
                timer.stop()
                print(json.dumps(ticks))
                application.exit()

    timer = QTimer(interval=5)
    timer.timeout.connect(tick)
    timer.start()
    code = run()
    window.close_without_asking()
    return code

QApplication.exec = watch
sys.exit(main.main())
"""


def launch(title, folder, files, cache, patience=600):
    with tempfile.TemporaryDirectory() as home:
        settings, began = {**os.environ, "FITSCOPE_HOME": home, "NUMBA_CACHE_DIR": cache}, time.time()
        command = [sys.executable, "-c", PROBE, *files, str(patience)]
        ticks = json.loads(subprocess.run(command, cwd=folder, env=settings, stdout=subprocess.PIPE, check=True).stdout)
        wait = max(later - earlier for earlier, later in pairwise(ticks))
        first, loaded, quitting = ticks[0] - began, ticks[-1] - began, time.time() - ticks[-1]
        print(f"{title:<40}{first:9.2f} s{wait * 1e3:9.0f} ms{loaded:9.1f} s{quitting:9.2f} s", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--beside", type=Path)
    parser.add_argument("--quick", action="store_true")
    options = parser.parse_args()
    print(f"{'':<40}{'picture':>11}{'wait':>12}{'loaded':>11}{'quit':>11}")
    with tempfile.TemporaryDirectory() as full:
        if options.quick:
            full = ""  # the checkout's own cache
        else:
            launch("first launch, to the end", ROOT, [], full)
        for name, files in OPENINGS.items():
            if options.beside:
                launch(f"opening {name}, the other checkout", options.beside, files, "")
            with tempfile.TemporaryDirectory() as empty:
                launch(f"opening {name}, empty cache", ROOT, files, empty, patience=4)
            launch(f"opening {name}, full cache", ROOT, files, full)


if __name__ == "__main__":
    main()
