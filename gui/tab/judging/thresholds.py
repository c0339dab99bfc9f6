"""ROC and precision-recall curves, with a threshold that moves the boundary on the canvas."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QWidget

from engine.arrays import Floats
from engine.data.viewport import Viewport
from engine.explain.notation import counted, figure, percent, rounded
from engine.pictures.judging import Thresholded, thresholded, thresholded_surface
from engine.pictures.surface import Surface
from engine.playback.frames import Picture, Probe
from gui.drawing.hit_testing import nearest
from gui.drawing.markers import class_icon
from gui.drawing.plot import Plot
from gui.drawing.strokes import RIGHT, disc, pen, point, polyline, write
from gui.tab.canvas.canvas import Canvas
from gui.tab.canvas.class_key import choose_positive
from gui.tab.context import TabContext
from gui.tab.judging.page import JudgingPage
from gui.tab.rows.threshold_bar import KeepButtons
from gui.widgets.basics import Caption, OptionalLabel, column, configured, row, tooltip
from gui.widgets.fields import Menu, Slider
from gui.widgets.segments import Segments
from gui.widgets.theme import theme

_NOTCHES = 200
_MOST_CORNERS = 800
_HEADROOM = 20  # pixels above 1, for the summary: no curve can reach it there


class Curve(Plot):
    def __init__(self, is_roc: bool, move: Callable[[float], None]) -> None:
        super().__init__("ROC curve" if is_roc else "Precision-recall curve")
        self._is_roc, self._move = is_roc, move
        self.found: Thresholded | None = None
        self.set_titles(*(("false positive rate", "recall") if is_roc else ("recall", "precision")))
        self.box.sigResized.connect(self._frame)
        self._frame()
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        self.add_layer(self._draw)

    def _frame(self) -> None:
        top = 1 + 1.04 * _HEADROOM / max(self.area.height() - _HEADROOM, _HEADROOM)
        self.show_range(Viewport(-0.04, 1.04, -0.04, top))

    def _pixels(self, found: Thresholded) -> Floats:
        return self.to_pixels(found.ranking.roc if self._is_roc else found.ranking.precision_recall)

    def _draw(self, painter: QPainter) -> None:
        found, colours = self.found, theme()
        self.draw_grid(painter)
        painter.fillRect(QRectF(0, 0, self.area.width(), _HEADROOM - 1), colours.card)
        if found is None:
            return
        if not found.ranking.defined:
            write(painter, self.area, "–  needs both kinds of point", colours.muted)
            return
        ranking, pixels = found.ranking, self._pixels(found)
        share = ranking.precision_recall[-1, 1]
        chance = np.array([[0, 0], [1, 1]] if self._is_roc else [[0, share], [1, share]])
        polyline(painter, self.to_pixels(chance), pen(colours.faint, dashed=True))
        polyline(painter, np.vstack([pixels[:: 1 + len(pixels) // _MOST_CORNERS], pixels[-1]]), pen(colours.ink, 1.8))
        disc(painter, point(pixels[ranking.entry_at(found.threshold)]), 6, colours.positive, pen(colours.card, 1.5))
        summary = (
            f"area {figure(ranking.area, 3)}"
            if self._is_roc
            else f"average precision {figure(ranking.average_precision, 3)}"
        )
        write(painter, QRectF(0, 0, self.area.width() - 4, _HEADROOM - 5), summary, size=12, align=RIGHT)

    def pressed(self, pixel: Floats, button: Qt.MouseButton) -> None:
        self.dragged(pixel)

    def dragged(self, pixel: Floats) -> None:
        if self.found and self.found.ranking.defined:
            entry = nearest(self._pixels(self.found), pixel)
            if entry is not None:
                self._move(self.found.ranking.threshold_for(entry))


class ThresholdsPage(QWidget, JudgingPage):
    id = "roc"
    title = "ROC"
    needs_classes = True

    def __init__(self, context: TabContext, canvas: Canvas) -> None:
        super().__init__()
        self._context, self._canvas = context, canvas
        self._class_id: int | None = None
        self._positive_id = context.dataset.positive_class
        context.changed.connect(self._follow_data)
        self._span = 0.0, 1.0
        self._classes: tuple[str, ...] | None = None
        self.curves = Curve(True, self._move), Curve(False, self._move)
        self.side = Segments({False: "Training", True: "Test"}, "Rows")
        self.side.chosen.connect(lambda: context.player.refresh())
        self.positive = Menu("Positive class")
        self.positive.setFixedWidth(104)
        self.positive.setToolTip(tooltip("The positive class. Of two, weights, scores and exports follow it."))
        self.positive.activated.connect(self._choose_class)
        self.slider = configured(Slider("Threshold", _NOTCHES), minimumWidth=70)
        self.slider.moved.connect(lambda notch: self._move(float(np.interp(notch, (0, _NOTCHES), self._span))))
        self.reading = Caption("")
        self.buttons = KeepButtons(context)
        name = configured(OptionalLabel("Threshold"), buddy=self.slider)
        controls = row(self.side, self.positive, name, self.slider, grow=self.slider)
        plots = row(*self.curves, spacing=0)
        self.setLayout(
            column(plots, controls, row(self.reading, self.buttons, grow=self.reading), spacing=3, grow=plots)
        )

    @property
    def threshold(self) -> float | None:
        """The one that is being tried. None is the model's own."""
        return self._context.view.threshold

    def _move(self, threshold: float | None) -> None:
        """In no more digits than tell the rows on either side apart."""
        found = self.curves[0].found
        if threshold is not None and found:
            threshold = rounded(threshold, found.ranking.digits_for(threshold))
        self._context.try_threshold(threshold)

    def _choose_class(self, class_id: int) -> None:
        """Of two classes, the positive one belongs to the data. Of more, each can be set against the rest here."""
        if self._context.dataset.positive_class is None:
            self._class_id = class_id
        else:
            choose_positive(self._context, class_id)
        self._move(None)

    def _follow_data(self) -> None:
        positive = self._context.dataset.positive_class
        if positive != self._positive_id:  # the threshold was for another class's score
            self._positive_id, self._class_id = positive, None

    def probes(self) -> list[Probe]:
        curves = Probe(thresholded, (self._class_id, self.side.value, self.threshold))
        shading = Probe(thresholded_surface, (self._canvas.shown, self._class_id, self.threshold))
        return list(filter(self._canvas.needs, (curves, shading)))

    def show_picture(self, picture: Picture | None) -> None:
        found = picture.answer(thresholded) if picture else None
        for curve in self.curves:
            curve.found = found
            curve.redraw()
        self.hint = "Drag along a curve."
        if self.side.value:
            self.hint += " Choosing on test rows turns them into validation rows."
        if not (picture and found):
            self.reading.setText("")
            return
        classes, tested = picture.job.dataset.classes or (), len(picture.assessment.test.rows) > 0
        if classes != self._classes:
            self._classes = classes
            self.positive.clear()
            for class_id, name in enumerate(classes):
                self.positive.addItem(class_icon(class_id), name)
        self.positive.setCurrentIndex(found.class_id)
        self.side.buttons[True].setEnabled(tested)
        self.side.show_value(self.side.value and tested)
        ranking = found.ranking
        self._span = (0.0, 1.0) if found.is_probability else (ranking.thresholds[-1], ranking.thresholds[1])
        if not self.slider.gesture:
            self.slider.setValue(round(float(np.interp(found.threshold, self._span, (0, _NOTCHES)))))
        entry = ranking.entry_at(found.threshold)
        hits, alarms = ranking.hits[entry], ranking.false_alarms[entry]
        precision = f", precision {percent(hits / (hits + alarms))}" if hits + alarms else ""
        threshold = figure(found.threshold, ranking.digits_for(found.threshold))
        self.reading.setText(
            f"{'Probability' if found.is_probability else 'Score'} ≥ {threshold} finds {hits:,} of "
            f"{ranking.hits[-1]:,}, with {counted(int(alarms), 'false alarm')}{precision}"
        )

    def surface(self, picture: Picture) -> Surface | None:
        return picture.answer(thresholded_surface)

    def draw_over(self, painter: QPainter, picture: Picture) -> None:
        surface = self.surface(picture)
        if surface:
            polyline(painter, self._canvas.to_pixels(surface.line), pen(theme().positive, 2))

    def legend(self, picture: Picture) -> str:
        return "pink: the threshold"
