import sys
from pathlib import PureWindowsPath

import pytest

from engine.errors import InputError
from engine.storage.atomic import replace_together, replacing
from engine.storage.names import check_for_windows, portable_name

on_windows = pytest.mark.skipif(sys.platform != "win32", reason="other systems allow it")
REFUSED = {
    "con.csv": "“con” for a device",
    "LPT1 .tar.gz": "“LPT1” for a device",
    "nul": "device",
    "why?.png": "“\\?”",
    "run 12:30.fitscope": "“:”",
    "a\tb.csv": "control character",
    "notes.": "end in a dot",
}


@pytest.mark.parametrize(("name", "cause"), REFUSED.items())
def test_a_name_that_windows_refuses_is_explained_and_mended(name, cause):
    for path in (PureWindowsPath("C:/work", name), PureWindowsPath("work", name, "sheets.pdf")):
        with pytest.raises(InputError, match=cause):
            check_for_windows(path)
    check_for_windows(PureWindowsPath(portable_name(name)))


@pytest.mark.parametrize(
    "name", ["console.csv", "com10.csv", "my con.csv", "lesson 1.2.fitscope", "李 – Ада.fithandin"]
)
def test_ordinary_names_are_left_alone(name):
    check_for_windows(PureWindowsPath("//server/share/..", name))
    assert portable_name(name) == name


def test_a_long_name_is_cut_between_letters_and_keeps_its_ending():
    assert portable_name("李" * 200 + ".fitlesson") == "李" * 50 + ".fitlesson"


@on_windows
@pytest.mark.parametrize(("name", "cause"), REFUSED.items())
def test_saving_under_such_a_name_writes_nothing(name, cause, tmp_path):
    with pytest.raises(InputError, match=cause), replacing(tmp_path / name):
        pass
    with pytest.raises(InputError, match=cause):
        replace_together(tmp_path / name, {"a.csv": b"1"})
    assert not list(tmp_path.iterdir())


@on_windows
def test_a_file_that_a_spreadsheet_has_open_is_kept(tmp_path):
    path = tmp_path / "marks.csv"
    path.write_bytes(b"old")
    with path.open(), pytest.raises(InputError, match="Another program has the file open"), replacing(path) as file:
        file.write(b"new")
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [b"old"]


def test_a_name_that_is_too_long_is_explained(tmp_path):
    with pytest.raises(InputError, match="too long"), replacing(tmp_path / ("a" * 300)):
        pass
