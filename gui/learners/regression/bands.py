"""A fit's uncertainty on the canvas: the two bands, and the curve without the row that pulls most."""

import numpy as np
from PySide6.QtGui import QPainter

from engine.arrays import Floats
from engine.explain.notice import Notice
from engine.learners.linear.uncertainty.pictures import Bands, bands
from engine.learners.regression.diagnostics import curve_without_strongest
from engine.playback.frames import Picture, Probe
from gui.drawing.markers import draw_rings
from gui.drawing.strokes import pen, polygon, polyline, unsmoothed
from gui.learners.linear.summary_page import no_band
from gui.learners.regression.residuals import LEVERAGE, ResidualsPage
from gui.learners.regression.terms import TermsPage
from gui.tab.canvas.canvas import Canvas
from gui.widgets.theme import theme, translucent


class UncertaintyOverlay:
    def __init__(self, canvas: Canvas, terms: TermsPage, residuals: ResidualsPage) -> None:
        self._canvas, self._terms, self._residuals = canvas, terms, residuals

    def probes(self) -> list[Probe]:
        """For a canvas that shows a curve."""
        probes, shown = [], (self._canvas.shown,)
        wanted = self._terms.confidence.isChecked(), self._terms.prediction.isChecked()
        if any(wanted):
            probes.append(Probe(bands, (*shown, *wanted)))
        if self._canvas.context.view.page == self._residuals.id and self._residuals.kind == LEVERAGE:
            probes.append(Probe(curve_without_strongest, shown))
        return probes

    def draw(self, painter: QPainter, picture: Picture) -> None:
        canvas, colours, found = self._canvas, theme(), picture.answer(bands)
        if isinstance(found, Bands):
            if found.prediction is not None:
                self._draw_band(painter, found.prediction, colours.negative, 0.1)
            if found.confidence is not None:
                self._draw_band(painter, found.confidence, colours.positive, 0.2)
        if without := picture.answer(curve_without_strongest):
            row, curve = without
            polyline(painter, canvas.to_pixels(curve), pen(colours.warning, 1.8, dashed=True))
            draw_rings(painter, canvas.painting.pixels_of(picture.job.dataset, [row]), 10, colours.warning, 1.6)

    def _draw_band(self, painter: QPainter, edges: Floats, colour: str, opacity: float) -> None:
        low, high = np.clip(np.nan_to_num(self._canvas.to_pixels(edges)), -9999, 9999)
        with unsmoothed(painter):  # the edges' own lines hide the steps
            polygon(painter, np.vstack([low, high[::-1]]), translucent(colour, opacity))
        for edge in (low, high):
            polyline(painter, edge, pen(translucent(colour, 0.6)))

    def legend(self, picture: Picture) -> str:
        found, without = picture.answer(bands), picture.answer(curve_without_strongest)
        parts = [f"red dashes: without row {without[0] + 1:,}"] if without else []
        if isinstance(found, Notice):
            parts.append(no_band(found))
        elif found:
            names = {"pink: 95% confidence": found.confidence, "grey: 95% prediction": found.prediction}
            parts += [name for name, edges in names.items() if edges is not None]
        return "   ".join(parts)
