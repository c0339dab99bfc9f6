"""From a model's last sums, or scores, to predictions and a loss.

Each head is paired with the loss whose derivative by the sums is simply prediction − target.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from ..data.grid import Grid
from ..pausing import chunks
from .class_weights import ClassWeights

# On a small batch, NumPy takes twice as long with a Python number as with these.
_ONE, _LARGEST_EXPONENT = np.array(1.0), np.array(700.0)
_CELLS_AT_ONCE = 32_768  # few enough to stay in the processor's cache


@dataclass(frozen=True)
class Head:
    predict: Callable[[Floats], Floats]
    losses: Callable[[Floats, Floats], Floats]  # one a row, from the sums and the targets
    class_weights: ClassWeights | None = None

    def weighted(self, values: Floats, targets: Floats) -> Floats:
        """Each row's value, or values, times the weight q of its class, if there are class weights."""
        return values if self.class_weights is None else (values.T * self.class_weights.of_targets(targets)).T

    def weighted_losses(self, sums: Floats, targets: Floats) -> Floats:
        return self.weighted(self.losses(sums, targets), targets)

    def mean_loss(self, sums: Floats, targets: Floats) -> float:
        return float(self.weighted_losses(sums, targets).sum()) / len(sums)


def sigmoid(sums: Floats) -> Floats:
    odds = np.exp(np.minimum(sums, _LARGEST_EXPONENT))
    odds /= _ONE + odds
    return odds


def _shifted(sums: Floats) -> Floats:
    """Classes down, rows across, with each row's largest at 0. NumPy is slow along a short last axis."""
    by_class = np.ascontiguousarray(sums.T)
    return by_class - np.maximum.reduce(by_class)


def softmax(sums: Floats) -> Floats:
    powers = _shifted(sums)
    np.exp(powers, powers)
    powers /= np.add.reduce(powers)
    return powers.T


def log_sum_exp(by_class: Floats) -> Floats:
    """ln Σ exp(s) down each column, without overflow."""
    top = by_class.max(axis=0)
    return top + np.log(np.exp(by_class - top).sum(axis=0))


def _softmax_losses(sums: Floats, targets: Floats) -> Floats:
    shifted = _shifted(sums)
    return np.log(np.exp(shifted).sum(axis=0)) - (shifted * targets.T).sum(axis=0)


def _sigmoid_losses(sums: Floats, targets: Floats) -> Floats:
    against = (sums * (1 - 2 * targets))[:, 0]
    return np.maximum(against, 0) + np.log1p(np.exp(-np.abs(against)))


def _squared_losses(sums: Floats, targets: Floats) -> Floats:
    errors = sums - targets
    return np.einsum("ij,ij->i", errors, errors) / 2


def head_for(class_count: int, class_weights: ClassWeights | None = None) -> Head:
    """A regression has no classes."""
    if not class_count:
        return Head(lambda sums: sums, _squared_losses)
    if class_count == 2:
        return Head(sigmoid, _sigmoid_losses, class_weights)
    return Head(softmax, _softmax_losses, class_weights)


def probabilities(sums: Floats) -> Floats:
    """One column a class, from one sum (two classes) or one a class."""
    if sums.shape[1] > 1:
        return softmax(sums)
    odds = np.exp(np.clip(-sums[:, 0], -700.0, 700.0))
    later = 1 / (1 + odds)
    return np.stack([odds * later, later]).T


def additive_surface(grid: Grid, across: Floats, up: Floats) -> Floats:
    """The probabilities over a grid where each unit's score is across[unit, x] + up[unit, y].

    As exp(a + b) = exp(a)·exp(b), only the two axes need powers, unless the products could underflow.
    """
    if len(across) == 1:
        across, up = np.vstack([0 * across, across]), np.vstack([0 * up, up])
    across, up = across - across.max(axis=0), up - up.max(axis=0)
    if not across.min() + up.min() > -_LARGEST_EXPONENT:
        return probability_surface(grid, len(across), lambda band: across[:, None] + up[:, band, None])
    across, up = np.exp(across), np.exp(up)
    surface = np.einsum("uy,ux->uyx", up, across)
    for band in chunks(up.shape[1], _CELLS_AT_ONCE // across.size):
        surface[:, band] /= surface[:, band].sum(axis=0)
    return surface.transpose(1, 2, 0)


def probability_surface(grid: Grid, units: int, scores: Callable[[slice], Floats]) -> Floats:
    """`scores` gives a new array shaped (units, band, xs) for a band of the grid's rows.

    This is `probabilities` done in place, as new arrays would cost more than the arithmetic.
    """
    surface = np.empty((max(units, 2), *grid.shape))
    for band in chunks(len(grid.ys), _CELLS_AT_ONCE // (units * len(grid.xs))):
        powers, shares = scores(band), surface[:, band]
        if units == 1:
            odds = np.exp(np.clip(np.negative(powers, out=powers), -700.0, 700.0, out=powers), out=powers)[0]
            np.divide(1.0, odds + 1.0, out=shares[1])
            np.multiply(odds, shares[1], out=shares[0])
        else:
            powers -= powers.max(axis=0)
            # Numbers near underflow are slow to make and to divide.
            np.exp(np.maximum(powers, -700.0, out=powers), out=powers)
            np.divide(powers, powers.sum(axis=0), out=shares)
    return surface.transpose(1, 2, 0)
