"""A remedy is offered only if it helps on folds of the training rows, and a normal fit gets no notice."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.datasets import load_breast_cancer, load_iris

from engine import KNN, MLP, SVM, AdaBoost, DecisionTree, LogisticRegression, NaiveBayes, Perceptron, Regression
from engine.advice import trials
from engine.advice.trials import NoTrialError, Trials
from engine.data.dataset import Dataset
from engine.data.inputs import as_inputs
from engine.data.presets import Recipe, generate, preset_dataset
from engine.document.workspace import suited
from engine.pausing import Cancelled, pausing_with
from tests.engine.playing import play


def table(X, y):
    classes = tuple(map(str, range(y.max() + 1)))
    return Dataset(as_inputs(X), y, classes, np.zeros(len(y), bool), source="table").resplit(0.25, 0)


def noisy_line():
    """The best boundary is flat, and gets about 80% right."""
    generator = np.random.default_rng(0)
    X = generator.normal(size=(600, 5))
    return table(X, (X[:, 0] + X[:, 1] + generator.normal(size=600) > 0).astype(int))


@pytest.mark.parametrize(
    "learner",
    [LogisticRegression(), MLP(), SVM(), SVM(kernel="linear"), NaiveBayes(), AdaBoost(), DecisionTree(max_depth=3)],
    ids=lambda learner: learner.title,
)
def test_noise_in_the_data_is_not_blamed_on_the_model(learner):
    dataset = noisy_line()
    assert play(suited(learner, dataset), dataset).notices == ()


@pytest.mark.parametrize("load", [load_iris, load_breast_cancer])
@pytest.mark.parametrize("learner", [Perceptron(max_iter=100), NaiveBayes(), KNN()], ids=lambda learner: learner.title)
def test_a_good_fit_to_a_real_table_gets_no_notice(learner, load):
    dataset = table(*load(return_X_y=True))
    assert play(suited(learner, dataset), dataset).notices == ()


def test_only_the_remedies_that_help_are_offered():
    (circles,) = play(LogisticRegression(), preset_dataset("circles")).notices
    (board,) = play(LogisticRegression(), preset_dataset("checkerboard")).notices
    assert [remedy.label for remedy in circles.remedies] == ["Use degree 3", "Try the MLP"]
    assert [remedy.label for remedy in board.remedies] == ["Try the MLP"]


@pytest.mark.parametrize(
    ("learner", "recipe"),
    [(DecisionTree(), Recipe("blobs", 400, 1.2)), (Regression(degree=13), Recipe("line", 20, 0.8))],
)
def test_the_test_rows_change_no_advice(learner, recipe):
    dataset = generate(recipe)
    spoilt = replace(dataset, target=np.where(dataset.is_test, dataset.target[0], dataset.target))
    notices = play(learner, dataset).notices
    assert [notice.kind for notice in notices] == ["overfitting"] and play(learner, spoilt).notices == notices


def test_trials_are_bounded_in_rows_and_time_and_can_be_cancelled(monkeypatch):
    dataset = generate(Recipe("moons", 10_000, 0.3))
    assert len(Trials(dataset).all_folds(NaiveBayes()).held_out) == trials.MOST_ROWS

    def cancel():
        raise Cancelled

    with pausing_with(cancel), pytest.raises(Cancelled):
        Trials(dataset).all_folds(NaiveBayes())
    monkeypatch.setattr(trials, "MOST_SECONDS", -1.0)
    with pytest.raises(NoTrialError):
        Trials(dataset).all_folds(MLP(max_iter=10_000_000))
