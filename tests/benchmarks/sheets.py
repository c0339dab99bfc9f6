"""Sheets for 20 students and for 200.  Run:  python -m tests.benchmarks.sheets [KIND ...]"""

import io
import os
import sys
import tempfile
import time
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path

from PySide6.QtWidgets import QApplication

from engine.exercises.kinds import kinds
from gui.shell.sheet import write_sheets
from gui.widgets.theme import apply_theme
from main import sheet_options


def measure(kind, count):
    """Processor seconds, and the size of each file."""
    with tempfile.TemporaryDirectory() as folder, redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
        began = time.process_time()
        assert write_sheets(sheet_options([kind, "--variants", str(count), "--seed", "1", "--out", folder])) == 0
        return time.process_time() - began, {each.name: each.stat().st_size for each in Path(folder).iterdir()}


if __name__ == "__main__":
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    apply_theme(QApplication([]))
    for kind in sys.argv[1:] or kinds():
        measure(kind, 1)  # loads compiled code
        (few, _), (many, sizes) = measure(kind, 20), measure(kind, 200)
        files = ", ".join(f"{name} {size / 1e6:.1f} MB" for name, size in sorted(sizes.items()))
        print(f"{kind:<16} 200 in {many:.1f} s, {many / few:.1f}× the time of 20.  {files}", flush=True)
