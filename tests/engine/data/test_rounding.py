"""Values that are constant but for rounding are constant."""

import numpy as np
import pytest

import engine
from engine import DecisionTree, LogisticRegression, Regression, sums_of_squares
from engine.core.learner import Learner
from engine.core.model import Schema
from engine.data.scaling import Scaling
from engine.storage.entry import Entry
from engine.storage.parts import read_part, write_part
from engine.storage.plain import pack

ALMOST_ONE = 0.7 + 0.2 + 0.1
Y = [2.1, 3.9, 6.2, 7.8, 10.1, 11.9, 14.2, 15.8]


def variants():
    kinds = (getattr(engine, name) for name in engine.__all__)
    for kind in (kind for kind in kinds if isinstance(kind, type) and issubclass(kind, Learner)):
        for task in kind.tasks:
            learner = kind().for_task(task)
            if hasattr(learner, "standardize"):
                yield from (learner.changed(standardize=on) for on in (False, True))
            else:
                yield learner


@pytest.mark.parametrize("learner", list(variants()), ids=lambda learner: learner.title)
@pytest.mark.parametrize("size", [1.0, 1e-9])
def test_every_learner_treats_the_column_as_constant(learner, size):
    y = Y if learner.current_task == "regression" else ["a", "b"] * 4  # the rounding alone would tell the classes
    noisy = learner.fit(list(zip(range(1, 9), [size, size * ALMOST_ONE] * 4, strict=True)), y)
    exact = learner.fit([(x, noisy.schema.preparation.fills[1]) for x in range(1, 9)], y)
    new = [(4, 0.99 * size), (4, size), (5, ALMOST_ONE * size)]
    assert noisy.outputs(noisy.prepare(new)) == pytest.approx(exact.outputs(exact.prepare(new)))


def test_regression_ignores_the_column_and_a_saved_model_remembers_it():
    model = Regression().fit(list(zip(range(1, 9), [1.0, ALMOST_ONE] * 4, strict=True)), Y)
    assert model.predict([(4, 0.99)]) == pytest.approx([8], abs=0.01)
    assert read_part(Entry(pack(write_part(model.schema), keep_arrays=True)), Schema).preparation.constants == (1,)
    assert Regression().fit([1.0, ALMOST_ONE] * 4, Y).predict([0.99]) == pytest.approx([9])


@pytest.mark.parametrize("standardize", [False, True])
@pytest.mark.parametrize(("low", "high"), [(0.1, 0.3), (1000.1, 1000.3), (-0.3, 0.1 + 0.2), (0.1, 0.7)])
def test_a_square_that_is_constant_but_for_rounding_is_not_magnified(low, high, standardize):
    x, middle = [low, high] * 3, [(low + high) / 2]
    line = Regression(degree=2, standardize=standardize).fit(x, [1, 3, 1.1, 3.1, 0.9, 2.9])
    assert 1 < line.predict(middle)[0] < 3
    if standardize:
        odds = LogisticRegression(degree=2, standardize=True).fit(x, [0, 1] * 3)
        assert odds.predict_proba(middle)[0] == pytest.approx([0.5, 0.5], abs=0.01)


def test_a_target_that_varies_only_by_rounding_has_no_r2():
    assert sums_of_squares([0.3, 0.1 + 0.2, 0.3], [0.3, 0.31, 0.3]).r2 is None
    assert Scaling.fit(np.array([[0.3], [0.1 + 0.2]])).scale.tolist() == [1]


@pytest.mark.parametrize(
    "x", [[1e-12, 2e-12, 3e-12], [1.7e9, 1.7e9 + 0.001, 1.7e9 + 0.002], [1e15, 1e15 + 1, 1e15 + 2]]
)
def test_small_real_differences_still_count(x):
    assert Regression().fit(x, [1, 2, 3]).predict(x) == pytest.approx([1, 2, 3], abs=1e-3)


def test_a_tree_parts_neighbouring_floats_if_nothing_else_varies():
    X = [(0.3, 1), (0.1 + 0.2, 1)]
    assert DecisionTree().fit(X, ["A", "B"]).predict(X).tolist() == ["A", "B"]
