"""A regression's weights at every strength α of its penalty."""

import numpy as np

from ...arrays import Floats
from ...optimizers.coordinates import sweep_until_settled, sweeps_at_once
from ...pausing import chunks, pause_point
from ..linear.path import PathRule
from ..linear.settings import split_penalty
from .algorithm import RegressionRun
from .lasso import Moments
from .settings import Regression


def weights_along(moments: Moments, alphas: Floats, l1_ratio: float) -> Floats:
    """The best weights at each of these falling penalties, w₀ first. Each search starts where the last one ended."""
    if not l1_ratio:
        values, vectors = np.linalg.eigh(moments.xx)
        return moments.with_intercept((moments.xy @ vectors / (values.clip(0) + alphas[:, None])) @ vectors.T)
    slopes, ones = np.empty((len(alphas), len(moments.xy))), np.ones(len(moments.xy))
    w: Floats = np.zeros(len(moments.xy))
    pull, sweeps = moments.xy.copy(), sweeps_at_once(moments.xx)
    for place, alpha in enumerate(alphas.tolist()):
        pause_point()
        l1, l2 = split_penalty(alpha, l1_ratio)
        if place > 1:  # the path is nearly straight between the places where a weight leaves 0, so carry it on
            onward = (alpha - alphas[place - 1]) / (alphas[place - 1] - alphas[place - 2])
            w = w + onward * (w - slopes[place - 2])
            pull = moments.xy - moments.xx @ w
        if not sweep_until_settled(moments.xx, pull, w, l1 * ones, l2, sweeps):
            w = moments.minimum(l1, l2, w)
            pull = moments.xy - moments.xx @ w
        slopes[place] = w
    return moments.with_intercept(slopes)


class RegressionPath(PathRule):
    setting, symbol = "alpha", "α"
    count, most_weights = 100, 1000

    def converted(self, number: float) -> float:
        return number

    def essentials(self, learner: Regression) -> Regression:
        return Regression(degree=learner.degree, standardize=learner.standardize, l1_ratio=learner.l1_ratio, alpha=1.0)

    def steepest(self, run: RegressionRun) -> tuple[float, float]:
        return float(np.abs(run.moments.xy).max()), float(run.moments.xx.max())

    def solve(self, run: RegressionRun, strengths: Floats) -> Floats:
        return weights_along(run.moments, strengths, run.learner.l1_ratio)

    def names(self, run: RegressionRun) -> list[str]:
        return [name.removesuffix(", per year") for name, _ in run.model_at(run.penalised).named_coefficients()[1:]]

    def error_name(self, run: RegressionRun) -> str:
        return "RMSE"

    def errors(self, run: RegressionRun, parameters: Floats, prepared: Floats, target: Floats) -> Floats:
        squares = np.zeros(len(parameters))
        for rows in chunks(len(target), 2000):
            squares += np.square(run.basis.design(prepared[rows]) @ parameters.T - target[rows, None]).sum(axis=0)
        return np.sqrt(squares / len(target))
