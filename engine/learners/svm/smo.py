"""Sequential minimal optimisation of one machine. `engine/learners/svm.py` states the problem.

A point's residual is r = y − Σ β·K. Raising its β gains r − ε a unit (r + ε while β < 0), and lowering it
costs r + ε (r − ε while β > 0). The machine is optimal once no gain exceeds any cost by the tolerance.

Steps come in rounds. A large machine starts each round by setting aside the points that no pair could use,
and brings their residuals up to date when the round ends.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...arrays import Floats, Ints
from ...pausing import pause_point
from .kernels import Kernel

ROUND = 1000  # steps
SMALL = 1000  # points; below it, setting some aside saves nothing
_CACHED_VALUES = 4_000_000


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
    first_step: int
    betas: Floats  # these two are of all points, as the round began
    residuals: Floats
    active: Ints


@dataclass(frozen=True, eq=False)
class SolverState:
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
    """For classes the targets are ±1 and `epsilon` is None."""

    def __init__(
        self, kernel: Kernel, points: Floats, targets: Floats, C: float, epsilon: float | None, tolerance: float
    ) -> None:
        self.kernel, self.points, self.targets, self.C, self.tolerance = kernel, points, targets, C, tolerance
        self.classifies, self.epsilon = epsilon is None, epsilon or 0.0
        self.lows = np.where(self.classifies & (targets > 0), 0.0, -C)
        self.highs = np.where(self.classifies & (targets < 0), 0.0, C)
        self._rows: _Rows | None = None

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

    def advance(self, progress: SolverState, count: int) -> SolverState:
        end = progress.steps + count
        while progress.steps < end and not progress.optimal:
            round_end = progress.round.first_step + ROUND
            progress = self._take_steps(progress, min(end, round_end) - progress.steps)
            if progress.optimal or progress.steps == round_end:
                progress = self._begin_round(
                    progress.steps, progress.all_betas(), self.all_residuals(progress), progress.move
                )
        return progress

    def _take_steps(self, progress: SolverState, count: int) -> SolverState:
        active, epsilon, tolerance = progress.round.active, self.epsilon, self.tolerance
        if self._rows is None or not np.array_equal(self._rows.active, active):
            self._rows = _Rows(self.kernel, self.points, active)
        rows, residuals, betas = self._rows, progress.residuals.copy(), progress.betas.copy()
        lows, highs = self.lows[active], self.highs[active]
        rising, falling = self._offsets(betas, active)
        gains, violations, scratch = np.empty((3, len(active)))
        add, subtract, multiply = np.add, np.subtract, np.multiply
        between_pauses = max(1_000_000 // (len(active) * (self.points.shape[1] + 8) + 4000), 1)
        taken = 0
        while True:
            if taken % between_pauses == 0:
                pause_point()
            # The point with most to gain, and the partner that would add most to the dual: violation² / curvature.
            i = int(add(residuals, rising, gains).argmax())
            gain = gains.item(i)
            subtract(gain, add(residuals, falling, violations), violations)
            j = int(multiply(violations, rows.steepness(i), scratch).argmax())
            violation = violations.item(j)
            optimal = violation < tolerance and violations.item(violations.argmax()) < tolerance
            if optimal or taken == count:
                break

            row_i, row_j, old_i, old_j = rows[i], rows[j], betas.item(i), betas.item(j)
            curvature = rows.diagonal[i] + rows.diagonal[j] - 2 * row_i.item(j)
            # A multiplier stops at its bound, or at 0, where the slope of ε·|β| changes.
            stop_i, stop_j = 0.0 if old_i < 0 else highs.item(i), 0.0 if old_j > 0 else lows.item(j)
            room_i, room_j = stop_i - old_i, old_j - stop_j
            size = min(violation / curvature if curvature > 0 else math.inf, room_i, room_j)
            betas[i] = new_i = stop_i if size >= room_i * (1 - 1e-14) else old_i + size
            betas[j] = new_j = stop_j if size >= room_j * (1 - 1e-14) else old_j - size
            last = i, j, gain, residuals.item(j) + falling.item(j)
            subtract(residuals, multiply(subtract(row_i, row_j, scratch), size, scratch), residuals)

            for point, beta in ((i, new_i), (j, new_j)):  # `_offsets`, for just these two
                rising[point] = -math.inf if beta >= highs.item(point) else epsilon if beta < 0 else -epsilon
                falling[point] = math.inf if beta <= lows.item(point) else -epsilon if beta > 0 else epsilon
            taken += 1
        i, j, gain, cost = last
        move = Move(
            (int(active[i]), int(active[j])),
            (gain, cost),
            (old_i, old_j),
            (new_i, new_j),
            (room_i, room_j),
            (rows.diagonal[i], rows.diagonal[j]),
            row_i.item(j),
            curvature,
            size,
        )
        return SolverState(progress.round, progress.steps + taken, betas, residuals, optimal, move)

    def all_residuals(self, progress: SolverState) -> Floats:
        start, active = progress.round, progress.round.active
        if len(active) == len(self.points):
            return progress.residuals
        changes = progress.betas - start.betas[active]
        moved, aside = np.flatnonzero(changes), np.ones(len(self.points), dtype=bool)
        aside[active] = False
        residuals = start.residuals.copy()
        residuals[active] = progress.residuals
        residuals[aside] -= self.kernel.sums(self.points[active[moved]], changes[moved], self.points[aside])
        return residuals

    def bias(self, progress: SolverState) -> float:
        """The mean of what the points on the margin ask for; with none there, the middle of what is allowed."""
        rising, falling = self._offsets(progress.betas, progress.round.active)
        gains, costs = progress.residuals + rising, progress.residuals + falling
        free = (progress.betas != 0) & (np.abs(progress.betas) < self.C)
        return float(gains[free].mean() if free.any() else (gains.max() + costs.min()) / 2)

    def slacks(self, errors: Floats) -> Floats:
        """How far each point is inside the margin or outside the tube, given y − f."""
        return np.maximum(self.targets * errors if self.classifies else np.abs(errors) - self.epsilon, 0.0)

    def bounds(self, progress: SolverState) -> Bounds:
        betas, residuals = progress.all_betas(), self.all_residuals(progress)
        half_norm = float(betas @ (self.targets - residuals)) / 2
        return Bounds(
            half_norm + self.C * float(self.slacks(residuals - self.bias(progress)).sum()),
            float(betas @ self.targets - self.epsilon * np.abs(betas).sum()) - half_norm,
        )


class _Rows(dict[int, Floats]):
    """Rows of the kernel matrix among the active points, computed when first asked for."""

    def __init__(self, kernel: Kernel, points: Floats, active: Ints) -> None:
        self.active, self._points = active, points[active]
        self._columns, self._diagonal = kernel.against(self._points), kernel.diagonal(self._points)
        self.diagonal: list[float] = self._diagonal.tolist()
        self._flat = 1e-15 * float(np.abs(self._diagonal).max()) + 1e-200
        self._steepness: dict[int, Floats] = {}

    def __missing__(self, i: int) -> Floats:
        if 2 * len(self) * len(self.active) > _CACHED_VALUES:
            self.clear()
            self._steepness.clear()
        row = self[i] = self._columns(self._points[i : i + 1])[0]
        return row

    def steepness(self, i: int) -> Floats:
        """1 / √curvature, for point i with each partner. It only ranks them."""
        row = self._steepness.get(i)
        if row is None:
            row = self[i] * -2.0
            row += self._diagonal
            row += self.diagonal[i]
            np.sqrt(np.maximum(row, self._flat, out=row), out=row)
            row = self._steepness[i] = np.reciprocal(row, out=row)
        return row
