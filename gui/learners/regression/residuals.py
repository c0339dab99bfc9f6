"""Each point's residual against its prediction. A pattern here means that the curve has missed something."""

import numpy as np
from PySide6.QtGui import QPainter

from engine.learners.regression.pictures import residuals
from engine.playback.frames import Picture, Probe
from gui.drawing.scatter import Scatter
from gui.drawing.strokes import pen, polyline
from gui.tab.context import TabContext
from gui.tab.view import Page
from gui.widgets.theme import theme


class ResidualsPage(Scatter, Page):
    id = "residuals"
    title = "Residuals"
    hint = "A good fit leaves a shapeless band around 0."

    def __init__(self, context: TabContext) -> None:
        super().__init__("Residuals", context.spotlight)

    def probes(self) -> list[Probe]:
        return [Probe(residuals)]

    def show_picture(self, picture: Picture | None) -> None:
        self.show_cloud(picture.answer(residuals) if picture else None)

    def draw_ground(self, painter: QPainter) -> None:
        super().draw_ground(painter)
        polyline(
            painter, self.to_pixels(np.array([[self.shown.left, 0], [self.shown.right, 0]])), pen(theme().positive, 2)
        )
