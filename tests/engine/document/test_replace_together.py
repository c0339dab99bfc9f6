import errno
import os
from pathlib import Path

import pytest

from engine import InputError
from engine.storage import atomic

NEW = {"a": b"new a", "b": b"new b", "c": b"new c"}
OLD = {"a": b"old a", "c": b"old c"}


def contents(folder):
    return {each.name: each.read_bytes() for each in folder.iterdir()}


@pytest.fixture
def folder(tmp_path):
    for name, content in OLD.items():
        (tmp_path / name).write_bytes(content)
    return tmp_path


def test_all_are_replaced_and_nothing_else_is_left(folder):
    atomic.replace_together(folder, NEW)
    assert contents(folder) == NEW


@pytest.mark.parametrize("side", [0, 1], ids=["an old file is open", "a new one cannot be put in place"])
def test_if_the_last_cannot_be_replaced_none_is(folder, monkeypatch, side):
    rename = Path.replace

    def refusing(source, destination):
        if (source, destination)[side].name == "c" and source.suffix != ".old":
            raise PermissionError
        return rename(source, destination)

    monkeypatch.setattr(Path, "replace", refusing)
    monkeypatch.setattr(atomic, "sleep", lambda seconds: None)
    with pytest.raises(InputError, match="Another program"):
        atomic.replace_together(folder, NEW)
    assert contents(folder) == OLD


def test_a_disk_that_fills_up_leaves_the_old_files(folder, monkeypatch):
    def flush(_descriptor):
        if len(contents(folder)) > len(OLD) + 2:
            raise OSError(errno.ENOSPC, "full")

    monkeypatch.setattr(os, "fsync", flush)
    with pytest.raises(InputError, match="disk is full"):
        atomic.replace_together(folder, NEW)
    assert contents(folder) == OLD
