"""Coordinate descent: one weight at a time goes to its best value, with the others held still.

For a cost ½·wᵀAw − bᵀw + Σ l1·|w| + ½·Σ l2·w², that value is one soft threshold S:

    cⱼ = bⱼ − Σ Aⱼₖ·wₖ over k ≠ j        wⱼ ← S(cⱼ, l1) / (Aⱼⱼ + l2)

The loops keep b − A·w up to date, and call it `pull`.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

import numpy as np

from ..arrays import Floats, Matrix, OutVector, Vector
from ..compiled import allocates_nothing, compiled
from ..pausing import pause_point
from .soft_threshold import soft_threshold

MOST_SWEEPS = 50  # before a run goes straight to the minimum: it crawls where inputs are alike
_WORK_AT_ONCE = 10_000_000
_SETTLED = 1e-7  # the largest move of a sweep, as a share of the largest weight, each in its own scale
_JITTER = 1e-12  # of the diagonal, so that columns which repeat each other can be solved for


class CoordinateDescent(ABC):
    """A learner's rule for moving one weight. A step moves one, and a sweep moves each once."""

    order: Sequence[int]  # the weights' positions, in the order of a sweep
    ends_exactly = True

    @abstractmethod
    def init(self, parameters: Floats) -> Any:
        """The memory at these parameters."""

    @abstractmethod
    def update(self, parameters: Floats, memory: Any, first: int, count: int) -> tuple[Floats, Any]:
        """The parameters and memory after `count` steps of one sweep, from its step `first`."""


@allocates_nothing
def _move(A: Floats, pull: Floats, w: Floats, j: int, l1: float, l2: float) -> float:
    """Move weight j, and return its change."""
    c = pull[j] + A[j, j] * w[j]
    new = soft_threshold(c, l1) / (A[j, j] + l2) if A[j, j] + l2 > 0 else 0.0
    change = new - w[j]
    if change != 0:
        w[j] = new
        for k in range(len(w)):
            pull[k] -= A[j, k] * change
    return change


@compiled(work=lambda A, pull, w, first, count, l1, l2: count * len(w))
def move_weights(A: Matrix, pull: OutVector, w: OutVector, first: int, count: int, l1: float, l2: float) -> None:
    for j in range(first, first + count):
        _move(A, pull, w, j, l1, l2)


@compiled(work=lambda A, pull, w, l1, l2, sweeps: min(sweeps, 10) * A.size)
def sweep_until_settled(A: Matrix, pull: OutVector, w: OutVector, l1: Vector, l2: float, sweeps: int) -> bool:
    """Whether the weights settled within so many sweeps."""
    for _ in range(sweeps):
        move = size = 0.0
        for j in range(len(w)):
            change = _move(A, pull, w, j, l1[j], l2)
            move = max(move, A[j, j] * change * change)
            size = max(size, A[j, j] * w[j] * w[j])
        if move <= _SETTLED * _SETTLED * size:
            return True
    return False


def sweeps_at_once(A: Floats) -> int:
    return min(max(_WORK_AT_ONCE // max(A.size, 1), 1), 100)


def lasso_minimum(A: Floats, b: Floats, l1: Floats, start: Floats) -> Floats:
    """The exact minimum of ½·wᵀAw − bᵀw + Σ l1·|w|, by the feature-sign search of Lee and others (2007).

    Once it is known which weights are 0 and what signs the others have, the minimum solves linear equations.
    """
    w, sizes = start.copy(), A.diagonal()
    pull = b - A @ w
    for _ in range(max(30 // sweeps_at_once(A), 1)):  # these find nearly all the signs, and cheaply
        pause_point()
        sweep_until_settled(A, pull, w, l1, 0.0, min(sweeps_at_once(A), 30))
    signs, free = np.sign(w), (l1 == 0) & (sizes > 0)
    for _ in range(10 * len(w) + 50):
        pause_point()
        on = np.flatnonzero((signs != 0) | free)
        block = A[np.ix_(on, on)] + np.diag(_JITTER * sizes[on])
        change = np.linalg.solve(block, (b - A @ w - l1 * signs)[on])
        crossing = ((w[on] + change) * signs[on] < 0) & ~free[on]
        if crossing.any():  # go only as far as the first weight to reach 0
            shares = np.where(crossing, w[on], np.inf) / np.where(crossing, -change, 1.0)
            first = shares.argmin()
            w[on] += shares[first] * change
            w[on[first]] = signs[on[first]] = 0.0
            continue
        w[on] += change
        pull = b - A @ w
        excess = np.abs(pull) - l1 - 1e-11 * (np.abs(b) + np.abs(A) @ np.abs(w))
        excess[on] = 0.0
        if not (excess > 0).any():
            break
        joining = (excess / np.sqrt(np.where(sizes > 0, sizes, np.inf))).argmax()
        signs[joining] = np.sign(pull[joining])
    return w
