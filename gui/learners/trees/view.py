"""The decision tree's tab."""

import numpy as np
from PySide6.QtGui import QPainter

from engine.arrays import Floats
from engine.explain.expression import Mark
from engine.learners.trees import DecisionTree
from engine.learners.trees.pictures import growing_tree, tree_importances
from engine.playback.frames import Picture, Probe
from gui.drawing.strokes import pen, segments
from gui.learners.trees.diagram import TreeDiagram
from gui.learners.trees.gains import GainsPage
from gui.learners.trees.regions import draw_regions, highlighted_nodes, leaf_mark
from gui.tab.canvas.canvas import Canvas
from gui.tab.context import TabContext
from gui.tab.view import LearnerView, Page
from gui.widgets.theme import theme


class TreePage(TreeDiagram, Page):
    id = "tree"
    title = "Tree"
    hint = "Click a node for its sums. Scroll or drag to see more."

    def __init__(self, canvas: Canvas) -> None:
        super().__init__(canvas.context.spotlight, selects=True)
        self._canvas = canvas

    def show_picture(self, picture: Picture | None) -> None:
        self.show_tree(
            picture.answer(growing_tree) if picture else None,
            highlighted_nodes(picture, self._canvas) if picture else [],
        )


class TreeView(LearnerView):
    title = "Tree"
    heading = "Inside the tree"
    learners = (DecisionTree(),)
    opens_finished = True
    draws_boundary = False

    def __init__(self, context: TabContext, canvas: Canvas) -> None:
        super().__init__(context, canvas)
        self.tree_page, self.gains_page = TreePage(canvas), GainsPage(context)
        self.pages = self.tree_page, self.gains_page
        self.impurity = tree_importances
        context.changed.connect(self._forget_node)

    def _forget_node(self) -> None:
        """In another tree the same number is another node."""
        spotlight = self.context.spotlight
        if spotlight.selected and spotlight.selected.kind == "node":
            spotlight.select(None)

    def probes(self) -> list[Probe]:
        return [Probe(growing_tree)]

    def suits_labels(self, picture: Picture) -> bool:
        shown = picture.answer(growing_tree)
        return shown is not None and shown.boxes is not None

    def draw_under(self, painter: QPainter, picture: Picture) -> None:
        shown, canvas = picture.answer(growing_tree), self.canvas
        if shown is None:
            return
        draw_regions(painter, canvas, shown, highlighted_nodes(picture, canvas))
        node = picture.explanation.marked("node")[0]
        for key in self.context.spotlight.lit("threshold"):
            ends = (
                shown.trial_cut(node, key, canvas.shown) if isinstance(node, int) and isinstance(key, tuple) else None
            )
            if ends is not None:
                start, end = np.split(canvas.to_pixels(ends), 2)
                segments(painter, start, end, pen(theme().glow, 7))
                segments(painter, start, end, pen(theme().ink, 1.5, dashed=True))

    def mark_at(self, place: Floats, picture: Picture) -> Mark | None:
        return leaf_mark(picture.answer(growing_tree), place)

    def legend(self, picture: Picture) -> str:
        shown, nodes = picture.answer(growing_tree), highlighted_nodes(picture, self.canvas)
        if shown is None or not len(shown.cuts(np.array(nodes, dtype=int), self.canvas.shown)[0]):
            return ""
        if len(nodes) > 1:
            return "bold: the questions asked"
        return "bold: this question" if shown.tree.asks[nodes].all() else "dashed: not asked"
