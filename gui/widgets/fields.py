"""Controls that hold a value. They report only what the user does, and ignore a passing wheel."""

from collections.abc import Sequence
from math import nan
from time import monotonic
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QValidator, QWheelEvent
from PySide6.QtWidgets import QComboBox, QLineEdit, QSlider, QSpinBox, QStyle, QStyleOptionComboBox

from engine.tables.typed_numbers import AmbiguousNumberError, read_typed_number
from gui.widgets.basics import configured

_MENU_TRIM = 28  # a menu's border, padding and arrow


class Slider(QSlider):
    """A click goes straight to its place."""

    moved = Signal(int)
    released = Signal()
    handle_width = 14  # pixels, as in the style sheet

    def __init__(self, name: str, last: int) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setAccessibleName(name)
        self.setMaximum(last)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.gesture: object = None  # one object from press to release
        self.actionTriggered.connect(lambda: self.moved.emit(self.sliderPosition()))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.gesture = object()
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.gesture:
            along = round(event.position().x()) - self.handle_width // 2
            self.setValue(QStyle.sliderValueFromPosition(0, self.maximum(), along, self.width() - self.handle_width))
            self.moved.emit(self.value())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.gesture = None
        self.released.emit()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class TextField(QLineEdit):
    """Enter or leaving commits; Escape gives up. Either hands the keyboard back to the window."""

    typed = Signal(str)
    given_up = Signal()  # by Escape

    def __init__(self, name: str) -> None:
        super().__init__()
        configured(self, accessibleName=name)
        self._shown = ""
        self.left_at = 0.0  # when it last handed the keyboard back
        self.editingFinished.connect(self._commit)

    def show_text(self, text: str) -> None:
        self._shown = text
        if self.hasFocus() and self.isModified():
            return
        if text != self.text():
            self.setText(text)
            self.setCursorPosition(0)
        if not self.hasFocus():
            self.setCursorPosition(0)  # a menu that sets the text leaves it scrolled to its end

    def ask_again(self, text: str) -> None:
        """Put back what was just typed, to be corrected."""
        self.setText(text)
        self.setModified(True)

    def _commit(self) -> None:
        text, modified = self.text(), self.isModified()
        self.setModified(False)
        self.show_text(self._shown)  # until the document says otherwise
        if modified:
            self.typed.emit(text)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.setText(self._shown)
            self.given_up.emit()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._commit()
            if self.isModified():  # it is being asked for again
                return
        else:
            super().keyPressEvent(event)
            return
        self.left_at = monotonic()
        (self.focusProxy() or self).clearFocus()  # in an open menu, the focus is the menu's


class WholeNumberBox(QSpinBox):
    """A spin box that reads what is typed as every other field does, whatever the system's locale."""

    refused = Signal(str)  # why what was typed gave way to the old value

    def _read(self, text: str) -> int | str:
        """The number, or what is wrong with the text."""
        text = text.removesuffix(self.suffix()).strip()
        try:
            number = read_typed_number(text, whole=True)
        except AmbiguousNumberError as error:
            return str(error)
        except ValueError:
            number = nan
        if number.is_integer() and self.minimum() <= number <= self.maximum():
            return int(number)
        return f"{self.accessibleName()} must be a whole number from {self.minimum():,} to {self.maximum():,}."

    def validate(self, text: str, position: int) -> tuple[QValidator.State, str, int]:
        state = QValidator.State.Intermediate if isinstance(self._read(text), str) else QValidator.State.Acceptable
        return state, text, position

    def fixup(self, text: str) -> str:
        """Qt calls this when an entry is finished and cannot be accepted."""
        if isinstance(reason := self._read(text), str):
            self.refused.emit(reason)
        return text  # Qt's would drop the locale's thousands marks, and so turn 1,5 into 15

    def keyPressEvent(self, event: QKeyEvent) -> None:
        is_refused = not self.hasAcceptableInput()
        super().keyPressEvent(event)
        if is_refused and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            event.accept()  # or a dialog would go on with the old value

    def valueFromText(self, text: str) -> int:
        number = self._read(text)
        return self.value() if isinstance(number, str) else number


class Menu(QComboBox):
    """A list to pick from."""

    def __init__(self, name: str) -> None:
        super().__init__()
        configured(self, accessibleName=name, focusPolicy=Qt.FocusPolicy.TabFocus, maxVisibleItems=20)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)

    def set_items(self, texts: Sequence[str]) -> None:
        """Replace the list, unless it is the same. An open list then stays as it is."""
        if list(texts) != [self.itemText(place) for place in range(self.count())]:
            self.clear()
            self.addItems(texts)

    def paintEvent(self, event: QPaintEvent) -> None:
        """As Qt's, which would cut a long text off in mid-letter."""
        option: Any = QStyleOptionComboBox()
        self.initStyleOption(option)
        room = self.width() - _MENU_TRIM - (0 if option.currentIcon.isNull() else option.iconSize.width() + 4)
        text = self.placeholderText() if self.currentIndex() < 0 else self.currentText()
        option.currentText = self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideMiddle, room)
        with QPainter(self) as painter:
            self.style().drawComplexControl(QStyle.ComplexControl.CC_ComboBox, option, painter, self)
            self.style().drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option, painter, self)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class OpenMenu(Menu):
    """A list to pick from, or to type over."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.field = TextField(name)
        self.setLineEdit(self.field)
        self.setCompleter(None)  # type: ignore[arg-type]
        self.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def hidePopup(self) -> None:
        was_open = self.view().isVisible()
        super().hidePopup()
        if was_open:
            self.clearFocus()
