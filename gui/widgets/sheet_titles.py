"""Typing over the column titles of a sheet."""

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QLineEdit

from gui.widgets.sheet import ENTER_KEYS, TAB_KEYS, Sheet

_FINISHING_KEYS = *ENTER_KEYS, *TAB_KEYS, Qt.Key.Key_Down


class TitleEditor(QLineEdit):
    """A field that lies over one title."""

    typed = Signal(int, str, int)  # the column, the text, and the key that ended it (0 for a click elsewhere)

    def __init__(self, sheet: Sheet) -> None:
        super().__init__(sheet.horizontalHeader())
        self.setAccessibleName("Column name")
        self._sheet = sheet
        self._column: int | None = None
        sheet.horizontalHeader().sectionResized.connect(self._place)
        self.hide()

    def open(self, column: int) -> None:
        self._column = column
        self._sheet.scrollTo(self._sheet.model().index(max(self._sheet.rowAt(0), 0), column))
        self.setText(self._sheet.model().headerData(column, Qt.Orientation.Horizontal))
        self._place()
        self.show()
        self.setFocus()
        self.selectAll()

    def give_up(self) -> None:
        self._close(None)

    def _place(self) -> None:
        if self._column is not None:
            header, column = self._sheet.horizontalHeader(), self._column
            self.setGeometry(header.sectionViewportPosition(column), 0, header.sectionSize(column), header.height())

    def _close(self, key: int | None) -> None:
        """None gives up what was typed."""
        column, self._column = self._column, None
        if column is None:
            return
        if self.hasFocus():
            self._sheet.setFocus()
        self.hide()
        if key is not None:
            self.typed.emit(column, self.text(), key)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            if event.matches(QKeySequence.StandardKey.Paste) and "\n" in QApplication.clipboard().text().strip():
                event.ignore()  # it is a whole table, which the window pastes
                return False
        elif isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress:
            if event.key() in _FINISHING_KEYS or event.key() == Qt.Key.Key_Escape:
                self._close(None if event.key() == Qt.Key.Key_Escape else event.key())
                return True
        elif event.type() == QEvent.Type.FocusOut and self.window().focusWidget() is not self:
            self._close(0)
        return super().event(event)
