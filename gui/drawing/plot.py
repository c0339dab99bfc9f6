"""A pair of labelled axes with layers drawn between them."""

from collections.abc import Callable
from html import escape

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetrics, QPainter, QPen
from PySide6.QtWidgets import QGraphicsGridLayout

from engine.arrays import Floats
from engine.data.viewport import Viewport
from engine.pictures.ticks import date_ticks, number_ticks, tick_spacing
from gui.drawing.layer import Layer, fill
from gui.drawing.pointer import PointerEvents
from gui.drawing.strokes import pen, segment, segments, unsmoothed
from gui.widgets.theme import font, theme, translucent

_WIDTH, _WORDY_WIDTH = 52, 92  # of the left axis, in pixels
_TITLE_OVERHANG = 14  # pixels by which a title may be longer than its axis


class Axis(pg.AxisItem):
    def __init__(self, side: str) -> None:
        super().__init__(side, pen=pg.mkPen(None), textPen=theme().muted, maxTickLength=0)
        self.setStyle(tickFont=font(11), tickTextOffset=5, maxTextLevel=0, maxTickLevel=0, hideOverlappingLabels=8)
        self.enableAutoSIPrefix(False)
        self.label.setFont(font(11))
        self.setCacheMode(self.CacheMode.DeviceCoordinateCache)
        self.whole_numbers = False
        self._labels: tuple[str, ...] | None = None
        self._is_time = False
        self._title = "", 0  # as it is shown, with its size of type
        self._words: dict[float, str] = {}

    def show_as(self, labels: tuple[str, ...] | None, is_time: bool) -> None:
        """Labels at 0, 1, 2…; dates for seconds since 1970; or else numbers."""
        if (labels, is_time) != (self._labels, self._is_time):
            self._labels, self._is_time, self.picture = labels, is_time, None
            if self.orientation == "left":
                self.setWidth(_WORDY_WIDTH if labels or is_time else _WIDTH)
            self.update()

    def show_title(self, title: str, room: float) -> None:
        """A title that is a little too long is set smaller, and one that is far too long loses its middle."""
        size = next((size for size in (11, 10, 9) if QFontMetrics(font(size)).horizontalAdvance(title) < room), 9)
        shown = QFontMetrics(font(size)).elidedText(title, Qt.TextElideMode.ElideMiddle, int(room))
        if (shown, size) != self._title:
            self._title = shown, size
            self.label.setFont(font(size))
            self.setLabel(escape(shown), color=theme().muted)
            self.resizeEvent()  # where pyqtgraph centres the label

    def tickValues(self, low: float, high: float, size: float) -> list[tuple[float, list[float]]]:
        upright = self.orientation == "left"
        if self._is_time:
            self._words = date_ticks(low, high, size / (40 if upright else 90))
        elif self._labels is not None:
            band, metrics = size / max(high - low, 1e-9), QFontMetrics(font(11))
            every = max(int(np.ceil((15 if upright else 44) / max(band, 1e-9))), 1)
            room = _WORDY_WIDTH - 22 if upright else int(min(band * every, size) - 6)
            self._words = {
                float(at): metrics.elidedText(text, Qt.TextElideMode.ElideMiddle, room)
                for at, text in list(enumerate(self._labels))[::every]
                if low <= at <= high
            }
        else:
            return super().tickValues(low, high, size)
        return [(1.0, list(self._words))]

    def tickSpacing(self, low: float, high: float, size: float) -> list[tuple[float, float]]:
        rough = abs(high - low) / max(size / (36 if self.orientation == "left" else 80), 2)
        if not 0 < rough < np.inf:
            return []
        spacing = tick_spacing(rough)
        return [(max(spacing, 1.0) if self.whole_numbers else spacing, 0.0)]

    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        if self._is_time or self._labels is not None:
            return [self._words.get(value, "") for value in values]
        return number_ticks([round(value / spacing) * spacing for value in values])


class Plot(PointerEvents, pg.GraphicsView):
    """A picture with axes, whose range is always set by hand. Layers draw in pixels: convert with `to_pixels`."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setMinimumSize(160, 90)
        # Put together by hand, as pyqtgraph's PlotItem also builds some seventy widgets for its menu.
        self.box = pg.ViewBox(enableMenu=False)
        self._axes = {side: Axis(side) for side in ("left", "bottom")}
        whole = pg.GraphicsWidget()
        self.parts = QGraphicsGridLayout(whole)
        self.parts.setContentsMargins(0, 6, 8, 0)
        self.parts.setSpacing(0)
        self.parts.addItem(self.box, 0, 1)
        self.parts.addItem(self._axes["left"], 0, 0)
        self.parts.addItem(self._axes["bottom"], 1, 1)
        self.setCentralItem(whole)
        for axis in self._axes.values():
            axis.linkToView(self.box)
            axis.setStyle(showValues=False)  # they would mean nothing until there are titles
        self._axes["left"].setWidth(_WIDTH)
        self._axes["bottom"].setHeight(36)
        self.box.disableAutoRange()
        self._layers: list[Layer] = []
        self._titles = ("", "")
        self.box.sigResized.connect(self._write_titles)
        self._asked: Viewport | None = None
        self.box.sigResized.connect(self.redraw)
        self.box.sigRangeChanged.connect(self.redraw)

    def add_layer(self, draw: Callable[[QPainter], None], cached: bool = False) -> Layer:
        """Later layers go on top."""
        layer = Layer(draw, cached)
        layer.setParentItem(self.box)
        fill(layer, self.box)
        self._layers.append(layer)
        return layer

    def redraw(self, *_cause: object) -> None:
        for layer in self._layers:
            fill(layer, self.box)

    def axis(self, side: str) -> Axis:
        return self._axes[side]

    def set_titles(self, across: str, up: str) -> None:
        if (across, up) != self._titles:
            if not any(self._titles):
                for axis in self._axes.values():
                    axis.setStyle(showValues=True)
            self._titles = across, up
            self._write_titles()

    def _write_titles(self) -> None:
        for side, title, length in zip(("bottom", "left"), self._titles, self.area.size().toTuple(), strict=True):
            self.axis(side).show_title(title, length + _TITLE_OVERHANG)

    def show_range(self, viewport: Viewport) -> None:
        if viewport != self._asked:
            self._asked = viewport
            self.set_range(viewport)

    def set_range(self, viewport: Viewport) -> None:
        """Unlike `show_range`, this acts even if the same range was asked for last."""
        self.box.setRange(xRange=viewport[:2], yRange=viewport[2:], padding=0)

    @property
    def shown(self) -> Viewport:
        (left, right), (bottom, top) = self.box.viewRange()
        return Viewport(float(left), float(right), float(bottom), float(top))

    @property
    def area(self) -> QRectF:
        """The pixels between the axes."""
        return QRectF(0, 0, max(self.box.width(), 1), max(self.box.height(), 1))

    @property
    def pixel_size(self) -> Floats:
        """In the data's units, across and up."""
        area = self.area
        return self.shown.size / (area.width(), area.height())

    def to_pixels(self, places: Floats) -> Floats:
        shown = self.shown
        with np.errstate(all="ignore"):
            return (np.asarray(places) - (shown.left, shown.top)) / (self.pixel_size * (1, -1))

    def to_places(self, pixels: Floats) -> Floats:
        shown = self.shown
        return pixels * self.pixel_size * (1, -1) + (shown.left, shown.top)

    def to_rect(self, viewport: Viewport) -> QRectF:
        corners = self.to_pixels(np.array([[viewport.left, viewport.top], [viewport.right, viewport.bottom]]))
        (left, top), (right, bottom) = np.clip(corners, -1e6, 1e6).tolist()
        return QRectF(left, top, right - left, bottom - top)

    def draw_grid(self, painter: QPainter, upright: bool = True) -> None:
        """Faint lines at the ticks. Without `upright`, only the level ones."""
        shown, area = self.shown, self.area
        lines = []
        for _, ticks in self.axis("left").tickValues(shown.bottom, shown.top, area.height()):
            lines += [[(shown.left, y), (shown.right, y)] for y in ticks]
        if upright:
            for _, ticks in self.axis("bottom").tickValues(shown.left, shown.right, area.width()):
                lines += [[(x, shown.bottom), (x, shown.top)] for x in ticks]
        ends = self.to_pixels(np.reshape(lines, (-1, 2, 2)))
        with unsmoothed(painter):
            segments(painter, ends[:, 0], ends[:, 1], pen(theme().grid))

    def draw_upright(self, painter: QPainter, x: float, stroke: QPen) -> None:
        """A line from top to bottom, at this pixel."""
        segment(painter, (x, 0), (x, self.area.height()), stroke)

    def fade_after(self, painter: QPainter, x: float) -> None:
        """Fades what lies right of the playhead's pixel, as it is still to come."""
        painter.fillRect(self.area.adjusted(x, 0, 0, 0), translucent(theme().card, 0.72))

    def keeps_double_click(self, pixel: Floats) -> bool:
        return self.area.contains(*pixel.tolist()) and super().keeps_double_click(pixel)

    def corner(self) -> QPointF:
        return self.box.scenePos()
