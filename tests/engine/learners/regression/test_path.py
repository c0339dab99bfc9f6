"""The paths of both linear models."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.datasets import load_diabetes
from sklearn.linear_model import enet_path

from engine import LogisticRegression, Regression
from engine.data.presets import preset_dataset
from engine.evaluation.validation import cross_validation
from engine.learners.linear.path import penalty_path
from engine.learners.logistic.path import LogisticPath
from engine.learners.regression.lasso import Moments
from engine.learners.regression.path import RegressionPath, weights_along

CASES = [
    (RegressionPath(), Regression(degree=6), "cubic"),
    (LogisticPath(), LogisticRegression(degree=2, tol=1e-9, max_iter=999), "moons"),
]


@pytest.mark.parametrize("l1_ratio", [0.5, 1])
def test_it_agrees_with_scikit_learn(l1_ratio):
    X, y = load_diabetes(return_X_y=True)
    alphas, weights, _ = enet_path(X, y - y.mean(), l1_ratio=l1_ratio, tol=1e-12, max_iter=10**5)
    np.testing.assert_allclose(weights_along(Moments.of(X, y), alphas * len(y), l1_ratio)[:, 1:], weights.T, atol=0.01)


@pytest.mark.parametrize("l1_ratio", [0, 1])
@pytest.mark.parametrize(("rule", "learner", "preset"), CASES)
def test_it_holds_the_learners_own_fits_and_ignores_test_rows(rule, learner, preset, l1_ratio):
    learner, dataset = learner.changed(l1_ratio=l1_ratio), preset_dataset(preset)
    path = penalty_path(rule, learner, dataset)
    for place in 0, 20, 35:
        there = learner.changed(**{rule.setting: rule.converted(path.strengths[place])})
        fitted = there.begin(dataset.training_problem()).finish().parameters
        np.testing.assert_allclose(path.weights[place], fitted[path.positions], atol=2e-3)
    assert path.weights[0].any() == (not l1_ratio)
    spoiled = replace(dataset, target=np.where(dataset.is_test, 1 - dataset.target, dataset.target))
    np.testing.assert_array_equal(penalty_path(rule, learner, spoiled).errors, path.errors)


@pytest.mark.parametrize(("class_weight", "name"), [(None, "cross-entropy"), ("balanced", "weighted cross-entropy")])
def test_a_weighted_error_is_named_so(class_weight, name):
    learner = LogisticRegression(class_weight=class_weight)
    assert penalty_path(LogisticPath(), learner, preset_dataset("unbalanced")).error_name == name


def test_its_errors_are_those_of_cross_validation():
    learner, dataset = Regression(degree=6, l1_ratio=1), preset_dataset("cubic")
    path = penalty_path(RegressionPath(), learner, dataset)
    best, simplest = path.choices
    assert cross_validation(learner.changed(alpha=path.strengths[best]), dataset, 5).rmse == pytest.approx(
        path.errors.min(), rel=1e-4
    )
    assert path.errors[simplest] <= path.errors[best] + path.standard_errors[best] < path.errors[:simplest].min()
