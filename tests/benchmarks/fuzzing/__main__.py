"""Spoils good input, and checks that each reader gives a result or a message, within 5 s and 3 GB. Needs Linux.

python -m tests.benchmarks.fuzzing all 20    or one reader in `readers.py`; the number is processor seconds for each
python -m tests.benchmarks.fuzzing kill 60   kills a process that keeps saving, and opens what it leaves
"""

import argparse
import os
import random
import resource
import shutil
import signal
import sys
import tempfile
import traceback
import warnings
from collections import Counter
from itertools import count
from pathlib import Path
from time import monotonic, process_time, sleep

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

from engine.compiled import load_all
from engine.document.files import Contents, load, save
from engine.document.snapshot import Snapshot
from engine.errors import InputError
from tests.benchmarks.fuzzing.readers import READERS
from tests.benchmarks.fuzzing.samples import DEFAULTS
from tests.benchmarks.fuzzing.spoiling import spoil
from tests.engine.document.samples import assert_same, table

MOST_SECONDS, MOST_BYTES = 5, 3_000_000_000


class TooSlow(BaseException):
    """A reader's own handlers would catch a `TimeoutError`, which is an `OSError`."""


def too_slow(*_details):
    raise TooSlow


def fuzz(kind, seconds, folder, first_seed):
    """Returns whether it found a fault."""
    good, read = READERS[kind](folder)
    path, outcomes, slowest, began = folder / "case", Counter(), 0.0, process_time()
    resource.setrlimit(resource.RLIMIT_AS, (MOST_BYTES, MOST_BYTES))
    signal.signal(signal.SIGPROF, too_slow)
    warnings.simplefilter("error", RuntimeWarning)
    for seed in count(first_seed):
        if process_time() - began > seconds:
            break
        chance = random.Random(seed)
        path.write_bytes(spoil(chance.choice(good), good, chance))  # it is left behind if the process crashes
        started = process_time()
        signal.setitimer(signal.ITIMER_PROF, MOST_SECONDS)
        try:
            read(path)
            outcome = "opened"
        except InputError:
            outcome = "refused"
        except (Exception, TooSlow) as error:
            place = traceback.extract_tb(error.__traceback__)[-1]
            outcome = f"{type(error).__name__} at {place.filename}:{place.lineno}"
            if outcome not in outcomes:
                print(shutil.copy(path, folder / f"fault-{kind}-{seed}"), traceback.format_exc(-4), flush=True)
        signal.setitimer(signal.ITIMER_PROF, 0)
        outcomes[outcome] += 1
        slowest = max(slowest, process_time() - started)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000
    print(f"{kind}: {outcomes.total():,} cases, the slowest {slowest:.2f} s, at most {peak:.0f} MB: {dict(outcomes)}")
    return "opened" not in outcomes or bool(outcomes.keys() - {"opened", "refused"})


def kill(seconds, folder):
    datasets = {rows: table(rows=rows) for rows in (40, 60_000)}  # text, and an archive
    versions = [Contents(Snapshot(DEFAULTS.with_dataset(each), "MLP", each.task)) for each in datasets.values()]
    path, chance, found, began = folder / "work.fitscope", random.Random(0), Counter(), monotonic()
    save(path, versions[0])
    while monotonic() - began < seconds:
        if not (child := os.fork()):
            try:
                for turn in count(found.total()):
                    save(path, versions[turn % 2])
            finally:
                os._exit(1)
        sleep(chance.uniform(0, 0.15))
        os.kill(child, signal.SIGKILL)
        os.waitpid(child, 0)
        opened = load(path, DEFAULTS).snapshot.workspace.datasets["classification"]
        assert_same(datasets[len(opened)], opened)
        found[len(opened)] += 1
    drafts = len(list(folder.glob("*.part")))
    print(f"{found.total()} kills, {drafts} of them in mid-write; whole files, by their rows: {dict(found)}")
    shutil.rmtree(folder)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("jobs", nargs="+", choices=[*READERS, "all", "kill"])
    parser.add_argument("seconds", type=float)
    parser.add_argument("--seed", type=int, default=0, help="of the first case")
    options, folder = parser.parse_args(), Path(tempfile.mkdtemp(prefix="fuzz-"))
    if "kill" in options.jobs:
        return kill(options.seconds, folder)
    load_all()  # or compiling would count as a slow case
    kinds = READERS if "all" in options.jobs else options.jobs
    return sum(fuzz(kind, options.seconds, folder, options.seed) for kind in kinds)


if __name__ == "__main__":
    sys.exit(main())
