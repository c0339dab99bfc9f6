"""The data set as a model for a table view."""

from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor

from engine.arrays import Flags
from engine.data import editing, table_editing
from gui.drawing.markers import class_icon
from gui.tab.data_context import DataContext
from gui.widgets.grids import GridModel, Index, Role, cell_data
from gui.widgets.theme import theme


class ValuesModel(GridModel):
    """Columns: the inputs, the target and, unless it is worked by hand, whether the row is tested.

    After the data comes an empty row. Typing in it adds a row.
    """

    typed = Signal(int, int, str)  # the row, the column and the text

    def __init__(self, context: DataContext) -> None:
        super().__init__(context)
        self._context, self.titles = context, []
        self._lit = -1
        self._marked: Flags | None = None
        self.follow()

    def follow(self) -> None:
        self._dataset = dataset = self._context.dataset
        names = table_editing.column_names(dataset)
        self.named = len(names)  # how many columns hold values
        self.reshape(names if dataset.by_hand else [*names, "test"], len(dataset) + 1)

    def light(self, point: int) -> None:
        """Tint one row, or none for −1."""
        old, self._lit = self._lit, point
        for each in {old, point} if old != point else ():
            if 0 <= each < self.count:
                self.dataChanged.emit(self.index(each, 0), self.index(each, len(self.titles) - 1))

    def mark(self, rows: Flags | None) -> None:
        """Tint the rows that are selected together in another view."""
        if rows is not self._marked:
            self._marked = rows
            self.dataChanged.emit(self.index(0, 0), self.index(self.count - 1, len(self.titles) - 1))

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if orientation == Qt.Orientation.Vertical and section == len(self._dataset) and role == Role.DisplayRole:
            return "+"
        return super().headerData(section, orientation, role)

    def flags(self, index: Index) -> Qt.ItemFlag:
        if index.column() < self.named:
            return super().flags(index) | Qt.ItemFlag.ItemIsEditable
        is_point = index.row() < len(self._dataset)
        return super().flags(index) | Qt.ItemFlag.ItemIsUserCheckable if is_point else super().flags(index)

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        dataset, point, is_target = self._dataset, index.row(), index.column() == len(self._dataset.inputs.names)
        if point >= len(dataset):
            return "" if role == Role.EditRole else None
        if role == Role.BackgroundRole:
            marked = self._marked is not None and point < len(self._marked) and self._marked[point]
            return QColor(theme().result) if point == self._lit or marked else None
        if index.column() >= self.named:
            side = Qt.CheckState.Checked if dataset.is_test[point] else Qt.CheckState.Unchecked
            return side if role == Role.CheckStateRole else None
        if role == Role.DecorationRole:
            return class_icon(int(dataset.target[point])) if is_target and dataset.classes else None
        each = table_editing.column_at(dataset, index.column())
        return cell_data(each.spell(each.values[point]), each.levels is not None, role)

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        dataset, point = self._dataset, index.row()
        if role == Role.CheckStateRole:
            edited = editing.set_side(dataset, point, not dataset.is_test[point])
            self._context.edit_data("Edit value", edited, same_split=False)
        elif value != self.data(index, role):
            self.typed.emit(point, index.column(), value)
        return True
