"""Logistic regression's pages, and on the canvas the lines where it becomes sure."""

import numpy as np
from PySide6.QtGui import QColor, QImage, QPainter

from engine.arrays import Floats
from engine.explain.notice import Notice
from engine.learners.linear.uncertainty.pictures import BoundaryBand, boundary_band
from engine.learners.logistic import LogisticRegression
from engine.learners.logistic.path import LogisticPath
from engine.learners.logistic.pictures import SURE, sure_lines
from engine.playback.frames import Picture, Probe
from gui.drawing.strokes import pen, polyline
from gui.learners.linear.summary_page import no_band
from gui.learners.logistic.sigmoid import SigmoidPage
from gui.learners.logistic.weights import WeightsPage
from gui.learners.path import PathPage
from gui.tab.canvas.canvas import Canvas
from gui.tab.context import TabContext
from gui.tab.cost import CostPage
from gui.tab.view import LearnerView
from gui.widgets.theme import class_colour, theme, translucent

_BAND_OPACITY = 0.16


class LogisticView(LearnerView):
    title = "Logistic"
    heading = "From score to probability"
    # So that a run finishes even with a weak penalty, and its digits are those of the minimum.
    learners = (LogisticRegression(tol=1e-8, max_iter=3000),)
    opens_finished = True

    def __init__(self, context: TabContext, canvas: Canvas) -> None:
        super().__init__(context, canvas)
        self.sigmoid, self.terms, self.cost = SigmoidPage(context, canvas), WeightsPage(context), CostPage(context)
        self.path = PathPage(context, LogisticPath())
        self.pages = self.sigmoid, self.terms, self.cost, self.path

    def probes(self) -> list[Probe]:
        dataset, shown = self.context.dataset, (self.canvas.shown,)
        probes = [] if dataset.projection.is_banded(dataset) else [Probe(sure_lines, shown)]
        return [*probes, Probe(boundary_band, shown)] if self.terms.confidence.isChecked() else probes

    def suits_labels(self, picture: Picture) -> bool:
        return picture.answer(sure_lines) is None

    def draw_under(self, painter: QPainter, picture: Picture) -> None:
        if isinstance(band := picture.answer(boundary_band), BoundaryBand):
            painter.drawImage(self.canvas.to_rect(band.viewport), _veil(band.cover))
            polyline(painter, self.canvas.to_pixels(band.edges), pen(translucent(theme().ink, 0.6)))
        for class_id, line in (picture.answer(sure_lines) or {}).items():
            polyline(painter, self.canvas.to_pixels(line), pen(class_colour(class_id), 1.3, dashed=True))

    def legend(self, picture: Picture) -> str:
        parts = [f"dashed: probability {SURE:.0%}"] if picture.answer(sure_lines) else []
        if band := picture.answer(boundary_band):
            parts.insert(0, no_band(band) if isinstance(band, Notice) else "grey: the boundary's 95% band")
        return "   ".join(parts)


def _veil(cover: Floats) -> QImage:
    """Translucent ink, as thick in each cell as its cover. The rows of `cover` go up."""
    pixels = np.empty((*cover.shape, 4), np.uint8)
    pixels[...] = np.array(QColor(theme().ink).getRgb())
    pixels[..., 3] = cover[::-1] * (255 * _BAND_OPACITY)
    return QImage(pixels.data, cover.shape[1], cover.shape[0], QImage.Format.Format_RGBA8888).copy()
