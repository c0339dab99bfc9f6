import numpy as np
import pytest
from sklearn.linear_model import Ridge

from engine import Regression


@pytest.mark.parametrize("alpha", [0.0, 3.0])
@pytest.mark.parametrize("likeness", [0.0, 30.0, 1e4])
def test_many_rows_agree_with_scikit_learn_however_alike_the_columns(alpha, likeness):
    generator = np.random.default_rng(0)
    X = generator.normal(size=(600, 5)) + likeness * generator.normal(size=(600, 1))
    y = X @ generator.normal(size=5) + generator.normal(size=600)
    model, reference = Regression(alpha=alpha, standardize=False).fit(X, y), Ridge(alpha, solver="svd").fit(X, y)
    np.testing.assert_allclose(model.coefficients, [reference.intercept_, *reference.coef_], rtol=1e-9)


def test_equal_targets_give_slopes_of_exactly_zero():
    X = np.random.default_rng(0).normal(size=(300, 3))
    assert Regression().fit(X, np.full(300, 0.1)).coefficients.tolist() == [0.1, 0, 0, 0]


def test_a_step_names_each_slope_after_its_weight():
    step = list(Regression(solver="gd", max_iter=1, standardize=False).steps([1, 2, 3], [2, 4, 7]))[1]
    formulas = step.explain().formulas[:4]
    assert [each.name for each in formulas] == ["g₀", "w₀", "g₁", "w₁"] and formulas[3].rule == "w₁ − η · g₁"
