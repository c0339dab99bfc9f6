"""The whole workings of a regression's steps and predictions."""

import numpy as np
import pytest

from engine import Regression
from engine.core import roles
from engine.explain.working import formulas_in
from tests.calculator import check_working

X, Y = [1, 2, 3, 4], [2, 3, 5, 4]


def results(explanation):
    sections = explanation.working().sections
    return {line.name: line.result for section in sections for line in formulas_in(section.blocks, 20)}


@pytest.mark.parametrize("learner", [Regression(), Regression(solver="auto"), Regression(solver="auto").by_hand()])
def test_the_textbook_line(learner):
    *_, last = learner.steps(X, Y)
    found = results(last.explain())
    expected = {"x̄": 2.5, "ȳ": 3.5, "S_xy": 4, "S_xx": 5, "w₁": 0.8, "w₀": 1.5, "Σ(y − ŷ)²": 1.8}
    assert {name: found[name] for name in expected} == pytest.approx(expected)
    assert "ŷ = 1.5 + 0.8·x" in str(last.working())


def test_a_parabola_is_solved_by_elimination_in_the_datas_units():
    *_, last = Regression(degree=2).steps(X, Y)
    found = results(last.explain())
    assert [found["A_(1,2)"], found["A_(2,2)"], found["b₂"]] == [100, 354, 123]
    assert [found["w₂"], found["w₁"], found["w₀"]] == pytest.approx(np.polyfit(X, Y, 2))
    assert "last equation upwards" in str(last.working())


def test_a_descent_step_has_every_slope_and_update():
    X, y = np.random.default_rng(0).normal(size=(9, 12)), np.arange(9.0)
    step = list(Regression(solver="gd", standardize=False, max_iter=2).steps(X, y))[2]
    found, run = results(step.explain()), step.run
    assert [found[name.replace("w", "g")] for name in map(run.weight_name, range(13))] == pytest.approx(
        (run.inputs @ step.before.parameters - y) @ run.inputs / 9
    )
    assert [found[run.weight_name(j)] for j in range(13)] == step.state.parameters.tolist()
    assert roles.table_row(run, step.before, step.state) == [*step.state.parameters, step.loss]


@pytest.mark.parametrize("solver", ["exact", "auto"])
@pytest.mark.parametrize("alpha", [0, 0.7])
@pytest.mark.parametrize("standardize", [True, False])
@pytest.mark.parametrize(("width", "degree"), [(1, 0), (1, 1), (1, 3), (1, 9), (2, 1), (11, 1)])
def test_every_line_can_be_redone(solver, alpha, standardize, width, degree):
    generator = np.random.default_rng(width + degree)
    X = generator.normal(3, 2, size=(15, width))
    y = X[:, 0] + generator.normal(size=15)
    learner = Regression(solver=solver, alpha=alpha, standardize=standardize, degree=degree, max_iter=3)
    for step in learner.steps(X, y):
        assert check_working(step.explain(), rows=2) > 3
    assert check_working(step.model.explain(X[0]), rows=2)


@pytest.mark.parametrize("degree", [1, 2])
@pytest.mark.parametrize(
    ("x", "y"),
    [
        ([1], [2]),
        ([2, 2, 2], [1, 2, 4]),
        ([0.1, 0.2, 0.3], [0.7, 0.1, 0.7]),
        ([0.1, 0.2, 0.3, 0.7], [0.3, 0.6, 0.9, 2.1]),
        (1.7e9 + np.arange(4.0), Y),
    ],
)
def test_awkward_points(x, y, degree):
    *_, last = Regression(degree=degree).steps(x, y)
    assert check_working(last.explain())
