"""The line that marks, on a chart of scores, what a model that ignores the inputs would get."""

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from gui.drawing.plot import Plot
from gui.drawing.strokes import RIGHT, pen, segment, write
from gui.widgets.theme import theme


def draw_baseline(painter: QPainter, plot: Plot, height: float, words: str = "baseline") -> None:
    """`height` is in the plot's units. Nothing is drawn if it is undefined or out of view."""
    y, width = float(plot.to_pixels(np.array([0.0, height]))[1]), plot.area.width()
    if 0 <= y <= plot.area.height():
        segment(painter, (0, y), (width, y), pen(theme().muted, 1.0, dashed=True))
        top = y + 1 if y < plot.area.height() - 16 else y - 15
        write(painter, QRectF(0, top, width - 10, 14), words, theme().muted, 11, RIGHT)
