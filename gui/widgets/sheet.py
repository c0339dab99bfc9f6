"""A table that is typed in like a spreadsheet: Tab goes across, Enter goes down, and blocks are copied and pasted."""

from PySide6.QtCore import QEvent, QModelIndex, QObject, QRect, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QMouseEvent
from PySide6.QtWidgets import QAbstractItemDelegate, QApplication, QStyledItemDelegate, QTableView

from engine.tables.blocks import MOST_CELLS, write_block
from gui.widgets.grids import Role

Key, Standard = Qt.Key, QKeySequence.StandardKey
ENTER_KEYS = Key.Key_Return, Key.Key_Enter
TAB_KEYS = Key.Key_Tab, Key.Key_Backtab
_LEAVING_KEYS = *ENTER_KEYS, *TAB_KEYS, Key.Key_Up, Key.Key_Down


class _Delegate(QStyledItemDelegate):
    """Enters a cell at once. Qt's own queues that, and the next key would then go to the old cell."""

    leaving = Signal()
    left = Signal(int)  # the key

    def eventFilter(self, editor: QObject, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress and event.key() in _LEAVING_KEYS:
            self.leaving.emit()
            self.commitData.emit(editor)
            self.closeEditor.emit(editor, QAbstractItemDelegate.EndEditHint.NoHint)
            self.left.emit(event.key())
            return True
        return super().eventFilter(editor, event)


class Sheet(QTableView):
    """A table for `grid_view` that works like a spreadsheet. After a click or a value, it keeps Tab until Escape."""

    pasted = Signal(str)
    cleared = Signal()  # by the Delete key
    complained = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.holds_tab = False
        self.refused = False  # set by the owner while a cell is entered, to keep the cursor on it
        self._first_column: int | None = None  # where the present run of Tabs began
        delegate = _Delegate(self)
        delegate.leaving.connect(lambda: setattr(self, "refused", False))
        delegate.left.connect(self._leave_cell)
        self.setItemDelegate(delegate)

    def go_to(self, row: int, column: int) -> None:
        index = self.model().index(row, column)
        self.setCurrentIndex(index)
        self.selectionModel().select(index, self.selectionModel().SelectionFlag.ClearAndSelect)

    def selected_block(self) -> QRect:
        """The rectangle around the selection, with columns as x and rows as y."""
        block = QRect()
        for span in self.selectionModel().selection().toList():
            block |= QRect(span.left(), span.top(), span.width(), span.height())
        return block

    def takes_paste(self) -> bool:
        """If not, the window's own Paste acts."""
        return True

    def _leave_cell(self, key: int) -> None:
        self.holds_tab = True
        if not self.refused:
            self._move(key)

    def _move(self, key: int) -> None:
        index = self.currentIndex()
        row, column, width = index.row(), index.column(), self.model().columnCount()
        if key in TAB_KEYS:
            if self._first_column is None:
                self._first_column = column
            step, here = 1 if key == Key.Key_Tab else -1, row * width + column
            end = self.model().rowCount() * width if step > 0 else -1
            cells = (divmod(place, width) for place in range(here + step, end, step))
        else:
            if key in ENTER_KEYS and self._first_column is not None:
                column = self._first_column
            self._first_column = None
            rows = range(row - 1, -1, -1) if key == Key.Key_Up else range(row + 1, self.model().rowCount())
            cells = ((each, column) for each in rows)
        found = next((cell for cell in cells if _is_editable(self.model().index(*cell))), None)
        if found:
            self.go_to(*found)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.holds_tab, self._first_column = True, None
        super().mousePressEvent(event)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent):
            is_ours = event.matches(Standard.Copy) or (event.matches(Standard.Paste) and self.takes_paste())
            if event.type() == QEvent.Type.ShortcutOverride and is_ours:
                event.accept()
                return True
            if event.type() == QEvent.Type.KeyPress and event.key() in TAB_KEYS and self.holds_tab:
                self._move(event.key())
                return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(Standard.Copy):
            self.copy()
        elif event.matches(Standard.Paste) and self.takes_paste():
            self.pasted.emit(QApplication.clipboard().text())
        elif event.key() in (Key.Key_Delete, Key.Key_Backspace):
            self.cleared.emit()
        elif event.key() in ENTER_KEYS:
            self._move(event.key())
        elif event.key() == Key.Key_F2 and _is_editable(self.currentIndex()):  # on macOS, Qt leaves this to Enter
            self.edit(self.currentIndex())
        else:
            if event.key() == Key.Key_Escape:
                self.holds_tab = False
            elif event.key() in (Key.Key_Left, Key.Key_Right, Key.Key_Up, Key.Key_Down):
                self._first_column = None
            super().keyPressEvent(event)

    def copy(self) -> None:
        block, model = self.selected_block(), self.model()
        if block.width() * block.height() > MOST_CELLS:
            self.complained.emit(f"Up to {MOST_CELLS:,} cells can be copied at once.")
        elif not block.isEmpty():
            columns = range(block.left(), block.right() + 1)
            rows = range(block.top(), block.bottom() + 1)
            cells = [[model.index(row, column).data(Role.EditRole) or "" for column in columns] for row in rows]
            QApplication.clipboard().setText(write_block(cells))


def _is_editable(index: QModelIndex) -> bool:
    return bool(index.flags() & Qt.ItemFlag.ItemIsEditable)
