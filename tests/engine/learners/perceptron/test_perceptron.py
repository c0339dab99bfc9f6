from fractions import Fraction

import numpy as np
import pytest
from sklearn.linear_model import Perceptron as Reference

from engine import Perceptron
from engine.evaluation.separability import separable
from engine.learners.perceptron import algorithm, pictures

GATE = [(0, 0), (0, 1), (1, 0), (1, 1)]
AND = [0, 0, 0, 1]


def test_textbook_and():
    steps = list(Perceptron(threshold=1, initial_weights=(0.3, 0.3), learning_rate=0.1).steps(GATE, AND))
    weights = [step.model.weights.tolist() for step in steps]
    assert weights == [[0.3, 0.3]] * 4 + [[0.4, 0.4]] * 4 + [[0.5, 0.5]] * 5
    assert steps[-1].model.status == "converged"
    assert "0.3 + 0.1 · 1 · 1 = 0.4" in str(steps[4].explain())
    assert not hasattr(steps[-1].model, "predict_proba")


def test_and_from_zero_agrees_with_the_hand_sums():
    *_, last = Perceptron(initial_weights=(0, 0), learning_rate=0.1).steps(GATE, AND)
    assert (last.epoch, last.model.weights.tolist(), last.model.bias) == (6, [0.2, 0.1], -0.3)
    assert last.model.predict(GATE).tolist() == AND


@pytest.mark.parametrize("seed", range(12))
def test_decimal_inputs_agree_with_exact_fractions(seed):
    generator = np.random.default_rng(seed)
    tenths, y = generator.integers(-5, 6, (8, 2)), np.arange(8) % 2
    threshold = [None, 0.3][seed % 2]
    learner = Perceptron(learning_rate=0.1, initial_weights=(0.1, -0.2), threshold=threshold, max_iter=40)
    weights = [Fraction(1, 10), Fraction(-2, 10), Fraction(0)]
    for step in list(learner.steps(tenths / 10, y))[1:]:
        row = (step.index - 1) % 8
        inputs = [*(Fraction(int(value), 10) for value in tenths[row]), int(threshold is None)]
        fires = sum(w * x for w, x in zip(weights, inputs, strict=True)) >= Fraction(str(threshold or 0))
        weights = [w + Fraction(1, 10) * (int(y[row]) - fires) * x for w, x in zip(weights, inputs, strict=True)]
        assert [*step.model.weights, step.model.bias] == [float(w) for w in weights]


@pytest.mark.parametrize("classes", [2, 4])
def test_agrees_with_scikit_learn(classes):
    generator = np.random.default_rng(1)
    X, y = generator.normal(size=(50, 3)), generator.integers(0, classes, 50)
    units = 1 if classes == 2 else classes
    model = Perceptron(initial_weights=(0.1, 0.2, 0.3), max_iter=5).fit(X, y)
    reference = Reference(eta0=0.1, shuffle=False, max_iter=5, tol=None)
    reference.fit(X, y, coef_init=np.tile([0.1, 0.2, 0.3], (units, 1)), intercept_init=np.zeros(units))
    np.testing.assert_allclose(model.weights.T, reference.coef_.squeeze(), atol=1e-10)
    np.testing.assert_array_equal(model.predict(X), reference.predict(X))


def test_shuffling_visits_every_row_once_an_epoch():
    steps = list(Perceptron(shuffle=True, max_iter=3).steps(GATE, [0, 1, 1, 0]))
    rows = np.array([step.explain().marked("row")[0] for step in steps[1:]]).reshape(3, 4)
    assert (np.sort(rows) == np.arange(4)).all() and (rows != np.arange(4)).any()


def test_separability_is_decided_not_timed_out():
    X = np.random.default_rng(0).normal(size=(3000, 2)) + 1e6
    side = X[:, 0] - X[:, 1] > 0
    assert separable(X, side) is True
    side[np.abs(X[:, 0] - X[:, 1]).argsort()[1001]] ^= True
    assert separable(X, side) is False
    gate = np.array(GATE, dtype=float)
    assert separable(gate, np.array(AND) > 0, threshold=1.0) is True
    assert separable(gate, np.array(AND) > 0, threshold=0.0) is False


def test_a_table_taken_in_several_parts_follows_the_plain_rule():
    generator = np.random.default_rng(0)
    X, y = generator.integers(-3, 4, (700, 200)), generator.integers(0, 3, 700)
    inputs, weights = np.column_stack([X, np.ones(700)]), np.zeros((201, 3))
    for row in [*range(700)] * 3:
        weights += np.outer(inputs[row], np.eye(3)[y[row]] - (inputs[row] @ weights >= 0))
    model = Perceptron(initial_weights=(0,) * 200, learning_rate=1, max_iter=3).fit(X, y)
    np.testing.assert_array_equal(model.matrix, weights)


@pytest.mark.parametrize("settings", [{}, {"threshold": 0.3}, {"shuffle": True}, {"learning_rate": 1 / 3}])
@pytest.mark.parametrize("decimals", [1, 20])
def test_plain_and_compiled_steps_agree_to_the_bit_however_they_are_grouped(monkeypatch, settings, decimals):
    generator = np.random.default_rng(2)
    X, y = generator.normal(size=(23, 5)).round(decimals), generator.integers(0, 3, 23)
    learner = Perceptron(max_iter=6, **settings)
    algorithm.train.load()
    run = next(learner.steps(X, y)).run
    at_once = run.finish()
    monkeypatch.setattr(algorithm, "train", algorithm.train.plain)
    *_, last = learner.steps(X, y)
    np.testing.assert_equal(vars(last.state), vars(at_once))


def test_a_step_records_its_sum_and_the_weights_before_its_mistake():
    steps = list(Perceptron(threshold=1, initial_weights=(0.3, 0.3), learning_rate=0.1).steps(GATE, AND))
    assert [step.state.sums[0] for step in steps[1:]] == [0, 0.3, 0.3, 0.6, 0, 0.4, 0.4, 0.8, 0, 0.5, 0.5, 1]
    former = pictures._weights_before_latest_mistake(steps[-1].run, steps[-1].state)
    assert (former.ravel().tolist(), steps[-1].state.last_mistakes[0]) == ([0.4, 0.4, 0], 8)


@pytest.mark.parametrize("first", [(0, 0), (0.1, -0.2)])
def test_grid_points_exactly_on_the_line_fire(first):
    axis = np.arange(-10, 11) / 10
    for step in Perceptron(initial_weights=first).steps(GATE, AND):
        expected = step.model.predict([(x, y) for y in axis for x in axis])
        np.testing.assert_array_equal(step.model.predict_grid(axis, axis).argmax(axis=2).ravel(), expected)
