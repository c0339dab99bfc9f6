"""A pointer that the keyboard steers, so that whatever a picture offers the mouse is open to keys too."""

from typing import Any

import numpy as np
from PySide6.QtCore import QRectF, Qt, QTimer
from PySide6.QtGui import QKeyEvent, QPaintEvent
from PySide6.QtWidgets import QToolTip, QWidget

from engine.arrays import Floats
from gui.drawing.layer import exporting
from gui.drawing.strokes import box, disc, pen, point, smooth_painter
from gui.widgets.theme import theme

_WAYS = {Qt.Key.Key_Left: (-1, 0), Qt.Key.Key_Right: (1, 0), Qt.Key.Key_Up: (0, -1), Qt.Key.Key_Down: (0, 1)}
_NOTCHES = {Qt.Key.Key_Plus: 1, Qt.Key.Key_Equal: 1, Qt.Key.Key_Minus: -1}
_STRIDE, _NUDGE = 10, 2  # pixels; a stride cannot jump over a point's reach
_HELP = "Arrows move this pointer and Enter clicks. Shift drags; Alt nudges; + and − scroll; Escape stops."


class KeyPointer(QWidget):
    """A pointer that keys move. It lies over a view with `PointerEvents` while Tab has left the keyboard there."""

    def __init__(self, view: Any) -> None:
        super().__init__(view)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._view, self._dragging = view, False
        self.setGeometry(view.rect())
        self.pixel: Floats = self._size / 2 - self._corner
        self.show()
        QTimer.singleShot(0, self, lambda: self._tell(_HELP))  # the change of focus would put it away

    @property
    def _size(self) -> Floats:
        return np.array([self.width(), self.height()]) / theme().zoom

    @property
    def _corner(self) -> Floats:
        return np.array(self._view.corner().toTuple())

    def take_key(self, event: QKeyEvent) -> bool:
        """Whether the key was one of the pointer's."""
        key, modifiers = Qt.Key(event.key()), event.modifiers()
        if key in _WAYS:
            self._hold(bool(modifiers & Qt.KeyboardModifier.ShiftModifier))
            self._go(np.array(_WAYS[key]), bool(modifiers & Qt.KeyboardModifier.AltModifier))
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._hold(True)
            self._hold(False)
        elif key in _NOTCHES:
            self._view.scrolled(self.pixel, _NOTCHES[key])
        else:
            return False
        return True

    def let_go(self) -> None:
        self._hold(False)

    def _hold(self, held: bool) -> None:
        if held != self._dragging:
            self._dragging = held
            if held:
                self._view.pressed(self.pixel, Qt.MouseButton.LeftButton)
            else:
                self._view.released()

    def _go(self, way: Floats, finely: bool) -> None:
        stop = None if finely or self._dragging else self._next_stop(way)
        pixel = self.pixel + way * (_NUDGE if finely else _STRIDE) if stop is None else stop
        self.pixel = np.clip(pixel, -self._corner, self._size - self._corner - 1)
        if self._dragging:
            self._view.dragged(self.pixel)
        else:
            self._view.hovered(self.pixel)
            self._tell(self._view.toolTip())
        self.update()

    def _next_stop(self, way: Floats) -> Floats | None:
        """The nearest that lies ahead, with a liking for those straight ahead."""
        stops = np.array([rect.center().toTuple() for rect in self._view.stops()]).reshape(-1, 2)
        ahead, aside = (stops - self.pixel) @ way, np.abs((stops - self.pixel) @ way[::-1])
        costs = np.where(ahead > _NUDGE, ahead + 3 * aside, np.inf)
        return stops[costs.argmin()] if np.isfinite(costs).any() else None

    def _tell(self, text: str) -> None:
        QToolTip.showText(self.mapToGlobal(point((self.pixel + self._corner) * theme().zoom).toPoint()), text, self)

    def paintEvent(self, event: QPaintEvent) -> None:
        if exporting():
            return
        colours, centre = theme(), point(self.pixel + self._corner)
        with smooth_painter(self) as painter:
            box(painter, QRectF(self.rect()).adjusted(1, 1, -1, -1), None, pen(colours.test, 1.5), 6)
            painter.scale(colours.zoom, colours.zoom)
            disc(painter, centre, 10, None, pen(colours.card, 4.5))
            disc(painter, centre, 10, None, pen(colours.test, 2.5))
