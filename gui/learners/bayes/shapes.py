"""Bells in pixels, for the canvas and for the page."""

import numpy as np
from pyqtgraph.functions import create_qpolygonf, ndarray_from_qpolygonf
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPainter

from engine.arrays import Floats
from engine.explain.expression import Mark
from gui.drawing.strokes import pen, polyline
from gui.widgets.spotlight import Spotlight
from gui.widgets.theme import class_colour, theme

CROWD = 8  # with more classes than this, only a lit one is drawn in full


def is_lit(spotlight: Spotlight, source: int, label: int) -> bool:
    return spotlight.lights(Mark("class", label)) or spotlight.lights(Mark("likelihood", (source, label)))


def fill_outline(painter: QPainter, pixels: Floats, colour: QColor) -> None:
    polygon = create_qpolygonf(len(pixels))
    ndarray_from_qpolygonf(polygon)[:] = np.clip(pixels, -20_000, 20_000)
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)  # slow, and the edge is faint or drawn over
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colour)
    painter.drawPolygon(polygon)
    painter.restore()


def draw_outline(painter: QPainter, pixels: Floats, class_id: int, lit: bool, width: float) -> None:
    if lit:
        polyline(painter, pixels, pen(theme().glow, 7))
    polyline(painter, pixels, pen(class_colour(class_id), width))


def distance_to(pixels: Floats, pixel: Floats) -> float:
    """From a pixel to the line through `pixels`, which may be broken by NaN."""
    starts, moves = pixels[:-1], np.diff(pixels, axis=0)
    with np.errstate(all="ignore"):
        along = np.clip(((pixel - starts) * moves).sum(axis=1) / (moves * moves).sum(axis=1), 0, 1)
        gaps = np.hypot(*(starts + along[:, None] * moves - pixel).T)
    return float(np.fmin.reduce(gaps, initial=np.inf))
