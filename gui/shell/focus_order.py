"""The Tab key goes in reading order. Qt's own order is that of making, and many controls are made late."""

from collections.abc import Iterator
from functools import cmp_to_key
from itertools import pairwise

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QScrollArea, QWidget

from gui.widgets.fields import TextField


def _gap(one: QWidget, other: QWidget) -> int:
    """Negative if `one` is read first."""
    side_by_side = one.y() < other.geometry().bottom() and other.y() < one.geometry().bottom()
    return one.x() - other.x() if side_by_side else one.y() - other.y()


def _stops(parent: QWidget) -> Iterator[QWidget]:
    children = parent.findChildren(QWidget, options=Qt.FindChildOption.FindDirectChildrenOnly)
    for child in sorted((each for each in children if each.isVisible() and not each.isWindow()), key=cmp_to_key(_gap)):
        is_stop = child.focusPolicy() & Qt.FocusPolicy.TabFocus
        if is_stop:
            yield child
        if not is_stop or isinstance(child, QScrollArea):
            yield from _stops(child)


def prepare_for_tab(window: QWidget) -> None:
    stops = list(_stops(window))
    for first, second in pairwise(stops):
        QWidget.setTabOrder(first, second)
    # Enter in a field leaves the keyboard with nothing, and Tab should go on from that field.
    left = [field for field in window.findChildren(TextField) if field.left_at and field.isVisible()]
    if left and QApplication.focusWidget() is None:
        max(left, key=lambda field: field.left_at).setFocus()
