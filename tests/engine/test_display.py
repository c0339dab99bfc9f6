"""What results look like in a notebook, and how data and learners pass to documents and back."""

import json
from pathlib import Path

import numpy as np
import pytest

from engine import LEARNERS, MLP, DecisionTree, InputError, Regression
from engine.core import roles
from engine.document.exchange import columns_of, dataset_of, load_job, save_job
from engine.tables import read_pasted
from handover import snapshot_of

NAME = r"<script>$a$\(b\)"
X = {NAME: [0.0, 1, 2, 3, 4, 5, 6, 8], "kind": ["a", "b", None, "a", "b", "a", "b", NAME]}


def targets(learner):
    return [NAME, NAME, "no", NAME, "no", "no", NAME, "no"] if learner.current_task == "classification" else range(8)


def check_text_stays_text(html):
    assert "<script" not in html and "$a" not in html and "\\(" not in html


@pytest.mark.parametrize("kind", LEARNERS)
def test_results_show_themselves_and_the_window_gets_the_same_run(kind, tmp_path):
    learner = kind(shrinkage=0.5) if hasattr(kind, "shrinkage") else kind()
    y = list(targets(learner))
    model = learner.fit(X, y)
    explanation = model.explain({NAME: 1, "kind": "a"})
    assert len(repr(explanation)) < 400
    check_text_stays_text(roles.display(model))
    for result in (learner, model, next(learner.steps(X, y)), explanation, explanation.working()):
        check_text_stays_text(result._repr_html_())

    save_job(tmp_path / "run", dataset_of(X, y, learner), learner)
    snapshot = snapshot_of(load_job(tmp_path / "run", LEARNERS))
    job = snapshot.workspace.job(snapshot.tab, snapshot.task)
    assert job.learner == learner
    run = job.begin()
    shown = run.model(run.finish())
    assert np.array_equal(shown.outputs(shown.prepare(X)), model.outputs(model.prepare(X)))
    columns, back = columns_of(job.dataset, "all")
    assert {name: list(values) for name, values in columns.items()} == X and list(back) == y


def test_a_learner_shows_only_the_settings_that_were_changed():
    assert repr(DecisionTree(max_depth=2)) == "DecisionTree(max_depth=2)" and repr(MLP()) == "MLP()"


def test_big_models_are_cut_short():
    rows = np.random.default_rng(0).normal(size=(500, 40))
    for learner in (DecisionTree(), MLP(hidden_layer_sizes=(50,), max_iter=1)):
        assert len(roles.display(learner.fit(rows, np.arange(500) % 3))) < 50_000


def test_summaries_and_tables_show_their_figures():
    assert ">0.4243<" in Regression().fit([1, 2, 3, 4], [2, 3, 5, 4]).summary()._repr_html_()
    table = read_pasted("a,b\n1,<script>\n2,x", header=True)
    assert repr(table) == "Table of 2 rows: a, b" and "&lt;script&gt;" in table._repr_html_()


def test_a_saved_document_gives_its_data_and_learner():
    job = load_job(Path(__file__).parents[2] / "resources/examples/id3.fitscope", LEARNERS)
    columns, y = columns_of(job.dataset, "training")
    assert job.learner.splits == "multiway" and list(job.learner.fit(columns, y).predict(columns)) == list(y)


def test_a_document_that_names_no_learner_says_so(tmp_path):
    work = {"tab": "MLP", "task": "classification", "data": {}, "tabs": {}}
    (tmp_path / "bare.fitscope").write_text(json.dumps({"format": "fitscope", "version": 2, "work": work}))
    with pytest.raises(InputError, match="a tab with its learner"):
        load_job(tmp_path / "bare.fitscope", LEARNERS)
