"""All the weights, in a table. Typing or pasting in it starts a run from the changed weights.

They are those at the playhead. By hand they are the first weights, since those are what an exercise gives.
"""

from bisect import bisect_right
from itertools import accumulate
from typing import Any, cast

import numpy as np
from PySide6.QtCore import QEvent, QModelIndex, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QShowEvent
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QWidget

from engine.arrays import Floats
from engine.core import roles
from engine.core.pasted_weights import as_network, pasted_into, read_matrices, read_weight
from engine.core.run import WeightedRun
from engine.core.weight_blocks import WeightBlock
from engine.errors import InputError
from engine.explain.expression import Mark
from engine.explain.notation import figure
from engine.playback.first_weights import first_weights
from engine.playback.frames import Origin, Picture
from engine.tables.typed_numbers import AmbiguousNumberError, write_number
from gui.tab.context import TabContext
from gui.widgets.basics import Caption, column
from gui.widgets.grids import GridModel, Index, Role, grid_view
from gui.widgets.sheet import ENTER_KEYS, TAB_KEYS, Sheet
from gui.widgets.theme import theme

_COLUMN_WIDTH = 84
_CELL_KEYS = *ENTER_KEYS, *TAB_KEYS, Qt.Key.Key_Backspace, Qt.Key.Key_Delete, Qt.Key.Key_F2
_HOW = "Type a number, such as 1/3, or paste a matrix."


def has_weights(picture: Picture | None) -> bool:
    """Whether the picture's run can start from typed weights."""
    return picture is not None and isinstance(picture.step.run, WeightedRun)


class WeightsModel(GridModel):
    """The blocks one under another. Each has a row of titles, and the first column names the units."""

    typed = Signal(int, int, str)  # the row, the column and the text

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.titles = []
        self.blocks: list[WeightBlock] = []
        self.weights: Floats = np.empty(0)
        self.lit: int | None = None  # the position of the weight under the pointer
        self._tops = [0]

    def show(self, blocks: list[WeightBlock], weights: Floats) -> None:
        self.blocks, self.weights = blocks, weights
        self._tops = [0, *accumulate(len(block.units) + 1 for block in blocks)]
        self.reshape([""] * (1 + max((len(block.inputs) for block in blocks), default=-1)), self._tops[-1])

    def place(self, row: int, column: int) -> tuple[int, int, int]:
        """A cell's block, unit and input. A title's unit, and a name's input, are −1."""
        block = bisect_right(self._tops, row) - 1
        return block, row - self._tops[block] - 1, column - 1

    def position(self, row: int, column: int) -> int | None:
        """Where the cell's weight is among the parameters. None if the cell holds no weight."""
        if not 0 <= row < self.count:
            return None
        block, unit, source = self.place(row, column)
        positions = self.blocks[block].positions
        return int(positions[unit, source]) if unit >= 0 and 0 <= source < positions.shape[1] else None

    def cell(self, position: int) -> tuple[int, int] | None:
        for top, block in zip(self._tops, self.blocks, strict=False):
            for unit, source in np.argwhere(block.positions == position).tolist():
                return top + 1 + unit, 1 + source
        return None

    def flags(self, index: Index) -> Qt.ItemFlag:
        if self.position(index.row(), index.column()) is None:
            return super().flags(index)
        return super().flags(index) | Qt.ItemFlag.ItemIsEditable

    def _name(self, index: Index) -> str:
        number, unit, source = self.place(index.row(), index.column())
        block = self.blocks[number]
        if unit >= 0:
            return f"into {block.units[unit]}" if source < 0 else ""
        return block.inputs[source] if 0 <= source < len(block.inputs) else ""

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if index.row() >= self._tops[-1]:
            return None
        if role == Role.TextAlignmentRole:
            side = Qt.AlignmentFlag.AlignRight if index.column() else Qt.AlignmentFlag.AlignLeft
            return Qt.AlignmentFlag.AlignVCenter | side
        position = self.position(index.row(), index.column())
        if position is None:
            if role == Role.ForegroundRole:
                return QColor(theme().muted)
            return self._name(index) if role in (Role.DisplayRole, Role.EditRole) else None
        if role == Role.BackgroundRole:
            return QColor(theme().result) if position == self.lit else None
        weight = self.weights[position]
        return (
            figure(weight, 6) if role == Role.DisplayRole else write_number(weight) if role == Role.EditRole else None
        )

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        self.typed.emit(index.row(), index.column(), value)
        return True


def _is_for_a_cell(event: QKeyEvent) -> bool:
    is_command = bool(event.modifiers() & Qt.KeyboardModifier.ControlModifier)
    return is_command or event.key() in _CELL_KEYS or event.text() in set("0123456789+-−.,")


class _InvitedSheet(Sheet):
    """After a click on a link it has the keyboard, but until a number is begun the window's keys still work."""

    invited = False

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.invited = False
        super().mousePressEvent(event)

    def event(self, event: QEvent) -> bool:
        if self.invited and event.type() == QEvent.Type.KeyPress and not _is_for_a_cell(cast(QKeyEvent, event)):
            event.ignore()
            return False
        return super().event(event)


class WeightsTable(QWidget):
    def __init__(self, context: TabContext) -> None:
        super().__init__()
        self._context = context
        self._run: object = None
        self._followed: object = None  # the selected weight, when the cursor last went to it
        self._typed: Origin | None = None  # what the latest edit here made
        self.model, self.table, self._hint = WeightsModel(self), _InvitedSheet(), Caption()
        grid_view("Weights", self.model, fit_titles=False, view=self.table)
        self.table.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectItems)
        self.table.setShowGrid(False)
        for header in (self.table.horizontalHeader(), self.table.verticalHeader()):
            header.hide()
        self.table.horizontalHeader().setDefaultSectionSize(_COLUMN_WIDTH)
        self.table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.setLayout(column(self.table, self._hint, spacing=2, grow=self.table))
        self.model.typed.connect(self._type)
        self.table.pasted.connect(self._paste)
        self.table.cleared.connect(self._zero)
        self.table.complained.connect(context.complained)
        self.table.selectionModel().currentChanged.connect(self._select)
        context.player.pictured.connect(self._mirror)
        context.spotlight.changed.connect(self._follow_spotlight)

    def showEvent(self, event: QShowEvent) -> None:
        self._mirror()

    def invite(self) -> None:
        """Take the keyboard, at the selected weight or else at the first."""
        self._mirror()
        if self._context.view.selected_weight is None:
            self.table.selectionModel().blockSignals(True)  # the user has chosen no weight to follow
            self.table.go_to(1, 1)
            self.table.selectionModel().blockSignals(False)
        self.table.setFocus()
        self.table.invited = self.table.holds_tab = True

    def _mirror(self) -> None:
        picture = self._context.picture
        if not self.isVisible():
            return
        if picture is None or not has_weights(picture):
            self._run = None
            self.model.show([], np.empty(0))
            self._hint.setText("There are no weights until the learner can train.")
            return
        step, blocks, by_hand = picture.step, self.model.blocks, picture.job.dataset.by_hand
        weights = picture.answer(first_weights) if by_hand and step.index else picture.weights
        if weights is None:
            return
        if step.run is not self._run:
            self._run, blocks = step.run, list(roles.weight_blocks(step.model, len(weights)))
        if self._is_ahead_of(picture):
            return
        self.model.show(blocks, weights)
        scaled = "" if step.run.schema.preparation.scaling.is_identity else ", for standardised inputs"
        when = f"After {step.run.units.step} {step.index:,}" if step.index and not by_hand else "First weights"
        self._hint.setText(f"{when}{scaled}. {_HOW}")
        self._follow_spotlight()

    def _is_ahead_of(self, picture: Picture) -> bool:
        """Whether the table holds typed weights that the picture has yet to catch up with."""
        origin = self._context.job.origin
        ahead = origin is not None and origin is self._typed and origin is not picture.job.origin
        if ahead:
            self._run = None
        return ahead

    def _follow_spotlight(self) -> None:
        if not self.isVisible():
            return
        spotlight, index = self._context.spotlight, self.table.currentIndex()
        self.model.lit, selected = spotlight.pointed_index("weight"), spotlight.selected_index("weight")
        self.table.viewport().update()
        if selected is not None and (selected != self._followed or not index.isValid()):
            is_there = selected == self.model.position(index.row(), index.column())
            if not is_there and (cell := self.model.cell(selected)):
                self.table.go_to(*cell)
        self._followed = selected

    def _select(self, index: QModelIndex) -> None:
        position = self.model.position(index.row(), index.column())
        if position is not None and self.table.hasFocus():
            self._context.spotlight.select(Mark("weight", position))

    def _type(self, row: int, column: int, text: str) -> None:
        position, weights = self.model.position(row, column), self.model.weights.copy()
        if position is None or text == write_number(weights[position]):
            return
        try:
            weights[position] = read_weight(text)
        except InputError as error:
            self.table.refused = True
            self._context.complained.emit(str(error))
            if isinstance(error, AmbiguousNumberError):
                self.model.asked_again.emit(row, column, text)
        else:
            self._use("Edit weight", weights)

    def _zero(self) -> None:
        chosen, weights, top = self.table.selected_block(), self.model.weights.copy(), 1
        for block in self.model.blocks:
            units = slice(max(chosen.top() - top, 0), max(chosen.bottom() + 1 - top, 0))
            weights[block.positions[units, max(chosen.left() - 1, 0) : max(chosen.right(), 0)]] = 0.0
            top += len(block.units) + 1
        if not np.array_equal(weights, self.model.weights):
            self._use("Set weights to 0", weights)

    def _paste(self, text: str) -> None:
        context, picture, model, index = self._context, self._context.picture, self.model, self.table.currentIndex()
        if picture is None or not model.blocks:
            return
        block, unit, source = (max(part, 0) for part in model.place(max(index.row(), 0), index.column()))
        try:
            matrices = read_matrices(text)
            layers = as_network(matrices, model.blocks) if context.learner.hidden_neurons is not None else None
            # Away from the first cell, one matrix is a part of this network.
            if layers and (len(matrices) > 1 or (block, unit, source) == (0, 0, 0) or len(model.blocks) == 1):
                context.use_layers("Paste weights", picture, layers)
            else:
                self._use("Paste weights", pasted_into(model.weights, matrices, model.blocks, block, unit, source))
        except InputError as error:
            context.complained.emit(str(error))

    def _use(self, title: str, weights: Floats) -> None:
        context, picture = self._context, self._context.picture
        if picture is None or len(weights) != len(picture.weights):
            return
        before = context.job.origin
        if context.dataset.by_hand:
            context.use_first_weights(title, picture, weights)
        else:
            context.continue_from(title, picture, weights)
        if context.job.origin is not before:
            self._typed = context.job.origin
            self.model.show(self.model.blocks, weights)
