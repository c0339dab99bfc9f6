"""What each word after `run.py` does."""

import os
import sys
from pathlib import Path

from . import apt, libraries
from .environment import ROOT, Environment, requirements, usual_folder
from .processes import call, finish_with

WITHOUT_WINDOW = {"render", "sheet", "mark", "--version", "--help", "-h"}
# Through Python, because an environment's own scripts break when the checkout is moved.
LINTERS = (
    ["-m", "ruff", "check"],
    ["-m", "ruff", "format", "--check"],
    ["-m", "mypy"],
    ["-c", "from importlinter.cli import lint_imports_command; lint_imports_command()"],
)


def start(words: list[str]) -> None:
    window = WITHOUT_WINDOW.isdisjoint(words[:1])
    python = _set_up(Environment(usual_folder(), requirements(None)), libraries.for_qt(window))
    finish_with([python, ROOT / "main.py", *words])


def test(words: list[str]) -> None:
    python = _set_up(Environment(usual_folder(), requirements("dev")), libraries.for_qt(window=False))
    os.chdir(ROOT)
    os.environ["FITSCOPE_COMPILE_FIRST"] = "1"  # see tests/conftest.py
    finish_with([python, "-m", "pytest", "-n", "auto", "--maxprocesses", "4", *words])


def lint(words: list[str]) -> None:
    python = _set_up(Environment(usual_folder(), requirements("dev")), {})
    os.chdir(ROOT)
    failures = [linter for linter in LINTERS if call([python, *linter])]
    sys.exit(1 if failures else 0)


def bundle(words: list[str]) -> None:
    # An environment of its own, so that no development package is packed.
    environment = Environment(ROOT / "build" / f"venv-{sys.platform}", requirements("bundle"), clean=True)
    python = _set_up(environment, libraries.for_bundling())
    os.chdir(ROOT)
    finish_with([python, "-m", "scripts.bundle", *words])


def _set_up(environment: Environment, needs: dict[str, str]) -> Path:
    is_ready = environment.is_ready()
    must_make = not is_ready and not environment.is_usable()
    if sys.platform == "linux":
        apt.provide(needs | (libraries.for_venv() if must_make else {}))
    if must_make:
        environment.make()
    if not is_ready:
        environment.install()
    return environment.python
