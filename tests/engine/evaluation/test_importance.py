"""Permutation importance and partial dependence, against scikit-learn and on columns that are not plain numbers."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn import inspection, linear_model, naive_bayes

from engine import LEARNERS, SVM, InputError, LogisticRegression, NaiveBayes, Regression, permutation_importance
from engine.data.dataset import Dataset
from engine.data.inputs import Inputs, as_inputs
from engine.evaluation.dependence import dependence
from engine.evaluation.importance import held_out_importance
from engine.evaluation.validation import cross_validation

RANDOM = np.random.default_rng(0)
X = RANDOM.normal(size=(200, 3))
VALUES = X @ [2.0, 0.5, 0.0] + RANDOM.normal(size=200)
LABELS = (VALUES > 1).astype(int)
COLOURS = RANDOM.choice(["red", "green", "blue"], 200)
MIXED = {"noise": X[:, 2], "colour": COLOURS, "still": np.ones(200)}


@pytest.mark.parametrize("scoring", [None, "balanced_accuracy", "f1", "roc_auc", "log_loss"])
def test_classes_agree_with_scikit_learn(scoring):
    reference, name = naive_bayes.GaussianNB().fit(X, LABELS), {"log_loss": "neg_log_loss"}.get(scoring, scoring)
    theirs = inspection.permutation_importance(reference, X, LABELS, scoring=name, n_repeats=4, random_state=7)
    ours = permutation_importance(NaiveBayes().fit(X, LABELS), X, LABELS, scoring=scoring, n_repeats=4, random_state=7)
    np.testing.assert_allclose(list(ours.values()), theirs.importances_mean, atol=1e-7)


@pytest.mark.parametrize(("scoring", "name"), [(None, None), ("rmse", "neg_root_mean_squared_error")])
def test_numbers_agree_with_scikit_learn(scoring, name):
    reference = linear_model.LinearRegression().fit(X, VALUES)
    theirs = inspection.permutation_importance(reference, X, VALUES, scoring=name, n_repeats=10, random_state=0)
    ours = permutation_importance(Regression().fit(X, VALUES), X, VALUES, scoring=scoring)
    np.testing.assert_allclose(list(ours.values()), theirs.importances_mean, atol=1e-9)


@pytest.mark.parametrize("learner", [each for each in LEARNERS if "classification" in each.tasks])
def test_a_column_of_labels_is_shuffled_whole(learner):
    y = np.where(COLOURS == "red", "yes", "no")
    found = permutation_importance(learner().fit(MIXED, y), MIXED, y)
    assert list(found) == list(MIXED) and found["still"] == 0 and abs(found["noise"]) < 0.05
    assert found["colour"] == pytest.approx(2 * (y == "yes").mean() * (y == "no").mean(), abs=0.06)


def test_bad_input_is_named():
    model = SVM().fit(X, LABELS)
    for call, cause in (
        (lambda: permutation_importance(SVM(), X, LABELS), "fitted model"),
        (lambda: permutation_importance(model, X, LABELS[:5]), "200 rows of inputs but 5 targets"),
        (lambda: permutation_importance(model, X, LABELS.astype(str)), "none of the model's classes"),
        (lambda: permutation_importance(model, X, LABELS, scoring="log_loss"), "not probabilities"),
    ):
        with pytest.raises(InputError, match=cause):
            call()


def test_the_window_holds_out_folds_and_ignores_test_rows():
    dataset = Dataset(Inputs.of_numbers(X), LABELS, ("no", "yes"), np.arange(200) < 50, scoring="roc_auc")
    found, validated = held_out_importance(NaiveBayes(), dataset), cross_validation(NaiveBayes(), dataset, 5)
    assert found.order[0] == 0 and found.spreads[0] > 0
    assert (found.score, found.baseline) == pytest.approx((validated.mean, validated.baseline))
    spoilt = replace(dataset, inputs=Inputs.of_numbers(np.where(dataset.is_test[:, None], 9.0, X)))
    np.testing.assert_array_equal(held_out_importance(NaiveBayes(), spoilt).falls, found.falls)


def test_dependence_agrees_with_scikit_learn():
    found = held_out_importance(NaiveBayes(), Dataset(Inputs.of_numbers(X), LABELS, ("0", "1"), np.zeros(200, bool)))
    curve, held_out = dependence(found, 0), found.folds[0].dataset.is_test
    reference = naive_bayes.GaussianNB().fit(X[~held_out], LABELS[~held_out])
    theirs = inspection.partial_dependence(reference, X[held_out], [0], custom_values={0: curve.values})
    np.testing.assert_allclose(curve.outputs[0, :, 0], theirs["average"][0], atol=1e-7)


def test_dependence_on_labels():
    dataset = Dataset(as_inputs(MIXED), (COLOURS == "red").astype(int), ("no", "yes"), np.zeros(200, bool))
    curve = dependence(held_out_importance(LogisticRegression(), dataset), 1)
    means = dict(zip(map(curve.column.spell, curve.values), curve.means[:, 0], strict=True))
    assert means["red"] > 0.9 and max(means["green"], means["blue"]) < 0.1
