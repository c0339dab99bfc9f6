"""Lays a card out afresh for a picture of another shape."""

import math
from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QLabel, QWidget

from gui.widgets.theme import theme

SHAPES = {"16:9": QSize(16, 9), "4:3": QSize(4, 3), "Square": QSize(1, 1), "As shown": None}
# In a picture of so many of the window's pixels, the smallest type is about 14 points high on a slide.
_SLIDE_AREA = 752 * 423


def slide_size(shape: QSize, least: QSize) -> QSize:
    """The size, in the window's pixels, at which to lay out a picture of this shape. Smaller gives larger type."""
    width, height = shape.toTuple()
    readable = math.sqrt(_SLIDE_AREA / (width * height)) * theme().zoom
    scale = max(readable, least.width() / width, least.height() / height)
    return QSize(round(width * scale), round(height * scale))


@contextmanager
def out_of_layout(widget: QWidget) -> Iterator[None]:
    """Meanwhile the widget can be given any size. It is out of sight, and a still picture of it takes its place."""
    parent, place = widget.parentWidget(), widget.geometry()
    layout = parent.layout() if parent else None
    assert layout is not None
    still = QLabel(parent)
    still.setPixmap(widget.grab())
    still.setGeometry(place)
    still.show()
    layout.setEnabled(False)
    widget.move(place.right() + widget.window().width(), 0)
    try:
        yield
    finally:
        still.hide()
        still.deleteLater()
        widget.setGeometry(place)
        layout.setEnabled(True)
        layout.update()
