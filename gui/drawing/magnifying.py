"""Drawing a diagram larger, type and all, when its card has more room than it needs."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter, QTransform

from gui.drawing.diagram import Diagram

_MOST_ZOOM = 2.2


@contextmanager
def magnified(diagram: Diagram, painter: QPainter, area: QRectF, zoom: float) -> Iterator[QRectF]:
    """Gives the smaller area to draw in, and afterwards moves the hotspots to match. It never shrinks a drawing."""
    zoom = min(max(zoom, 1.0), _MOST_ZOOM)
    painter.save()
    painter.scale(zoom, zoom)
    try:
        yield QRectF(0, 0, area.width() / zoom, area.height() / zoom)
    finally:
        painter.restore()
    scaling = QTransform.fromScale(zoom, zoom)
    diagram.hotspots = [replace(spot, rect=scaling.mapRect(spot.rect)) for spot in diagram.hotspots]
