"""What is drawn on a cost's terrain: the paths of runs, a penalty's outline, and their labels."""

from itertools import product

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QFontMetricsF, QPainter

from engine.arrays import Floats
from engine.pictures.landscape import RunPosition
from engine.pictures.penalty import PenaltyTerrain
from engine.pictures.terrain import Terrain
from gui.drawing.markers import CIRCLE, stamp
from gui.drawing.plot import Plot
from gui.drawing.strokes import around, box, disc, pen, point, polygon, polyline, segment, segments, shaded_image, write
from gui.widgets.theme import font, theme, translucent

_FAR = 9999  # pixels
_FEW_STEPS = 30  # with more, dots would clog a noisy path
_PENALTY_COLOUR = "#0f9aa8"


def draw_terrain(painter: QPainter, plot: Plot, terrain: Terrain, scale: float = 1.0) -> None:
    painter.drawImage(plot.to_rect(terrain.viewport), shaded_image(terrain.shades, (theme().negative,), 0.3))
    polyline(painter, plot.to_pixels(terrain.lines), pen(translucent(theme().negative, 0.5), scale))


def near_pixels(plot: Plot, places: Floats) -> Floats:
    """Those that are far outside are brought nearer along the line from the corner, so directions are kept."""
    pixels = np.nan_to_num(plot.to_pixels(places), nan=0.0, posinf=1e300, neginf=-1e300)
    return pixels / np.maximum(np.abs(pixels).max(axis=-1, keepdims=True) / _FAR, 1)


def _visible_steps(plot: Plot, places: Floats) -> Floats:
    """The pixels of a path, without the steps that stay within a pixel, or beyond one side of the plot."""
    pixels = near_pixels(plot, places)
    cells = np.clip(np.round(pixels), -99, (plot.area.width() + 99, plot.area.height() + 99))
    moved = (np.diff(cells, axis=0) != 0).any(axis=1)
    return pixels[np.append(True, moved) | (np.arange(len(pixels)) == len(pixels) - 1)]


def draw_path(painter: QPainter, plot: Plot, run: RunPosition, colour: str, scale: float) -> None:
    """True steps are bold, with a dot at each long one. Samples are thin."""
    polyline(painter, _visible_steps(plot, run.path.lead_in), pen(translucent(colour, 0.55)))
    for part in run.path.opening, run.path.trail:
        pixels = _visible_steps(plot, part)
        polyline(painter, pixels, pen(colour, (1.3 if run.takes_batches else 2.2) * scale))
        if not run.takes_batches or len(pixels) <= _FEW_STEPS:
            long = np.hypot(*np.diff(pixels, axis=0).T) > 8 * scale
            stamp(painter, pixels[1:][long], CIRCLE, 2.4 * scale, colour, colour, 0.5)


def draw_penalty(painter: QPainter, plot: Plot, terrain: PenaltyTerrain, scale: float) -> None:
    colours, area = theme(), plot.area
    x, y = near_pixels(plot, np.zeros(2))
    ends = np.array([[area.width(), y], [x, area.height()]])
    segments(painter, np.array([[0, y], [x, 0]]), ends, pen(colours.muted, scale))
    edge = pen(_PENALTY_COLOUR, 2.2 * scale)
    polygon(painter, near_pixels(plot, terrain.outline), translucent(_PENALTY_COLOUR, 0.3), edge)
    polyline(painter, plot.to_pixels(terrain.touching), pen(colours.ink, 2 * scale))
    if terrain.unpenalised is not None:
        disc(painter, point(near_pixels(plot, terrain.unpenalised)), 4.5 * scale, colours.ink, pen(colours.card, 1.5))
    disc(painter, point(near_pixels(plot, terrain.solution)), 8 * scale, colours.glow, pen(colours.ink, scale))


class Labels:
    """Writes labels beside points of one picture, clear of each other and of whatever is `taken`."""

    def __init__(self, painter: QPainter, area: QRectF, scale: float) -> None:
        self._painter, self._area, self._scale = painter, area, scale
        self.taken: list[QRectF] = []

    def keep_clear_of(self, pixels: Floats) -> None:
        side = 12 * self._scale
        self.taken += [around(x, y, side, side) for x, y in pixels.tolist()]

    def write(self, pixel: Floats, text: str, colour: str) -> None:
        """The label of a point outside the picture is at its edge."""
        area, size, gap = self._area, round(12 * self._scale), 9 * self._scale
        width = min(QFontMetricsF(font(size, True)).horizontalAdvance(text) + size, area.width())
        height = 1.45 * size
        x, y = np.clip(pixel, 0, (area.width(), area.height())).tolist()
        choices = []
        for level, left in product((-1, 1, -2, 2, -3, 3, -4, 4), (x + gap, x - gap - width)):
            top = y + level * (height + 2) - np.sign(level) * height / 4 - height / 2
            corner = np.clip((left, top), 0, (area.width() - width, area.height() - height)).tolist()
            choices.append(QRectF(corner[0], corner[1], width, height))
        rect = next((each for each in choices if not any(map(each.intersects, self.taken))), choices[0])
        self.taken.append(rect)
        nearest = np.clip((x, y), (rect.left(), rect.top()), (rect.right(), rect.bottom()))
        segment(self._painter, (x, y), nearest, pen(colour))
        box(self._painter, rect, translucent(theme().card, 0.88), pen(colour))
        write(self._painter, rect, text, colour, size, bold=True)
