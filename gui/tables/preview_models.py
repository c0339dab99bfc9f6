"""The preview's two tables: one line for each column, and the rows as they were read."""

from typing import Any

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QColor

from engine.data.importing import ImportPlan
from engine.data.survey import TableSummary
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
        self._survey: TableSummary | None = None
        self._target: str | None = None
        self._inputs: set[str] = set()
        self._reasons: dict[str, str] = {}

    def show(self, survey: TableSummary | None, plan: ImportPlan | None, reasons: dict[str, str]) -> None:
        self._survey, self._reasons, self.names = survey, reasons, list(survey.table.columns) if survey else []
        self._target, self._inputs = (plan.target, set(plan.inputs)) if plan else (None, set())
        self.reshape(self.titles, len(self.names))

    def flags(self, index: Index) -> Qt.ItemFlag:
        return Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if self._survey is None:
            return None
        name, part = self.names[index.row()], index.column()
        is_target, is_input = name == self._target, name in self._inputs
        if role == Role.CheckStateRole and part == INPUT and not is_target:
            return Qt.CheckState.Checked if is_input else Qt.CheckState.Unchecked
        if role == Role.DisplayRole:
            return self._text(self._survey, name, part)
        if role == Role.ToolTipRole:
            tips = {
                TARGET: "Predict this column.",
                INPUT: "Learn from this column.",
                KIND: "Read it as another kind." * self._can_retype,
            }
            return tooltip(tips.get(part) or self._text(self._survey, name, part))
        if role == Role.BackgroundRole and is_target:
            return QColor(theme().result)
        if role == Role.ForegroundRole and (part == REMARK or not (is_target or is_input)):
            return QColor(theme().muted)
        if role == Role.FontRole and part in (TARGET, NAME):
            return font(15 if part == TARGET else 13, bold=is_target)
        return Qt.AlignmentFlag.AlignCenter if role == Role.TextAlignmentRole and part == TARGET else None

    def _text(self, survey: TableSummary, name: str, part: int) -> str:
        if part == REMARK:
            if name in self._reasons and name not in self._inputs and name != self._target:
                return f"Left out. {self._reasons[name]}"
            return ",  ".join(
                survey.cell(name, row)[:40] or "–" for row in range(min(len(survey.table), _FIRST_VALUES))
            )
        missing = survey.missing[name]
        mark = "●" if name == self._target else "○"
        return (mark, "", name, survey.table.kinds[name] + "  ▾" * self._can_retype, f"{missing:,}" if missing else "")[
            part
        ]


class RowsModel(GridModel):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.titles = []
        self._survey: TableSummary | None = None

    def show(self, survey: TableSummary | None) -> None:
        self._survey = survey
        self.reshape(list(survey.table.columns) if survey else [], len(survey.table) if survey else 0)

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if self._survey is None:
            return None
        name = self.titles[index.column()]
        return cell_data(self._survey.cell(name, index.row()), self._survey.table.kinds[name] == "text", role)
