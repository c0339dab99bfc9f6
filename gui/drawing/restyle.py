"""Brings widgets up to date with a change of theme or zoom."""

from PySide6.QtCore import QSize
from PySide6.QtGui import QColor, QResizeEvent
from PySide6.QtWidgets import QAbstractButton, QGraphicsView, QTableView, QWidget

from gui.drawing.plot import Plot
from gui.widgets.basics import show_icon
from gui.widgets.theme import theme


def restyle(root: QWidget) -> None:
    """Bring widgets up to date with the theme. New ones need it only for the projector."""
    for widget in root.findChildren(QWidget):
        if isinstance(widget, QGraphicsView):
            _restyle_view(widget)
        elif isinstance(widget, QAbstractButton) and widget.property("icon_name"):
            show_icon(widget, widget.property("icon_name"))
    resize_for_zoom(root)


def resize_for_zoom(root: QWidget) -> None:
    """Fixed sizes grow with the type."""
    for widget in root.findChildren(QWidget):
        if isinstance(widget, QTableView):
            rows = widget.verticalHeader()
            rows.setDefaultSectionSize(_enlarged(rows, rows.defaultSectionSize()))
        elif widget.minimumWidth() == widget.maximumWidth() and not isinstance(widget, QAbstractButton):
            widget.setFixedWidth(_enlarged(widget, widget.minimumWidth()))
        elif widget.minimumHeight() == widget.maximumHeight() and not isinstance(widget, QAbstractButton):
            widget.setFixedHeight(_enlarged(widget, widget.minimumHeight()))


def _enlarged(widget: QWidget, size: int) -> int:
    """By the theme's zoom, from the size that the widget had when it was first asked."""
    plain: int = widget.property("plain_size") or size
    widget.setProperty("plain_size", plain)
    return round(plain * theme().zoom)


def _restyle_view(view: QGraphicsView) -> None:
    view.setBackgroundBrush(QColor(theme().card))
    view.resizeEvent(QResizeEvent(view.size(), QSize()))
    for side in ("left", "bottom") if isinstance(view, Plot) else ():
        axis = view.axis(side)  # type: ignore[attr-defined]
        axis.setTextPen(theme().muted)
    for item in view.scene().items():
        item.update()
