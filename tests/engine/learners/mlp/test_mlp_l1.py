import numpy as np
import pytest
from sklearn.linear_model import Lasso

from engine import MLP
from tests.calculator import check_working
from tests.engine.learners.mlp.test_mlp import examples


@pytest.mark.parametrize("solver", ["sgd", "adam"])
def test_l1_makes_weights_exactly_zero(solver):
    X, y, _ = examples("two")
    learner = MLP(l1=1, solver=solver, learning_rate=0.01)
    assert np.mean(learner.fit(X, y).weights[1] == 0) > 0.4
    assert learner.changed(l1_step="gradient").fit(X, y).parameters.all()
    assert check_working(list(learner.changed(max_iter=1).steps(X, y))[2].explain(), rows=3)


@pytest.mark.parametrize("solver", ["sgd", "adam"])
def test_without_hidden_layers_it_is_the_lasso(solver):
    random = np.random.default_rng(1)
    X = random.normal(size=(40, 6))
    y = X[:, 0] - 2 * X[:, 1] + random.normal(size=40) * 0.3
    plain = {"hidden_layer_sizes": (), "alpha": 0, "standardize": False, "batch_size": None, "max_iter": 1000}
    ours = MLP(task="regression", solver=solver, l1=8, learning_rate=0.01, **plain).fit(X, y).weights[0][:, 0]
    theirs = Lasso(alpha=8 / 40, tol=1e-12).fit(X, y).coef_
    np.testing.assert_allclose(ours, theirs, atol=1e-4)
    assert (ours == 0).tolist() == (theirs == 0).tolist() and not ours.all()


def test_a_penalty_that_was_saved_without_its_step_keeps_its_results():
    assert MLP().restored(l1=0.1).only_shrinks
    assert MLP().restored(l1=0.0).changed(l1=0.1).makes_zeros
    assert MLP(activation=("relu", "tanh")).changed(l1=0.1, hidden_layer_sizes=(3,)).makes_zeros
