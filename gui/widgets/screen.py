"""Keeps windows within the part of the screen that a taskbar or a dock leaves."""

from PySide6.QtCore import QMargins, QRect, QSize
from PySide6.QtWidgets import QWidget

_FRAME = QMargins(8, 38, 8, 8)  # enough for any system's, whose real size is known only once a window is shown


def _room(window: QWidget) -> QRect:
    return (window.parentWidget() or window).screen().availableGeometry() - _FRAME


def resize_within_screen(dialog: QWidget, width: int, height: int) -> None:
    """Qt itself chooses a dialog's place."""
    dialog.resize(QSize(width, height).boundedTo(_room(dialog).size()))


def bring_within_screen(window: QWidget) -> None:
    """Shrink and move a window that is not shown yet, as little as will do."""
    room, place, state = _room(window), window.geometry(), window.windowState()
    place.setSize(place.size().boundedTo(room.size()))
    place.moveLeft(max(room.left(), min(place.left(), room.right() + 1 - place.width())))
    place.moveTop(max(room.top(), min(place.top(), room.bottom() + 1 - place.height())))
    window.setGeometry(place)
    window.setWindowState(state)  # a new geometry ends the maximised state


def centre_on_screen(window: QWidget) -> None:
    place = window.geometry()
    place.moveCenter(_room(window).center())
    window.setGeometry(place)
