"""Which inputs say most about the target, and how the columns are correlated."""

from functools import partial
from string import ascii_lowercase

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QStackedWidget

from engine.explain.notation import percent
from engine.overview.relations import signed
from gui.data.context import OverviewContext
from gui.drawing.diagram import Diagram, Hotspot
from gui.drawing.strokes import LEFT, RIGHT, box, text_width, tint, write
from gui.widgets.basics import STRETCH, Caption, Card, column, row
from gui.widgets.segments import Segments
from gui.widgets.theme import signed_colour, theme

STRONGEST, CORRELATIONS = "strongest", "correlations"
PAGES = {STRONGEST: "Strongest inputs", CORRELATIONS: "Correlations"}
_LEAST_LINE, _MOST_LINE, _MOST_CELL = 15, 26, 56  # pixels


class _Page(Diagram):
    def __init__(self, name: str, context: OverviewContext) -> None:
        super().__init__(name, context.spotlight)
        self._context = context
        context.surveyed.connect(self.redraw)


def _room_for(names: list[str], most: float) -> float:
    return min(max(text_width(name[:60], 11) for name in names) + 10, most)


def _write_count(painter: QPainter, area: QRectF, shown: int, count: int) -> None:
    text = f"the strongest {shown} of {count:,}"
    write(painter, QRectF(0, area.bottom() - _LEAST_LINE, area.width(), _LEAST_LINE), text, theme().muted, 11, RIGHT)


class StrengthBars(_Page):
    enough_room = 560, 420

    def draw(self, painter: QPainter, area: QRectF) -> None:
        overview = self._context.overview
        if overview is None or not overview.strongest:
            write(painter, area, "There are no numbers or categories to rank.", theme().muted)
            return
        names, fitting, target = overview.strongest, int(area.height() / _LEAST_LINE), overview.dataset.target_name
        if len(names) > fitting:
            names = names[: fitting - 1]
            _write_count(painter, area, len(names), len(overview.strongest))
        height = _LEAST_LINE if names != overview.strongest else min(area.height() / len(names), _MOST_LINE)
        left, strengths = _room_for(names, area.width() * 0.4), [overview.summaries[n].strength or 0 for n in names]
        for place, (name, strength) in enumerate(zip(names, strengths, strict=True)):
            line = QRectF(0, place * height, area.width(), height)
            length = strength / max(strengths[0], 0.25) * (area.width() - left - 48)
            write(painter, QRectF(0, line.top(), left - 8, height), name, size=11, align=RIGHT)
            box(
                painter,
                QRectF(left, line.top() + height * 0.2, max(length, 1), height * 0.6),
                theme().negative,
                radius=2,
            )
            write(painter, line.adjusted(left + length + 6, 0, 0, 0), percent(strength), theme().muted, 11, LEFT)
            tip = f"Knowing only {name} removes {percent(strength)} of the variation in {target}. Click to plot it."
            self.hotspots.append(Hotspot(line, None, partial(self._context.plot, name, target), tip))


class CorrelationMatrix(_Page):
    """Rows and columns are in one order, so a column is headed by its row's letter."""

    def draw(self, painter: QPainter, area: QRectF) -> None:
        overview = self._context.overview
        if overview is None or len(overview.correlations.names) < 2:
            write(painter, area, "Correlations need two columns of numbers.", theme().muted)
            return
        found, room = overview.correlations, area.height() - _LEAST_LINE
        count = min(len(found.names), int(room / _LEAST_LINE), int(area.width() * 0.62 / _LEAST_LINE))
        if count < found.candidates:
            room -= _LEAST_LINE
            count = min(count, int(room / _LEAST_LINE))
            _write_count(painter, area, count, found.candidates)
        titles = list(found.titles[:count])
        left = _room_for(titles, area.width() * 0.38 - 20) + 20
        high = min(room / count, _MOST_CELL)
        wide = min((area.width() - left) / count, 1.6 * _MOST_CELL)
        for i, title in enumerate(titles):
            top = _LEAST_LINE + i * high
            write(painter, QRectF(0, top, left - 24, high), title, size=11, align=RIGHT)
            write(painter, QRectF(left - 22, top, 18, high), ascii_lowercase[i], theme().muted, 10, RIGHT)
            write(painter, QRectF(left + i * wide, 0, wide, _LEAST_LINE), ascii_lowercase[i], theme().muted, 10)
            for j, r in enumerate(found.r[i, :count].tolist()):
                cell = QRectF(left + j * wide, top, wide - 1, high - 1)
                if i == j or np.isnan(r):
                    painter.fillRect(cell, theme().window)
                else:
                    painter.fillRect(cell, tint(signed_colour(r), theme().card, round(0.06 + 0.6 * abs(r), 2)))
                if i != j:
                    if wide >= 33:
                        write(painter, cell.adjusted(-4, 0, 4, 0), signed(r), size=10 if high < 30 else 12)
                    plot = partial(self._context.plot, found.names[j], found.names[i])
                    self.hotspots.append(Hotspot(cell, None, plot, f"{title} and {titles[j]}: r = {signed(r)}"))


class RelationsCard(Card):
    def __init__(self, context: OverviewContext) -> None:
        super().__init__()
        self._context, self.caption = context, Caption()
        self.pages, self._stack = Segments(PAGES, "Relations"), QStackedWidget()
        self.pages.chosen.connect(lambda page: context.change_view(chart=page))
        self.bars = StrengthBars(PAGES[STRONGEST], context)
        self.matrix = CorrelationMatrix(PAGES[CORRELATIONS], context)
        self._stack.addWidget(self.bars)
        self._stack.addWidget(self.matrix)
        self.fill(column(row(self.pages, STRETCH), self._stack, self.caption, grow=self._stack))
        context.view_changed.connect(self._mirror)
        self._mirror()

    def _mirror(self) -> None:
        page = CORRELATIONS if self._context.view.chart == CORRELATIONS else STRONGEST
        self.view_id, self.view_title = page, PAGES[page]
        self.pages.show_value(page)
        self._stack.setCurrentWidget(self.matrix if page == CORRELATIONS else self.bars)
        what = "Pearson's r: pink above 0, grey below" if page == CORRELATIONS else "What each explains alone"
        self.caption.setText(f"{what}. Training rows only.")
