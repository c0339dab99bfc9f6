"""Missing labels, the order of classes, the positive class, and labels spelt differently in new rows."""

import warnings
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from engine import KNN, DecisionTree, LogisticRegression, NaiveBayes, Perceptron, Regression, sklearn_script
from engine.data.importing import ImportPlan, build_dataset, plan_notes
from engine.data.labels import sorted_labels
from engine.document.datasets import read_dataset, write_dataset
from engine.errors import InputError
from engine.export.script import program_for
from engine.playback.frames import Job
from engine.storage.entry import Entry
from engine.tables import read_table

HEARTH = {"hearth": ["Gd", "Gd", "Gd", "TA", None, None]}
PRICE = [300, 300, 300, 200, 100, 100]
WEATHER = {"Outlook": ["Sunny", "Sunny", "Rain", "Rain", "Rain"], "Wind": [1, 2, 1, 2, 3]}
PLAY = ["no", "no", "yes", "yes", "yes"]


def opened(tmp_path, text, task):
    (tmp_path / "t.csv").write_text(text, encoding="utf-8")
    table = read_table(tmp_path / "t.csv")
    *inputs, target = table.columns
    return table, build_dataset(table, ImportPlan(target, task, tuple(inputs)), "t.csv", share=0)


def houses(tmp_path):
    return opened(tmp_path, "hearth,price\nGd,300\nGd,300\nGd,300\nTA,200\nNA,100\nNA,100\n", "regression")


def run_script(source):
    names = {}
    exec(source, names)
    return names


def test_a_missing_label_is_a_label_of_its_own_unless_filling_is_chosen():
    new = {"hearth": ["Gd", None, "NA", ""]}
    assert Regression().fit(HEARTH, PRICE).predict(new) == pytest.approx([300, 100, 100, 100])
    assert Regression().fit(HEARTH, PRICE, fill_labels=True).predict(new) == pytest.approx([220] * 4)
    assert "a label of its own" in str(Regression().fit(HEARTH, PRICE).explain({"hearth": None}))


def test_a_gap_that_training_never_had_favours_no_label():
    model = NaiveBayes().fit({"Outlook": WEATHER["Outlook"]}, PLAY)
    assert model.predict_proba({"Outlook": [None]})[0] == pytest.approx([0.4, 0.6])


@pytest.mark.parametrize("fill", [False, True])
def test_the_script_treats_gaps_alike(tmp_path, fill):
    dataset = houses(tmp_path)[1].with_labels_filled(fill)
    theirs = run_script(program_for(Job(DecisionTree(task="regression"), dataset, None), "").script())
    assert theirs["model"].predict(theirs["X"]) == pytest.approx([220] * 3 + [200, 220, 220] if fill else PRICE)


def test_a_document_keeps_the_choice_and_one_without_it_fills(tmp_path):
    table, dataset = houses(tmp_path)
    assert "Kept: 2 missing labels" in " ".join(plan_notes(table, dataset))
    for fill in (False, True):
        tree = write_dataset(dataset.with_labels_filled(fill))
        assert read_dataset(Entry(tree), dataset.task).inputs.fill_labels == fill
    del tree["missing_labels"]
    assert read_dataset(Entry(tree), dataset.task).inputs.fill_labels


def test_the_missing_label_has_its_own_band_on_the_canvas(tmp_path):
    dataset = houses(tmp_path)[1]
    assert dataset.projection.labels(dataset)[0] == ("Gd", "TA", "(missing)")
    assert dataset.coordinates[:, 0].round().tolist() == [0, 0, 0, 1, 2, 2]
    model = Regression().fit(dataset.inputs, dataset.target)
    assert model.predict(dataset.projection.rows_at(dataset, dataset.coordinates)) == pytest.approx(PRICE)


@pytest.mark.parametrize(
    "labels", ["- +", "− +", "-1 +1", "−1 1", "2 10", "-- - 0 + ++", "-2 -1 .5", "Rh- Rh+", "2 10 more", "B a b"]
)
def test_signs_and_numbers_sort_by_value(labels):
    assert sorted_labels(labels.split()[::-1]) == labels.split()


@pytest.mark.parametrize(("low", "high"), [("-", "+"), ("-1", "+1"), ("−1", "+1"), ("2", "10")])
def test_the_larger_label_is_positive_in_python_and_in_a_table(tmp_path, low, high):
    model = LogisticRegression().fit([0, 1, 2, 3], [low, low, high, high])
    assert model.classes.tolist() == [low, high] and model.predict_proba([3])[0, 1] > 0.5
    dataset = opened(tmp_path, f"x,y\n0,{high}\n1,{low}\n2,{low}\n", "classification")[1]
    assert dataset.target.tolist() == [1, 0, 0]


def test_choosing_the_positive_class_flips_the_weights_and_keeps_the_colours(tmp_path):
    dataset = opened(tmp_path, "x,y\n0,ill\n1,ill\n2,well\n3,well\n", "classification")[1]
    chosen = read_dataset(Entry(write_dataset(replace(dataset, positive=0))), dataset.task)
    assert chosen.training_problem().class_ids.tolist() == [1, 0] and not replace(dataset, positive=0).learns_like(
        dataset
    )
    run = LogisticRegression().begin(chosen.training_problem())
    usual, flipped = (
        LogisticRegression().fit([0, 1, 2, 3], ["ill", "ill", "well", "well"], positive=p) for p in (None, "ill")
    )
    assert run.model(run.finish()).matrix == pytest.approx(flipped.matrix)
    assert flipped.matrix == pytest.approx(-usual.matrix) and flipped.classes.tolist() == ["well", "ill"]
    with pytest.raises(InputError, match="must be 'a' or 'b', not 'c'"):
        KNN(n_neighbors=1).fit([0, 1], ["a", "b"], positive="c")
    with pytest.raises(InputError, match="two classes"):
        KNN(n_neighbors=1).fit([0, 1, 2], ["a", "b", "c"], positive="c")


@pytest.mark.parametrize(
    ("learner", "labels", "positive"),
    [
        (NaiveBayes(priors=(0.9, 0.1)), ["-", "+"], None),
        (NaiveBayes(priors=(0.9, 0.1)), [0, 1], 0),
        (NaiveBayes(priors=(0.7, 0.2, 0.1)), ["2", "9", "10"], None),
        (Perceptron(max_iter=1, learning_rate=0.01), ["-", "+"], None),
        (Perceptron(max_iter=1, learning_rate=0.01), ["2", "9", "10"], None),
    ],
)
def test_the_script_follows_the_order_of_the_classes(learner, labels, positive):
    codes = np.arange(30) % len(labels)
    X, y = np.random.default_rng(0).normal(size=(30, 2)) + codes[:, None], [labels[code] for code in codes]
    theirs = run_script(sklearn_script(learner, X, y, positive=positive))
    ours = learner.fit(X, y, positive=positive)
    assert theirs["model"].predict(X).tolist() == ours.predict(X).tolist()
    assert theirs.get("positive") == (ours.classes[1] if len(labels) == 2 else None)


def test_new_rows_may_differ_in_case_spaces_and_column_order():
    model = NaiveBayes().fit(WEATHER, PLAY)
    expected = model.predict_proba({"Outlook": ["Sunny", "Rain"], "Wind": [2, 2]})
    with warnings.catch_warnings(action="error"):
        for new in ({"wind ": [2, 2], "OUTLOOK": ["sunny", " rain "]}, [("SUNNY", 2), ("Rain\u00a0", 2)]):
            assert model.predict_proba(new) == pytest.approx(expected)
        assert model.predict_proba(pd.DataFrame({"id": [1], "wind": [2], "outlook": ["sunny"]})) == pytest.approx(
            expected[:1]
        )
        assert str(model.explain({"outlook": "sunny", "wind": 2})) == str(model.explain(["Sunny", 2]))


def test_an_exact_spelling_wins_and_an_unseen_label_is_named():
    model = DecisionTree().fit({"g": ["a", "A"], "G": [0, 0]}, ["small", "capital"])
    assert model.predict({"G": [0, 0], "g": ["A", "a"]}).tolist() == ["capital", "small"]
    with pytest.warns(UserWarning, match="never saw “Fog” in “Outlook”") as caught:
        NaiveBayes().fit(WEATHER, PLAY).predict({"Outlook": ["Fog"], "Wind": [1]})
    assert caught[0].filename == __file__
