"""The data as a table that can be typed in, linked with the canvas."""

from typing import Any

import numpy as np
from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtGui import QColor

from engine.data import editing
from engine.data.columns import input_column, target_column
from engine.data.dataset import Dataset
from engine.document.view_state import VALUES
from engine.errors import InputError
from engine.explain.expression import Mark
from engine.tables.typed_numbers import AmbiguousNumberError
from gui.drawing.markers import class_icon
from gui.tab.canvas.data_canvas import DataCanvas
from gui.tab.data_context import DataContext
from gui.widgets.basics import STRETCH, Card, button, column, label, row
from gui.widgets.grids import GridModel, Index, Role, cell_data, grid_view
from gui.widgets.theme import theme


class ValuesModel(GridModel):
    """Columns: the inputs, the target, and whether the row is tested."""

    def __init__(self, context: DataContext, canvas: DataCanvas) -> None:
        super().__init__(context)
        self._context, self._canvas, self.titles = context, canvas, []
        self._lit = -1
        self.follow()

    def follow(self) -> None:
        self._dataset = dataset = self._context.dataset
        self.reshape([*dataset.inputs.names, dataset.target_name, "test"], len(dataset))

    def light(self, point: int) -> None:
        """Tint one row, or none for −1."""
        old, self._lit = self._lit, point
        for each in {old, point} if old != point else ():
            if 0 <= each < self.count:
                self.dataChanged.emit(self.index(each, 0), self.index(each, len(self.titles) - 1))

    def _is_side(self, index: Index) -> bool:
        return index.column() == len(self.titles) - 1

    def _is_target(self, index: Index) -> bool:
        return index.column() == len(self.titles) - 2

    def flags(self, index: Index) -> Qt.ItemFlag:
        return super().flags(index) | (
            Qt.ItemFlag.ItemIsUserCheckable if self._is_side(index) else Qt.ItemFlag.ItemIsEditable
        )

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        dataset, point, is_target = self._dataset, index.row(), self._is_target(index)
        if role == Role.BackgroundRole:
            return QColor(theme().result) if point == self._lit else None
        if self._is_side(index):
            side = Qt.CheckState.Checked if dataset.is_test[point] else Qt.CheckState.Unchecked
            return side if role == Role.CheckStateRole else None
        if role == Role.DecorationRole:
            return class_icon(int(dataset.target[point])) if is_target and dataset.classes else None
        each = target_column(dataset) if is_target else input_column(dataset.inputs, index.column(), dataset.dates)
        return cell_data(each.spell(each.values[point]), each.levels is not None, role)

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        if role == Role.EditRole and value == self.data(index, role):
            return False
        try:
            edited = self._edited(index, value)
        except InputError as error:
            self._context.complained.emit(str(error))
            if isinstance(error, AmbiguousNumberError):
                self.asked_again.emit(index.row(), index.column(), value)
            return False
        self._context.edit_data("Edit value", edited, same_split=not self._is_side(index))
        if not self._canvas.shown.holds(edited.coordinates[index.row()]):
            self._canvas.fit()
        return True

    def _edited(self, index: Index, value: Any) -> Dataset:
        dataset, point = self._dataset, index.row()
        if self._is_side(index):
            return editing.set_side(dataset, point, not dataset.is_test[point])
        if self._is_target(index):
            return editing.set_target(dataset, point, value)
        return editing.set_input(dataset, point, index.column(), value)


class ValuesCard(Card):
    def __init__(self, context: DataContext, canvas: DataCanvas) -> None:
        super().__init__()
        self._context, self._canvas = context, canvas
        self.model = ValuesModel(context, canvas)
        self.table = grid_view("Values", self.model)
        self.table.selectionModel().currentRowChanged.connect(self._select)
        self.add = button("Add point", self._add)
        self.remove = button("Remove", self._remove, "Remove the selected points.")
        top = row(
            label("VALUES", "heading"),
            STRETCH,
            self.add,
            self.remove,
            button("Done", lambda: context.toggle_card(VALUES)),
            spacing=6,
        )
        self.fill(column(top, self.table, grow=self.table))
        self._revealed: Mark | None = None
        context.changed.connect(self.model.follow)
        context.spotlight.changed.connect(self._reveal)

    def _select(self, index: QModelIndex) -> None:
        self._revealed = Mark("row", index.row()) if index.isValid() else None
        if index.isValid() and self._canvas.why_place:
            self._canvas.ask_about_row(index.row())
        self._context.spotlight.select(self._revealed)

    def _reveal(self) -> None:
        """A point under the pointer is scrolled to; a selected one is selected here too."""
        spotlight = self._context.spotlight
        if not self.isVisible():
            return
        if spotlight.selected != self._revealed:
            self._revealed = spotlight.selected
            index = self._index_of(spotlight.selected)
            if index.isValid():
                self.table.setCurrentIndex(index)
            else:
                self.table.clearSelection()
        elif not self.table.underMouse() and (index := self._index_of(spotlight.pointed)).isValid():
            self.table.scrollTo(index)
        self.model.light(self._index_of(spotlight.pointed).row())

    def _index_of(self, mark: Mark | None) -> QModelIndex:
        if mark and mark.kind == "row" and isinstance(mark.key, int):
            return self.model.index(mark.key, max(self.table.columnAt(self.table.viewport().width() // 2), 0))
        return QModelIndex()

    def _add(self) -> None:
        dataset, canvas = self._context.dataset, self._canvas
        place = canvas.tidy_place(np.array(canvas.area.center().toTuple()))
        try:
            if editing.cannot_draw(dataset):
                added = editing.add_usual_row(dataset, canvas.label)
            else:
                added = editing.add_points(dataset, place[None], canvas.label)
        except InputError as error:
            self._context.complained.emit(str(error))
            return
        self._context.edit_data("Add point", added)
        index = self.model.index(self.model.rowCount() - 1, 0)
        self.table.setCurrentIndex(index)
        self.table.edit(index)

    def _remove(self) -> None:
        # By ranges: listing the rows of a long selection one by one takes seconds.
        chosen = np.zeros(self.model.count, bool)
        for span in self.table.selectionModel().selection().toList():
            chosen[span.top() : span.bottom() + 1] = True
        self._context.spotlight.select(None)
        self._context.edit_data("Remove points", editing.erase(self._context.dataset, chosen))
