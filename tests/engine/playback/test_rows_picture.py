"""The Rows picture's places and counts, against scikit-learn, and the picture that a table opens on."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.datasets import make_classification
from sklearn.metrics import confusion_matrix, recall_score

from engine import KNN, LEARNERS, LogisticRegression, Regression
from engine.data.dataset import Dataset
from engine.data.inputs import as_inputs
from engine.data.opening import opening_projection
from engine.pictures.colouring import REST, colouring
from engine.pictures.rows import MOST_DOTS, TEST, TRAINING, placed_rows
from engine.playback.frames import Probe
from tests.engine.learners.test_contract import short
from tests.engine.playing import play


def table(inputs, target, classes=None):
    dataset = Dataset(as_inputs(inputs), np.asarray(target), classes, np.zeros(len(target), bool), source="table")
    dataset = dataset.resplit(0.25, 0)
    return replace(dataset, projection=opening_projection(dataset))


def classified(rows=160, classes=2, **options):
    X, y = make_classification(rows, 6, n_informative=4, n_classes=classes, random_state=1, **options)
    return table(X, y, tuple("abc"[:classes]))


def placed(learner, dataset, trial=None):
    picture = play(learner, dataset, probes=(Probe(placed_rows, (trial,)),)).picture
    return picture.answer(placed_rows), picture.step.model


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("kind", [each for each in LEARNERS if "classification" in each.tasks])
def test_the_counts_are_the_confusion_matrix_and_dots_lie_on_their_side(kind, classes):
    dataset = classified(classes=classes)
    found, model = placed(short(kind, "classification"), dataset)
    predicted = np.searchsorted(dataset.classes, model.predict(dataset.inputs))
    for side, rows in ((TRAINING, ~dataset.is_test), (TEST, dataset.is_test)):
        matrix = confusion_matrix(dataset.target[rows], predicted[rows])
        expected = np.column_stack([matrix.diagonal(), matrix.sum(axis=1) - matrix.diagonal()])
        assert np.array_equal(found.counts[side], expected[found.lanes.classes])
    on_right = predicted == 1 if classes == 2 else predicted == dataset.target
    assert (found.values[on_right] >= found.line).all() and (found.values[~on_right] <= found.line + 1e-12).all()


@pytest.mark.parametrize("positive", [0, 1])
def test_a_threshold_for_a_recall_comes_from_training_rows_and_holds_when_kept(positive):
    dataset = replace(classified(400, weights=[0.9], flip_y=0.05), positive=positive)
    found, _ = placed(LogisticRegression(), dataset)
    threshold, training = found.threshold_for_recall(0.9), ~dataset.is_test
    other_tests = replace(found, values=np.where(training, found.values, 0.0))
    assert other_tests.threshold_for_recall(0.9) == threshold
    tried, _ = placed(LogisticRegression(), dataset, threshold)
    kept, model = placed(LogisticRegression(decision_threshold=threshold), dataset)
    predicted = model.predict(dataset.inputs)[training] == dataset.classes[positive]
    actual = dataset.target[training] == positive
    assert 0.9 <= recall_score(actual, predicted) == kept.recall < 0.9 + 1 / actual.sum()
    assert np.array_equal(tried.counts, kept.counts) and (tried.state, kept.state) == ("trial", "kept")


def test_a_crowd_is_sampled_within_each_lane_and_counted_whole():
    dataset = classified(9000, weights=[0.99], flip_y=0)
    found, _ = placed(LogisticRegression(), dataset)
    assert len(found.lanes.drawn) <= MOST_DOTS and found.counts.sum() == 9000
    assert np.isin(np.flatnonzero(dataset.target == 1), found.lanes.drawn).all()


def test_a_class_that_training_never_saw_is_wrong():
    dataset = classified(classes=3)
    found, _ = placed(KNN(), replace(dataset, is_test=dataset.target == 2))
    assert found.counts[TEST, 2, 0] == 0 and (found.values[dataset.target == 2] < 0).all()


def test_numbers_are_predicted_against_actual():
    X = np.random.default_rng(0).normal(size=(50, 3))
    found, model = placed(Regression(), table(X, X @ [1.0, 2.0, 3.0]))
    assert found.dataset.projection.rows and found.kind == "number"
    assert np.allclose(found.values, model.predict(X))


def test_a_table_opens_on_rows_only_if_a_plane_would_hide_most_and_a_category_can_be_an_axis():
    random = np.random.default_rng(0)
    y = random.integers(2, size=300)
    columns = {
        "noise": random.normal(size=300),
        "many": random.choice(list("abcdefghijkl"), 300),
        "weak": 0.6 * y + random.normal(size=300),
        "sex": np.where(y ^ (random.random(300) < 0.2), "f", "m"),
    }
    narrow = table(columns, y, ("0", "1")).projection
    assert (narrow.columns, narrow.rows) == ((2, 3), False)
    assert table(columns | {"same": np.ones(300)}, y, ("0", "1")).projection.rows


def test_colours_are_labels_or_ranges_of_equal_size():
    ages = np.append(np.arange(100.0), np.nan)
    dataset = table({"age": ages, "letter": [*"abcdefghij" * 10, "j"]}, np.arange(101) % 2, ("0", "1"))
    by_age, by_letter = colouring(dataset, "age"), colouring(dataset, "letter")
    assert list(by_age.titles.values()) == ["< 20", "20 to 40", "40 to 59", "59 to 79", "≥ 79", "missing"]
    assert by_age.groups[[19, 20, 99, 100]].tolist() == [0, 1, 4, REST]
    assert by_letter.titles[by_letter.groups[100]] == "j" and by_letter.titles[REST] == "other"
    assert colouring(dataset, "gone") is None
