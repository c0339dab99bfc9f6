"""A bundle's launch beside the installed program's.  Run:  python -m tests.benchmarks.bundle INSTALLED BUNDLE

Each argument is a command that opens the window. A bundle can hold no probe, so this watches the screen, which must be
an otherwise empty X display. A launch ends when the screen has nine tenths of the colours that it settles on.
"""

import argparse
import os
import shlex
import signal
import statistics
import subprocess
import time

from PIL import ImageGrab

SETTLED = 1.0  # seconds without new colours
PATIENCE = 60


def colours():
    return len(ImageGrab.grab().resize((320, 180), 0).getcolors(320 * 180))


def launch(command):
    empty, seen, began = colours(), [], time.perf_counter()
    with subprocess.Popen(shlex.split(command), start_new_session=True) as program:
        most, changed = empty + 100, PATIENCE
        while (now := time.perf_counter() - began) < changed + SETTLED:
            seen.append((now, colours()))
            if seen[-1][1] > most:
                most, changed = seen[-1][1], now
            time.sleep(0.02)
        os.killpg(program.pid, signal.SIGKILL)
    time.sleep(1)
    assert changed < PATIENCE, f"{command} drew nothing"
    return next(when for when, count in seen if count >= 0.9 * most)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("installed")
    parser.add_argument("bundle")
    parser.add_argument("--turns", type=int, default=5)
    options = parser.parse_args()
    turns = [(launch(options.installed), launch(options.bundle)) for _ in range(options.turns + 1)]
    installed, bundle = map(statistics.median, zip(*turns[1:], strict=True))  # the first turn fills the disk's cache
    print(f"installed {installed:.2f} s, bundle {bundle:.2f} s: {bundle / installed:.2f} times")


if __name__ == "__main__":
    main()
