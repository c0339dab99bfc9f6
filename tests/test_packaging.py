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


PAGES = {
    path.relative_to(ROOT).as_posix(): path.read_text(encoding="utf-8")
    for path in (ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md")))
}


@pytest.mark.parametrize("page", [name for name, text in PAGES.items() if "```python" in text])
def test_the_examples_in_the_docs_run_and_print_what_they_say(page, tmp_path, monkeypatch):
    blocks = re.findall(r"```(python|text)\n(.*?)```", PAGES[page], re.DOTALL)
    code, printed = ("".join(text for kind, text in blocks if kind == wanted) for wanted in ("python", "text"))
    if printed:  # these pages set the output's encoding, so they work in a pipe on Windows too
        monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    output = run_as_installed(code, tmp_path)
    assert output == printed or not printed  # some pages do not show the output
