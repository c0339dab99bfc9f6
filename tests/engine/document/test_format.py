import copy
import errno
import json
import os
import random
import stat
import zipfile
from dataclasses import replace

import numpy as np
import pytest

from engine.document.files import Contents, load, save
from engine.document.snapshot import Snapshot, TabPlace, snapshot_from_data, snapshot_to_data
from engine.errors import InputError
from engine.pausing import Cancelled
from engine.pictures.surface import surface
from engine.playback import stored as models
from engine.playback.frames import Position
from engine.storage import container
from engine.storage.atomic import replacing
from tests.engine.document.samples import (
    assert_same,
    continued,
    defaults,
    every_learner,
    frame_at,
    outputs,
    snapshot_at,
    table,
)

DEFAULTS = defaults()
CLASSES = "classification"
each_learner = pytest.mark.parametrize(("tab", "learner", "task"), every_learner())


def through_text(snapshot):
    return json.loads(json.dumps(snapshot_to_data(snapshot), allow_nan=False))


def shown(snapshot):
    place = snapshot.places[snapshot.tab]
    return frame_at(place.job, place.playhead, place.model)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "work.fitscope"


@pytest.fixture(scope="module")
def rich():
    workspace = continued(DEFAULTS.with_dataset(table()), "MLP", CLASSES)
    return through_text(snapshot_at(workspace, "MLP", CLASSES))


@each_learner
def test_every_learner_comes_back_with_its_model(tab, learner, task):
    workspace = DEFAULTS.with_dataset(table(task)).with_learner(tab, learner)
    before = snapshot_at(continued(workspace, tab, task) or workspace, tab, task)
    after = snapshot_from_data(through_text(before), DEFAULTS)
    assert after.workspace.learners == before.workspace.learners
    assert_same(before.workspace.datasets[task], after.workspace.datasets[task])
    assert through_text(after) == through_text(before)
    old, new = frame_at(before.places[tab].job, before.places[tab].playhead), shown(after)
    assert new.remark is None and not new.picture.shows_stored
    assert (new.picture.origin is None) == (old.picture.origin is None)
    np.testing.assert_array_equal(outputs(new.picture), outputs(old.picture))


@each_learner
def test_a_run_that_comes_out_differently_shows_the_stored_model(tab, learner, task):
    before = snapshot_at(DEFAULTS.with_learner(tab, learner), tab, task)
    data = through_text(before)
    data["tabs"][tab]["place"]["playhead"]["step"] = 0  # the run then gives another model there
    old, new = frame_at(before.places[tab].job, before.places[tab].playhead), shown(snapshot_from_data(data, DEFAULTS))
    assert new.picture.shows_stored and "recomputed" in new.remark.sentence
    np.testing.assert_allclose(outputs(new.picture), outputs(old.picture), atol=1e-12)
    np.testing.assert_allclose(new.picture.answer(surface).line, old.picture.answer(surface).line, atol=1e-6)


def test_rounding_too_small_to_see_passes_in_silence(rich):
    data = copy.deepcopy(rich)
    data["tabs"]["MLP"]["place"]["model"]["parameters"]["values"][0] += 1e-13
    assert shown(snapshot_from_data(data, DEFAULTS)).remark is None


def test_a_damaged_model_costs_only_the_model(rich):
    data = copy.deepcopy(rich)
    data["tabs"]["MLP"]["place"]["model"]["architecture"]["sizes"][1] = 10**9
    frame = shown(snapshot_from_data(data, DEFAULTS))
    assert "damaged" in frame.remark.sentence and not frame.picture.shows_stored


def test_a_model_that_predicts_but_cannot_be_drawn_counts_as_damaged():
    data = through_text(snapshot_at(DEFAULTS, "Tree", CLASSES))
    data["tabs"]["Tree"]["place"]["model"]["grown"]["threshold"]["values"][0] = None
    assert "damaged" in shown(snapshot_from_data(data, DEFAULTS)).remark.sentence


def test_a_model_past_the_limit_is_said_to_be_left_out(monkeypatch):
    monkeypatch.setattr(models, "MOST_MODEL_BYTES", 10)
    data = through_text(snapshot_at(DEFAULTS, "MLP", CLASSES))
    assert "too large" in shown(snapshot_from_data(data, DEFAULTS)).remark.sentence


def test_what_the_file_lacks_takes_its_default():
    changed = DEFAULTS.learner("MLP").changed(alpha=0.5, learning_rate=0.7)
    data = through_text(Snapshot(DEFAULTS.with_learner("MLP", changed), "MLP", CLASSES))
    del data["tabs"]["MLP"]["learners"][0]["settings"]["alpha"], data["tabs"]["Perceptron"]
    workspace = snapshot_from_data(data, DEFAULTS).workspace
    assert workspace.learner("MLP") == DEFAULTS.learner("MLP").changed(learning_rate=0.7)
    assert workspace.learners["Perceptron"] == DEFAULTS.learners["Perceptron"]


def test_every_offered_setting_comes_back():
    for tab, learner, _ in every_learner():
        for setting in learner.settings():
            for value in setting.kind.options()[:1] + setting.kind.options()[-1:]:
                try:
                    workspace = DEFAULTS.with_learner(tab, learner.changed(**{setting.name: value}))
                except InputError:
                    continue
                bare = replace(workspace, datasets={}, learners={tab: workspace.learners[tab]})
                after = snapshot_from_data(through_text(Snapshot(bare, tab, CLASSES)), DEFAULTS)
                assert after.workspace.learner(tab) == workspace.learner(tab)


@pytest.mark.parametrize(("rows", "start"), [(0, b'{\n "format": "fitscope"'), (40, b"{"), (9000, b"PK")])
def test_small_files_are_text_and_large_ones_archives(path, rows, start):
    dataset = table(rows=max(rows, 40))
    if not rows:
        empty = {"inputs": dataset.inputs.take([]), "target": dataset.target[:0], "is_test": dataset.is_test[:0]}
        dataset = replace(dataset, **empty, projection=replace(dataset.projection, through=None))
    save(path, Contents(Snapshot(DEFAULTS.with_dataset(dataset), "MLP", CLASSES)))
    assert path.read_bytes().startswith(start)
    assert_same(dataset, load(path, DEFAULTS).snapshot.workspace.datasets[CLASSES])


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda text: "", "empty"),
        (lambda text: "x,y\n1,2\n", "not a Fitscope document"),
        (lambda text: '{"cells": []}', "not a Fitscope document"),
        (lambda text: '{"format": "fitscope", "a": ' + "[" * 100_000, "damaged"),
        (lambda text: text[: len(text) // 2], "cut short or garbled at line"),
        (lambda text: text.replace('"version": 2', '"version": 3'), "newer Fitscope.*version 3"),
        (lambda text: text.replace('"momentum"', '"inertia"'), "newer Fitscope.*inertia"),
        (lambda text: text.replace('"Perceptron": {', '"Oracle": {'), "newer Fitscope.*Oracle"),
        (lambda text: text.replace('"solver": "', '"solver": "x'), "Solver .* must be one of"),
        (lambda text: text.replace('"test_share": 0.25', '"test_share": NaN'), "split/test_share must be a number"),
    ],
)
def test_a_bad_file_names_its_fault(path, spoil, cause):
    save(path, Contents(Snapshot(DEFAULTS, "MLP", CLASSES)))
    path.write_text(spoil(path.read_text("utf-8")), "utf-8")
    with pytest.raises(InputError, match=cause):
        load(path, DEFAULTS)


@pytest.mark.parametrize(
    ("limit", "things"),
    [("MAX_ROWS", "rows"), ("MAX_CELLS", "values"), ("MAX_COLUMNS", "columns"), ("MOST_CLASSES", "classes")],
)
def test_a_file_past_a_limit_is_told_the_limit(path, monkeypatch, limit, things):
    save(path, Contents(Snapshot(DEFAULTS, "MLP", CLASSES)))
    monkeypatch.setattr(f"engine.document.datasets.{limit}", 1)
    with pytest.raises(InputError, match=rf"^There are \d+ {things} in .* The limit is 1\.$"):
        load(path, DEFAULTS)


def test_sizes_are_checked_before_unpacking(path, monkeypatch):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("document.json", "{}")
        archive.writestr("arrays.bin", bytes(3_000_000))
    monkeypatch.setattr(container, "MOST_ARRAY_BYTES", 2_000_000)
    monkeypatch.delattr(zipfile.ZipFile, "open")
    with pytest.raises(InputError, match=r"3 MB .* limit is 2 MB"):
        load(path, DEFAULTS)


def spots(data):
    for key in range(min(len(data), 2)) if isinstance(data, list) else data:
        yield data, key
        if isinstance(data[key], dict | list):
            yield from spots(data[key])


def test_edited_values_are_refused_or_work(rich):
    chance, data = random.Random(0), copy.deepcopy(rich)
    data["tabs"] = {"MLP": data["tabs"]["MLP"]}
    values = [None, True, -1, 0, 1, 2, 0.5, 1e308, 10**400, "", "end", [], {}, [[]], {"number": "nan"}]
    everywhere, outcomes = list(spots(data)), set()
    for _ in range(int(os.environ.get("FITSCOPE_FUZZ", 300))):
        holder, key = chance.choice(everywhere)
        old, holder[key] = holder[key], chance.choice(values)
        try:
            snapshot = snapshot_from_data(data, DEFAULTS)
        except InputError:
            outcomes.add("refused")
        else:
            job = snapshot.workspace.job("MLP", CLASSES)
            assert len(job.dataset.coordinates) == len(job.dataset)
            place = snapshot.places.get("MLP", TabPlace(job, Position(3)))
            frame = frame_at(job, min(place.playhead, Position(3)), place.model)
            assert frame.picture or frame.refusal
            through_text(snapshot)
            outcomes.add("opened")
        holder[key] = old
    assert outcomes == {"refused", "opened"}


def test_a_damaged_archive_is_refused_or_whole(path):
    dataset, chance = table(rows=7000), random.Random(0)
    save(path, Contents(Snapshot(DEFAULTS.with_dataset(dataset), "MLP", CLASSES)))
    good, refused = path.read_bytes(), 0
    for trial in range(80):
        bad = bytearray(good)
        bad[chance.choice([chance.randrange(len(good)), chance.randrange(-150, 60)])] ^= 1 << chance.randrange(8)
        path.write_bytes(bad if trial % 8 else good[: chance.randrange(len(good))])
        try:
            assert_same(dataset, load(path, DEFAULTS).snapshot.workspace.datasets[CLASSES])
        except InputError:
            refused += 1
    assert refused > 40


def test_data_that_would_not_open_again_never_replaces_a_file(path):
    path.write_text("old")
    broken = replace(table(), classes=("only one",))
    with pytest.raises(InputError, match="would not open again"):
        save(path, Contents(Snapshot(DEFAULTS.with_dataset(broken), "MLP", CLASSES)))
    assert path.read_text() == "old"


def test_a_short_write_leaves_the_old_file(path):
    resource = pytest.importorskip("resource")
    path.write_text("old")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1000, limits[1]))
    try:
        with pytest.raises(InputError, match="this large"):
            save(path, Contents(Snapshot(DEFAULTS, "MLP", CLASSES)))
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert path.read_text() == "old" and list(path.parent.iterdir()) == [path]


@pytest.mark.parametrize(("code", "cause"), [(errno.ENOSPC, "disk is full"), (errno.EACCES, "folder is read-only")])
def test_a_refusing_disk_is_named(path, monkeypatch, code, cause):
    def refuse(_descriptor):
        raise OSError(code, "")

    path.write_text("old")
    monkeypatch.setattr(os, "fsync", refuse)
    with pytest.raises(InputError, match=cause), replacing(path) as file:
        file.write(b"new")
    assert path.read_text() == "old" and list(path.parent.iterdir()) == [path]


def test_a_file_that_another_program_holds_is_waited_for_then_named(path, monkeypatch):
    refusals, rename = [True] * 2, os.replace

    def as_on_windows(*names):
        if refusals and refusals.pop():
            raise PermissionError(errno.EACCES, "")
        rename(*names)

    monkeypatch.setattr(os, "replace", as_on_windows)
    with replacing(path) as file:
        file.write(b"first")
    refusals += [True] * 99
    with pytest.raises(InputError, match="Another program has the file open"), replacing(path) as file:
        file.write(b"second")
    assert path.read_text() == "first" and list(path.parent.iterdir()) == [path]


def test_a_cancelled_write_leaves_nothing(path):
    with pytest.raises(Cancelled), replacing(path):
        raise Cancelled
    assert not list(path.parent.iterdir())


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such permissions, and links need a privilege")
def test_links_and_permissions_are_kept(path):
    path.write_text("old")
    path.chmod(0o640)
    link = path.with_name("link.fitscope")
    link.symlink_to(path)
    with replacing(link) as file:
        file.write(b"new")
    assert link.is_symlink() and path.read_text() == "new" and stat.S_IMODE(path.stat().st_mode) == 0o640


def test_a_read_only_file_is_refused(path):
    path.write_text("old")
    path.chmod(0o440)
    with pytest.raises(InputError, match="file is read-only"), replacing(path):
        pass
