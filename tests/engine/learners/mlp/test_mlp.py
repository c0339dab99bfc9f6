import numpy as np
import pytest
from sklearn.neural_network import MLPClassifier, MLPRegressor

from engine import MLP
from engine.data.presets import preset_dataset
from engine.evaluation.assessment import Assessor
from engine.explain.expression import Mark
from engine.learners.mlp.activations import ACTIVATIONS
from tests.calculator import check_arithmetic

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")


def examples(kind, rows=48):
    generator = np.random.default_rng(3)
    X = generator.normal(size=(rows, 3))
    signal = X[:, :2] ** 2 + X[:, 2:] + generator.normal(size=(rows, 2)) * 0.3
    targets = {"two": signal[:, 0] > 1, "many": np.digitize(signal[:, 0], [0, 1.5]), "value": signal[:, 0]}
    return X, targets.get(kind, signal), "classification" if kind in ("two", "many") else "regression"


@pytest.mark.parametrize("kind", ["two", "many", "values"])
@pytest.mark.parametrize(
    "shape",
    [
        *({"activation": name} for name in ACTIVATIONS),
        {"hidden_layer_sizes": ()},
        {"hidden_layer_sizes": (3, 2, 3, 2), "activation": ("sine", "tanh", "tanh", "sine")},
        {"activation": ("relu", "sine"), "features": ("squares", "product", "sines")},
    ],
    ids=str,
)
def test_gradients_by_finite_differences_and_arithmetic_by_hand(kind, shape):
    X, y, task = examples(kind, 12)
    learner = MLP(**{"hidden_layer_sizes": (4, 3), **shape}, task=task, alpha=0.7, l1=0.2, max_iter=2)
    learner = learner.changed(l1_step="gradient")
    first, _, last = learner.steps(X, y)
    run, parameters = first.run, first.state.parameters
    nudges = np.eye(len(parameters)) * 1e-6
    slopes = (run.costs(parameters + nudges) - run.costs(parameters - nudges)) / 2e-6
    np.testing.assert_allclose(run.gradient_after(first.state), slopes, atol=1e-7)
    assert sum(map(check_arithmetic, [*last.phases(Mark("weight", 1)), last.model.explain(X[0])])) > 5


@pytest.mark.parametrize("solver", ["sgd", "adam", "lbfgs"])
def test_any_link_shows_its_real_update(solver):
    X, y, _ = examples("many")
    step = list(MLP(solver=solver, hidden_layer_sizes=(3,), max_iter=3, alpha=0.5).steps(X, y))[3]
    for position, weight in enumerate(step.state.parameters):
        explanation = step.explain(Mark("weight", position))
        assert check_arithmetic(explanation) >= 3
        assert explanation.formulas[-1].result == weight


def reference_from(model, task, X, y, **settings):
    """scikit-learn's network, starting at the same weights."""

    class Reference(MLPClassifier if task == "classification" else MLPRegressor):
        def _initialize(self, *arguments):
            super()._initialize(*arguments)
            self.coefs_ = [weights.copy() for weights in model.weights]
            self.intercepts_ = [bias.copy() for bias in model.biases]

    return Reference(hidden_layer_sizes=(5, 4), shuffle=False, nesterovs_momentum=False, **settings).fit(X, y)


@pytest.mark.parametrize("kind", ["two", "many", "value", "values"])
@pytest.mark.parametrize(("solver", "activation"), [("sgd", "relu"), ("sgd", "identity"), ("adam", "logistic")])
def test_updates_agree_with_scikit_learn(kind, solver, activation):
    X, y, task = examples(kind)
    shared = {"solver": solver, "activation": activation, "batch_size": 16, "max_iter": 5}
    learner = MLP(task=task, hidden_layer_sizes=(5, 4), learning_rate=0.01, alpha=0.3, standardize=False, shuffle=False)
    first, *_, last = learner.changed(**shared).steps(X, y)
    # scikit-learn divides the penalty by the batch's rows, not all rows.
    reference = reference_from(first.model, task, X, y, learning_rate_init=0.01, alpha=0.1, **shared)
    for ours, theirs in zip(
        last.model.weights + last.model.biases, reference.coefs_ + reference.intercepts_, strict=True
    ):
        np.testing.assert_allclose(ours, theirs, atol=1e-12 if solver == "sgd" else 2e-4)
    assert last.model.predict(X).shape == np.shape(y)


@pytest.mark.parametrize("kind", ["two", "many", "value"])
def test_lbfgs_reaches_scikit_learns_loss(kind):
    X, y, task = examples(kind)
    shared = {"solver": "lbfgs", "activation": "tanh", "alpha": 1.0, "max_iter": 500, "tol": 1e-7}
    ours, theirs = [], []
    for seed in range(3):  # different line searches may end in different local minima
        learner = MLP(task=task, hidden_layer_sizes=(5, 4), standardize=False, random_state=seed, **shared)
        steps = list(learner.steps(X, y))
        assert (np.diff([step.loss for step in steps]) <= 1e-15).all()
        ours.append(steps[-1].loss)
        theirs.append(reference_from(steps[0].model, task, X, y, **shared).loss_)
    assert min(ours) == pytest.approx(min(theirs), rel=0.01)


def test_tiny_network():
    learner = MLP(hidden_layer_sizes=(5, 2), solver="lbfgs", alpha=1e-5)
    models = (learner.changed(random_state=seed).fit([[0, 0], [1, 1]], [0, 1]) for seed in range(50))
    assert sum(model.predict([[2, 2], [-1, -2]]).tolist() == [1, 0] for model in models) >= 30


@pytest.mark.parametrize("preset", ["circles", "moons", "spirals"])
def test_defaults_solve_the_presets(preset):
    solved = 0
    for seed in range(10):
        dataset = preset_dataset(preset)
        run = MLP(random_state=seed).begin(dataset.training_problem())
        solved += Assessor(run, dataset).assess(run.finish()).test.score >= 0.95
    assert solved >= 8


def test_given_weights_are_used_and_checked():
    X, y, _ = examples("two")
    fitted = MLP(max_iter=2).fit(X, y)
    resumed = MLP(initial_weights=(fitted.weights, fitted.biases), random_state=9)
    np.testing.assert_array_equal(next(resumed.steps(X, y)).model.predict_proba(X), fitted.predict_proba(X))
    with pytest.raises(ValueError, match="shapes"):
        resumed.changed(hidden_layer_sizes=(2,)).fit(X, y)


def test_divergence_keeps_the_last_finite_model():
    X, y, task = examples("value")
    *_, before, last = MLP(task=task, solver="sgd", activation="relu", learning_rate=50).steps(X, y)
    assert last.model.status == "diverged" and np.isfinite(last.loss)
    np.testing.assert_array_equal(last.model.predict(X), before.model.predict(X))


def test_tolerance_stops_early_and_l1_thins_the_weights():
    X, y, _ = examples("two")
    assert MLP(tol=0.01, max_iter=1000).fit(X, y).status == "converged"
    small = [np.mean(np.abs(MLP(l1=l1, learning_rate=0.01).fit(X, y).weights[1]) < 0.02) for l1 in (0, 1)]
    assert small[0] < 0.2 < 0.6 < small[1]


def test_early_stopping_returns_to_the_best_weights_on_rows_it_never_trained_on():
    generator = np.random.default_rng(0)
    X, y = generator.normal(size=(80, 2)), np.arange(80) % 2  # pure noise, so learning can only overfit
    learner = MLP(hidden_layer_sizes=(16,), early_stopping=True, validation_fraction=0.25, max_iter=500)
    steps = list(learner.steps(X, y))
    run, last = steps[0].run, steps[-1]
    aside = np.setdiff1d(np.arange(80), run.problem.rows)
    assert np.bincount(y[aside]).tolist() == [10, 10] and last.model.status == "converged"
    ends = steps[run.steps_per_epoch : -1 : run.steps_per_epoch]
    best = min(ends, key=lambda step: step.model.loss(step.model.predict_proba(X[aside]), y[aside]))
    np.testing.assert_array_equal(last.model.parameters, best.model.parameters)
    np.testing.assert_array_equal(learner.fit(X, y).parameters, best.model.parameters)
    assert last.epoch == best.epoch + 11 and "goes back" in str(last.explain())


def test_divergence_within_an_epoch_keeps_the_last_sound_weights():
    X, y, task = examples("value")
    learner = MLP(task=task, solver="sgd", activation="identity", learning_rate=0.5, batch_size=2)
    *_, before, last = learner.steps(X, y)
    at_once = last.run.finish()
    assert (at_once.stopped, at_once.index) == ("diverged", last.index) and 1 < last.index < last.run.steps_per_epoch
    np.testing.assert_array_equal(at_once.parameters, before.state.parameters)
    np.testing.assert_array_equal(at_once.memory, before.state.memory)
