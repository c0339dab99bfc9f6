"""Every benchmark, one after another.  Run:  python -m tests.benchmarks

It needs a display and takes about a quarter of an hour. Each module also runs alone.
"""

import os
import subprocess
import sys
import tempfile

RUNS = [
    "learners",
    "epochs",
    "lasso_path",
    "catching_up",
    "frames",
    "frames --points 10000",
    "limits",
    "comparison",
    "comparison --table",
    "comparison_frames",
    "experiments",
    "experiments --frames",
    "tables",
    "data_tab",
    "documents 20000",
    "documents 200000",
    "exports",
    "sheets",
    "launching",
]

with tempfile.TemporaryDirectory() as home:
    for run in RUNS:
        print(f"\n== {run}", flush=True)
        settings = {**os.environ, "FITSCOPE_HOME": home}
        subprocess.run([sys.executable, "-m", *f"tests.benchmarks.{run}".split()], env=settings, check=True)
