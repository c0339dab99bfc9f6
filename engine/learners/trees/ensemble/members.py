"""How the trees of an ensemble are shown. Each kind of ensemble registers a subclass of `MemberPictures`."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import singledispatch
from typing import Any, Generic, TypeVar

import numpy as np

from ....arrays import Array, Floats, Ints
from ....data.viewport import Viewport
from ....pictures.surface import canvas_grid, distinct_places
from ....playback.frames import Scene
from ..regions import paint
from ..tree import Tree
from .algorithm import EnsembleRun

R = TypeVar("R", bound=EnsembleRun[Any])


class CanvasPlane:
    """A grid over the canvas, on which any number of trees can be painted."""

    def __init__(self, scene: Scene, viewport: Viewport, cells: int) -> None:
        self.xs, self.ys, self._grid = canvas_grid(scene, viewport, cells)
        self._examples, dataset = None, scene.dataset
        if dataset.projection.is_banded(dataset):  # an axis shows labels, which a `Grid` cannot follow
            places, self._cells = distinct_places(dataset, self.xs, self.ys)
            self._examples = scene.run.schema.preparation.apply(dataset.projection.rows_at(dataset, places))

    def paint(self, tree: Tree, values: Array) -> Array:
        """From one value for each node, that of the leaf in each cell. Shaped (ys, xs); a curve has one row."""
        if self._examples is not None:
            return values[tree.leaf_of(self._examples)][self._cells]
        return paint(tree, values[:, None], self._grid)[..., 0].astype(values.dtype)


@dataclass(frozen=True, eq=False)
class RowMarks:
    """Marks on the training rows that show what one tree learned from. Rows are given by their places in the data."""

    rows: Ints
    areas: Floats  # of a halo for each; that of an ordinary point's marker is about 1
    legend: str
    signs: Floats | None = None
    left_out: Ints | None = None
    predictions: Floats | None = None  # on a curve: what each residual is measured from


class MemberPictures(ABC, Generic[R]):
    """What differs between ensembles in their pictures. The defaults suit trees that are each a model on their own."""

    weighs_rows = False

    def __init__(self, run: R, scene: Scene) -> None:
        self.run, self.scene, self.shows_curve = run, scene, scene.dataset.projection.shows_curve
        self.signed = not run.problem.class_count  # the trees give numbers, not classes
        self.neutral = float(run.baseline[0])  # the number that is neither high nor low

    @abstractmethod
    def row_marks(self, position: int, selected: bool) -> RowMarks | None:
        """What a tree learned from. `selected` is false for a tree that is shown only because it is the newest."""

    def heights(self, values: Floats, viewport: Viewport) -> Floats:
        """The heights of a tree's curve in its thumbnail, from 0 to 1."""
        return ((values - viewport.bottom) / viewport.size[1]).clip(0, 1)

    def curve(self, position: int, plane: CanvasPlane) -> Floats:
        """The curve to draw on the canvas for one tree."""
        member = self.run.members[position]
        return plane.paint(member.tree, member.votes[:, 0])[0]

    def caption(self, position: int) -> str:
        """What the canvas shows for one tree."""
        return f"Tree {position + 1} alone"

    def remark(self, position: int) -> str:
        """Text to follow a tree's number of leaves and its depth."""
        return ""

    def bar_lengths(self) -> Floats | None:
        """The length of a bar under each thumbnail, from 0 to 1, if the trees' votes differ in weight."""
        return None

    def chart(self, count: int) -> tuple[str, dict[str, Floats]] | None:
        """A title, and curves shaped (points, 2) over the first `count` trees."""
        return None


@singledispatch
def member_pictures(run: Any, scene: Scene) -> MemberPictures[EnsembleRun[Any]]:
    """The `MemberPictures` that is registered for this kind of run."""
    raise NotImplementedError


def by_tree(figures: list[float]) -> Floats:
    """The points of a curve with one figure for each tree."""
    return np.column_stack([np.arange(1, len(figures) + 1), figures])
