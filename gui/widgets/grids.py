"""What the program's table views have in common."""

from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QLineEdit, QTableView

from gui.widgets.basics import configured, tooltip
from gui.widgets.theme import theme

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
ROW_HEIGHT = 22
_NARROWEST, _WIDEST = 64, 190
_MOST_STRETCHED = 4  # columns


class GridModel(QAbstractTableModel):
    """Numbered rows under `titles`."""

    titles: list[str]
    count = 0
    asked_again = Signal(int, int, str)  # a cell's row and column, and typed text that has to be corrected

    def rowCount(self, parent: Index = QModelIndex()) -> int:  # noqa: B008
        return 0 if parent.isValid() else self.count

    def columnCount(self, parent: Index = QModelIndex()) -> int:  # noqa: B008
        return 0 if parent.isValid() else len(self.titles)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if orientation == Qt.Orientation.Vertical:
            return section + 1 if role == Role.DisplayRole else None
        if role == Role.ToolTipRole:
            return tooltip(self.titles[section])
        if role == Role.TextAlignmentRole and self.count:
            return self.data(self.index(0, section), role)  # a title stands over its values
        return self.titles[section] if role == Role.DisplayRole else None

    def reshape(self, titles: list[str], count: int) -> None:
        """Call once the data has changed. The selection and scrolling are kept if the shape is, or it gains a row."""
        if (titles, count - 1) == (self.titles, self.count) and self.count:  # a cell's editor may still be open
            self.beginInsertRows(QModelIndex(), self.count, self.count)
            self.count = count
            self.endInsertRows()
        if (titles, count) != (self.titles, self.count):
            self.beginResetModel()
            self.titles, self.count = titles, count
            self.endResetModel()
        elif count:
            self.dataChanged.emit(self.index(0, 0), self.index(count - 1, len(titles) - 1))


def cell_data(text: str, is_text: bool, role: int) -> Any:
    """How a cell looks. No text means that it is missing."""
    if role == Role.TextAlignmentRole:
        return Qt.AlignmentFlag.AlignVCenter | (Qt.AlignmentFlag.AlignLeft if is_text else Qt.AlignmentFlag.AlignRight)
    if role == Role.ForegroundRole:
        return None if text else QColor(theme().muted)
    return text or "missing" if role == Role.DisplayRole else text if role == Role.EditRole else None


def grid_view(name: str, model: GridModel, fit_titles: bool = True, view: QTableView | None = None) -> QTableView:
    """A new view of the model, or else `view`, set up as all the program's tables are."""
    view = configured(view or QTableView(), accessibleName=name, wordWrap=False, cornerButtonEnabled=False)
    view.setTabKeyNavigation(False)  # or Tab could never leave the table
    view.setModel(model)
    view.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
    view.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
    view.verticalHeader().setDefaultSectionSize(ROW_HEIGHT)
    view.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
    configured(view.horizontalHeader(), textElideMode=Qt.TextElideMode.ElideMiddle, highlightSections=False)
    view.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
    view.verticalHeader().setHighlightSections(False)
    # Queued, as the cell's editor is still closing.
    model.asked_again.connect(lambda *cell: _edit_again(view, *cell), Qt.ConnectionType.QueuedConnection)
    if fit_titles:
        model.modelReset.connect(lambda: _fit_columns(view, model))
        _fit_columns(view, model)
    return view


def _edit_again(view: QTableView, row: int, column: int, text: str) -> None:
    index = view.model().index(row, column)
    if index.isValid() and view.hasFocus():
        view.setCurrentIndex(index)
        view.edit(index)
        if isinstance(editor := view.indexWidget(index), QLineEdit):
            editor.setText(text)


def _fit_columns(view: QTableView, model: GridModel) -> None:
    """To the titles and the first row: Qt's own fitting would read a thousand rows of every column."""
    header, width = view.horizontalHeader(), view.fontMetrics().horizontalAdvance
    few = len(model.titles) <= _MOST_STRETCHED
    header.setSectionResizeMode(QHeaderView.ResizeMode.Stretch if few else QHeaderView.ResizeMode.Interactive)
    for position, title in enumerate(() if few else model.titles):
        first = model.data(model.index(0, position)) if model.count else ""
        header.resizeSection(position, min(max(width(title) + 16, width(first or "") + 34, _NARROWEST), _WIDEST))
