"""The figures of a least-squares fit's uncertainty that a lesson can quote."""

from collections.abc import Callable

import numpy as np

from ..core.model import Model
from ..learners.linear.uncertainty.inference import Summarised
from ..learners.linear.uncertainty.refusal import NoSummary
from ..learners.regression.inference import LeastSquaresInference

# By name: the label, and how it is read off. The slope is the first term after the intercept.
UNCERTAINTY: dict[str, tuple[str, Callable[[LeastSquaresInference], float]]] = {
    "slope_se": ("The slope's standard error", lambda fit: fit.summary.standard_errors[1]),
    "slope_p": ("The slope's p", lambda fit: fit.summary.p_values[1]),
    "slope_low": ("The low end of the slope's interval", lambda fit: fit.summary.intervals[1, 0]),
    "slope_high": ("The high end of the slope's interval", lambda fit: fit.summary.intervals[1, 1]),
    "residual_sd": ("Residual standard error s", lambda fit: fit.summary.s),
    "cooks_distance": ("Largest Cook's distance", lambda fit: np.fmax.reduce(fit.cooks_distances)),
}


def uncertainty_figure(name: str, model: Model) -> float | None:
    """None unless the model is a least-squares fit that has a slope and standard errors."""
    try:
        fit = model.inference() if isinstance(model, Summarised) else None
    except NoSummary:
        return None
    if not isinstance(fit, LeastSquaresInference) or len(fit.weights) < 2:
        return None
    return float(UNCERTAINTY[name][1](fit))
