"""A tree on the canvas: a line for each question, and the rectangle of a node."""

import numpy as np
from PySide6.QtGui import QPainter, QPen

from engine.arrays import Floats, Ints
from engine.explain.expression import Mark
from engine.learners.trees.formulas import node_mark
from engine.learners.trees.pictures import TreePicture
from engine.pictures.why import why
from engine.playback.frames import Picture
from gui.drawing.strokes import box, pen, segments, unsmoothed
from gui.tab.canvas.canvas import Canvas
from gui.widgets.theme import theme, translucent

_MOST_CUTS = 4000  # the later ones are too short to see


def highlighted_nodes(picture: Picture, canvas: Canvas) -> list[int]:
    """The path of "Why?", or else the step's node."""
    answer = picture.answer(why) if canvas.why_place else None
    return [node for node in (answer or picture).explanation.marked("node") if isinstance(node, int)]


def draw_regions(painter: QPainter, canvas: Canvas, shown: TreePicture, highlights: list[int]) -> None:
    colours, tree, curve = theme(), shown.tree, canvas.context.dataset.projection.shows_curve

    def cut(nodes: Ints, stroke: QPen) -> None:
        starts, ends = shown.cuts(nodes, canvas.shown)
        segments(painter, canvas.to_pixels(starts), canvas.to_pixels(ends), stroke)

    with unsmoothed(painter):
        if not curve:  # whose steps show the cuts
            cut(
                np.flatnonzero(tree.asks)[:_MOST_CUTS], pen(translucent(colours.ink, 0.4 if len(tree) < 1000 else 0.15))
            )
        lit = [node for node in canvas.context.spotlight.lit_indices("node") if node in tree.nodes]
        for node in dict.fromkeys([*highlights[-1:], *lit]):
            region = shown.box(node, canvas.shown)
            if region and node in lit:
                box(painter, canvas.to_rect(region), translucent(colours.glow, 0.22), pen(colours.glow, 3), 0)
            elif region and node:
                box(painter, canvas.to_rect(region), translucent(colours.ink, 0.04), pen(colours.muted), 0)
        for node in dict.fromkeys([*highlights, *lit]):
            # Dashes show a question that the tree has lost, or has yet to ask.
            cut(np.array([node]), pen(colours.ink, 2) if tree.asks[node] else pen(colours.ink, dashed=True))


def leaf_mark(shown: TreePicture | None, place: Floats) -> Mark | None:
    leaf = shown.leaf_at(place) if shown else None
    return node_mark(leaf) if leaf else None
