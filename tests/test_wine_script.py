"""The parts of `scripts/wine.py` that need no Wine."""

import shutil
import subprocess
import sys

import pytest

from scripts import wine

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the script is for Linux")


def test_missing_programs_are_named_and_nothing_is_made(tmp_path, monkeypatch):
    monkeypatch.setattr(wine, "HOME", tmp_path / "wine")
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(SystemExit, match=r"without wine \(from Debian's wine\), .*micromamba"):
        wine.set_up()
    assert not list(tmp_path.iterdir())


def test_qts_variables_get_through_and_only_python_gets_its_libraries(monkeypatch):
    monkeypatch.setenv("QT_SCALE_FACTOR", "2")
    monkeypatch.delenv("WINEPATH", raising=False)
    assert wine.environment()["WINEQT_SCALE_FACTOR"] == "2" and "WINEPATH" not in wine.environment()
    assert wine.environment(for_python=True)["WINEPATH"].endswith(r"build\wine\python\Library\bin")


def test_a_stand_in_exports_its_functions(tmp_path):
    if not shutil.which("ld") or "i386pep" not in subprocess.check_output(["ld", "-V"], text=True):
        pytest.skip("needs binutils for x86-64")
    wine.link(tmp_path / "a.dll", {"Open": "zero", "Random": "other.Function"})
    listing = subprocess.check_output(["objdump", "-p", tmp_path / "a.dll"], text=True)
    assert {"Open", "Random", "other.Function"} <= set(listing.split())
