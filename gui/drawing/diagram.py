"""A picture with no axes, parts of which can be pointed at and clicked."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QTransform

from engine.arrays import Floats
from engine.explain.expression import Mark
from gui.drawing.layer import Layer
from gui.drawing.pointer import PointerEvents
from gui.drawing.strokes import point
from gui.widgets.basics import tooltip
from gui.widgets.spotlight import Spotlight
from gui.widgets.theme import magnification, theme

_MOST_FILLING, _LEAST_SCALE = 2.2, 0.6


@dataclass(frozen=True)
class Hotspot:
    """A part of a diagram that answers to the pointer."""

    rect: QRectF
    mark: Mark | None = None  # lit while the pointer is over it
    action: Callable[[], object] | None = None
    tip: str = ""


class Diagram(PointerEvents, pg.GraphicsView):
    """A picture without axes. Override `draw`, and add each live part to `hotspots` while drawing it."""

    # A width and height past which it has nothing more to show. In a larger room it is magnified, with its hotspots.
    enough_room: tuple[int, int] | None = None
    least_height = 1  # below which its words would overlap. In a lower room it is drawn smaller.

    def __init__(self, name: str, spotlight: Spotlight) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setMinimumSize(160, 90)
        self.spotlight = spotlight
        self.hotspots: list[Hotspot] = []
        self._layer = Layer(self._draw_afresh)
        self.setCentralItem(self._layer)
        spotlight.changed.connect(self.redraw)

    def draw(self, painter: QPainter, area: QRectF) -> None:
        raise NotImplementedError

    @property
    def room(self) -> tuple[int, int]:
        """The width and height to draw in, which the projector makes less than the widget's."""
        return int(self.width() / theme().zoom), int(self.height() / theme().zoom)

    @property
    def magnification(self) -> float:
        """How many times larger than usual it is drawn."""
        zoom = theme().zoom
        return magnification(self.width() / zoom, self.height() / zoom, self.enough_room) if self.enough_room else 1.0

    def filling(self, width: float, height: float) -> float:
        """The magnification at which a drawing of this size fills the room. It is never made smaller."""
        spare = min(self.width() / width, self.height() / height) / theme().zoom
        return min(max(spare, 1.0), _MOST_FILLING)

    def selecting(self, rect: QRectF, mark: Mark, tip: str = "") -> Hotspot:
        """A hotspot that selects its mark when it is clicked."""
        return Hotspot(rect, mark, partial(self.spotlight.select, mark), tip)

    def redraw(self) -> None:
        self._layer.update()

    def _draw_afresh(self, painter: QPainter) -> None:
        self.hotspots = []
        area = self._layer.rect()
        scale = min(self.magnification, max(area.height() / self.least_height, _LEAST_SCALE))
        painter.scale(scale, scale)
        self.draw(painter, QRectF(0, 0, area.width() / scale, area.height() / scale))
        if scale != 1:
            magnify = QTransform.fromScale(scale, scale).mapRect
            self.hotspots = [replace(spot, rect=magnify(spot.rect)) for spot in self.hotspots]

    def stops(self) -> list[QRectF]:
        return [spot.rect for spot in self.hotspots]

    def hotspot_at(self, pixel: Floats) -> Hotspot | None:
        """Override it for parts that are not rectangles."""
        return next((spot for spot in reversed(self.hotspots) if spot.rect.contains(point(pixel))), None)

    def hovered(self, pixel: Floats | None) -> None:
        spot = None if pixel is None else self.hotspot_at(pixel)
        self.spotlight.point_at(spot.mark if spot else None)
        self.setToolTip(tooltip(spot.tip if spot else ""))
        hand = spot is not None and spot.action is not None
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor if hand else Qt.CursorShape.ArrowCursor)

    def keeps_double_click(self, pixel: Floats) -> bool:
        spot = self.hotspot_at(pixel)
        return spot is not None and spot.action is not None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.viewport().repaint()  # hotspots from before a change would act on what has gone
        super().mousePressEvent(event)

    def pressed(self, pixel: Floats, button: Qt.MouseButton) -> None:
        spot = self.hotspot_at(pixel)
        if spot and spot.action:
            spot.action()
            self.spotlight.clicked.emit(spot.mark)
        else:
            self.spotlight.select(None)
