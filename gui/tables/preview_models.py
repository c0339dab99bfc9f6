"""The preview's two tables: one line for each column, and the rows as they were read."""

from typing import Any

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QColor

from engine.data.importing import ImportPlan
from engine.data.table_summary import TableSummary
from gui.widgets.basics import tooltip
from gui.widgets.grids import GridModel, Index, Role, cell_data
from gui.widgets.theme import font, theme

TARGET, INPUT, NAME, KIND, MISSING, REMARK = range(6)
_FIRST_VALUES = 8


class ColumnsModel(GridModel):
    def __init__(self, parent: QObject, can_retype: bool) -> None:
        super().__init__(parent)
        self._can_retype = can_retype
        self.titles = ["Target", "Input", "Column", "Kind", "Missing", "First values, or why it is left out"]
        self.names: list[str] = []
        self._table_summary: TableSummary | None = None
        self._targets: tuple[str, ...] = ()
        self.several = False  # the targets are ticked, like the inputs
        self._inputs: set[str] = set()
        self._reasons: dict[str, str] = {}

    def show(self, table_summary: TableSummary | None, plan: ImportPlan | None, reasons: dict[str, str]) -> None:
        self._table_summary, self._reasons, self.names = (
            table_summary,
            reasons,
            list(table_summary.table.columns) if table_summary else [],
        )
        self._targets, self._inputs = (plan.targets, set(plan.inputs)) if plan else ((), set())
        self.reshape(self.titles, len(self.names))

    def flags(self, index: Index) -> Qt.ItemFlag:
        return Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if self._table_summary is None:
            return None
        name, part = self.names[index.row()], index.column()
        is_target, is_input = name in self._targets, name in self._inputs
        if role == Role.CheckStateRole and part == INPUT and not is_target:
            return Qt.CheckState.Checked if is_input else Qt.CheckState.Unchecked
        if role == Role.CheckStateRole and part == TARGET and self.several:
            return Qt.CheckState.Checked if is_target else Qt.CheckState.Unchecked
        if role == Role.DisplayRole:
            return self._text(self._table_summary, name, part)
        if role == Role.ToolTipRole:
            tips = {
                TARGET: "Predict this column.",
                INPUT: "Learn from this column.",
                KIND: "Read it as another kind." if self._can_retype else "",
            }
            return tooltip(tips.get(part) or self._text(self._table_summary, name, part))
        if role == Role.BackgroundRole and is_target:
            return QColor(theme().result)
        if role == Role.ForegroundRole and (part == REMARK or not (is_target or is_input)):
            return QColor(theme().muted)
        if role == Role.FontRole and part in (TARGET, NAME):
            return font(15 if part == TARGET else 13, bold=is_target)
        return Qt.AlignmentFlag.AlignCenter if role == Role.TextAlignmentRole and part == TARGET else None

    def _text(self, table_summary: TableSummary, name: str, part: int) -> str:
        if part == REMARK:
            if name in self._reasons and name not in self._inputs and name not in self._targets:
                return f"Left out. {self._reasons[name]}"
            return ",  ".join(
                table_summary.cell(name, row)[:40] or "–" for row in range(min(len(table_summary.table), _FIRST_VALUES))
            )
        missing = table_summary.missing[name]
        mark = "" if self.several else "●" if name in self._targets else "○"
        return (
            mark,
            "",
            name,
            table_summary.table.kinds[name] + ("  ▾" if self._can_retype else ""),
            f"{missing:,}" if missing else "",
        )[part]


class RowsModel(GridModel):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.titles = []
        self._table_summary: TableSummary | None = None

    def show(self, table_summary: TableSummary | None) -> None:
        self._table_summary = table_summary
        self.reshape(
            list(table_summary.table.columns) if table_summary else [], len(table_summary.table) if table_summary else 0
        )

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if self._table_summary is None:
            return None
        name = self.titles[index.column()]
        return cell_data(
            self._table_summary.cell(name, index.row()), self._table_summary.table.kinds[name] == "text", role
        )
