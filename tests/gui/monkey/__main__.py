"""A long run: python -m tests.gui.monkey --seed 1 --actions 10000

Each kind of fault is printed once, with the actions that led to it. A hang prints every thread's stack and exits.
At the end comes a tally of what the run reached, and of what it missed.
"""

import argparse
import faulthandler
import os
import sys
import tempfile
from collections import Counter
from pathlib import Path
from time import monotonic

# Relative, as Qt would split the path at a drive's colon.
os.environ["QT_QPA_PLATFORM"] = f"offscreen:configfile={os.path.relpath(Path(__file__).with_name('screen.json'))}"
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

from engine.compiled import load_all
from gui.shell.app import start_application
from tests.gui.monkey.session import Session

HANG_SECONDS = 60


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--actions", type=int, default=10_000)
    parser.add_argument("--rest-every", type=int, default=150)
    parser.add_argument("--haste", type=float, default=0.75)
    parser.add_argument("--purpose", type=float, default=0.04, help="the chance that an action begins an errand")
    options = parser.parse_args()
    folder = Path(tempfile.mkdtemp(prefix="monkey-"))
    os.environ["FITSCOPE_HOME"] = str(folder / "home")
    faulthandler.enable()
    load_all()  # or compiling would count as a worker's long turn
    start_application()
    session = Session(options.seed, folder, rest_every=options.rest_every, haste=options.haste, purpose=options.purpose)
    seen, began = Counter(), monotonic()
    with (folder / "actions.txt").open("w", encoding="utf-8", buffering=1) as log:
        for done, faults in enumerate(session.run(options.actions), 1):
            if done % 20 == 1:
                faulthandler.dump_traceback_later(HANG_SECONDS, exit=True)
            document = session.window.document
            print(f"{monotonic() - began:.2f}", document.screen or document.tab, session.trail[-1], sep="\t", file=log)
            for kind, details in faults:
                if kind not in seen:
                    print(f"\nFAULT at {done}, on {document.screen or document.tab}: {kind}\n{details}")
                    print("after:", "; ".join(session.trail), flush=True)
                seen[kind] += 1
            if done % 1000 == 0 or done == options.actions:
                print(f"{done} actions, {monotonic() - began:.0f} s, {dict(session.counts)}, {folder}", flush=True)
    faulthandler.cancel_dump_traceback_later()
    print(*session.reach.tally(session.hands.commands, session.errands), sep="\n")
    for kind, times in seen.items():
        print(f"{times} × {kind}")
    return bool(seen)


if __name__ == "__main__":
    sys.exit(main())
