"""Balanced class weights, against scikit-learn and against rows that are really repeated."""

import math

import numpy as np
import pytest
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression as ReferenceLogistic
from sklearn.metrics import log_loss
from sklearn.neural_network import MLPClassifier
from sklearn.utils.class_weight import compute_class_weight, compute_sample_weight

from engine import (
    KNN,
    LDA,
    MLP,
    QDA,
    SVM,
    AdaBoost,
    DecisionTree,
    GradientBoosting,
    InputError,
    LogisticRegression,
    NaiveBayes,
    Perceptron,
    RandomForest,
    sklearn_script,
)
from engine.core.model import Schema
from engine.pictures.penalty import error_surface
from engine.storage.entry import Entry
from engine.storage.parts import read_part, write_part
from tests.calculator import check_arithmetic, check_working
from tests.engine.export.test_script import run
from tests.engine.learners.test_contract import examples, outputs, uneven_examples

any_classes = pytest.mark.parametrize("classes", [2, 3])


def balanced(learner):
    return learner.changed(class_weight="balanced")


def short_name(learner):
    return f"{type(learner).__name__}{learner.differences(type(learner)())}"


def noisy(classes, rows=150, seed=0):
    X, y = uneven_examples(classes, rows, seed=seed)
    return X + np.random.default_rng(seed + 1).normal(size=X.shape), y


@any_classes
def test_the_weights_are_scikit_learns_and_are_saved(classes):
    X, y = noisy(classes)
    schema = balanced(NaiveBayes()).fit(X, y.astype(str)).schema
    expected = compute_class_weight("balanced", classes=np.arange(classes), y=y)
    np.testing.assert_allclose(schema.class_weights.by_class, expected)
    np.testing.assert_allclose(read_part(Entry(write_part(schema), "schema"), Schema).class_weights.by_class, expected)


@any_classes
@pytest.mark.parametrize(
    ("learner", "tolerance"),
    [
        (Perceptron(rule="sign", max_iter=5), None),
        (Perceptron(rule="delta", learning_rate=0.002, max_iter=5), None),
        (LogisticRegression(tol=1e-9), 1e-5),
        (LogisticRegression(solver="newton", tol=1e-9), 1e-6),
        (LogisticRegression(solver="cd"), 2e-3),
        (LogisticRegression(solver="sgd", learning_rate=1, momentum=0.9, max_iter=400, tol=None), 2e-3),
        (LogisticRegression(solver="adam", max_iter=400, tol=None), 2e-3),
        (LogisticRegression(l1_ratio=0.5, C=0.2), 1e-4),
        (DecisionTree(max_depth=2), 1e-9),
        (DecisionTree(criterion="entropy", min_samples_leaf=12, ccp_alpha=0.03), 1e-9),
        (AdaBoost(n_estimators=8), None),
        (GradientBoosting(n_estimators=8, max_depth=1), 1e-7),
        (SVM(tol=1e-6), None),
        (SVM(kernel="linear", C=0.1, tol=1e-6), None),
        (NaiveBayes(), 1e-7),
        (NaiveBayes(distribution="bernoulli"), 1e-9),
        (LDA(), 1e-7),
        (QDA(), 1e-7),
        (KNN(), 1e-9),
        (KNN(weights="distance"), 1e-9),
    ],
    ids=lambda value: short_name(value) if hasattr(value, "fit") else "",
)
def test_the_script_predicts_the_same(learner, tolerance, classes):
    (X, y), (new, _) = noisy(classes), noisy(classes, seed=5)
    ours, theirs = balanced(learner).fit(X, y), run(sklearn_script(balanced(learner), X, y))["model"]
    assert not np.allclose(outputs(ours, new), outputs(learner.fit(X, y), new), atol=0.01)
    if tolerance is None:
        np.testing.assert_array_equal(ours.predict(new), theirs.predict(new))
    else:
        np.testing.assert_allclose(ours.predict_proba(new), theirs.predict_proba(new), atol=tolerance)


@any_classes
def test_a_network_takes_scikit_learns_steps_on_all_rows(classes):
    X, y = noisy(classes)
    shared = {"hidden_layer_sizes": (3,), "activation": "tanh", "solver": "sgd", "momentum": 0.0, "alpha": 0.5}
    learner = MLP(**shared, batch_size=None, learning_rate=0.2, max_iter=5, standardize=False, class_weight="balanced")
    steps = list(learner.steps(X, y))
    theirs = MLPClassifier(**shared, batch_size=len(X), learning_rate_init=0.2).partial_fit(X, y, classes=np.unique(y))
    for own, first in zip(
        theirs.coefs_ + theirs.intercepts_, steps[0].model.weights + steps[0].model.biases, strict=True
    ):
        own[:] = first
    for step in steps[:-1]:
        theirs.partial_fit(X, y, sample_weight=compute_sample_weight("balanced", y))
        assert theirs.loss_ == pytest.approx(step.loss)
    np.testing.assert_allclose(steps[-1].model.predict_proba(X), theirs.predict_proba(X), atol=1e-9)
    assert 'sample_weight": compute_sample_weight("balanced", y)' in sklearn_script(learner, X, y)


def test_a_forest_draws_the_classes_equally_often_as_scikit_learns_does():
    (X, y), (new, _) = noisy(3, 300), noisy(3, seed=5)
    ours = RandomForest(n_estimators=60, max_depth=3, class_weight="balanced").fit(X, y)
    theirs = RandomForestClassifier(60, max_depth=3, class_weight="balanced", random_state=0).fit(X, y)
    np.testing.assert_allclose(np.mean([each.tree.value[0] for each in ours.members], axis=0), 1 / 3, atol=0.02)
    assert np.abs(ours.predict_proba(new) - theirs.predict_proba(new)).mean() < 0.03


@pytest.mark.parametrize(
    "learner",
    [
        DecisionTree(criterion="gain_ratio", splits="multiway", max_depth=3),
        RandomForest(n_estimators=3, bootstrap=False, max_depth=2),
        AdaBoost(algorithm="discrete", criterion="error", n_estimators=5),
        MLP(loss="squared_error", batch_size=None, max_iter=5, alpha=0, standardize=False),
        MLP(solver="lbfgs", max_iter=5, alpha=0, standardize=False),
    ],
    ids=short_name,
)
@pytest.mark.parametrize("seed", range(3))
def test_a_weight_is_as_good_as_repeating_the_row(learner, seed):
    X, signal = examples(0, rows=48, seed=seed)
    y = (signal.argsort().argsort() >= 40).astype(int)
    table = {"a": X[:, 0] + 2 * X[:, 1], "b": X[:, 1], "kind": np.resize(list("pqr"), 48)}
    times = np.where(y, 5, 1)
    repeated = learner.fit({name: column.repeat(times) for name, column in table.items()}, y.repeat(times))
    np.testing.assert_allclose(outputs(balanced(learner).fit(table, y), table), outputs(repeated, table), atol=1e-7)


@any_classes
@pytest.mark.parametrize(
    "learner",
    [
        Perceptron(rule="sign", max_iter=1),
        Perceptron(rule="delta", learning_rate=0.01, max_iter=1),
        MLP(loss="squared_error", max_iter=1, hidden_layer_sizes=(2,)).by_hand(),
        MLP(solver="lbfgs", max_iter=2, hidden_layer_sizes=(2,)),
        LogisticRegression(solver="newton"),
        LogisticRegression(l1_ratio=0.5),
        LogisticRegression(max_iter=1).by_hand(),
        DecisionTree(criterion="gain_ratio", ccp_alpha=0.1),
        RandomForest(n_estimators=2, bootstrap=False),
        GradientBoosting(n_estimators=2, subsample=0.8),
        KNN(weights="distance"),
    ],
    ids=short_name,
)
def test_the_working_of_other_settings_can_be_redone(learner, classes):
    X, y = noisy(classes, 30)
    steps = list(balanced(learner).steps(X, y))
    for step in [*steps[:3], steps[-1]]:
        check_arithmetic(step.explain())
        assert check_working(step.explain(), rows=3)
    assert check_working(steps[-1].model.explain(X[0]), rows=3)


@any_classes
@pytest.mark.parametrize("learner", [LogisticRegression(C=math.inf), MLP(alpha=0, max_iter=2)], ids=short_name)
def test_the_charted_loss_is_the_one_that_is_lowered(learner, classes):
    X, y = noisy(classes)
    *_, last = balanced(learner).steps(X, y)
    assert last.model.loss.name == "weighted cross-entropy"
    assert last.model.loss(outputs(last.model, X), y) == pytest.approx(last.loss)


def test_the_penaltys_picture_is_of_the_weighted_error():
    X, y = noisy(2)
    learner = balanced(LogisticRegression(C=0.1, standardize=False))
    surface = error_surface(next(learner.steps(X, y)).run)
    free = ReferenceLogistic(C=1e12, tol=1e-10, class_weight="balanced").fit(X, y)
    np.testing.assert_allclose(surface.unpenalised, [*free.coef_[0], *free.intercept_], atol=1e-4)
    np.testing.assert_allclose(surface.with_best_intercept(surface.solution[None])[0], surface.solution, atol=1e-4)
    expected = log_loss(y, free.predict_proba(X), sample_weight=compute_sample_weight("balanced", y))
    assert surface.errors(surface.unpenalised[None])[0] == pytest.approx(expected)


def test_a_tree_still_counts_its_points_and_its_root_is_an_exact_tie():
    X, y = noisy(3)
    first, second, *_ = balanced(DecisionTree()).steps(X, y)
    assert len(set(first.model.predict_proba(X[:1])[0])) == 1
    leaves = second.model.tree.leaf_of(X)
    yes, no = (np.count_nonzero(leaves == leaf) for leaf in (1, 2))
    assert f"{yes} down the “yes” branch and {no} down the “no” branch" in str(second.explain())


@pytest.mark.parametrize(
    "learner",
    [SVM(C=math.inf), LDA(priors=(0.9, 0.1)), NaiveBayes(fit_prior=False), KNN(task="regression")],
    ids=short_name,
)
def test_where_weights_have_no_meaning_they_are_not_offered_and_change_nothing(learner):
    X, y = np.arange(8.0)[:, None], np.arange(8) // 6
    assert not learner.setting_for("class_weight").applies(learner)
    np.testing.assert_array_equal(outputs(balanced(learner).fit(X, y), X), outputs(learner.fit(X, y), X))


def test_a_weighted_fit_has_no_standard_errors():
    with pytest.raises(InputError, match="Class weights"):
        balanced(LogisticRegression(C=math.inf)).fit(*noisy(2)).summary()
