"""Compiled loops and their loader. What happens once in a process is tried in processes of its own."""

import os
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest

from engine import compiled, pausing
from engine.arrays import Matrix, OutVector

ROOT = Path(__file__).parents[2]


class Scale(NamedTuple):
    divisor: float
    rows: int


def row_sums(values: Matrix, scale: Scale, sums: OutVector) -> int:
    for row in range(scale.rows):
        for column in range(values.shape[1]):
            sums[row] += values[row, column] / scale.divisor
    return scale.rows


@pytest.fixture
def function(monkeypatch):
    monkeypatch.setattr(compiled, "FUNCTIONS", [])
    monkeypatch.setattr(compiled, "SMALL_WORK", 100)
    return compiled.compiled(work=lambda values, *_: values.size)(row_sums)


def call(function, values, divisor=3):
    sums = np.zeros(len(values))
    assert function(values, (divisor, len(values)), sums) == len(values)
    return sums.tolist()


def test_small_work_runs_as_python_and_gives_what_machine_code_gives(function):
    cases = [(np.arange(12).reshape(3, 4).T, 3), (np.random.default_rng(0).random((5, 8))[:, ::2], 7), ([[1.0]], 0)]
    plain = [call(function, *case) for case in cases]
    assert function._machine_code is None and plain[2] == [np.inf]
    assert call(function, np.ones((2, 300))) == [pytest.approx(100)] * 2 and function._machine_code
    assert [call(function, *case) for case in cases] == plain


def test_without_numba_it_warns_and_runs_as_python(function, monkeypatch):
    monkeypatch.setitem(sys.modules, "numba", None)
    with pytest.warns(compiled.CannotCompileWarning, match="row_sums"):
        assert call(function, np.ones((1, 300))) == [pytest.approx(100)]
    assert call(function, np.ones((1, 600))) == [pytest.approx(200)]


LOOPS = """
from engine.compiled import compiled

STEP = 1

@compiled(work=lambda count: count)
def total(count: int) -> int:
    result = 0
    for _ in range(count):
        result += STEP
    return result
"""
START = """
import os, sys, time
from engine import compiled, loading
compiled.FUNCTIONS.clear()
import loops
"""
WITH_LOADER = """
loading.load_in_background(delay=600)
print(loops.total(5), "numba" in sys.modules, loops.total(10**6), flush=True)
compiled.loader.join()
print(compiled.loader._compiler is not None, sum(loops.total._machine_code.stats.cache_hits.values()))
"""


@pytest.fixture
def launch(tmp_path):
    (tmp_path / "loops.py").write_text(LOOPS)

    def run(code, **settings):
        paths = {"PYTHONPATH": str(ROOT), "NUMBA_CACHE_DIR": str(tmp_path / "cache")}
        command, env = [sys.executable, "-c", START + code], {**os.environ, **paths, **settings}
        done = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True, timeout=120)
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout.split()

    return run


def test_only_the_first_launch_compiles_and_a_damaged_cache_is_made_again(launch, tmp_path):
    first = ["5", "False", "1000000", "True", "1"]  # the other process compiled, and this one read the cache
    assert launch(WITH_LOADER) == first
    assert launch(WITH_LOADER) == ["5", "False", "1000000", "False", "1"]
    for file in (tmp_path / "cache").rglob("*.nb?"):
        file.write_bytes(file.read_bytes()[:40])
    assert launch(WITH_LOADER) == first


@pytest.mark.skipif(sys.platform != "linux", reason="the user's cache is found by XDG_CACHE_HOME")
def test_a_folder_that_cannot_hold_a_cache_uses_the_users_or_none(launch, tmp_path):
    (tmp_path / "__pycache__").touch()  # a file in the folder's place stops even the superuser
    code, blocked = "print(loops.total(10**6))", str(tmp_path / "__pycache__" / "no")
    assert launch(code, NUMBA_CACHE_DIR="", XDG_CACHE_HOME=str(tmp_path / "user")) == ["1000000"]
    assert list((tmp_path / "user").rglob("*.nbc"))
    assert launch(WITH_LOADER, NUMBA_CACHE_DIR="", XDG_CACHE_HOME=blocked)[:3] == ["5", "False", "1000000"]


@pytest.mark.parametrize(
    "fault",
    [
        "sys.executable = 'no such program'",
        "open('loops.py', 'a').write('import os; os._exit(1)')",
        "loading._load_from_cache = None",
        "def refuse(_): raise RuntimeError\nloading.Thread.start = refuse",
    ],
    ids=["no process", "the process dies", "the thread fails", "no thread"],
)
def test_a_loader_that_fails_leaves_everything_working(launch, fault):
    code = "\nloading.load_in_background()\nprint(loops.total(10**6), bool(loops.total._machine_code))"
    assert launch(fault + code) == ["1000000", "True"]


def test_a_bundle_finds_its_cache_from_any_working_folder(launch, tmp_path):
    code = """
sys.frozen = compiled.BUNDLED = True
loops.total.plain.__code__ = loops.total.plain.__code__.replace(co_filename="loops.py")  # as PyInstaller leaves it
os.chdir(os.environ["FOLDER"])
loops.total.load()
print(sum(loops.total._machine_code.stats.cache_hits.values()))
"""
    (tmp_path / "elsewhere").mkdir()
    assert [launch(code, FOLDER=folder) for folder in (".", "elsewhere")] == [["0"], ["1"]]


def test_quitting_stops_the_compiler(launch):
    code = """
import atexit
open("loops.py", "a").write("import time; time.sleep(600)")
atexit.register(lambda: print(compiled.loader.is_alive(), compiled.loader._compiler.poll() is None))
loading.load_in_background()
while compiled.loader._compiler is None:
    time.sleep(0.01)
"""
    assert launch(code) == ["False", "False"]


def test_on_windows_loading_is_no_part_of_a_fit_time(function, monkeypatch):
    now = [100.0]

    def slowly_compile(plain, _annotations):
        now[0] += 9
        return plain

    monkeypatch.setattr(pausing, "COARSE_THREAD_TIME", True)
    monkeypatch.setattr(pausing, "perf_counter", lambda: now[0])
    monkeypatch.setattr(compiled, "_compile", slowly_compile)
    began = pausing.work_time()
    call(function, np.ones((50, 50)))
    assert now[0] == 109 and pausing.work_time() == pytest.approx(began)
