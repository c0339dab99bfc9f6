"""Spoils good files, and checks that each reader gives a result or a message, within 5 s and 3 GB. Needs Linux.

python -m tests.benchmarks.fuzzing document 60   also table and lesson; the number is seconds
python -m tests.benchmarks.fuzzing kill 60       kills a process that keeps saving, and opens what it leaves
"""

import io
import os
import random
import re
import resource
import shutil
import signal
import sys
import tempfile
import traceback
import warnings
import zipfile
from collections import Counter
from itertools import count
from pathlib import Path
from time import monotonic, process_time, sleep

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

from engine.data.import_preview import ImportChoices, ImportPreview
from engine.data.table_summary import TableSummary
from engine.document.files import Contents, load, save
from engine.document.snapshot import Snapshot
from engine.errors import InputError
from engine.lessons.files import load_lesson
from engine.playback.frames import Position
from engine.tables import read_table
from tests.engine.document.samples import assert_same, defaults, frame_at, table
from tests.engine.tables.test_formats import ARFF
from tests.engine.tables.test_properties import random_file
from tests.engine.tables.test_workbooks import SHEETS, ods, xls, xlsx

ROOT = Path(__file__).parents[2]
MOST_SECONDS, MOST_BYTES = 5, 3_000_000_000
DEFAULTS = defaults()
ORANGE = "size\tcolour\tname\tkind\nc\td\ts\td\n\t\tmeta\tclass\n1.5\tred\tA\tx\n?\tblue\tB\ty\n3\tred\tC\ty\n"
LIBSVM = "+1 1:0.5 3:2\n-1 2:1.5\n+1 1:1 2:-1 3:0.25\n"
TOKEN = re.compile(rb'"[^"\n]{0,40}"|-?\d[\d.e-]*|true|false|null')
ODD = b'0 1 -1 2 7 0.5 1e308 -1e308 1e-320 999999 99999999999 null true nan inf "" "end" "0" "-1" "9999999" [] {} [[]]'


def spoil(data, chance):
    if zipfile.is_zipfile(io.BytesIO(data)) and data.startswith(b"PK") and chance.random() < 0.8:
        result = io.BytesIO()
        with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(result, "w") as new:
            victim = chance.choice(old.namelist())
            for name in old.namelist():
                new.writestr(name, spoil(old.read(name), chance) if name == victim else old.read(name))
        return result.getvalue()
    for _ in range(chance.choice([1, 1, 1, 2, 5])):
        tokens, start = list(TOKEN.finditer(data)), chance.randrange(len(data) + 1)
        if tokens and chance.random() < 0.7:  # these mostly keep the syntax, and so reach further
            start, end = chance.choice(tokens).span()
            new = chance.choice([*ODD.split(), *(chance.choice(tokens)[0] for _ in range(8))])
        else:
            end = start + chance.choice([1, 1, 4, 40, len(data)])
            new = chance.choice([b"", chance.randbytes(min(end - start, 40)), b"\xff" * 4, data[start:end] * 3])
        data = data[:start] + new + data[end:]
    return data


def open_document(path):
    snapshot = load(path, DEFAULTS).snapshot
    for place in snapshot.places.values():
        frame_at(place.job, min(place.playhead, Position(3)), place.model)
    save(path.with_name("again"), Contents(snapshot))


def open_table(path):
    ImportPreview.of(TableSummary.of(read_table(path)), ImportChoices(), "fuzz", 0.25, 0)


def open_lesson(path):
    for page in load_lesson(path, DEFAULTS).pages:
        frame_at(page.stage.job, Position(1))


def lessons():
    paths = [*ROOT.glob("resources/lessons/*.fitlesson"), *ROOT.glob("tests/engine/lessons/*.fitlesson")]
    return [path.read_bytes() for path in sorted(paths)]


def documents():
    paths = [*ROOT.glob("tests/engine/document/kept/*/*.fitscope"), *ROOT.glob("resources/examples/*.fitscope")]
    return [path.read_bytes() for path in sorted(paths)]


def tables():
    plain = [random_file(random.Random(seed))[0] for seed in range(30)]
    return (
        plain + [text.encode() for text in (ARFF, ORANGE, LIBSVM)] * 5 + [book(SHEETS) for book in (xlsx, xls, ods)] * 8
    )


READERS = {"document": (documents, open_document), "table": (tables, open_table), "lesson": (lessons, open_lesson)}


def too_slow(*_details):
    raise TimeoutError


def fuzz(kind, seconds, folder):
    make, read = READERS[kind]
    good, path, outcomes, slowest, began = make(), folder / "case", Counter(), 0.0, monotonic()
    resource.setrlimit(resource.RLIMIT_AS, (MOST_BYTES, MOST_BYTES))
    signal.signal(signal.SIGPROF, too_slow)
    warnings.simplefilter("error", RuntimeWarning)
    for seed in count():
        if monotonic() - began > seconds:
            break
        chance = random.Random(seed)
        path.write_bytes(spoil(chance.choice(good), chance))  # it is left behind if the process crashes
        started = process_time()
        signal.setitimer(signal.ITIMER_PROF, MOST_SECONDS)
        try:
            read(path)
            outcome = "opened"
        except InputError:
            outcome = "refused"
        except Exception as error:
            place = traceback.extract_tb(error.__traceback__)[-1]
            outcome = f"{type(error).__name__} at {place.filename}:{place.lineno}"
            if outcome not in outcomes:
                print(shutil.copy(path, folder / f"fault-{seed}"), traceback.format_exc(-4), flush=True)
        signal.setitimer(signal.ITIMER_PROF, 0)
        outcomes[outcome] += 1
        slowest = max(slowest, process_time() - started)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000
    print(f"{outcomes.total():,} cases, the slowest {slowest:.2f} s, at most {peak:.0f} MB: {dict(outcomes)}")
    return set(outcomes) != {"opened", "refused"}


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


if __name__ == "__main__":
    job, *given = sys.argv[1], float(sys.argv[2]), Path(tempfile.mkdtemp(prefix="fuzz-"))
    sys.exit(kill(*given) if job == "kill" else fuzz(job, *given))
