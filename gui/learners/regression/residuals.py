"""Three plots of the residuals: against x or the prediction, against normal quantiles, and against leverage."""

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QWidget

from engine.explain.notation import figure
from engine.explain.notice import Notice
from engine.learners.regression.diagnostics import STANDARDISED, Leverage, leverage, normal_quantiles
from engine.learners.regression.pictures import residuals
from engine.playback.frames import Picture, Probe
from gui.drawing.markers import draw_rings
from gui.drawing.scatter import Scatter
from gui.drawing.strokes import LEFT, pen, polyline, write
from gui.learners.linear.summary_page import ReasonBar
from gui.tab.context import TabContext
from gui.tab.view import Page
from gui.widgets.basics import column
from gui.widgets.segments import Segments
from gui.widgets.theme import theme

PLAIN, QUANTILES, LEVERAGE = "", "quantiles", "leverage"  # the last two are switches
_LABELS = {PLAIN: "Scatter", QUANTILES: "Quantiles", LEVERAGE: "Leverage"}
_PROBES = {PLAIN: Probe(residuals), QUANTILES: Probe(normal_quantiles), LEVERAGE: Probe(leverage)}
_HINTS = {
    PLAIN: "A good fit leaves a shapeless band around 0.",
    QUANTILES: "Normal noise lies along the line.",
    LEVERAGE: "Past the dashed lines of Cook's distance D, one point moves the fit much.",
}


class ResidualsPage(QWidget, Page):
    id = "residuals"
    title = "Residuals"

    def __init__(self, context: TabContext) -> None:
        super().__init__()
        self._context = context
        self.plot, self.reason = _ResidualsPlot("Residuals", context.spotlight), ReasonBar(context)
        self.offer = self.kinds = Segments(_LABELS, "Plot of the residuals", _HINTS)
        self.kinds.chosen.connect(self._choose)
        context.view_changed.connect(lambda: self.kinds.show_value(self.kind))
        self.setLayout(column(self.plot, self.reason, spacing=2, grow=self.plot))

    @property
    def kind(self) -> str:
        return next((each for each in self._context.view.switches if each in _LABELS), PLAIN)

    def _choose(self, kind: str) -> None:
        others = tuple(each for each in self._context.view.switches if each not in _LABELS)
        self._context.change_view(switches=(*others, kind) if kind else others)

    def probes(self) -> list[Probe]:
        return [_PROBES[self.kind]]

    def show_picture(self, picture: Picture | None) -> None:
        found = picture.answer(_PROBES[self.kind].function) if picture else None
        self.hint = _HINTS[self.kind]
        if isinstance(found, Leverage):
            self.hint = f"Row {found.strongest + 1:,}: Cook's D = {figure(found.distance, 2)}"
        self.reason.show_reason(found if isinstance(found, Notice) else None)
        self.plot.slope = 1 if self.kind == QUANTILES else 0
        self.plot.leverage = found if isinstance(found, Leverage) else None
        if isinstance(found, Notice):
            self.plot.set_titles("leverage", STANDARDISED)
            self.plot.show_cloud(None)
        else:
            self.plot.show_cloud(found.cloud if isinstance(found, Leverage) else found)


class _ResidualsPlot(Scatter):
    slope = 0  # of the line that the points should follow
    leverage: Leverage | None = None

    def draw_ground(self, painter: QPainter) -> None:
        super().draw_ground(painter)
        ends = np.outer(self.shown[:2], [1, self.slope])
        polyline(painter, self.to_pixels(ends), pen(theme().positive, 2))
        if self.leverage:
            self._draw_cooks_distance(painter, self.leverage)

    def _draw_cooks_distance(self, painter: QPainter, found: Leverage) -> None:
        colours = theme()
        for distance, contour in found.contours.items():
            inside = contour[contour[:, 1] < 1.5 * self.shown.top]
            for side in (1, -1) if len(inside) > 1 else ():
                polyline(painter, self.to_pixels(inside * (1, side)), pen(colours.muted, 1.2, dashed=True))
            for x, y in self.to_pixels(contour[contour[:, 1] < 0.7 * self.shown.top][:1]):
                write(painter, QRectF(x + 2, y - 15, 60, 16), figure(distance), colours.muted, 11, LEFT)
        pixel = self.to_pixels(found.place[None])
        draw_rings(painter, pixel, 8, colours.warning, 1.6)
