"""A model that adds up the votes of trees."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import ClassVar

import numpy as np

from ....arrays import Floats
from ....core.model import ProbabilityModel
from ....data.grid import Grid
from ....explain.notation import counted
from ....lazy import lazy
from ....pausing import chunks, pause_point
from ..regions import fill, mark_corners
from ..tree import Tree, shares_of

_ROWS_AT_ONCE = 30_000


@dataclass(frozen=True, eq=False)
class Member:
    """One tree of an ensemble, with its votes."""

    tree: Tree
    votes: Floats  # (nodes, outputs that it votes on): what a row that ends in each node adds to the totals
    column: int = 0  # the first of those outputs
    alpha: float = field(default=1.0, metadata={"saved_as": "say"})  # the factor in its votes: α, or the learning rate

    @property
    def columns(self) -> slice:
        """The outputs that it votes on."""
        return slice(self.column, self.column + self.votes.shape[1])


def add_votes(totals: Floats, members: Sequence[Member], prepared: Floats) -> None:
    """Add the members' votes for some rows to `totals`, which is shaped (outputs, rows)."""
    for rows in chunks(len(prepared), min(_ROWS_AT_ONCE, 400_000 // (prepared.shape[1] + len(totals)))):
        part = np.ascontiguousarray(prepared[rows])
        for member in members:
            pause_point()
            totals[member.columns, rows] += member.votes.take(member.tree.leaf_of(part), axis=0).T


def add_corners(corners: Floats, members: Sequence[Member], grid: Grid) -> None:
    """Add the members' votes on a grid, in the form that `mark_corners` describes."""
    for member in members:
        pause_point()
        mark_corners(corners[member.columns], member.tree, member.votes, grid)


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class EnsembleModel(ProbabilityModel):
    """A model that adds up the votes of its trees."""

    members: tuple[Member, ...]
    baseline: Floats  # what is predicted, or scored, before any tree

    title: ClassVar[str]

    @abstractmethod
    def from_totals(self, totals: Floats) -> Floats:
        """The outputs, shaped (rows, outputs), from the sums of the votes, shaped (len(baseline), rows)."""

    @property
    def rows_at_once(self) -> int:
        return min(_ROWS_AT_ONCE, 400_000 // len(self.baseline), 4 * super().rows_at_once)

    def totals(self, prepared: Floats) -> Floats:
        totals = np.zeros((len(self.baseline), len(prepared)))
        add_votes(totals, self.members, prepared)
        return totals

    def compute(self, prepared: Floats) -> Floats:
        return self.from_totals(self.totals(prepared))

    def grid_outputs(self, grid: Grid) -> Floats:
        if grid.axes is None:
            return super().grid_outputs(grid)
        corners = np.zeros((len(self.baseline), len(grid.ys) + 1, len(grid.xs) + 1))
        add_corners(corners, self.members, grid)
        return self.surface(fill(corners), grid)

    def surface(self, totals: Floats, grid: Grid) -> Floats:
        """The outputs on a grid, from the sums of the votes there."""
        return self.from_totals(totals.reshape(len(totals), -1)).reshape(*grid.shape, -1)

    def votes_for(self, prepared: Floats) -> Floats:
        """Each member's votes for one row, shaped (members, outputs)."""
        votes = np.zeros((len(self.members), len(self.baseline)))
        for member, own in zip(self.members, votes, strict=True):
            add_votes(own[:, None], [member], prepared[None])
        return votes

    def importance_in(self, member: Member) -> Floats:
        """What a member adds to each input's importance."""
        return member.alpha * shares_of(member.tree.decreases(len(self.schema.preparation.features)))

    @lazy
    def importances(self) -> Floats:
        """Each prepared input's share of all the impurity that the questions remove."""
        return shares_of(sum(map(self.importance_in, self.members), np.zeros(len(self.schema.preparation.features))))

    def describe(self) -> str:
        return f"{self.title} of {counted(len(self.members), 'tree')}"
