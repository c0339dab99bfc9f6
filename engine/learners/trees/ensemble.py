"""Models that add up the votes of trees, and runs that add one tree a step."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, ClassVar, TypeVar

import numpy as np

from ...arrays import Array, Floats, Ints
from ...core.model import ProbabilityModel
from ...core.roles import Cell
from ...core.run import Run, State, Units
from ...data.grid import Grid
from ...data.problem import Problem
from ...errors import InputError
from ...explain.explanation import Formula
from ...explain.expression import Mark
from ...explain.notation import counted
from ...lazy import lazy
from ...pausing import chunks, pause_point
from ...recent import Recent
from .criteria import Criterion
from .explain import question
from .grower import Grower, Limits
from .model import Tree, batches, descend, shares_of
from .regions import fill, mark_corners
from .settings import check_rows

MOST_BYTES = 2 * 2**30
_CHECKPOINT_BYTES = 16 * 2**20
_ROWS_AT_ONCE = 30_000
_KEPT_TALLIES = 4


@dataclass(frozen=True, eq=False)
class Member:
    tree: Tree
    votes: Floats  # (nodes, outputs that it votes on): what a row that ends in each node adds to the totals
    column: int = 0  # the first of those outputs
    say: float = 1.0  # the factor that its votes carry


def member_mark(position: int) -> Mark:
    return Mark("member", int(position))


def evenly(votes: Any, scale: float = 1.0) -> Any:
    """Rounded in the 13th digit to a common grain. Sums of such votes are exact, so a tie is a tie in any order."""
    grain = 2.0 ** (np.ceil(np.log2(scale)) - 40)
    return np.rint(votes / grain) * grain


def add_votes(totals: Floats, members: Sequence[Member], prepared: Floats) -> None:
    """`totals` is shaped (outputs, rows)."""
    trees = [member.tree for member in members]
    width = prepared.shape[1] + (members[0].votes.shape[1] if members else 0)
    for rows in chunks(len(prepared), min(_ROWS_AT_ONCE, 400_000 // width)):
        part = np.ascontiguousarray(prepared[rows])
        for batch in batches(trees, len(part) * (1 + width // 16)):
            for member, leaves in zip(members[batch], descend(trees[batch], part), strict=True):
                votes = member.votes.take(leaves, axis=0).T
                totals[member.column : member.column + len(votes), rows] += votes


def add_corners(corners: Floats, members: Sequence[Member], grid: Grid) -> None:
    trees = [member.tree for member in members]
    for batch in batches(trees):
        votes = np.concatenate([member.votes for member in members[batch]])
        mark_corners(corners, trees[batch], votes, np.array([member.column for member in members[batch]]), grid)


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class EnsembleModel(ProbabilityModel):
    members: tuple[Member, ...]
    baseline: Floats  # what is predicted, or scored, before any tree

    title: ClassVar[str]

    @abstractmethod
    def conclude(self, totals: Floats) -> Floats:
        """From the sums of the votes, shaped (len(baseline), rows), to outputs shaped (rows, outputs)."""

    @property
    def rows_at_once(self) -> int:
        return min(_ROWS_AT_ONCE, 400_000 // len(self.baseline), 4 * super().rows_at_once)

    def totals(self, prepared: Floats) -> Floats:
        totals = np.zeros((len(self.baseline), len(prepared)))
        add_votes(totals, self.members, prepared)
        return totals

    def compute(self, prepared: Floats) -> Floats:
        return self.conclude(self.totals(prepared))

    def grid_outputs(self, grid: Grid) -> Floats:
        if grid.axes is None:
            return super().grid_outputs(grid)
        corners = np.zeros((len(self.baseline), len(grid.ys) + 1, len(grid.xs) + 1))
        add_corners(corners, self.members, grid)
        return self.surface(fill(corners), grid)

    def surface(self, totals: Floats, grid: Grid) -> Floats:
        return self.conclude(totals.reshape(len(totals), -1)).reshape(*grid.shape, -1)

    def ballots(self, prepared: Floats) -> tuple[Ints, Floats]:
        """For one row: the leaf that it reaches in each member, and their votes, shaped (members, outputs)."""
        trees, votes = [member.tree for member in self.members], np.zeros((len(self.members), len(self.baseline)))
        leaves = np.zeros(len(trees), dtype=int)
        for batch in batches(trees):
            leaves[batch] = descend(trees[batch], prepared[None])[:, 0]
        for member, leaf, row in zip(self.members, leaves, votes, strict=True):
            row[member.column : member.column + member.votes.shape[1]] = member.votes[leaf]
        return leaves, votes

    def credit(self, member: Member) -> Floats:
        """What a member adds to each input's importance."""
        return member.say * shares_of(member.tree.decreases(len(self.schema.preparation.features)))

    @lazy
    def importances(self) -> Floats:
        """Each prepared input's share of all the impurity that the questions remove."""
        return shares_of(sum(map(self.credit, self.members), np.zeros(len(self.schema.preparation.features))))

    def output_name(self, position: Any) -> str:
        return "ŷ" if self.classes is None else f"P({self.class_name(position)})"

    def baseline_formulas(self) -> tuple[Formula, ...]:
        remark = "the training mean" if self.classes is None else "its share of the training points"
        return tuple(Formula(self.output_name(k), value, remark=remark) for k, value in enumerate(self.baseline[:3]))

    def describe(self) -> str:
        return f"{self.title} of {counted(len(self.members), 'tree')}"


class Tally:
    """The sum over the first so many members, for any number, from checkpoints and the latest answer."""

    def __init__(self, shape: tuple[int, ...], add: Callable[[Floats, Sequence[Member]], None], most: int) -> None:
        self._add, self._checkpoints = add, [np.zeros(shape)]
        self._stride = max(32, most * self._checkpoints[0].nbytes // _CHECKPOINT_BYTES)
        self._latest = 0, self._checkpoints[0]

    def upto(self, members: Sequence[Member], count: int) -> Floats:
        """Not to be written to."""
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
    """The run keeps each tree once. A state only says how many of them it has."""

    units = Units("tree")
    share_in_sample = 1.0  # of the rows, for one tree
    baseline: Floats

    def __init__(self, problem: Problem, criterion: Criterion, limits: Limits, trees: int, outputs: int) -> None:
        """`outputs` counts the numbers that a node keeps for its value and its votes."""
        check_rows(problem)
        leaves = min(len(problem) // limits.in_leaf, 2 ** min(limits.depth or 30, 30))
        needed = trees * 2 * leaves * 8 * (outputs + 6) * self.share_in_sample
        if needed > MOST_BYTES:
            raise InputError(
                f"{trees:,} trees on {len(problem):,} rows could need {needed / 2**30:.1f} GB, and the limit is "
                f"{MOST_BYTES // 2**30} GB. Use fewer trees, a smaller depth or more points a leaf."
            )
        super().__init__(problem)
        self.prepared = np.ascontiguousarray(self.prepared)
        self.grower, self._trees = Grower(self.prepared, criterion, limits), trees
        self.members: list[Member] = []
        self.end: State | None = None  # set by `extend` if the run stops before its limit
        self._tallies = Recent[Tally](_KEPT_TALLIES)

    @abstractmethod
    def extend(self) -> None:
        """Append at least one member, all at once."""

    @abstractmethod
    def emphasis(self, position: int) -> Array:
        """What a member saw of each training row: times drawn, weight or residual."""

    @property
    def limit(self) -> int:
        return self._trees

    def first(self) -> State:
        return State()

    def advance(self, state: State, count: int) -> State:
        index = min(state.index + count, self.limit)
        while len(self.members) < index and self.end is None:
            pause_point()
            self.extend()
        return self.end if self.end and self.end.index <= index else State(index=index)

    def parts(self, state: State) -> dict[str, Any]:
        """The fields that every ensemble's model has."""
        members = tuple(self.members[: state.index])
        return {"schema": self.schema, "status": state.status, "members": members, "baseline": self.baseline}

    def prior(self) -> Floats:
        """The class shares, or the mean."""
        target = self.problem.target
        return np.bincount(target) / len(target) if self.problem.class_count else np.array([target.mean()])

    def totals(self, count: int, prepared: Floats) -> Floats:
        """The sums of the first members' votes, shaped (outputs, rows)."""
        shape, add = (len(self.baseline), len(prepared)), partial(add_votes, prepared=prepared)
        return self._tallies.get_for(prepared, lambda: Tally(shape, add, self.limit)).upto(self.members, count)

    def outputs(self, state: State, prepared: Floats) -> Floats:
        return self.model(state).conclude(self.totals(state.index, prepared))

    def grid_outputs(self, state: State, grid: Grid) -> Floats:
        by_corners = grid.axes is not None
        shape = len(self.baseline), len(grid.ys) + by_corners, len(grid.xs) + by_corners
        add = partial(add_corners if by_corners else _add_at_points, grid=grid)
        sums = self._tallies.get(grid.key, lambda: Tally(shape, add, self.limit)).upto(self.members, state.index)
        return self.model(state).surface(fill(sums) if by_corners else sums, grid)

    def shown_member(self, state: State, focus: Mark | None) -> int:
        """The member that the user selected, if it exists yet, or else the newest."""
        if focus and focus.kind == "member" and isinstance(focus.key, int) and 0 <= focus.key < state.index:
            return focus.key
        return state.index - 1

    def tree_cells(self, position: int) -> list[Cell]:
        """For the Steps table: a member's first question, leaves and depth."""
        tree = self.members[position].tree
        return [question(self.schema, tree, 0) if tree.asks[0] else "", float(len(tree.leaves)), float(tree.height)]

    def shown_row(self, focus: Mark | None, otherwise: int) -> int:
        """The training row that the user selected, if any."""
        if focus and focus.kind == "row" and focus.key in self.problem.rows:
            return int((self.problem.rows == focus.key).argmax())
        return int(otherwise)


def _add_at_points(totals: Floats, members: Sequence[Member], grid: Grid) -> None:
    flat, across = totals.reshape(len(totals), -1), len(grid.xs)
    for band in chunks(len(grid.ys), 400_000 // (across * (len(grid.origin) + 8))):
        add_votes(flat[:, band.start * across : band.stop * across], members, grid.rows(band))
