"""The data as a table that can be typed in, linked with the canvas if the tab has one."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import QModelIndex, QPoint, QRect, Qt

from engine.arrays import Flags
from engine.data import editing, table_editing
from engine.data.dataset import Dataset
from engine.data.row_set import mark_of_rows, rows_of_mark
from engine.document.view_state import VALUES
from engine.errors import InputError
from engine.explain.expression import Mark
from engine.tables.blocks import MOST_CELLS, read_block
from engine.tables.typed_numbers import AmbiguousNumberError
from gui.tab.canvas.data_canvas import DataCanvas
from gui.tab.data_context import DataContext
from gui.tab.panels.values_model import ValuesModel
from gui.widgets.basics import STRETCH, Caption, Card, OptionalLabel, button, column, row
from gui.widgets.grids import grid_view
from gui.widgets.popups import popup_menu
from gui.widgets.sheet import ENTER_KEYS, TAB_KEYS, Sheet
from gui.widgets.sheet_titles import TitleEditor

_HINT = "Type in the last row to add one. Double-click a title to rename it."
_EMPTY_HINT = "Name the columns with Tab between them, the target last. Or paste a table."


class _ValuesSheet(Sheet):
    def takes_paste(self) -> bool:
        """Into an empty table, the window pastes a whole one, with its titles."""
        return self.model().rowCount() > 1


class ValuesCard(Card):
    def __init__(self, context: DataContext, canvas: DataCanvas | None) -> None:
        super().__init__()
        self._context, self._canvas = context, canvas
        self.model, self.table = ValuesModel(context), _ValuesSheet()
        grid_view("Values", self.model, view=self.table)
        self.table.setSelectionBehavior(Sheet.SelectionBehavior.SelectItems)
        self.titles = TitleEditor(self.table)
        self._tabbed = False  # from one title to the next
        self.add = button("Add point", self._add)
        self.add_input = button("Add input", lambda: self._insert(len(context.dataset.inputs.names)), "A new column.")
        self.remove = button("Remove", self._remove, "Remove the selected points.")
        self._hint = Caption()
        top = row(
            OptionalLabel("VALUES", "heading"),
            STRETCH,
            self.add,
            self.add_input,
            self.remove,
            button("Done", lambda: context.toggle_card(VALUES)),
            spacing=6,
        )
        self.fill(column(top, self.table, self._hint, spacing=4, grow=self.table))
        self._revealed: Mark | None = None
        self._connect()
        self._follow()

    def _connect(self) -> None:
        context, table, header = self._context, self.table, self.table.horizontalHeader()
        table.selectionModel().currentRowChanged.connect(self._select)
        table.selectionModel().selectionChanged.connect(self._select_several)
        table.pasted.connect(self._paste)
        table.cleared.connect(self._clear)
        table.complained.connect(context.complained)
        self.model.typed.connect(self._type)
        self.titles.typed.connect(self._name)
        header.sectionDoubleClicked.connect(self.rename)
        header.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        header.customContextMenuRequested.connect(self._list_column_edits)
        context.changed.connect(self._follow)
        context.spotlight.changed.connect(self._reveal)

    def _follow(self) -> None:
        titles = self.model.titles
        self.model.follow()
        if self.model.titles != titles:  # a half-typed name is for a column that may have gone
            self.titles.give_up()
        self._hint.setText(_HINT if len(self._context.dataset) else _EMPTY_HINT)

    def _try(self, title: str, edit: Callable[[Dataset], Dataset]) -> InputError | None:
        """Make an edit of the data, or say why it cannot be made and return that error."""
        context = self._context
        try:
            edited = edit(context.dataset)
        except InputError as error:
            context.complained.emit(str(error))
            return error
        if edited is not context.dataset:
            context.document.edit(title, context.document.workspace.with_edited_table(edited))
        return None

    # Cells

    def _type(self, point: int, position: int, text: str) -> None:
        error = self._fill("Edit value", point, position, [[text]])
        self.table.refused = error is not None
        if isinstance(error, AmbiguousNumberError):
            self.model.asked_again.emit(point, position, text)

    def _fill(self, title: str, top: int, left: int, block: list[list[str]]) -> InputError | None:
        error = self._try(title, lambda dataset: table_editing.with_cells(dataset, top, left, block))
        if self._canvas and not error:
            places = self._context.dataset.coordinates[top : top + len(block)]
            if not all(map(self._canvas.shown.holds, places)):
                self._canvas.fit()
        return error

    def _paste(self, text: str) -> None:
        chosen = self.table.selected_block()
        top, left = chosen.top(), min(chosen.left(), self.model.named - 1)
        try:
            block = read_block(text)
        except InputError as error:
            self._context.complained.emit(str(error))
            return
        if block and block[0] == self.model.titles[left : left + len(block[0])]:
            del block[0]
        if block:
            self._fill("Paste values", top, left, block)
            self.table.go_to(top, left)

    def _clear(self) -> None:
        """Whole rows are removed. Other cells become missing."""
        chosen = self.table.selected_block()
        whole_rows = chosen.width() >= self.model.named
        chosen &= QRect(0, 0, self.model.named, len(self._context.dataset))
        if whole_rows:
            self._remove()
        elif chosen.width() * chosen.height() > MOST_CELLS:
            self._context.complained.emit(f"Up to {MOST_CELLS:,} cells can be cleared at once.")
        elif not chosen.isEmpty():
            self._fill("Clear values", chosen.top(), chosen.left(), [[""] * chosen.width()] * chosen.height())

    # Columns

    def rename(self, position: int) -> None:
        self._tabbed = False
        if position < self.model.named:
            self.titles.open(position)

    def _name(self, position: int, text: str, key: int) -> None:
        """While the table is empty, Tab past the last title adds a column, and Enter ends the titles where it is."""
        dataset, forwards = self._context.dataset, key == Qt.Key.Key_Tab
        names = [*table_editing.column_names(dataset)[:position], text]
        if not len(dataset) and forwards and position == self.model.named - 1:
            error = self._try("Add column", partial(table_editing.with_names, names=names, least=position + 2))
        elif not len(dataset) and key in ENTER_KEYS and self._tabbed:
            error = self._try("Name columns", partial(table_editing.with_names, names=names))
        elif not len(dataset) and text.strip() in table_editing.column_names(dataset)[position + 1 :]:
            error = self._try("Rename column", partial(table_editing.with_names, names=names, least=self.model.named))
        else:
            error = self._try("Rename column", partial(table_editing.renamed, position=position, name=text))
        following = position + (1 if forwards else -1)
        if error and key:
            self.titles.open(position)
        elif key in TAB_KEYS and 0 <= following < self.model.named:
            self._tabbed = True
            self.titles.open(following)
        elif key:
            self.table.holds_tab = True
            self.table.go_to(0, 0 if self._tabbed else position)

    def _insert(self, position: int) -> None:
        if not self._try("Add input", partial(table_editing.with_input, position=position)):
            self.rename(position)

    def _list_column_edits(self, place: QPoint) -> None:
        header, levels = self.table.horizontalHeader(), self._context.dataset.inputs.levels
        position = header.logicalIndexAt(place)
        if not 0 <= position < self.model.named:
            return
        menu = popup_menu(self)
        menu.addAction("Rename", partial(self.rename, position))
        menu.addAction("Insert an input before", partial(self._insert, min(position, len(levels))))
        if position < len(levels):
            kind = "Treat as labels" if levels[position] is None else "Treat as numbers"
            for title, edit in ((kind, table_editing.with_other_kind), ("Remove column", table_editing.without_input)):
                menu.addAction(title, partial(self._try, title, partial(edit, position=position)))
        dataset = self._context.dataset
        if dataset.classes is None and (position < len(levels) or dataset.other_targets):
            role = "Predict it too" if position < len(levels) else "Make it an input"
            menu.addAction(role, partial(self._try, role, partial(table_editing.with_other_role, position=position)))
        menu.popup(header.mapToGlobal(place))

    # Rows

    def _select(self, index: QModelIndex) -> None:
        is_point = 0 <= index.row() < len(self._context.dataset)
        self._revealed = Mark("row", index.row()) if is_point else None
        if is_point and self._canvas and self._canvas.why_place:
            self._canvas.ask_about_row(index.row())
        self._context.spotlight.select(self._revealed)

    def _chosen_rows(self) -> Flags:
        # By ranges: listing the rows of a long selection one by one takes seconds.
        chosen = np.zeros(len(self._context.dataset), bool)
        for span in self.table.selectionModel().selection().toList():
            chosen[span.top() : span.bottom() + 1] = True
        return chosen

    def _select_several(self) -> None:
        if np.count_nonzero(chosen := self._chosen_rows()) > 1:
            self._revealed = mark_of_rows(chosen)
            self._context.spotlight.select(self._revealed)

    def showEvent(self, event: object) -> None:
        self._reveal()

    def _reveal(self) -> None:
        """A point under the pointer is scrolled to; a selected one is selected here too."""
        spotlight = self._context.spotlight
        if not self.isVisible():
            return
        if spotlight.selected != self._revealed:
            self._revealed = spotlight.selected
            index = self._index_of(spotlight.selected)
            rows = rows_of_mark(spotlight.selected, self._context.dataset)
            if index.isValid():
                self.table.setCurrentIndex(index)
            else:
                self.table.clearSelection()
            if rows is not None:
                self.table.scrollTo(self.model.index(int(rows.argmax()), 0), Sheet.ScrollHint.PositionAtTop)
        elif not self.table.underMouse() and (index := self._index_of(spotlight.pointed)).isValid():
            self.table.scrollTo(index)
        self.model.mark(rows_of_mark(spotlight.selected, self._context.dataset))
        self.model.light(self._index_of(spotlight.pointed).row())

    def _index_of(self, mark: Mark | None) -> QModelIndex:
        if mark and mark.kind == "row" and isinstance(mark.key, int):
            return self.model.index(mark.key, max(self.table.columnAt(self.table.viewport().width() // 2), 0))
        return QModelIndex()

    def _add(self) -> None:
        dataset, canvas = self._context.dataset, self._canvas
        try:
            if canvas is None or editing.cannot_draw(dataset):
                added = editing.add_usual_row(dataset, canvas.label if canvas else 0)
            else:
                place = canvas.tidy_place(np.array(canvas.area.center().toTuple()))
                added = editing.add_points(dataset, place[None], canvas.label)
        except InputError as error:
            self._context.complained.emit(str(error))
            return
        self._context.edit_data("Add point", added)
        index = self.model.index(len(added) - 1, 0)
        self.table.setCurrentIndex(index)
        self.table.edit(index)

    def _remove(self) -> None:
        marked = rows_of_mark(self._context.spotlight.selected, self._context.dataset)
        chosen = self._chosen_rows() if marked is None else marked
        self._context.spotlight.select(None)
        self._context.edit_data("Remove points", editing.erase(self._context.dataset, chosen))
