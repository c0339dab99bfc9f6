"""The leave-one-out error against k. A click chooses k."""

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter

from engine.arrays import Floats
from engine.data.viewport import Viewport
from engine.explain.notation import figure, percent
from engine.learners.knn.leave_one_out import ErrorCurve
from engine.learners.knn.pictures import error_by_k
from engine.learners.knn.settings import MOST_NEIGHBOURS
from engine.playback.frames import Picture, Probe
from gui.drawing.markers import CIRCLE, draw_star, stamp
from gui.drawing.plot import Plot
from gui.drawing.strokes import LEFT, RIGHT, disc, pen, point, polyline, segment, write
from gui.tab.context import TabContext
from gui.tab.view import Page
from gui.widgets.theme import theme


class ChooseKPage(Plot, Page):
    id = "choose_k"
    title = "Choose k"

    def __init__(self, context: TabContext) -> None:
        super().__init__("Leave-one-out error")
        self._context = context
        self.curve: ErrorCurve | None = None
        self._gesture: object = None  # while dragging, when the axes must keep still
        self.axis("bottom").whole_numbers = True
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        self.add_layer(self._draw)

    def probes(self) -> list[Probe]:
        return [Probe(error_by_k)]

    def show_picture(self, picture: Picture | None) -> None:
        self.curve = curve = picture.answer(error_by_k) if picture else None
        if curve and picture and self._gesture is None:
            tried = f"of {curve.tried:,} sampled training points" if curve.sampled else "training point"
            self.hint = f"Each {tried} is predicted from the others. Click to choose k."
            wrong = f"{picture.assessment.loss_name}, from 0 to 1"
            error = "root mean squared error" if picture.job.dataset.classes is None else wrong
            if scoring := curve.scoring:
                error = f"1 − {scoring.name}" if scoring.higher_is_better else scoring.name
            self.set_titles("neighbours k", error)
            top, last = (
                max(float(curve.errors.max()), 0.05 if picture.job.dataset.classes else 0.0) or 0.1,
                float(curve.ks[-1]),
            )
            self.show_range(Viewport(0.5 - 0.02 * last, 1.02 * last + 0.5, -0.06 * top, 1.25 * top))
        self.redraw()

    def _draw(self, painter: QPainter) -> None:
        curve, picture, colours, area = self.curve, self.picture, theme(), self.area
        if picture is None or curve is None:
            if picture and error_by_k in picture.answers:
                write(painter, area, "Draw a second point, so that one can be left out.", colours.muted, 13)
            return
        self.draw_grid(painter, upright=False)
        pixels = self.to_pixels(np.column_stack([curve.ks, curve.errors]))
        polyline(painter, pixels, pen(colours.ink, 1.8))
        stamp(painter, pixels, CIRCLE, 2.6, colours.ink, colours.card, 0.6)
        draw_star(painter, pixels[curve.ks == curve.best])
        usual = figure if picture.job.dataset.classes is None else percent
        written = curve.scoring.write if curve.scoring else usual
        notes = QRectF(8, 2, area.width() - 16, 16)
        write(painter, notes, f"star, the least: {written(curve.at(curve.best))} at k = {curve.best:,}", align=RIGHT)
        k = picture.step.index
        if 1 <= k <= curve.ks[-1]:
            here = self.to_pixels(np.array([k, curve.at(k)]))
            segment(painter, (here[0], 20), (here[0], area.height()), pen(colours.positive, dashed=True))
            disc(painter, point(here), 5, colours.positive, pen(colours.card, 1.5))
            write(painter, notes, f"{written(curve.at(k))} at k = {k:,}", colours.positive, align=LEFT, bold=True)

    def pressed(self, pixel: Floats, button: Qt.MouseButton) -> None:
        if button == Qt.MouseButton.LeftButton and self.curve:
            self._gesture = object()
            self.dragged(pixel)

    def dragged(self, pixel: Floats) -> None:
        if self._gesture is not None:
            k = np.clip(round(self.to_places(pixel)[0]), 1, min(int(self.shown.right), MOST_NEIGHBOURS))
            self._context.change_settings("Choose k", self._gesture, n_neighbors=int(k))

    def released(self) -> None:
        self._gesture = None
        self.show_picture(self.picture)
