import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


def test_every_folder_of_source_is_a_package():
    folders = {path.parent for top in ("engine", "gui") for path in (ROOT / top).rglob("*.py")}
    assert all((folder / "__init__.py").exists() for folder in folders)


def run_as_installed(code, folder):
    """In a process of its own, where the checkout is known only by its installed name."""
    package = "sys.modules.setdefault('fitscope', types.ModuleType('fitscope'))"
    alias = f"import sys, types; {package}.__path__ = [{str(ROOT)!r}]\n"
    result = subprocess.run(
        [sys.executable, "-X", "utf8", "-c", alias + code], cwd=folder, capture_output=True, encoding="utf-8"
    )
    assert result.returncode == 0, result.stderr
    return result.stdout


def test_the_engine_loads_no_qt_and_nothing_heavy(tmp_path):
    code = "from fitscope.engine import MLP; print({name.split('.')[0] for name in sys.modules})"
    assert not re.findall("PySide6|pyqtgraph|scipy|numba|llvmlite|sklearn|pandas", run_as_installed(code, tmp_path))


@pytest.mark.parametrize("page", ["README.md", "docs/api.md"])
def test_the_examples_in_the_docs_print_what_they_say(page, tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")  # as in a pipe on Windows
    blocks = re.findall(r"```(python|text)\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.DOTALL)
    code, printed = ("".join(text for kind, text in blocks if kind == wanted) for wanted in ("python", "text"))
    assert code and run_as_installed(code, tmp_path) == printed
