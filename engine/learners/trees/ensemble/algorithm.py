"""The run of an ensemble. Each kind of ensemble supplies `extend`, which grows the next tree."""

import math
from abc import abstractmethod
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, TypeVar

import numpy as np

from ....arrays import Array, Floats
from ....core.run import Run, State, Units
from ....data.grid import Grid
from ....data.problem import Problem
from ....errors import InputError
from ....pausing import chunks, pause_point
from ....recent import Recent
from ..candidates import NodeSearch
from ..criteria import SQUARED_ERROR
from ..growing import Grower
from ..regions import fill
from ..search import Rules
from ..settings import (
    check_rows,
)
from .model import EnsembleModel, Member, add_corners, add_votes

MOST_BYTES = 2 * 2**30
_CHECKPOINT_BYTES = 16 * 2**20
_KEPT_TOTALS = 4


def rounded_for_sums(votes: Any, scale: float = 1.0) -> Any:
    """Votes rounded to a multiple of about `scale` / 2⁴⁰. Their sums are exact, so a tie is a tie in any order."""
    unit = 2.0 ** (math.ceil(math.log2(scale)) - 40)
    return np.rint(votes / unit) * unit


class RunningTotals:
    """The sum of the first n members' votes, for any n. It goes on from a checkpoint, or from the latest answer."""

    def __init__(self, shape: tuple[int, ...], add: Callable[[Floats, Sequence[Member]], None], most: int) -> None:
        self._add, self._checkpoints = add, [np.zeros(shape)]
        self._stride = max(32, most * self._checkpoints[0].nbytes // _CHECKPOINT_BYTES)
        self._latest = 0, self._checkpoints[0]

    def upto(self, members: Sequence[Member], count: int) -> Floats:
        """The sum over the first `count` members. The caller must not write to it."""
        passed = min(count // self._stride, len(self._checkpoints) - 1)
        done, totals = passed * self._stride, self._checkpoints[passed]
        if done <= self._latest[0] <= count:
            done, totals = self._latest
        while done < count:
            stop = min(count, done + self._stride - done % self._stride)
            totals = totals.copy()
            self._add(totals, members[done:stop])
            self._latest = done, totals = stop, totals
            if done == len(self._checkpoints) * self._stride:
                self._checkpoints.append(totals)
            pause_point()
        return totals


E = TypeVar("E", bound=EnsembleModel)


class EnsembleRun(Run[State, E]):
    """A run that adds one tree at each step. It keeps the trees, and a state only says how many of them it has."""

    units = Units("tree")
    share_in_sample = 1.0  # of the rows, for one tree
    baseline: Floats

    def __init__(self, problem: Problem, rules: Rules, trees: int, outputs: int, class_weight: str | None) -> None:
        """`trees` is the most that the run can grow. `outputs` counts the numbers in a node's value and votes."""
        check_rows(problem)
        leaves = min(len(problem) // rules.min_samples_leaf, 2 ** min(rules.max_depth, 30))
        needed = trees * 2 * leaves * 8 * (outputs + 6) * self.share_in_sample
        if needed > MOST_BYTES:
            raise InputError(
                f"{trees:,} trees on {len(problem):,} rows could need {needed / 2**30:.1f} GB, and the limit is "
                f"{MOST_BYTES // 2**30} GB. Use fewer trees, a smaller depth or more points per leaf."
            )
        super().__init__(problem, class_weight=class_weight)
        self.prepared = np.ascontiguousarray(self.prepared)
        self.grower = Grower(self.prepared, 0 if rules.criterion == SQUARED_ERROR else problem.class_count, rules)
        self._trees = trees
        self.members: list[Member] = []
        self.end: State | None = None  # set by `extend` if the run stops before its limit
        self._totals = Recent[RunningTotals](_KEPT_TOTALS)

    @abstractmethod
    def extend(self, wanted: int) -> None:
        """Append at least one member. The caller will go on until there are `wanted`."""

    @property
    def limit(self) -> int:
        return self._trees

    def first(self) -> State:
        return State()

    def advance(self, state: State, count: int) -> State:
        index = min(state.index + count, self.limit)
        while len(self.members) < index and self.end is None:
            pause_point()
            self.extend(index)
        return self.end if self.end and self.end.index <= index else State(index=index)

    def model_fields(self, state: State) -> dict[str, Any]:
        """The fields that every ensemble's model has."""
        members = tuple(self.members[: state.index])
        return {"schema": self.schema, "status": state.status, "members": members, "baseline": self.baseline}

    def root_search(
        self, position: int, targets: Array, weights: Array | None, seed: int | np.integer = 0
    ) -> NodeSearch:
        """The questions that a member's root chose from, given what the member was grown on."""
        return NodeSearch(
            self.grower, self.grower.sample(targets, weights), self.prepared, self.members[position].tree, 0, seed
        )

    def prior(self) -> Floats:
        """The class shares, which class weights make equal, or the mean."""
        target = self.problem.target
        if self.class_weights:
            return np.full(self.problem.class_count, 1 / self.problem.class_count)
        return np.bincount(target) / len(target) if self.problem.class_count else np.array([target.mean()])

    def totals(self, count: int, prepared: Floats) -> Floats:
        """The sums of the first members' votes, shaped (outputs, rows)."""
        shape, add = (len(self.baseline), len(prepared)), partial(add_votes, prepared=prepared)
        return self._totals.get_for(prepared, lambda: RunningTotals(shape, add, self.limit)).upto(self.members, count)

    def outputs(self, state: State, prepared: Floats) -> Floats:
        return self.model(state).from_totals(self.totals(state.index, prepared))

    def grid_outputs(self, state: State, grid: Grid) -> Floats:
        by_corners = grid.axes is not None
        shape = len(self.baseline), len(grid.ys) + by_corners, len(grid.xs) + by_corners
        add = partial(add_corners if by_corners else _add_at_points, grid=grid)
        sums = self._totals.get(grid.key, lambda: RunningTotals(shape, add, self.limit)).upto(self.members, state.index)
        return self.model(state).surface(fill(sums) if by_corners else sums, grid)


def _add_at_points(totals: Floats, members: Sequence[Member], grid: Grid) -> None:
    flat, across = totals.reshape(len(totals), -1), len(grid.xs)
    for band in chunks(len(grid.ys), 400_000 // (across * (len(grid.origin) + 8))):
        add_votes(flat[:, band.start * across : band.stop * across], members, grid.rows(band))
