"""Paint live widgets on any painter, as shapes and text."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtCore import QPoint, QRect, QRectF, Qt
from PySide6.QtGui import QImage, QPainter, QRegion
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QComboBox,
    QGraphicsItem,
    QGraphicsView,
    QLabel,
    QLineEdit,
    QScrollArea,
    QWidget,
)

from gui.drawing.strokes import CENTRE, LEFT, write
from gui.widgets.basics import Caption
from gui.widgets.segments import Segments
from gui.widgets.theme import theme

_TABLE_DENSITY = 4.0  # pixels for each of the window's
_CONTROLS = QAbstractButton, QAbstractSlider
_INSTRUCTION = re.compile(r"\b(click|drag|point at|scroll|move over|press|undo)\b", re.IGNORECASE)


def without_instructions(text: str) -> str:
    """Paper cannot be clicked."""
    return " ".join(sentence for sentence in re.split(r"(?<=\.) ", text) if not _INSTRUCTION.search(sentence))


def shown_children(widget: QWidget) -> list[QWidget]:
    return [
        each for each in widget.children() if isinstance(each, QWidget) and each.isVisible() and not each.isWindow()
    ]


def paint_widget(painter: QPainter, widget: QWidget, controls: bool) -> None:
    """With its corner at the origin. Without `controls`, a choice is written as a word and nothing is scrolled away."""
    if isinstance(widget, QGraphicsView):
        _paint_scene(painter, widget)
    elif isinstance(widget, QAbstractItemView) and widget.horizontalScrollBar().maximum():
        _paint_as_image(painter, widget)
    elif controls or not _paint_as_words(painter, widget):
        painter.save()
        widget.render(painter, QPoint(), QRegion(), QWidget.RenderFlag(0))
        painter.restore()
        paint_children(painter, widget, controls)


def paint_children(painter: QPainter, widget: QWidget, controls: bool) -> None:
    unrolled = widget.widget() if isinstance(widget, QScrollArea) and not controls else None
    if unrolled:
        paint_widget(painter, unrolled, controls)
        return
    for child in shown_children(widget):
        paint_child(painter, widget, child, controls)


def paint_child(painter: QPainter, parent: QWidget, child: QWidget, controls: bool) -> None:
    painter.save()
    painter.translate(child.pos())
    if not parent.rect().contains(child.geometry()):
        painter.setClipRect(parent.rect().translated(-child.pos()), Qt.ClipOperation.IntersectClip)
    paint_widget(painter, child, controls)
    painter.restore()


def _paint_as_words(painter: QPainter, widget: QWidget) -> bool:
    """Whether the widget is a control, or a hint about them, and so has been dealt with."""
    rect = QRectF(widget.rect())
    if isinstance(widget, Segments):
        if chosen := widget.buttons.get(widget.value):
            parent = widget.parentWidget()
            at_right = parent is not None and widget.geometry().right() > parent.width() - 20
            side = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter if at_right else LEFT
            align = CENTRE if widget.width() < 90 else side
            write(painter, rect, chosen.text().replace("&&", "&"), size=13, align=align, bold=True)
    elif isinstance(widget, QComboBox):
        write(painter, rect, widget.currentText(), size=13, align=LEFT)
    elif isinstance(widget, QLineEdit):
        write(painter, rect, widget.text(), size=13, align=LEFT)
    elif isinstance(widget, Caption) and _INSTRUCTION.search(widget.text()):
        write(painter, rect, without_instructions(widget.text()), theme().muted, 11, LEFT)
    else:
        return isinstance(widget, _CONTROLS) or _names_a_slider(widget) or _is_row_of_controls(widget)
    return True


def _names_a_slider(widget: QWidget) -> bool:
    return isinstance(widget, QLabel) and isinstance(widget.buddy(), QAbstractSlider)


def _is_row_of_controls(widget: QWidget) -> bool:
    """Its labels would make no sense alone."""
    others = [child for child in shown_children(widget) if type(child) is not QLabel]
    return bool(others) and all(isinstance(child, _CONTROLS) for child in others)


def _paint_as_image(painter: QPainter, table: QWidget) -> None:
    """Only on pixels does Qt cut off the columns that run past a table's edge."""
    density = max(painter.transform().m11(), _TABLE_DENSITY)
    image = QImage(table.size() * density, QImage.Format.Format_ARGB32_Premultiplied)
    image.setDevicePixelRatio(density)
    image.fill(theme().card)
    table.render(image)
    painter.drawImage(QRectF(table.rect()), image)


def _paint_scene(painter: QPainter, view: QGraphicsView) -> None:
    area: QRect = view.viewport().geometry()
    painter.save()
    with _uncached(view.scene().items()):
        view.render(painter, QRectF(area), view.viewport().rect())
    painter.restore()


@contextmanager
def _uncached(items: list[QGraphicsItem]) -> Iterator[None]:
    """A cached item would arrive as a pixmap."""
    modes = [(item, item.cacheMode()) for item in items if item.cacheMode() != QGraphicsItem.CacheMode.NoCache]
    for item, _ in modes:
        item.setCacheMode(QGraphicsItem.CacheMode.NoCache)
    try:
        yield
    finally:
        for item, mode in modes:
            item.setCacheMode(mode)
