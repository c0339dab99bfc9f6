"""The discriminants in scikit-learn."""

from typing import Any

from ....core import roles
from ....core.equivalent import Equivalent, column_order, scaled
from ....core.source import ByRelease, Call, Code
from ..sklearn import priors_keyword
from .algorithm import WIDENING, DiscriminantRun
from .settings import Discriminant


@roles.sklearn_equivalent.register
def sklearn_equivalent(learner: Discriminant, run: DiscriminantRun) -> Equivalent:
    found, shrinkage = run.covariances, learner.shrinkage
    steps, notes = [], []
    if len(found.columns) < len(run.variances):
        kept = [i for i, column in enumerate(column_order(run.schema.preparation)) if column in found.columns]
        steps.append(Call("preprocessing.FunctionTransformer", Code(f"lambda z: z[:, {kept}]"), validate=True))
        notes.append("As in Fitscope, columns that are constant, or that the others fix, are left out.")
    if found.singular:
        shrinkage = WIDENING
        notes.append("A covariance is singular. This tiny shrinkage is like Fitscope's widening, but not the same.")
    if learner.ddof:
        notes.append(
            "scikit-learn has no ddof: it divides by the number of rows, so its probabilities differ a little."
        )
    keywords: dict[str, Any] = priors_keyword(run, "priors")
    varying = []
    if shrinkage and learner.pools:
        keywords |= {"solver": "lsqr", "shrinkage": shrinkage}
    elif shrinkage:
        varying.append(ByRelease((1, 8), {"solver": "eigen", "shrinkage": shrinkage}, {"reg_param": shrinkage}))
        notes.append("Before scikit-learn 1.8 there is only reg_param, which shrinks towards variances of 1.")
    if shrinkage and learner.pools and "priors" in keywords:
        notes.append("With shrinkage, scikit-learn pools the classes by their priors, and Fitscope by their rows.")
    if not learner.pools:
        keywords["tol"] = 0.0  # or small units would be taken for a singular covariance
    if (~run.products.any(axis=(1, 2))).any():
        notes.append("scikit-learn refuses a class that has no spread at all.")
    steps += scaled(bool(found.singular) or (learner.scaled_shrinkage and shrinkage > 0))
    name = f"discriminant_analysis.{'Linear' if learner.pools else 'Quadratic'}DiscriminantAnalysis"
    return Equivalent(Call(name, *varying, **keywords), steps, notes)
