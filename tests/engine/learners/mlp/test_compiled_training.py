import math

import numpy as np
import pytest

from engine import MLP
from engine.learners.mlp import algorithm
from engine.learners.mlp.activations import ACTIVATIONS
from engine.learners.mlp.exponential import exp, tanh
from engine.learners.mlp.run import MLPRun
from engine.optimizers.descent import RUNAWAY, DescentRun, has_diverged
from tests.engine.learners.mlp.test_mlp import examples


def run_of(kind, rows=23, **settings):
    X, y, task = examples(kind, rows)
    learner = MLP(**{"task": task, "batch_size": 5, "max_iter": 3, "alpha": 0.3, "l1": 0.1, **settings})
    return learner.begin(learner.problem(X, y))


def assert_same(first, second):
    assert first.index == second.index
    np.testing.assert_array_equal(first.parameters, second.parameters)
    np.testing.assert_array_equal(first.memory, second.memory)


def test_exp_and_tanh_are_right_to_the_last_bits():
    generator = np.random.default_rng(0)
    numbers = generator.choice([-1, 1], 3000) * 10 ** generator.uniform(-12, 2.8, 3000)
    numbers = np.concatenate([numbers, generator.uniform(-3, 3, 3000)])
    for ours, exact in ((exp, math.exp), (tanh, math.tanh)):
        np.testing.assert_allclose(list(map(ours, numbers)), list(map(exact, numbers)), rtol=1e-15)
    assert [tanh(x) for x in (-math.inf, 0.0, 1e300)] == [-1, 0, 1]
    assert math.isnan(tanh(math.nan)) and math.isnan(exp(math.nan))


@pytest.mark.parametrize(("kind", "solver"), [("two", "adam"), ("many", "adam"), ("values", "sgd")])
@pytest.mark.parametrize("activation", sorted(ACTIVATIONS.keys() - {"sine"}))
def test_plain_python_and_compiled_code_agree_to_the_bit(monkeypatch, kind, solver, activation):
    run = run_of(kind, solver=solver, activation=activation)
    names = "train", "backpropagate_rows"
    for name in names:
        getattr(algorithm, name).load()
    state = run.finish()
    gradient = run.gradient_after(state)
    for name in names:
        monkeypatch.setattr(f"engine.learners.mlp.run.{name}", getattr(algorithm, name).plain)
    assert_same(run.finish(), state)
    np.testing.assert_array_equal(run.gradient_after(state), gradient)


@pytest.mark.parametrize("settings", [{"hidden_layer_sizes": (40,)}, {"activation": "sine"}], ids=str)
def test_work_that_plain_python_may_round_otherwise_waits_for_compiled_code(settings):
    assert algorithm._plain_work(run_of("two", **settings).wiring, 5, 5) == math.inf


@pytest.mark.parametrize("solver", ["adam", "sgd"])
@pytest.mark.parametrize(
    "settings",
    [{}, {"l1_step": "gradient"}, {"shuffle": False}, {"tol": 0.0}, {"hidden_layer_sizes": (40, 30)}],
    ids=str,
)
def test_the_grouping_of_steps_does_not_matter(monkeypatch, solver, settings):
    run = run_of("many", solver=solver, **settings)
    whole = run.finish()
    for count in (1, 3):
        state = run.first()
        while not run.ended(state):
            state = run.advance(state, count)
        assert_same(state, whole)
    monkeypatch.setattr("engine.learners.mlp.run._NANOSECONDS_A_CALL", 10_000)
    assert_same(run.finish(), whole)
    # The shared loop moves by the gradients that explanations show.
    monkeypatch.setattr(MLPRun, "take_steps", DescentRun.take_steps)
    assert_same(run.finish(), whole)


@pytest.mark.parametrize("activation", ACTIVATIONS)
def test_the_model_predicts_what_training_computes(activation):
    run = run_of("many", activation=activation)
    state = run.finish()
    trained = run.passes(state.parameters, run.inputs, run.targets).values[-1]
    np.testing.assert_allclose(run.model(state).outputs(run.prepared), trained, atol=1e-13)


def test_divergence_is_judged_by_the_sum_of_squares():
    edge = math.sqrt(RUNAWAY)
    cases = [1.0, 2.0], [0.9 * edge, 0.0], [0.9 * edge, 0.9 * edge], [math.nan, 0.0]
    assert [has_diverged(np.array(each)) for each in cases] == [False, False, True, True]
