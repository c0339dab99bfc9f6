"""Trees are the same as plain Python or machine code, on any number of threads, and however often they pause."""

import math
import sys
from dataclasses import astuple, replace

import numba
import numpy as np
import pytest

from engine import AdaBoost, DecisionTree, GradientBoosting, RandomForest, compiled
from engine.data.grid import Grid
from engine.learners.trees import growing
from engine.learners.trees.draws import shuffle_inputs, tree_seeds
from engine.pausing import pausing_with
from tests.engine.learners.trees.test_trees import NUMBERS, examples


def everything(learner, X, y):
    if getattr(learner, "splits", "") == "multiway":
        table = {
            "a": [f"a{each}" for each in X[:, 0]],
            "b": np.where(X[:, 1] > 0, "p", "q"),
            "c": X[:, 2],
        }
        model = learner.fit(table, y)
        return [astuple(model.tree), model.predict(table)]
    model, axis = learner.fit(X, y), np.linspace(-2, 2, 9)
    trees = [member.tree for member in model.members] if hasattr(model, "members") else [model.tree]
    return [*map(astuple, trees), model.outputs(X), model.grid_outputs(Grid.along(X[0], (0, 3), axis, axis))]


@pytest.mark.parametrize(
    ("learner", "classes"),
    [
        (DecisionTree(), 3),
        (DecisionTree(criterion="entropy", max_features=2, min_samples_leaf=2), 3),
        (DecisionTree(criterion="gain_ratio", splits="multiway"), 3),
        (AdaBoost(n_estimators=5, criterion="error"), 2),
        (RandomForest(n_estimators=3), 2),
        (RandomForest(n_estimators=3, **NUMBERS), 0),
        (AdaBoost(n_estimators=5, max_depth=2), 3),
        (GradientBoosting(n_estimators=3, subsample=0.7), 3),
    ],
)
def test_plain_python_and_machine_code_agree_to_the_last_bit(learner, classes, monkeypatch):
    X, y = examples(classes, rows=60)
    X[:, :2] = X[:, :2].round()
    functions = [each for each in compiled.FUNCTIONS if ".trees." in each.plain.__module__]
    for function in functions:
        function.load()
    expected = everything(learner, X, y)
    for function in functions:
        monkeypatch.setattr(function, "_machine_code", function.plain)
    monkeypatch.setattr(growing, "CELLS_AT_ONCE", 20)  # so that nodes pause half way, as very large ones do
    if sys.platform == "win32":
        # Python 3.11 works log₂ out there from ln. Gains tie within a margin, so the last bit never changes a tree.
        monkeypatch.setattr(math, "log2", numba.njit("float64(float64)")(lambda x: np.log2(x)))
    with np.errstate(over="ignore"):  # the seeds wrap round
        np.testing.assert_equal(everything(learner, X, y), expected)


def test_a_forest_does_not_depend_on_the_number_of_threads(monkeypatch):
    forests = []
    for threads in "13":
        monkeypatch.setenv("FITSCOPE_THREADS", threads)
        forests.append(everything(RandomForest(n_estimators=12), *examples(3, rows=2000)))
    np.testing.assert_equal(*forests)


def test_a_large_tree_reaches_pause_points_while_it_grows():
    X, y = examples(2, rows=40_000)
    run, pauses = DecisionTree().begin(DecisionTree().problem(X, y)), []
    with pausing_with(lambda: pauses.append(1)):
        tree = run.order.grown
    assert len(pauses) >= tree.weight[tree.asks].sum() * 4 / growing.CELLS_AT_ONCE / 2 > 1
    np.testing.assert_array_equal(tree.value[tree.leaf_of(X)].argmax(axis=1), y)


@pytest.mark.parametrize("width", [1, 2, 3, 50, 1000])
def test_inputs_are_drawn_in_order_of_their_lots(width):
    features, lots = np.empty(width, int), np.empty(width, np.uint64)
    with np.errstate(over="ignore"):
        shuffle_inputs(tree_seeds(0, 1)[0], features, lots)
    np.testing.assert_array_equal(features, lots.argsort())


@pytest.mark.parametrize(("field", "value"), [("feature", 4), ("feature", -1), ("left", 10**9), ("threshold", 0.0)])
def test_a_damaged_tree_is_refused_before_it_is_followed(field, value):
    X, y = examples(2, rows=30)
    model = DecisionTree().fit(X, y)
    spoilt = getattr(model.grown, field).copy()
    spoilt[-1 if field == "threshold" else 0] = value
    with pytest.raises(ValueError, match="damaged"):
        replace(model.grown, **{field: spoilt}).leaf_of(X)
