"""A table's classes with their markers, in whatever room there is."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QSizePolicy

from gui.drawing.markers import class_icon
from gui.drawing.strokes import LEFT, box, pen, smooth_painter, text_width, write
from gui.tab.data_context import DataContext
from gui.widgets.basics import configured
from gui.widgets.popups import open_under, popup_menu
from gui.widgets.theme import theme

_ICON, _GAP, _MORE, _SHORTEST = 15, 8, 30, 48  # pixels


def choose_positive(context: DataContext, class_id: int) -> None:
    """Make one of the data's two classes the one that weights and scores speak for."""
    dataset = context.dataset
    if class_id != dataset.positive_class and class_id in dataset.target:
        context.edit_data("Choose the positive class", replace(dataset, positive=class_id))


def _in_menu(name: str) -> str:
    return name[:60].replace("&", "&&")


class ClassKey(QAbstractButton):
    """A click lists them all, and offers to change which of two is positive."""

    chosen = Signal(int)
    made_positive = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        configured(self, accessibleName="Classes", focusPolicy=Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self.names: tuple[str, ...] = ()
        self._drawn: int | None = None
        self._positive: int | None = None
        self.clicked.connect(self._list)

    def show_classes(self, names: tuple[str, ...], drawn: int | None, positive: int | None) -> None:
        """`drawn` is the class that the tools add, if they can."""
        self.names, self._drawn, self._positive = names, drawn, positive
        purpose = "List the classes" if drawn is None else "Choose the class to draw"
        self.setToolTip(f"{purpose}." if positive is None else f"{purpose}, or choose the positive class.")
        self.setMinimumWidth(_MORE if names else 0)
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(40, 24)

    def _list(self) -> None:
        menu = popup_menu(self)
        for class_id, name in enumerate(self.names):
            text = _in_menu(name) + ("  (positive)" if class_id == self._positive else "")
            menu.addAction(class_icon(class_id), text, partial(self.chosen.emit, class_id))
        if self._positive is not None and len(self.names) == 2:
            other = 1 - self._positive
            menu.addSeparator()
            text = f"Make “{_in_menu(self.names[other])}” the positive class"
            menu.addAction(text, partial(self.made_positive.emit, other))
        open_under(self, menu)

    def paintEvent(self, event: QPaintEvent) -> None:
        zoom = theme().zoom
        room, height = int(self.width() / zoom), int(self.height() / zoom)
        widths = [_ICON + text_width(name) + _GAP for name in self.names]
        while sum(widths) > room and max(widths) > _ICON + _SHORTEST:
            longest = max(widths) - 4
            widths = [min(width, longest) for width in widths]
        # Names cut any shorter say nothing, so then the markers stand alone.
        named, summary, after = sum(widths) <= room, "", 0
        if not named:
            summary = f"{len(self.names)} classes ▾"
            if text_width(summary) + _GAP > room:
                summary = "▾"
            after = min(text_width(summary) + _GAP, room)
            widths = [_ICON] * min(len(widths), (room - after) // _ICON)
        x = room - sum(widths) - after
        with smooth_painter(self, zoom) as painter:
            if self.hasFocus():
                box(painter, QRectF(0.5, 0.5, room - 1, height - 1), None, pen(theme().test), 6)
            for class_id, width in enumerate(widths):
                if class_id == self._drawn:
                    box(painter, QRectF(x - 2, 1, width - 1, height - 2), theme().chosen, radius=6)
                class_icon(class_id).paint(painter, QRect(x, (height - _ICON) // 2, _ICON, _ICON))
                if named:
                    write(painter, QRectF(x + _ICON, 0, width - _ICON - 3, height), self.names[class_id], align=LEFT)
                x += width
            write(painter, QRectF(x, 0, after, height), summary, theme().muted)
