"""Bells in pixels, for the canvas and for the page."""

from PySide6.QtGui import QColor, QPainter

from engine.arrays import Floats
from engine.explain.expression import Mark
from gui.drawing.strokes import pen, polygon, polyline, unsmoothed
from gui.widgets.spotlight import Spotlight
from gui.widgets.theme import class_colour, theme

CROWD = 8  # with more classes than this, only a lit one is drawn in full


def is_lit(spotlight: Spotlight, source: int, label: int) -> bool:
    return spotlight.lights(Mark("class", label)) or spotlight.lights(Mark("likelihood", (source, label)))


def fill_outline(painter: QPainter, pixels: Floats, colour: QColor) -> None:
    with unsmoothed(painter):  # the edge is faint or drawn over
        polygon(painter, pixels, colour)


def draw_outline(painter: QPainter, pixels: Floats, class_id: int, lit: bool, width: float) -> None:
    if lit:
        polyline(painter, pixels, pen(theme().glow, 7))
    polyline(painter, pixels, pen(class_colour(class_id), width))
