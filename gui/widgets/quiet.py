"""Controls that are drawn only when they are wanted, so that a tab's first screen stays plain."""

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QEnterEvent, QPaintEvent
from PySide6.QtWidgets import QToolButton, QWidget


def is_attended(control: QWidget) -> bool:
    """Whether the control has the keyboard, or the pointer is on the `QuietArea` that holds it."""
    area: QWidget | None = control
    while area and not isinstance(area, QuietArea):
        area = area.parentWidget()
    return control.hasFocus() or (area or control).underMouse()


class QuietButton(QToolButton):
    """While it is not drawn, it keeps its place, its clicks and its turn under the Tab key."""

    def __init__(self) -> None:
        super().__init__()
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._always = False

    def draw_always(self, always: bool) -> None:
        if always != self._always:
            self._always = always
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._always or is_attended(self):
            super().paintEvent(event)


class QuietArea(QWidget):
    """The pointer brings out the quiet controls inside it."""

    def enterEvent(self, event: QEnterEvent) -> None:
        self.update()

    def leaveEvent(self, event: QEvent) -> None:
        self.update()
