"""The table of coefficients, with their standard errors, tests and intervals."""

from functools import partial

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QScrollBar

from engine.document.view_state import BESIDE_DIAGRAM
from engine.explain.expression import Mark
from engine.learners.linear.uncertainty.explain import COEFFICIENT
from engine.learners.linear.uncertainty.pictures import ShownSummary
from gui.drawing.diagram import Diagram, Hotspot
from gui.drawing.strokes import LEFT, RIGHT, box, text_width, write
from gui.learners.linear.term_names import write_term_names
from gui.tab.context import TabContext
from gui.widgets.basics import configured
from gui.widgets.theme import theme

_LEAST_LINE, _MOST_LINE, _NOTE_LINE, _GAP, _LEAST_NAME = 17, 28, 16, 10, 96  # pixels
_SIZE, _NOTE_SIZE = 12, 11
_P_COLUMN, _WITHOUT_INTERVALS = 4, 5
_ROOM = 560, 240
_MEANINGS = (
    "",
    "The coefficient of the best fit, in the data's units.",
    "How much the estimate would vary from one sample to the next.",
    "The estimate over its standard error.",
    "The chance of an estimate this far from 0, if the true coefficient were 0.",
    "The low end of the confidence interval.",
    "The high end of the confidence interval.",
)


class SummaryTable(Diagram):
    """The coefficients with their standard errors and tests. Put `scroll_bar` beside it."""

    def __init__(self, context: TabContext) -> None:
        self.shown: ShownSummary | None = None
        self.scroll_bar = configured(QScrollBar(Qt.Orientation.Vertical), accessibleName="Terms in view")
        super().__init__("Coefficients and standard errors", context.spotlight)
        self._context = context
        self.scroll_bar.valueChanged.connect(self.redraw)
        self.scroll_bar.hide()

    def show_summary(self, shown: ShownSummary) -> None:
        if shown != self.shown:
            self.shown = shown
            self.setAccessibleDescription(". ".join(shown.overall))
            self._fit()
            self.redraw()

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        self._fit()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.scroll_bar.wheelEvent(event)

    def _fit(self) -> None:
        """Magnify the table no further than lets all its rows show, and scroll it if they do not."""
        if self.shown is None:
            return
        count, (width, height) = len(self.shown.table) - 1, self.room
        self.enough_room = _ROOM[0], max(_ROOM[1], (count + 1) * _LEAST_LINE + 4 * _NOTE_LINE)
        scale = self.magnification
        rows = self._rows_in(QRectF(0, 0, width / scale, height / scale), self.shown)
        configured(self.scroll_bar, maximum=count - rows, pageStep=rows, visible=rows < count)

    def _notes(self, width: float, shown: ShownSummary) -> list[tuple[str, bool]]:
        """The lines under the table, each with whether it has the figures of the whole fit."""
        lines = [""]
        for phrase in shown.overall:
            joined = f"{lines[-1]}      {phrase}".lstrip()
            if text_width(joined, _SIZE) < width - _GAP:
                lines[-1] = joined
            else:
                lines.append(phrase)
        return [(line, True) for line in lines if line] + [(remark, False) for remark in shown.remarks]

    def _rows_in(self, area: QRectF, shown: ShownSummary) -> int:
        free = area.height() - _NOTE_LINE * len(self._notes(area.width(), shown)) - 6
        return min(max(int(free // _LEAST_LINE) - 1, 1), len(shown.table) - 1)

    def _widths(self, width: float, table: list[list[str]]) -> list[float]:
        """The widths of the columns that there is room for. The intervals are the first to go."""
        name, *needed = (max(text_width(cell, _SIZE) for cell in cells) + _GAP for cells in zip(*table, strict=True))
        if min(name, _LEAST_NAME) + sum(needed) > width:
            needed = needed[: _WITHOUT_INTERVALS - 1]
        spare = max(width - name - sum(needed), 0) / len(needed)
        widths = [each + spare for each in needed]
        return [width - sum(widths), *widths]

    def draw(self, painter: QPainter, area: QRectF) -> None:
        if (shown := self.shown) is None:
            return
        colours, width, notes = theme(), area.width() - 8, self._notes(area.width(), shown)
        rows = self._rows_in(area, shown)
        first = min(self.scroll_bar.value(), len(shown.table) - 1 - rows)
        widths = self._widths(width, [shown.table[0], *shown.table[first + 1 : first + rows + 1]])
        height = min((area.height() - _NOTE_LINE * len(notes) - 6) / (rows + 1), _MOST_LINE)

        def cells(line: QRectF) -> list[QRectF]:
            return [QRectF(4 + sum(widths[:i]), line.top(), each, height) for i, each in enumerate(widths)]

        line = QRectF(0, 0, area.width(), height)
        for i, (cell, title) in enumerate(zip(cells(line), shown.table[0], strict=False)):
            write(painter, cell, title, colours.muted, _SIZE, RIGHT if i else LEFT)
            self.hotspots.append(Hotspot(cell, tip=_MEANINGS[i]))
        name_cells = []
        for j in range(first, first + rows):
            line, mark, texts = line.translated(0, height), Mark(COEFFICIENT, j), shown.table[j + 1]
            if self.spotlight.lights(mark):
                box(painter, line, colours.result)
            painter.fillRect(QRectF(0, round(line.top()), area.width(), 1), colours.grid)
            name_cells.append(cells(line)[0])
            for i, (cell, text) in enumerate(zip(cells(line)[1:], texts[1:], strict=False), 1):
                write(painter, cell, text, None, _SIZE, RIGHT, i == _P_COLUMN and shown.excludes_zero[j])
            tip = f"{texts[0]}: {texts[1]}, with a 95% interval from {texts[-2]} to {texts[-1]}."
            self.hotspots.append(Hotspot(line, mark, partial(self._work_out, mark), tip))
        if picture := self._context.picture:
            names = [texts[0] for texts in shown.table[first + 1 : first + rows + 1]]
            write_term_names(painter, name_cells, names, picture.step.model.schema.preparation)
        painter.fillRect(QRectF(0, round(line.bottom()), area.width(), 1), colours.faint)
        for place, (text, is_figures) in enumerate(notes):
            rect = QRectF(4, line.bottom() + 5 + place * _NOTE_LINE, width, _NOTE_LINE)
            write(painter, rect, text, None if is_figures else colours.muted, _SIZE if is_figures else _NOTE_SIZE, LEFT)
            self.hotspots.append(Hotspot(rect, tip=text[:2000]))

    def _work_out(self, mark: Mark) -> None:
        view = self._context.view
        self._context.change_view(selected=mark, why=None, working=view.working or BESIDE_DIAGRAM, enlarged=None)
