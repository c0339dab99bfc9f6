"""The uncertainty of a least-squares fit. For m rows and k coefficients:

    s² = SSE / (m − k)        Cov(w) = s²·(XᵀX)⁻¹        leverage h = x·(XᵀX)⁻¹·xᵀ

It assumes that the noise is independent from row to row, with one variance. The tests also assume that it is normal.
"""

from dataclasses import dataclass
from functools import partial

import numpy as np

from ...arrays import Floats
from ...data.problem import Problem
from ...data.scaling import ROUNDING
from ...explain.notice import Remedy
from ...lazy import lazy
from ..linear.uncertainty.design import Design
from ..linear.uncertainty.inference import Inference, Source, at_degree, standard_errors
from ..linear.uncertainty.refusal import UNFINISHED, penalised, short_of_the_best
from ..linear.uncertainty.summary import LeastSquaresSummary
from .model import RegressionModel
from .settings import Regression

_PENALISED = penalised("α = 0", Remedy("Remove the penalty", {"alpha": 0.0}))
_PERFECT = "The fit is perfect, so there is no noise to test against."
# How far the model's curve may be from the best one, as a share of y's deviation.
_NEAR_IF_CONVERGED, _NEAR_OTHERWISE = 1e-3, 1e-6


@dataclass(frozen=True, eq=False)
class LeastSquaresInference(Inference[LeastSquaresSummary]):
    residuals: Floats

    @lazy
    def leverages(self) -> Floats:
        """The share of its own y in each row's ŷ."""
        leverages = np.einsum("ij,ij->i", self.design.q, self.design.q)
        return np.where(leverages > 1 - 1e-10, 1.0, leverages)

    @lazy
    def standardised_residuals(self) -> Floats:
        """Each over its own standard error. NaN where that is 0, as the fit must pass through the row."""
        errors = self.summary.s * np.sqrt(1 - self.leverages)
        return self.residuals / np.where(errors > 0, errors, np.nan)

    @lazy
    def cooks_distances(self) -> Floats:
        """How far the fit would move without each row."""
        return self.standardised_residuals**2 * self.leverages / (len(self.weights) * (1 - self.leverages))

    def weights_without(self, position: int) -> Floats:
        """The weights of the best fit to all the other rows. The row's leverage must be below 1."""
        return self.weights - self.design.q[position] * self.residuals[position] / (1 - self.leverages[position])


def summary_source(learner: Regression, problem: Problem, ended: bool) -> Source[LeastSquaresSummary]:
    if learner.alpha and learner.degree:
        return _PENALISED
    return partial(_infer, problem) if ended else UNFINISHED


def _infer(problem: Problem, model: RegressionModel, per_year: bool) -> LeastSquaresInference:
    degree, y = model.basis.degree, problem.target
    design_at = partial(Design, model.schema.preparation, problem.inputs, per_year=per_year)
    design = at_degree(design_at, degree, range(degree - 1, 0, -1))
    q, mean = design.q, y[0] + (y - y[0]).mean()
    deviations = y - mean
    weights = deviations @ q
    weights += (deviations - q @ weights) @ q  # corrects the rounding error
    residuals = deviations - q @ weights
    weights[0] += mean / q[0, 0]

    rounding = ROUNDING * np.abs(y).max()
    near = _NEAR_IF_CONVERGED if model.status == "converged" else _NEAR_OTHERWISE
    with np.errstate(all="ignore"):
        gaps = y - model.outputs(model.prepare(problem.inputs))[:, 0] - residuals
        if not np.sqrt(np.mean(gaps**2)) <= near * model.spread + rounding:
            raise short_of_the_best(Remedy("Use the exact fit", {"solver": "exact", "l1_ratio": 0.0}))
        coefficients = design.to_user_units @ weights
    if model.refined is not None and len(weights) == len(model.refined) and not model.schema.preparation.dates:
        coefficients = model.refined.copy()
    if np.abs(residuals).max() <= rounding:
        residuals = np.zeros(len(y))

    sst = float(deviations @ deviations) if np.abs(deviations).max() > rounding else 0.0
    sse = min(float(residuals @ residuals), sst)
    root = np.sqrt(sse / (len(y) - len(weights))) * np.eye(len(weights))
    summary = LeastSquaresSummary(
        names=design.names,
        coefficients=coefficients,
        standard_errors=standard_errors(design, root),
        rows=len(y),
        references=design.references,
        notes=design.notes() if sse else (*design.notes(), _PERFECT),
        sse=sse,
        sst=sst,
    )
    return LeastSquaresInference(problem, design, weights, root, summary, residuals)
