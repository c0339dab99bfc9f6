"""Plain mouse events for pyqtgraph's views, whose own drags start late and go to items. Also the theme's zoom."""

from typing import Any

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent, QTransform, QWheelEvent

from engine.arrays import Floats
from gui.drawing.key_pointer import KeyPointer
from gui.widgets.theme import theme

_BY_TAB = Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason
_FOR_A_MOMENT = Qt.FocusReason.PopupFocusReason, Qt.FocusReason.ActiveWindowFocusReason


def zoomed(rect: QRectF) -> QRect:
    """Where a part of a drawing is in its widget."""
    return QTransform.fromScale(theme().zoom, theme().zoom).mapRect(rect).toAlignedRect()


class PointerEvents:
    """Hooks for the mouse, which keys can call too. Put it first among a view's bases, and override those needed."""

    key_pointer: KeyPointer | None = None

    def pressed(self, pixel: Floats, button: Qt.MouseButton) -> None: ...

    def dragged(self, pixel: Floats) -> None: ...

    def released(self) -> None: ...

    def hovered(self, pixel: Floats | None) -> None:
        """None when the pointer leaves."""

    def scrolled(self, pixel: Floats, notches: float) -> None: ...

    def keeps_double_click(self, pixel: Floats) -> bool:
        """Whether a double click here is two clicks. Otherwise it goes to the card, which then fills the window."""
        return type(self).pressed is not PointerEvents.pressed

    def stops(self) -> list[QRectF]:
        """The parts that an arrow key goes straight to."""
        return []

    def corner(self) -> QPointF:
        """Where pixel (0, 0) is in the widget."""
        return QPointF()

    def _pixel(self, event: QMouseEvent | QWheelEvent) -> Floats:
        position = event.position() / theme().zoom - self.corner()
        return np.array([position.x(), position.y()])

    def resizeEvent(self: Any, event: Any) -> None:
        """The scene is smaller than the widget by the zoom, so all that is drawn in it comes out larger."""
        zoom = theme().zoom
        self.range = QRectF(0, 0, self.width() / zoom, self.height() / zoom)
        self.setSceneRect(self.range)
        self.setTransform(QTransform.fromScale(zoom, zoom))
        if self.centralWidget is not None:
            self.centralWidget.setGeometry(self.range)
        if self.key_pointer:
            self.key_pointer.setGeometry(self.rect())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.put_key_pointer_away()
        if event.buttons() == event.button():  # a second button does not interrupt a drag
            self.pressed(self._pixel(event), event.button())

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self.keeps_double_click(self._pixel(event)):
            self.mousePressEvent(event)
        else:
            event.ignore()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons():
            self.dragged(self._pixel(event))
        else:
            self.hovered(self._pixel(event))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if not event.buttons():
            self.released()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.scrolled(self._pixel(event), event.angleDelta().y() / 120)

    def leaveEvent(self, event: QEvent) -> None:
        self.hovered(None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.put_key_pointer_away()
        event.setAccepted(bool(self.key_pointer and self.key_pointer.take_key(event)))  # the rest are the window's

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        if self.key_pointer and event.key() == Qt.Key.Key_Shift:
            self.key_pointer.let_go()
        event.ignore()

    def focusInEvent(self, event: QFocusEvent) -> None:
        if event.reason() in _BY_TAB:
            self.key_pointer = self.key_pointer or KeyPointer(self)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        if event.reason() not in _FOR_A_MOMENT:
            self.put_key_pointer_away()
        elif self.key_pointer:
            self.key_pointer.let_go()

    def put_key_pointer_away(self) -> None:
        pointer, self.key_pointer = self.key_pointer, None
        if pointer is not None:
            pointer.let_go()
            pointer.hide()
            pointer.deleteLater()
            self.hovered(None)
