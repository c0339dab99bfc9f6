"""The package as a notebook uses it, on a real kernel."""

import ast
import os
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

ROOT = Path(__file__).parents[1]
CHECKS = """
import os, pathlib, tempfile, pytest
from fitscope.engine import InputError

with pytest.raises(InputError, match="There is no view “nothing”"):
    fitscope.figure(X, y, learner, view="nothing")
window = fitscope.show(X, y, learner)
try:
    assert repr(window) == "Fitscope window (open)"
    assert not list(pathlib.Path(tempfile.gettempdir()).glob("fitscope-*"))
finally:
    window.close()
assert "PySide6" not in __import__("sys").modules
"""


@pytest.mark.filterwarnings("ignore:Proactor event loop")  # on Windows, ZeroMQ says that it starts a thread
def test_the_example_notebook_runs(tmp_path):
    statements = ast.parse((ROOT / "setup.py").read_text(encoding="utf-8")).body
    init = next(each.value.value for each in statements if isinstance(each, ast.Assign))
    (tmp_path / "fitscope").mkdir()
    (tmp_path / "fitscope/__init__.py").write_text(f"{init}\n__path__.append({str(ROOT)!r})\n", encoding="utf-8")
    notebook = nbformat.read(ROOT / "docs/example.ipynb", 4)
    assert not any(cell.get("outputs") for cell in notebook.cells)
    notebook.cells.append(nbformat.v4.new_code_cell(CHECKS))
    own = dict.fromkeys(["TMPDIR", "IPYTHONDIR", "FITSCOPE_HOME"], str(tmp_path))
    client = NotebookClient(notebook, timeout=300, resources={"metadata": {"path": tmp_path}})
    client.execute(env={**os.environ, **own, "QT_QPA_PLATFORM": "offscreen"})
    nbformat.write(notebook, tmp_path / "ran.ipynb")
    shown = [output.data for cell in notebook.cells for output in cell.get("outputs", []) if "data" in output]
    assert sum("text/html" in each for each in shown) >= 4
    assert sum("image/png" in each for each in shown) == 1
