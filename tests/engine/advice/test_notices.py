"""Each failure appears on a case built for it, its remedy mends it, and healthy runs have none."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.datasets import load_digits

from engine import MLP, Perceptron, Regression
from engine.data.dataset import Dataset
from engine.data.inputs import as_inputs
from engine.data.presets import Recipe, generate, preset_dataset
from tests.engine.playing import play


def stretched(dataset):
    return replace(dataset, inputs=replace(dataset.inputs, values=dataset.inputs.values * (1, 1000)))


LINE, SPIRALS, AND = map(preset_dataset, ("line", "spirals", "and"))
DESCENT = Regression(solver="gd")
TEXTBOOK = Perceptron(threshold=1, initial_weights=(0.3, 0.3), max_iter=100)
FAILURES = [
    ("diverged", DESCENT.changed(learning_rate=2.5), LINE, "largest stable rate here is 2."),
    ("slow", DESCENT.changed(learning_rate=0.0001), LINE, "too low"),
    ("short", DESCENT.changed(degree=9), preset_dataset("sine"), "short of the exact fit"),
    ("not unique", Regression(degree=5), generate(Recipe("line", 6, 0.5)), "not unique"),
    ("overfitting", Regression(degree=13), generate(Recipe("line", 20, 0.8)), "validation"),
    ("slow", TEXTBOOK.changed(learning_rate=0.001), AND, "too low"),
    ("threshold", TEXTBOOK.changed(threshold=0), AND, "threshold fixed at 0"),
    ("zero start", Perceptron(initial_weights=(0, 0)), AND, "only rescales"),
    ("diverged", MLP(task="regression", solver="sgd", activation="relu", learning_rate=3), LINE, "Rate 3"),
    ("overshooting", MLP(learning_rate=3), SPIRALS, "Rate 3"),
    ("slow", MLP(solver="sgd", learning_rate=0.0001), SPIRALS, "too low"),
    ("dead", MLP(activation="relu", learning_rate=1, max_iter=30), SPIRALS, "ReLUs"),
    ("scales", MLP(standardize=False, max_iter=10), stretched(SPIRALS), "x₂ spreads"),
    ("linear", MLP(hidden_layer_sizes=()), preset_dataset("circles"), "only a line"),
    ("plateau", MLP(hidden_layer_sizes=(2,), max_iter=1000, random_state=1), preset_dataset("xor"), "local minimum"),
    ("overfitting", MLP(hidden_layer_sizes=(16, 16), max_iter=200), generate(Recipe("moons", 100, 1.2)), "held out"),
]


@pytest.mark.parametrize(("kind", "learner", "dataset", "words"), FAILURES, ids=[case[0] for case in FAILURES])
def test_a_failure_is_named_and_its_remedy_helps(kind, learner, dataset, words):
    notice = {notice.kind: notice for notice in play(learner, dataset).notices}[kind]
    assert words in notice.sentence
    mended = play(learner.changed(**notice.remedies[0].changes), dataset)
    assert kind not in [notice.kind for notice in mended.notices]


def test_a_network_too_narrow_for_its_classes_is_widened():
    X, y = load_digits(return_X_y=True)
    digits = Dataset(as_inputs(X[:600]), y[:600], tuple("0123456789"), np.zeros(600, bool))
    learner = MLP(max_iter=20, learning_rate=0.01)  # at a higher rate, the end of the run depends on rounding
    (notice,) = play(learner, digits).notices
    assert notice.kind == "narrow" and not play(learner.changed(**notice.remedies[0].changes), digits).notices


def test_xor_is_proved_inseparable_after_a_single_epoch():
    (notice,) = play(Perceptron(max_iter=1), preset_dataset("xor")).notices
    assert (notice.kind, notice.remedies[0].learner) == ("inseparable", MLP)


def test_a_short_run_on_separable_data_is_not_called_inseparable():
    (notice,) = play(Perceptron(max_iter=1), AND).notices
    assert "A line exists" in notice.sentence


@pytest.mark.parametrize("seed", [0, 1])
@pytest.mark.parametrize(
    ("learner", "presets"),
    [
        (Perceptron(), ["blobs", "and", "or"]),
        (MLP(), ["blobs", "circles", "moons", "spirals", "xor"]),
        (MLP(task="regression"), ["line", "quadratic", "sine", "step"]),
        (Regression(solver="auto"), ["line", "quadratic", "cubic", "sine", "step", "outliers"]),
        (Regression(solver="auto", degree=3), ["line", "cubic"]),
    ],
)
def test_healthy_runs_are_left_in_peace(learner, presets, seed):
    for preset in presets:
        assert play(learner, preset_dataset(preset, seed)).notices == (), preset


def test_a_text_input_alone_is_not_blamed_for_repeating_others():
    columns = {"x": LINE.inputs.values[:, 0], "site": np.resize(["a", "b", "c"], len(LINE))}
    assert not play(Regression(), replace(LINE, inputs=as_inputs(columns))).notices
    doubled = replace(LINE, inputs=as_inputs(columns | {"twice": 2 * columns["x"]}))
    assert [notice.kind for notice in play(Regression(), doubled).notices] == ["not unique"]
