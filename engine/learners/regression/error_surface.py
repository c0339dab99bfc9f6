"""The squared error without the penalty, for the picture of a penalty on two weights."""

import numpy as np

from ...arrays import Floats
from ...explain.notation import power
from ...pictures.penalty import ErrorSurface, error_surface
from .algorithm import RegressionRun
from .least_squares import least_squares


@error_surface.register
def squared_error(run: RegressionRun) -> ErrorSurface:
    fit = least_squares(run.inputs, run.targets)
    lowest, means = run.mean_loss(fit.weights, run.inputs, run.targets), run.inputs[:, 1:].mean(axis=0)
    centred = run.inputs[:, 1:] - means
    covariances, mean_target = centred.T @ centred / len(centred), run.targets.mean()

    def with_best_intercept(parameters: Floats) -> Floats:
        slopes = parameters[:, 1:]
        return np.column_stack([mean_target - slopes @ means, slopes])

    def errors(parameters: Floats) -> Floats:
        offsets = parameters - fit.weights
        slopes = offsets[:, 1:]
        mean_errors = offsets[:, 0] + slopes @ means
        return lowest + (np.einsum("ij,ij->i", slopes @ covariances, slopes) + mean_errors**2) / 2

    names = [feature.term for feature in run.schema.preparation.features]
    if len(names) == 1:
        names.append(power(names[0], 2))
    unpenalised = fit.weights if fit.unique else None
    return ErrorSurface(names, run.best_weights, unpenalised, "least squares", with_best_intercept, errors, False)
