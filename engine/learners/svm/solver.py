"""One machine's multipliers, on their way to the optimum. `smo.py` has the rule of a step.

Steps come in rounds. A large machine starts each round by setting aside the points that no pair could use,
and brings their residuals up to date when the round ends.
"""

import math
from collections import deque
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...arrays import Flags, Floats, Ints
from ...errors import InputError
from ...pausing import chunks, pause_point
from .kernels import CELLS_AT_ONCE, Kernel
from .smo import NOT_CHOSEN, take_steps

ROUND = 1000  # steps
SMALL = 1000  # points; below it, setting some aside saves nothing
_CACHED_VALUES = 4_000_000
_WHOLE_MATRIX = 700  # points; up to here, computing all rows at once is quicker than the needed ones singly
_VISITS_AT_ONCE = 4_000_000  # steps times points, between pause points


class Move(NamedTuple):
    """One step's numbers. Each pair is (the point whose β rose, the point whose β fell)."""

    points: tuple[int, int]  # among the machine's own
    residuals: tuple[float, float]  # with ε taken into account
    old: tuple[float, float]
    new: tuple[float, float]
    rooms: tuple[float, float]
    diagonal: tuple[float, float]  # K(x, x)
    between: float  # K of the two
    curvature: float
    size: float


class Bounds(NamedTuple):
    """The best possible cost lies between these."""

    primal: float
    dual: float


@dataclass(frozen=True, eq=False)
class Round:
    """Up to ROUND steps among the same active points."""

    first_step: int
    betas: Floats  # these two are of all points, as the round began
    residuals: Floats
    active: Ints


@dataclass(frozen=True, eq=False)
class SolverState:
    """One machine after some steps. `move` is the last of them."""

    round: Round
    steps: int
    betas: Floats  # these two are of the active points
    residuals: Floats
    optimal: bool
    move: Move | None = None

    def all_betas(self) -> Floats:
        betas = self.round.betas.copy()
        betas[self.round.active] = self.betas
        return betas


class Solver:
    """Trains one machine. For classes the targets are ±1 and `epsilon` is None. A point's slack costs C·weight."""

    def __init__(
        self,
        kernel: Kernel,
        points: Floats,
        targets: Floats,
        C: float,
        weights: Floats,
        epsilon: float | None,
        tolerance: float,
    ) -> None:
        self.kernel, self.points, self.targets, self.C, self.tolerance = kernel, points, targets, C, tolerance
        self.classifies, self.epsilon = epsilon is None, epsilon or 0.0
        self.is_hard = math.isinf(C)  # no slack is allowed
        self.weights, self.limits = weights, C * weights  # no multiplier passes its limit
        self.lows = np.where(self.classifies & (targets > 0), 0.0, -self.limits)
        self.highs = np.where(self.classifies & (targets < 0), 0.0, self.limits)
        self._cache: _KernelCache | None = None

    def first(self) -> SolverState:
        return self._begin_round(0, np.zeros(len(self.targets)), self.targets, None)

    def _offsets(self, betas: Floats, points: Ints | slice) -> tuple[Floats, Floats]:
        """What to add to a residual for the gain of raising β and the cost of lowering it. Infinite at a bound."""
        epsilon = self.epsilon
        return (
            np.where(betas >= self.highs[points], -np.inf, np.where(betas < 0, epsilon, -epsilon)),
            np.where(betas <= self.lows[points], np.inf, np.where(betas > 0, -epsilon, epsilon)),
        )

    def _begin_round(self, steps: int, betas: Floats, residuals: Floats, move: Move | None) -> SolverState:
        gains, costs = (residuals + offsets for offsets in self._offsets(betas, slice(None)))
        active = np.flatnonzero((gains >= costs.min()) | (costs <= gains.max()) | (len(betas) <= SMALL))
        optimal = bool(gains.max() - costs.min() < self.tolerance)
        if optimal:
            active = np.arange(len(betas))
        return SolverState(
            Round(steps, betas, residuals, active), steps, betas[active], residuals[active], optimal, move
        )

    def advance(self, state: SolverState, count: int) -> SolverState:
        end = state.steps + count
        while state.steps < end and not state.optimal:
            round_end = state.round.first_step + ROUND
            state = self._take_steps(state, min(end, round_end) - state.steps)
            if state.optimal or state.steps == round_end:
                state = self._begin_round(state.steps, state.all_betas(), self.all_residuals(state), state.move)
        return state

    def _take_steps(self, state: SolverState, count: int) -> SolverState:
        active = state.round.active
        betas, residuals = state.betas.copy(), state.residuals.copy()
        if self._cache is None or not np.array_equal(self._cache.active, active):
            likely = np.flatnonzero(self.is_free(state))
            self._cache = _KernelCache(self.kernel, self.points, active, likely)
        cache, record = self._cache, np.zeros((len(Move._fields), 2))
        kernel = cache.rows, cache.places, cache.diagonal, cache.least_curvature
        limits = self.lows[active], self.highs[active], self.epsilon, self.tolerance
        changing = betas, residuals, *self._offsets(betas, active), record
        at_once = min(_VISITS_AT_ONCE // len(active) + 1, len(active) + 100)
        left, optimal, i, j = count, False, NOT_CHOSEN, NOT_CHOSEN
        while left and not optimal:
            pause_point()
            taken, optimal, i, j = take_steps(min(left, at_once), i, j, *kernel, *limits, *changing)
            left -= taken
            for point in (i, j):
                if point != NOT_CHOSEN and cache.places[point] < 0:
                    cache.add(point)
        if self.is_hard and not np.isfinite(betas).all():
            raise InputError("Two points are too alike for this kernel to part with a hard margin. Give C a number.")
        pair, *pairs, (between, _), (curvature, _), (size, _) = map(tuple, record.tolist())
        move = Move._make([tuple(int(active[int(point)]) for point in pair), *pairs, between, curvature, size])
        return SolverState(state.round, state.steps + count - left, betas, residuals, bool(optimal), move)

    def is_free(self, state: SolverState) -> Flags:
        """Whether each active point is on the margin, with its multiplier at neither bound."""
        return (state.betas != 0) & (np.abs(state.betas) < self.limits[state.round.active])

    def all_residuals(self, state: SolverState) -> Floats:
        start, active = state.round, state.round.active
        if len(active) == len(self.points):
            return state.residuals
        changes = state.betas - start.betas[active]
        moved, aside = np.flatnonzero(changes), np.ones(len(self.points), dtype=bool)
        aside[active] = False
        residuals = start.residuals.copy()
        residuals[active] = state.residuals
        residuals[aside] -= self.kernel.sums(self.points[active[moved]], changes[moved], self.points[aside])
        return residuals

    def gains_and_costs(self, state: SolverState) -> tuple[Floats, Floats]:
        """The gain of raising and the cost of lowering each active point's β. Each is infinite at that bound."""
        rising, falling = self._offsets(state.betas, state.round.active)
        return state.residuals + rising, state.residuals + falling

    def bias(self, state: SolverState) -> float:
        """The mean of what the points on the margin ask for; with none there, the middle of what is allowed."""
        gains, costs = self.gains_and_costs(state)
        free = self.is_free(state)
        return float(gains[free].mean() if free.any() else (gains.max() + costs.min()) / 2)

    def slacks(self, errors: Floats) -> Floats:
        """How far each point is inside the margin or outside the tube, given y − f."""
        return np.maximum(self.targets * errors if self.classifies else np.abs(errors) - self.epsilon, 0.0)

    def bounds(self, state: SolverState) -> Bounds:
        """With a hard margin, the primal is infinite until no point has slack, to within the tolerance."""
        betas, residuals = state.all_betas(), self.all_residuals(state)
        half_norm, slacks = self._half_norm(betas, residuals), self.slacks(residuals - self.bias(state))
        if not self.is_hard:
            price = self.C * float((self.weights * slacks).sum())
        elif slacks.max() > self.tolerance:
            price = math.inf
        else:
            price = 0.0
        return Bounds(half_norm + price, float(betas @ self.targets - self.epsilon * np.abs(betas).sum()) - half_norm)

    def cost(self, state: SolverState) -> float:
        """What is minimised: the primal, or for a hard margin just ½‖w‖², as slack has no price there."""
        if self.is_hard:
            return self._half_norm(state.all_betas(), self.all_residuals(state))
        return self.bounds(state).primal

    def _half_norm(self, betas: Floats, residuals: Floats) -> float:
        return float(betas @ (self.targets - residuals)) / 2


class _KernelCache:
    """Rows of the kernel matrix among the active points. When it is full, the oldest row makes room.

    NumPy computes them, outside the compiled loop. Their last bits settle the ties between pairs, so a saved run takes
    the same steps again only as long as they are computed in the same way.
    """

    def __init__(self, kernel: Kernel, points: Floats, active: Ints, likely: Ints) -> None:
        """`likely` are the active points whose rows will probably be needed."""
        self.active, points, count = active, points[active], len(active)
        self._compute = kernel.among(points)
        self.diagonal = kernel.diagonal(points)
        self.least_curvature = 1e-15 * float(np.abs(self.diagonal).max()) + 1e-200
        self.rows = np.empty((min(_CACHED_VALUES // count, count), count))
        self.places = np.full(count, -1, dtype=np.int64)  # of each point's row, or −1
        first = np.arange(count) if count <= _WHOLE_MATRIX else likely[: len(self.rows)]
        for part in chunks(len(first), CELLS_AT_ONCE // (count * (1 + points.shape[1] // 64))):
            self._compute(first[part], self.rows[part])
        self.places[first] = np.arange(len(first))
        self._owners = deque(first.tolist())  # the points that have a row, the oldest first

    def add(self, point: int) -> None:
        place = len(self._owners)
        if place == len(self.rows):
            oldest = self._owners.popleft()
            place = self.places[oldest]
            self.places[oldest] = -1
        self._compute(slice(point, point + 1), self.rows[place : place + 1])
        self.places[point] = place
        self._owners.append(point)
