"""One tree as its views draw it: nodes in a diagram, rectangles on the canvas, and the gains behind a question."""

from dataclasses import dataclass, replace

import numpy as np

from ...arrays import Floats, Ints
from ...core.model import Schema
from ...data.grid import Grid
from ...data.viewport import Viewport
from ...explain.expression import Mark
from ...explain.notation import figure, percent
from ...lazy import lazy
from ...picking import leading
from ...pictures.surface import canvas_grid
from ...playback.frames import Scene
from .algorithm import TreeRun
from .candidates import InputScan
from .explain.steps import shown_node
from .formulas import answer, branches, points, question, yes_is_second
from .gains import ColumnGain, gains_by_column
from .layout import Outline
from .regions import boxes, multiway_boxes
from .step_order import NEVER
from .tree import Tree

_CURVE_POINTS = 150


@dataclass(frozen=True, eq=False)
class TreePicture:
    """What the diagram and the canvas need to draw a tree."""

    tree: Tree  # as it is at this step
    whole: Tree  # with every question that it has at any step
    outline: Outline  # of the whole tree, so that a node has the same place at every step
    boxes: Floats | None  # each node's left, right, bottom and top on the canvas; None if they are not rectangles
    answers: Floats  # (nodes, outputs): class shares, or one number
    neutral: float  # the number that is neither high nor low
    schema: Schema
    class_ids: Ints  # empty if the answers are numbers
    criterion: str
    axes: tuple[int, int | None] | None  # the inputs along the canvas
    weighted: bool = False  # a node's weight is a share of 1, not a count

    @classmethod
    def of(cls, scene: Scene, tree: Tree, answers: Floats, neutral: float, criterion: str) -> "TreePicture":
        grid = canvas_grid(scene, Viewport(0, 1, 0, 1), 1)[2]
        class_ids = scene.run.problem.class_ids if answers.shape[1] > 1 else np.arange(0)
        rectangles, axes = _rectangles(scene, tree, grid)
        schema = scene.run.schema
        outline = Outline(tree, yes_is_second(schema, tree))
        _ = outline.slots  # laid out here, on the worker
        return cls(tree, tree, outline, rectangles, answers, neutral, schema, class_ids, criterion, axes)

    @property
    def across(self) -> Floats:
        """Each node's place in the diagram of the whole tree."""
        return self.outline.across

    @lazy
    def reach(self) -> float:
        """How far from neutral the numbers go."""
        return float(np.abs(self.answers[self.whole.leaves] - self.neutral).max()) or 1.0

    def colours(self, nodes: Ints) -> Ints:
        """Each node's commonest class; for numbers, 1 above neutral and 0 below."""
        answers = self.answers[nodes]
        return self.class_ids[answers.argmax(axis=1)] if len(self.class_ids) else (answers[:, 0] > self.neutral) * 1

    def label(self, node: int) -> str:
        if self.tree.asks[node]:
            return question(self.schema, self.tree, node, digits=4)
        return answer(self.schema, self.answers[node], digits=3)

    def answers_below(self, node: int) -> dict[int, str]:
        """The answer that leads to each of a node's children."""
        return dict(branches(self.schema, self.tree, node))

    def size(self, node: int) -> str:
        return f"{percent(self.tree.weight[node])} weight" if self.weighted else points(self.tree, node)

    def details(self, node: int) -> str:
        tree, value = self.tree, self.answers[node]
        what = f"{question(self.schema, tree, node)}?" if tree.asks[node] else f"Leaf: {self.label(node)}."
        parts = [self.size(node), f"{self.criterion} {figure(tree.impurity[node])}"]
        if len(self.class_ids) and self.schema.classes is not None:
            held = [k for k in leading(value, 4) if value[k]]
            parts += [f"{self.schema.classes[k]} {percent(value[k])}" for k in held]
        return f"{what} {', '.join(parts)}"

    def box(self, node: int, viewport: Viewport) -> Viewport | None:
        """The part of a node's rectangle that is in view, and a little beyond."""
        if self.boxes is None:
            return None
        seen = Viewport(*_clipped(self.boxes[:, [node]], viewport)[:, 0].tolist())
        return seen if (seen.size > 0).all() else None

    def cuts(self, nodes: Ints, viewport: Viewport) -> tuple[Floats, Floats]:
        """The two ends of the line that each of these nodes' questions draws, for those in view."""
        if self.boxes is None:
            return np.empty((0, 2)), np.empty((0, 2))
        children = self.whole.children_of(nodes)
        own, parents = (_clipped(self.boxes[:, each], viewport) for each in (children, self.whole.parent[children]))
        seen = (own[0] < own[1]) & (own[2] < own[3])
        # A child draws its left side or its bottom, if that lies inside its parent.
        upright, level = own[:, seen & (own[0] > parents[0])], own[:, seen & (own[2] > parents[2])]
        return np.hstack([upright[[0, 2]], level[[0, 2]]]).T, np.hstack([upright[[0, 3]], level[[1, 2]]]).T

    def trial_cut(self, node: int, trial: tuple[int, float], viewport: Viewport) -> Floats | None:
        """The two ends of the line that another input and threshold would draw in a node."""
        region, (feature, threshold) = self.box(node, viewport), trial
        if region is None or self.axes is None or feature not in self.axes:
            return None
        if self.schema.preparation.features[feature].level is not None:
            return None
        ends = np.array(region).reshape(2, 2).T
        ends[:, self.axes.index(feature)] = threshold
        return ends

    def leaf_at(self, place: Floats) -> int | None:
        if self.boxes is None:
            return None
        left, right, bottom, top = self.boxes.take(self.tree.leaves, axis=1)
        inside = self.tree.leaves[(left < place[0]) & (place[0] <= right) & (bottom < place[1]) & (place[1] <= top)]
        return int(inside[0]) if len(inside) else None


def _rectangles(scene: Scene, tree: Tree, grid: Grid) -> tuple[Floats | None, tuple[int, int | None] | None]:
    """The nodes' boxes on the canvas, and the inputs along it."""
    preparation, dataset = scene.run.schema.preparation, scene.dataset
    logged = set(dataset.inputs.logged) & set(dataset.projection.columns)
    if tree.branches is None or dataset.projection.kind == "components" or logged:
        return None if grid.axes is None else boxes(tree, grid), grid.axes
    across, up = dataset.projection.across, dataset.projection.up
    axes = preparation.feature_of(across), None if up is None else preparation.feature_of(up)
    bands = np.zeros((2, len(preparation.features)))
    for source, first in zip((across, up), axes, strict=True):
        if source is not None and first is not None and (labels := dataset.inputs.labels(source)):
            edges = np.concatenate([[-np.inf], np.arange(1, len(labels)) - 0.5, [np.inf]])
            for column, label in enumerate(preparation.given_levels[source] or (), first):
                bands[:, column] = edges[labels.index(label) :][:2]
    return multiway_boxes(tree, grid.origin, axes, bands), axes


def _clipped(sides: Floats, viewport: Viewport) -> Floats:
    left, right, bottom, top = viewport.zoomed(1.02, viewport.centre)
    return np.concatenate([sides[:2].clip(left, right), sides[2:].clip(bottom, top)])


def growing_tree(scene: Scene) -> TreePicture:
    run = scene.run
    assert isinstance(run, TreeRun)

    def whole() -> TreePicture:
        tree = run.order.grown.keeping(run.order.added < NEVER)
        return TreePicture.of(scene, tree, tree.value, tree.value[0, 0], run.grower.criterion_name)

    return replace(scene.remember("whole tree", None, whole), tree=scene.step.model.tree)


@dataclass(frozen=True, eq=False)
class GainCurve:
    """The gain at each threshold of one input."""

    feature: int
    name: str
    low: float  # the input's least and greatest values in the node
    high: float
    places: Floats  # threshold and gain, shaped (thresholds, 2); of a long list, the best of each stretch
    gaps: Floats  # between the values either side of each threshold

    @property
    def peak(self) -> float:
        return float(self.places[:, 1].max(initial=0.0))

    def gap_at(self, threshold: float) -> float:
        """The gap that a threshold lies in. For one that a long list leaves out, the narrowest."""
        own = self.gaps[self.places[:, 0] == threshold]
        return float((own if len(own) else self.gaps).min(initial=np.inf))


@dataclass(frozen=True, eq=False)
class Gains:
    """The gains of every input in one node."""

    node: int
    title: str
    columns: list[ColumnGain]  # only if some input has labels
    curves: list[GainCurve]  # of the numbers; in order if they are few, else the best first
    winner: tuple[int, float, float] | None  # input, threshold and gain


def gains(scene: Scene, focus: Mark | None) -> Gains:
    run = scene.run
    assert isinstance(run, TreeRun)
    node = shown_node(run, scene.step.state, focus)
    return scene.remember("gains", node, lambda: _gains_at(run, node))


def _gains_at(run: TreeRun, node: int) -> Gains:
    tree, grower = run.order.grown, run.grower
    search = run.search_at(node)
    numbers = [place for place, each in enumerate(run.schema.preparation.features) if each.level is None]
    curves = [_gain_curve(run.schema, search.scan(feature)) for feature in numbers if tree.weight[node]]
    columns = gains_by_column(run.schema, search) if any(run.schema.preparation.levels) else []
    winner = (int(tree.feature[node]), tree.threshold[node], tree.gain[node]) if tree.asks[node] else None
    if len(curves) > 4:
        curves.sort(key=lambda curve: (not winner or curve.feature != winner[0], -curve.peak))
    where = f"depth {tree.depth[node]}" if node else "the root"
    title = f"Fall in {grower.criterion_name} for the {points(tree, node)} at {where}"
    drawn = f"; {grower.rules.max_features} drawn at random could win" if grower.rules.max_features else ""
    return Gains(node, title + drawn, columns, curves, winner)


def _gain_curve(schema: Schema, scan: InputScan) -> GainCurve:
    shown = _best_of_stretches(np.arange(len(scan.cuts)), scan.gains)
    thresholds, gaps = scan.thresholds(shown)
    name, places = schema.preparation.features[scan.feature].name, np.column_stack([thresholds, scan.gains[shown]])
    return GainCurve(scan.feature, name, scan.values[0], scan.values[-1], places, gaps)


def _best_of_stretches(cuts: Ints, gained: Floats) -> Ints:
    """Shorten a long list of thresholds, keeping the best of each stretch."""
    stretch = len(cuts) // _CURVE_POINTS
    if stretch < 2:
        return cuts
    table = np.pad(cuts, (0, -len(cuts) % stretch), mode="edge").reshape(-1, stretch)
    return table[np.arange(len(table)), gained[table].argmax(axis=1)]


def tree_importances(scene: Scene) -> Floats:
    return scene.step.model.importances
