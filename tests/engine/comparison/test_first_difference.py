"""`first_difference`, against learning rules written as students write them."""

import numpy as np
import pandas as pd
import pytest

from engine import KNN, MLP, InputError, LogisticRegression, Perceptron, Regression, first_difference

X, Y = np.array([[0, 0], [0, 1], [1, 0], [1, 1]]), np.array([0, 0, 0, 1])
PERCEPTRON = Perceptron(initial_weights=(0.5, -0.25), learning_rate=0.25)
LAYERS = np.random.default_rng(0).normal(size=(2, 3)), np.random.default_rng(1).normal(size=(3, 1))
NETWORK = MLP(hidden_layer_sizes=(3,), initial_weights=(LAYERS, ([0.1, 0.2, 0.3], [0.4])), loss="squared_error")
NETWORK = NETWORK.by_hand()


def perceptron(fires=np.greater_equal, epochs=3):
    w, b = np.array([0.5, -0.25]), 0.0
    history = [(w, b)]
    for x, target in [*zip(X, Y, strict=True)] * epochs:
        error = target - fires(w @ x + b, 0)
        w, b = w + 0.25 * error * x, b + 0.25 * error
        history.append((w, b))
    return history


def backpropagation(uses_new_weights=False):
    (W1, W2), b1, b2, history = LAYERS, np.array([0.1, 0.2, 0.3]), np.array([0.4]), []
    for x, target in [*zip(X, Y, strict=True)] * 2:
        h = 1 / (1 + np.exp(-x @ W1 - b1))
        o = 1 / (1 + np.exp(-h @ W2 - b2))
        d2 = (o - target) * o * (1 - o)
        new = W2 - 0.5 * np.outer(h, d2)
        d1 = (new if uses_new_weights else W2) @ d2 * h * (1 - h)
        W1, b1, W2, b2 = W1 - 0.5 * np.outer(x, d1), b1 - 0.5 * d1, new, b2 - 0.5 * d2
        history.append((W1, b1, W2, b2))
    return history


@pytest.mark.parametrize("start", [0, 1])
@pytest.mark.parametrize("entry", [lambda w, b: (w, b), lambda w, b: [b, *w], lambda w, b: {"w": w[:, None], "b": b}])
def test_a_perceptron_in_any_shape(entry, start):
    right = first_difference(PERCEPTRON, X, Y, [entry(*each) for each in perceptron()[start:]])
    assert (bool(right), right.working) == (False, None)
    assert repr(right) == "No difference: your weights agree with Fitscope's up to step 12."
    # The first sum is exactly 0, so this mistake leaves step 1 looking like step 0.
    wrong = first_difference(PERCEPTRON, X, Y, [entry(*each) for each in perceptron(np.greater)[start:]])
    assert (wrong.step, wrong.parameter, wrong.yours, wrong.ours) == (1, "b", 0, -0.25)
    assert str(wrong.working) in str(wrong)


def test_epochs_updates_given_steps_and_a_longer_run():
    rows = np.array([[*w, b] for w, b in perceptron(epochs=20)])
    assert "each epoch" in str(first_difference(PERCEPTRON, X, Y, rows[4:13:4]))
    assert "that changed" in str(
        first_difference(PERCEPTRON, X, Y, pd.DataFrame(rows[1:][np.diff(rows, axis=0).any(1)]))
    )
    assert "not compared" in str(first_difference(PERCEPTRON, X, Y, rows))
    assert not first_difference(PERCEPTRON, X, Y, rows[[2, 7]], steps=[2, 7])
    rows[6, 1] = np.nan
    found = first_difference(PERCEPTRON, X, Y, rows)
    assert (found.step, found.parameter) == (6, "w₂")


@pytest.mark.parametrize(
    "entry",
    [
        lambda W1, b1, W2, b2: (W1, b1, W2, b2),
        lambda W1, b1, W2, b2: ([W1, W2], [b1, b2]),
        lambda W1, b1, W2, b2: [(W1.T.round(5), b1.round(5)), (W2.T.round(5), b2.round(5))],
        lambda W1, b1, W2, b2: [np.vstack([b1, W1]).astype("f4"), np.vstack([b2, W2]).astype("f4")],
    ],
)
def test_backpropagation(entry):
    assert not first_difference(NETWORK, X, Y, [entry(*each) for each in backpropagation()])
    found = first_difference(NETWORK, X, Y, [entry(*each) for each in backpropagation(uses_new_weights=True)])
    assert (found.step, found.parameter) == (1, "bias of h₁")


@pytest.mark.parametrize("written", [float, lambda w: round(w, 3), lambda w: float(f"{w:.3g}")])
def test_descent_rounded_or_not(written):
    x, y = np.array([1.0, 2, 4]), np.array([3.0, 70, 90])
    learner = Regression(solver="gd", learning_rate=0.03, standardize=False)

    def descent(rows):
        design, w = np.column_stack([x**0, x]), np.zeros(2)
        return [list(map(written, w := w - 0.03 * design.T @ (design @ w - y) / rows)) for _ in range(20)]

    assert not first_difference(learner, x, y, descent(3))
    found = first_difference(learner, x, y, descent(1))
    assert (found.step, found.parameter) == (1, "w₀")
    assert not first_difference(learner, x, y, descent(3.001), tolerance=0.1)


def test_hints_for_a_run_that_differs_at_once():
    text = str(first_difference(LogisticRegression(), X, Y, [np.array([1.0, 2, 3])] * 5))
    assert all(hint in text for hint in ("w.copy()", "initial_weights", "standardize=True"))


@pytest.mark.parametrize(
    ("learner", "weights", "cause"),
    [
        (KNN(), [[1]], "does not learn weights"),
        (PERCEPTRON, [], "empty"),
        (PERCEPTRON, [["a", 1, 2]], "only numbers"),
        (PERCEPTRON, [[1, 2, 3], [1, 2]], r"weights\[1\] has 2"),
        (PERCEPTRON, [[1, 2, 3, 4]], "3 numbers of one step.*bias last"),
    ],
)
def test_bad_input(learner, weights, cause):
    with pytest.raises(InputError, match=cause):
        first_difference(learner, X, Y, weights)


def test_a_notebook_shows_the_summary_and_the_working_with_names_as_text():
    found = first_difference(NETWORK, {"<blink>": X[:, 0], "b": X[:, 1]}, Y, [np.zeros(13)])
    page = found._repr_html_()
    assert found.working._repr_html_() in page
    assert "&lt;blink&gt;" in page.partition("in yours")[0]
    assert "<blink>" not in page
