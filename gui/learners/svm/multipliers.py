"""Each point's multiplier against its place in the margin. Training moves the points onto one line."""

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from engine.arrays import Floats
from engine.learners.svm.pictures import Multipliers, multipliers
from engine.playback.frames import Picture, Probe
from gui.drawing.markers import draw_rings
from gui.drawing.scatter import Scatter
from gui.drawing.strokes import around, disc, pen, point, polyline, tint, write
from gui.learners.svm.machines import chosen_machine
from gui.tab.context import TabContext
from gui.tab.view import Page
from gui.widgets.theme import theme


def draw_pair(painter: QPainter, pixels: Floats) -> None:
    """Name the step's two points as the arithmetic does."""
    together = len(pixels) > 1 and np.abs(pixels[0] - pixels[1]).max() < 16
    for name, pixel in zip("ij", pixels, strict=False):
        if (np.abs(pixel) < 9999).all():
            x, y = pixel + np.array([-13 if together and name == "i" else 13, -13 if pixel[1] > 22 else 13])
            disc(painter, point(np.array([x, y])), 8, theme().ink, pen(theme().card))
            write(painter, around(x, y - 0.5, 16), name, theme().card, 11, bold=True)


class MultipliersPage(Scatter, Page):
    id = "margin"
    title = "Margin"

    def __init__(self, context: TabContext) -> None:
        super().__init__("Multipliers", context.spotlight)
        self._context = context
        self.found: Multipliers | None = None
        self.add_layer(self._draw_pair)

    def probes(self) -> list[Probe]:
        return [Probe(multipliers, (chosen_machine(self._context),))]

    def show_picture(self, picture: Picture | None) -> None:
        self.found = found = picture.answer(multipliers) if picture else None
        self.hint = f"{found.summary} Grey: where all must end." if found else ""
        self.show_cloud(found.cloud if found else None)

    def draw_ground(self, painter: QPainter) -> None:
        if self.found is None or self.picture is None:
            return
        colours = theme()
        slack = (0.09, 0.0, 0.09) if self.picture.job.dataset.classes is None else (0.14, 0.06, 0.0)
        for (start, end, name), strength in zip(self.found.zones, slack, strict=True):
            rect = self.to_rect(self.shown._replace(left=start, right=end))
            painter.fillRect(rect, tint(colours.positive, colours.card, strength))
            if rect.width() > 5.5 * len(name):
                write(painter, QRectF(rect.left(), 2, rect.width(), 16), name, colours.muted, 11)
        polyline(painter, self.to_pixels(self.found.ideal), pen(colours.faint, 2.5))

    def _draw_pair(self, painter: QPainter) -> None:
        if self.cloud and self.picture:
            places = [self.cloud.places[self.cloud.rows == row] for row in self.picture.explanation.marked("row")]
            if places and all(map(len, places)):
                pixels = self.to_pixels(np.vstack(places))
                draw_rings(painter, pixels, 8, theme().ink, 1.2)
                draw_pair(painter, pixels)
