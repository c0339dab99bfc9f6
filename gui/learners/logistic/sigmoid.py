"""The points on the sigmoid by their score, each tied to its target by its error."""

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QWidget

from engine.arrays import Floats
from engine.explain.notation import figure
from engine.learners.logistic.pictures import OnSigmoid, on_sigmoid
from engine.playback.frames import Picture, Probe
from gui.drawing.markers import class_icon
from gui.drawing.scatter import Scatter
from gui.drawing.strokes import LEFT, RIGHT, box, disc, pen, point, polyline, segments, tint, unsmoothed, write
from gui.tab.canvas.canvas import Canvas
from gui.tab.context import TabContext
from gui.tab.view import Page
from gui.widgets.basics import STRETCH, column, holder, label, row
from gui.widgets.fields import Menu
from gui.widgets.spotlight import Spotlight
from gui.widgets.theme import class_colour, theme, translucent

_READOUT = 186  # pixels


class SigmoidPlot(Scatter):
    def __init__(self, spotlight: Spotlight) -> None:
        super().__init__("Sigmoid", spotlight)
        self.found: OnSigmoid | None = None
        self.add_layer(self._draw_reading)

    def show_sigmoid(self, found: OnSigmoid | None) -> None:
        self.found = found
        self.show_cloud(found.cloud if found else None)

    def draw_ground(self, painter: QPainter) -> None:
        assert self.found is not None
        found, colours, width = self.found, theme(), self.area.width()
        self.draw_grid(painter)
        (middle, zero), (_, one) = self.to_pixels(np.array([[0.0, 0.0], [0.0, 1.0]]))
        segments(painter, np.array([[0, zero], [0, one]]), np.array([[width, zero], [width, one]]), pen(colours.faint))
        polyline(painter, np.array([[middle, zero], [middle, one]]), pen(colours.muted, dashed=True))
        for target, align, rect in zip((1, 0), (LEFT, RIGHT), self.target_labels(), strict=True):
            write(painter, rect, f"target {target}: {found.names[target]}", colours.muted, 11, align)
        self._draw_errors(painter, found)
        polyline(painter, self.to_pixels(found.curve), pen(colours.ink, 1.8))

    def target_labels(self) -> tuple[QRectF, QRectF]:
        """Over the line at 1 and under the line at 0, or between the lines in a low plot."""
        (_, zero), (_, one) = self.to_pixels(np.array([[0.0, 0.0], [0.0, 1.0]]))
        upper, lower = (one - 15, zero + 1) if one >= 15 else (one + 2, zero - 16)
        half = self.area.width() / 2
        return QRectF(6, upper, half, 14), QRectF(half, lower, half - 6, 14)

    def _draw_errors(self, painter: QPainter, found: OnSigmoid) -> None:
        dataset, rows = found.cloud.dataset, found.cloud.rows
        starts = self.to_pixels(found.cloud.places)
        ends = self.to_pixels(np.column_stack([found.cloud.places[:, 0], found.targets]))
        class_ids, visible = dataset.target[rows], ~dataset.is_test[rows] & (np.abs(starts - ends)[:, 1] > 3)
        with unsmoothed(painter):
            for class_id in np.unique(class_ids[visible]).tolist():
                own = visible & (class_ids == class_id)
                segments(painter, starts[own], ends[own], pen(tint(class_colour(class_id), theme().card, 0.55)))

    def reading(self) -> tuple[str, Floats] | None:
        """The point that is pointed at, or else the place of "Why?", with its score and probability."""
        if self.found is None:
            return None
        cloud = self.found.cloud
        for lit in self._spotlight.lit("row"):
            for at in np.flatnonzero(cloud.rows == lit):
                return f"point {cloud.rows[at] + 1}", np.array([self.found.scores[at], cloud.places[at, 1]])
        return None if self.found.query is None else ("here", self.found.query)

    def _draw_reading(self, painter: QPainter) -> None:
        if not (reading := self.reading()):
            return
        (name, place), colours, area = reading, theme(), self.area
        x, y = pixel = np.clip(self.to_pixels(place), 0, (area.width(), area.height()))
        polyline(painter, np.array([[x, area.height()], [x, y], [0, y]]), pen(colours.ink, dashed=True))
        disc(painter, point(pixel), 7, None, pen(colours.ink, 2))
        # The curve leaves the top left and the bottom right empty.
        rect = QRectF(6, area.height() * 0.16, _READOUT, 22)
        if place[0] > 0:
            rect.moveBottomRight(point(np.array([area.width() - 6, area.height() * 0.84])))
        box(painter, rect, translucent(colours.result, 0.95))
        write(painter, rect, f"{name}: {figure(place[0], 3)} → P = {place[1]:.3f}")


class SigmoidPage(QWidget, Page):
    id = "sigmoid"
    title = "Sigmoid"
    hint = "Each stem is a training point's error: its probability minus its target."

    def __init__(self, context: TabContext, canvas: Canvas) -> None:
        super().__init__()
        self._context, self._canvas = context, canvas
        self.plot = SigmoidPlot(context.spotlight)
        self.chooser = Menu("Class")
        self.chooser.setFixedWidth(140)
        self.chooser.activated.connect(lambda _: context.player.refresh())
        self._classes: list[tuple[int, str]] = []
        self._bar = holder(row(52, label("Class", "hint"), self.chooser, label("against the rest", "hint"), STRETCH))
        self.setLayout(column(self._bar, self.plot, spacing=0, grow=self.plot))
        self._bar.hide()

    def probes(self) -> list[Probe]:
        return [Probe(on_sigmoid, (self.chooser.currentData() or 0, self._canvas.why_place))]

    def show_picture(self, picture: Picture | None) -> None:
        if picture:
            problem = picture.step.run.problem
            self._offer([(int(i), picture.step.model.class_name(k)) for k, i in enumerate(problem.class_ids)])
        self.plot.show_sigmoid(picture.answer(on_sigmoid) if picture else None)

    def _offer(self, classes: list[tuple[int, str]]) -> None:
        if classes != self._classes:
            self._classes, chosen = classes, self.chooser.currentData()
            self.chooser.clear()
            for class_id, name in classes:
                self.chooser.addItem(class_icon(class_id), name, class_id)
            self.chooser.setCurrentIndex(max(self.chooser.findData(chosen), 0))
            self._bar.setVisible(len(classes) > 2)
