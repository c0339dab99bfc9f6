import json

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

from engine import Regression, sums_of_squares
from engine.data.presets import preset_dataset
from engine.data.scaling import Scaling
from tests.calculator import check_arithmetic

X, Y = [1, 2, 3], [1, 1, 2]
BY_HAND = Regression(solver="gd", standardize=False, initial_weights=(1, 1), learning_rate=0.1)


def test_worked_descent():
    steps = list(BY_HAND.steps(X, Y))
    run = steps[0].run
    assert steps[0].loss == 1.5
    assert run.gradient_after(steps[0].state) == pytest.approx([1.66667, 3.66667], abs=1e-5)
    assert [*steps[1].model.coefficients, steps[1].loss] == pytest.approx([0.83333, 0.63333, 0.32759], abs=1e-5)
    assert [*steps[5].model.coefficients, steps[5].loss] == pytest.approx([0.69078, 0.35666, 0.03713], abs=1e-5)
    assert steps[-1].model.coefficients == pytest.approx([1 / 3, 1 / 2], abs=1e-3)
    assert run.stable_rate == pytest.approx(0.36059, abs=1e-5)


def test_worked_ridge():
    assert Regression(alpha=1, standardize=False).fit(X, Y).coefficients[1] == pytest.approx(1 / 3)
    assert Regression(alpha=1).fit(X, Y).coefficients[1] == pytest.approx(0.375)


@pytest.mark.parametrize("standardize", [True, False])
@pytest.mark.parametrize("name", ["Norris", "Pontius", "Longley", "Wampler1", "Wampler2"])
def test_nist(outside_data, name, standardize):
    certified = json.loads((outside_data / "nist/certified.json").read_text())[name]
    table = np.loadtxt(outside_data / f"nist/{name}.csv", delimiter=",", skiprows=1)
    model = Regression(degree=certified["degree"], standardize=standardize).fit(table[:, :-1], table[:, -1])
    np.testing.assert_allclose(model.coefficients, certified["coefficients"], rtol=1e-9)
    sums = sums_of_squares(table[:, -1], model.predict(table[:, :-1]))
    assert (sums.r2, sums.ssr) == pytest.approx((certified["r_squared"], certified["ssr"]), rel=1e-9)


@pytest.mark.parametrize("degree", [1, 3, 8, 15])
@pytest.mark.parametrize("alpha", [1e-3, 2.0])
def test_ridge_agrees_with_scikit_learn(degree, alpha):
    generator = np.random.default_rng(degree)
    x = generator.uniform(10, 30, (30_000 if degree == 15 else 60, 1))
    y = np.sin(x[:, 0] / 3) + generator.normal(size=len(x))
    powers = PolynomialFeatures(degree, include_bias=False)
    reference = make_pipeline(StandardScaler(), powers, StandardScaler(), Ridge(alpha, solver="svd")).fit(x, y)
    model = Regression(degree=degree, alpha=alpha).fit(x, y)
    np.testing.assert_allclose(model.predict(x), reference.predict(x), atol=1e-8)


@pytest.mark.parametrize("degree", [0, 1, 2, 3])
def test_descent_reaches_the_exact_fit_and_coefficients_are_in_user_units(degree):
    x = np.linspace(2, 9, 30)
    y = 50 + x**2 + np.sin(5 * x)
    exact = Regression(degree=degree, alpha=0.5).fit(x, y)
    descended = Regression(degree=degree, alpha=0.5, solver="gd", tol=1e-9, max_iter=10_000).fit(x, y)
    assert descended.status == "converged"
    np.testing.assert_allclose(descended.coefficients, exact.coefficients, rtol=1e-5)
    np.testing.assert_allclose(np.polyval(exact.coefficients[::-1], x), exact.predict(x))
    start = next(Regression(degree=degree, solver="gd", initial_weights=exact.coefficients).steps(x, y))
    np.testing.assert_allclose(start.model.predict(x), exact.predict(x))
    for step in list(Regression(degree=degree, solver="gd", alpha=1, max_iter=3).steps(x, y)):
        assert check_arithmetic(step.explain()) + check_arithmetic(step.model.explain(4.5))


@pytest.mark.parametrize("seed", range(5))
def test_the_opening_line_takes_30_to_100_steps(seed):
    problem = preset_dataset("line", seed).training_problem()
    end = Regression(solver="auto").begin(problem).finish()
    assert end.stopped == "converged" and 30 <= end.index <= 100


@pytest.mark.parametrize("standardize", [True, False])
@pytest.mark.parametrize("degree", [1, 6, 15])
def test_the_default_rate_never_diverges(degree, standardize):
    x = np.linspace(0, 1000, 20)
    learner = Regression(degree=degree, solver="gd", standardize=standardize, max_iter=50)
    losses = [step.loss for step in learner.steps(x, np.cos(x))]
    assert (np.diff(losses) <= 1e-15).all()


@pytest.mark.parametrize("rate", [0.361, 0.5, 1e6])
def test_a_high_rate_stops_at_a_finite_state(rate):
    *_, last = BY_HAND.changed(learning_rate=rate).steps(X, Y)
    assert last.model.status == "diverged" and np.isfinite([last.loss, *last.model.coefficients]).all()


@pytest.mark.parametrize("standardize", [True, False])
def test_timestamps(standardize):
    x, y = 1700000000 + 60 * np.arange(5), [1, 3, 5, 7, 9]
    model = Regression(standardize=standardize).fit(x, y)
    assert model.coefficients[1] == pytest.approx(1 / 30, rel=1e-12)
    assert sums_of_squares(y, model.predict(x)).r2 == pytest.approx(1, abs=1e-12)
    intercept, slope = model.equation().removeprefix("ŷ = −").removesuffix("·x").split(" + ")
    assert float(slope) * x[2] - float(intercept) == pytest.approx(5, abs=0.5)


def test_dates_of_any_kind_are_seconds():
    days = pd.date_range("2024-03-01", periods=3)
    for column in (days, days.tz_localize("UTC").tz_convert("Asia/Tokyo"), list(days.date)):
        model = Regression().fit({"day": column}, [0, 86400, 172800])
        assert model.coefficients == pytest.approx([-days[0].timestamp(), 1])


def test_sums_of_squares_hard_cases():
    assert sums_of_squares([0.1] * 3, [0.1, 0.2, 0.3]).r2 is None
    assert sums_of_squares([4], [5]).r2 is None
    assert sums_of_squares([1000000001, 1000000002, 1000000003], [0, 0, 0]).sst == 2
    unfinished = sums_of_squares(Y, [2, 3, 4])
    assert unfinished.r2 == pytest.approx(1 - 9 / (2 / 3))
    assert unfinished.remainder == pytest.approx(unfinished.sst - unfinished.sse - unfinished.ssr) != 0
    assert sums_of_squares(Y, Regression().fit(X, Y).predict(X)).remainder == 0


def test_repeated_columns():
    table = {"C": [0, 10, 20, 30], "F": [32, 50, 68, 86]}
    model = Regression().fit(table, [1, 3, 2, 4])
    assert model.predict(table) == pytest.approx([1.3, 2.1, 2.9, 3.7])
    assert "not unique" in str(model)


def test_a_degree_above_the_number_of_points_goes_through_them():
    model = Regression(degree=15).fit(X, Y)
    assert model.predict(X) == pytest.approx(Y) and not model.unique


def test_standardising_constants_and_tiny_values():
    values = np.array([[0.1, 1e-12, 1e-200], [0.1, 2e-12, 2e-200], [0.1, 3e-12, 3e-200]])
    scaled = Scaling.fit(values).apply(values)
    assert scaled[:, 0].tolist() == [0, 0, 0]
    np.testing.assert_allclose(scaled[2, 1:], 1.5**0.5)


@pytest.mark.parametrize(
    ("x", "y", "degree", "equation"),
    [
        ([1, 2, 3], [2, 4, 6], 1, "ŷ = 0 + 2·x"),
        ([0.1, 0.2, 0.3, 0.7], [0.3, 0.6, 0.9, 2.1], 1, "ŷ = 0 + 3·x"),
        ([1, 2, 3, 4], [1, 4, 9, 16], 2, "ŷ = 0 + 0·x + 1·x²"),
        ([[1, 2], [2, 1], [3, 5], [4, 4]], [3, 5, 7, 9], 1, "ŷ = 1 + 2·x₁ + 0·x₂"),
        ([1e20, 2e20, 3e20], [2, 3, 4], 1, "ŷ = 1 + 1e−20·x"),
    ],
)
def test_rounding_is_not_given_as_a_coefficient(x, y, degree, equation):
    assert Regression(degree=degree).fit(x, y).equation() == equation
