"""The cross-entropy without the penalty, for the picture of a penalty on two weights."""

import numpy as np

from ...arrays import Floats
from ...core.heads import sigmoid
from ...pictures.penalty import ErrorSurface, error_surface
from .algorithm import LogisticRun
from .lasso import data_hessian, penalised_minimum

_MOST_STEPS, _CLOSE_ENOUGH = 60, 1e-6  # of the search for a bias
_FLAT = 1e-7  # a curvature of the error, as a share of the mean square of the terms


@error_surface.register
def cross_entropy(run: LogisticRun) -> ErrorSurface:
    terms, targets, q = run.inputs[:, :-1], run.targets[:, 0], run.class_weight_by_row
    share = float(np.clip((q * targets).mean(), 1e-12, 1 - 1e-12))

    def with_best_intercept(parameters: Floats) -> Floats:
        """The best bias makes the mean probability equal to the class's share. Newton's method, kept in a bracket."""
        scores, log_odds = parameters[:, :-1] @ terms.T, np.log(share / (1 - share))
        low, high, b = log_odds - scores.max(axis=1), log_odds - scores.min(axis=1), log_odds - scores.mean(axis=1)
        moving = np.arange(len(b))
        for _ in range(_MOST_STEPS):
            p = sigmoid(scores[moving] + b[moving, None])
            excess, slope = p @ q / len(q) - share, (p * (1 - p)) @ q / len(q)
            unsettled = np.abs(excess) > _CLOSE_ENOUGH
            moving, excess, slope = moving[unsettled], excess[unsettled], slope[unsettled]
            if not len(moving):
                break
            high[moving] = np.where(excess > 0, b[moving], high[moving])
            low[moving] = np.where(excess < 0, b[moving], low[moving])
            newton = b[moving] - excess / np.maximum(slope, 1e-300)
            inside = (low[moving] < newton) & (newton < high[moving])
            b[moving] = np.where(inside, newton, (low[moving] + high[moving]) / 2)
        return np.column_stack([parameters[:, :-1], b])

    def errors(parameters: Floats) -> Floats:
        scores = (parameters @ run.inputs.T).reshape(-1, 1)
        losses = run.head.weighted_losses(scores, np.tile(targets, len(parameters))[:, None])
        return losses.reshape(len(parameters), -1).mean(axis=1)

    solution = run.minimum(np.zeros(3))
    names = run.model_at(solution).term_names
    return ErrorSurface(names, solution, _unpenalised(run), "no penalty", with_best_intercept, errors, True)


def _unpenalised(run: LogisticRun) -> Floats | None:
    """None where the error is flat in some direction: the classes can be separated, or one term repeats the other."""
    zeros = np.zeros((3, 1))
    weights = penalised_minimum(run.inputs, run.targets, run.head, zeros, zeros, zeros).ravel()
    shares = run.head.predict(run.scores(weights, run.inputs))
    hessian = data_hessian(run.inputs, shares, run.class_weight_by_row, np.arange(3), np.zeros(3, int))
    sizes = np.sqrt(np.square(run.inputs).mean(axis=0)) + 1e-150
    return weights if np.linalg.eigvalsh(hessian / sizes / sizes[:, None])[0] > _FLAT else None
