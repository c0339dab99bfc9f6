"""Finished experiments come back from a file as they were, or not at all."""

import json
from dataclasses import fields, is_dataclass, replace
from functools import cache

import numpy as np
import pytest

from engine.data.dataset import Dataset, Recipe
from engine.data.import_preview import ImportChoices, ImportPreview
from engine.data.presets import generate
from engine.data.table_summary import TableSummary
from engine.document.files import Contents, load, save
from engine.document.snapshot import Snapshot
from engine.experiments import record as records
from engine.experiments.catalogue import EXPERIMENTS
from engine.experiments.session import Session
from engine.storage.container import read_sections, write_sections
from engine.storage.plain import ArrayStore, pack, unpack
from engine.tables.reading import read_pasted
from tests.engine.document.samples import assert_same, defaults, table

DEFAULTS = defaults()
SMALL = {
    "sweep": {"folds": 2, "setting": "alpha", "values": (1, 0)},
    "heat map": {"folds": 2, "values": (1, 2), "second": "activation"},
    "seeds": {"folds": 2, "count": 2},
    "scaling": {"folds": 2},
    "learning curve": {"folds": 2},
    "resampling": {"count": 2},
}


@cache
def finished(name, task="classification"):
    dataset = table(rows=40) if task == "classification" else generate(Recipe("sine", 30, 0.3))
    learner = DEFAULTS.learner("MLP", task).changed(max_iter=2, hidden_layer_sizes=(2,))
    session = Session(EXPERIMENTS[name](**SMALL.get(name, {})), learner, dataset, [DEFAULTS.learner("Tree", task)])
    assert not session.finish().refusal
    return session.record(False)


def saved(path, *kept, workspace=DEFAULTS):
    save(path, Contents(Snapshot(workspace, "MLP", "classification", experiments=kept)))
    return path


def assert_alike(old, new):
    if isinstance(old, Dataset):
        assert_same(old, new)
    elif is_dataclass(old):
        assert type(old) is type(new)
        for name in {each.name for each in fields(old)} - {"weights", "controls"}:
            assert_alike(getattr(old, name), getattr(new, name))
    elif isinstance(old, tuple):
        for pair in zip(old, new, strict=True):
            assert_alike(*pair)
    elif callable(old):
        assert_same(old(), new())
    else:
        np.testing.assert_equal(new, old)


@pytest.mark.parametrize("task", ["classification", "regression"])
@pytest.mark.parametrize("name", EXPERIMENTS)
def test_every_experiment_comes_back_and_can_be_saved_again(tmp_path, name, task):
    again = record = finished(name, task)
    for _ in range(2):
        contents = load(saved(tmp_path / "a.fitscope", again), DEFAULTS)
        assert not contents.left_out
        (again,) = contents.snapshot.experiments
        assert_alike(record, again)
    assert again.controls == record.controls


@pytest.mark.parametrize("name", ["learning curve", "scaling"])
def test_experiments_that_remake_an_imported_table_run_and_are_saved(tmp_path, name):
    rows = [f"p{i:03},{i * 7 % 11},{i * 5 % 13},{'ab'[i % 2] if i else ''}" for i in range(41)]
    summary = TableSummary.of(read_pasted("\n".join(["id,x,z,class", *rows])))
    dataset = ImportPreview.of(summary, ImportChoices(), "table").dataset
    session = Session(EXPERIMENTS[name](folds=2), DEFAULTS.learner("kNN"), dataset, [DEFAULTS.learner("Tree")])
    finding = session.finish().report.finding
    (record,) = load(saved(tmp_path / "a.fitscope", session.record(False)), DEFAULTS).snapshot.experiments
    assert dataset.original and record.report.finding == finding and len(record.report.results[-1].data()) > 20


def test_the_documents_own_data_is_not_written_twice(tmp_path):
    record = finished("sweep")
    path = saved(tmp_path / "a.fitscope", record, workspace=DEFAULTS.with_dataset(record.dataset))
    snapshot = load(path, DEFAULTS).snapshot
    assert snapshot.experiments[0].report.results[0].data() is snapshot.workspace.datasets["classification"]


@pytest.mark.parametrize(
    "spoil",
    [
        lambda tree: tree["experiments"]["runs"][0]["results"][0]["errors"].fill(0.123),
        lambda tree: tree["experiments"]["runs"][0]["learner"]["settings"].update(max_iter=3),
        lambda tree: tree["experiments"]["runs"][0]["results"][0]["data"].update(made="eval"),
        lambda tree: tree["experiments"]["runs"][0].pop("report"),
        lambda tree: tree["work"]["data"]["classification"]["target"]["values"].fill(0),
        lambda tree: tree.update(experiments=[]),
    ],
)
def test_results_that_are_damaged_or_of_other_data_are_left_out_with_a_reason(tmp_path, spoil):
    record, shelf = finished("sweep"), ArrayStore()
    path = saved(tmp_path / "a.fitscope", record, workspace=DEFAULTS.with_dataset(record.dataset))
    tree = unpack(*read_sections(path))
    spoil(tree)
    write_sections(path, json.loads(json.dumps(pack(tree, shelf))), shelf)
    contents = load(path, DEFAULTS)
    assert "damaged" in contents.left_out and not contents.snapshot.experiments
    assert len(contents.snapshot.workspace.datasets["classification"]) == 40


def test_a_record_answers_only_for_its_own_settings_data_and_options():
    record = finished("scaling", "regression")
    kind, learner, others = type(record.experiment), record.learner, record.others
    data = generate(record.dataset.recipe)
    assert record.answers(kind(), learner, data, others)
    assert not record.answers(kind(folds=3), learner, data, others)
    assert not record.answers(kind(), learner.changed(max_iter=3), data, others)
    assert not record.answers(kind(), learner, data.resplit(0.5, 1), others)
    assert not record.answers(kind(), learner, data, [others[0].changed(max_depth=1)])


def test_a_new_result_replaces_its_like_and_the_oldest_give_way(monkeypatch):
    sweep, race, other = finished("sweep"), finished("race"), finished("sweep", "regression")
    again = replace(sweep)
    assert records.with_record((sweep, race, other), again) == (race, other, again)
    monkeypatch.setattr(records, "MOST_RECORDS", 2)
    assert records.with_record((sweep, race), other) == (race, other)
    monkeypatch.setattr(records, "MOST_DATA_BYTES", 1)
    assert records.with_record((sweep,), other) == (other,)
