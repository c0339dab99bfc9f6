"""Least-squares regression in scikit-learn."""

from ...core import roles
from ...core.equivalent import Equivalent, polynomial
from ...core.source import ByRelease, Call
from ..linear.uncertainty.summary import NOT_IN_SKLEARN
from .algorithm import RegressionRun
from .settings import Regression


@roles.sklearn_equivalent.register
def equivalent(learner: Regression, run: RegressionRun) -> Equivalent:
    if not learner.degree:
        return Equivalent(Call("dummy.DummyRegressor"), notes=["A polynomial of degree 0 is the mean.", NOT_IN_SKLEARN])
    estimator = Call("linear_model.LinearRegression")
    notes = ["This is the exact fit, which gradient descent was heading for."] if run.rate else []
    if learner.alpha and learner.l1_ratio:
        options = {"alpha": learner.alpha / len(run.inputs), "tol": 1e-10, "max_iter": 100_000}
        estimator = Call("linear_model.Lasso", **options)
        if learner.l1_ratio < 1:
            estimator = Call("linear_model.ElasticNet", l1_ratio=learner.l1_ratio, **options)
        notes.append(f"scikit-learn's alpha is Fitscope's α over the {len(run.inputs):,} training rows.")
    elif learner.alpha:
        estimator = Call("linear_model.Ridge", alpha=learner.alpha)
    elif learner.degree > 3 or not run.standardize:
        # Its default takes columns that are only nearly alike, or of very different sizes, for the same.
        estimator = Call("linear_model.LinearRegression", ByRelease((1, 7), {"tol": 1e-14}))
    if not learner.alpha:
        notes.append(NOT_IN_SKLEARN)
    return Equivalent(estimator, polynomial(learner.degree, run.standardize), notes)
