"""A decision tree's model. It predicts the class shares, or the mean, of the training rows in a row's leaf."""

from dataclasses import dataclass

from ...arrays import Floats, Ints
from ...core.class_weights import weighted_loss
from ...core.losses import Loss
from ...core.model import ProbabilityModel
from ...data.grid import Grid
from ...explain.notation import counted
from ...lazy import lazy
from .regions import paint
from .step_order import tree_at
from .tree import Tree, shares_of


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class TreeModel(ProbabilityModel):
    """A tree at one step. All steps share the grown tree, whose nodes ask from step `added` until `removed`."""

    grown: Tree
    added: Ints
    removed: Ints
    step: int

    @lazy
    def tree(self) -> Tree:
        return tree_at(self.grown, self.added, self.removed, self.step)

    @property
    def depth(self) -> int:
        return self.tree.height

    @property
    def leaf_count(self) -> int:
        return len(self.tree.leaves)

    @property
    def importances(self) -> Floats:
        """Each prepared input's share of all the impurity that the questions remove."""
        return shares_of(self.tree.decreases(len(self.schema.preparation.features)))

    @property
    def loss(self) -> Loss:
        return weighted_loss(super().loss, self.schema.class_weights)

    def compute(self, prepared: Floats) -> Floats:
        return self.tree.value.take(self.tree.leaf_of(prepared), axis=0)

    def grid_outputs(self, grid: Grid) -> Floats:
        return paint(self.tree, self.tree.value, grid)

    def describe(self) -> str:
        return f"Decision tree of depth {self.depth} with {counted(self.leaf_count, 'leaf', 'leaves')}"
