"""Every score, for the training and test rows side by side, each beside a baseline."""

from functools import partial

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QWidget

from engine.evaluation.scores import Score
from engine.evaluation.scoring import R2, SCORINGS
from engine.explain.notation import amount, counted
from engine.pictures.judging import FRESH_ROWS, has_source, score_table
from engine.playback.frames import Picture, Probe
from gui.drawing.diagram import Diagram, Hotspot
from gui.drawing.strokes import LEFT, RIGHT, box, write
from gui.tab.context import TabContext
from gui.tab.judging.page import JudgingPage
from gui.tab.judging.score_menu import choose_scoring
from gui.tab.switches import Switch
from gui.widgets.basics import STRETCH, column, row
from gui.widgets.theme import theme

_BY_NAME = {scoring.name: scoring for scoring in SCORINGS.values()}
MEANINGS = {
    **{name: scoring.meaning for name, scoring in _BY_NAME.items()},
    "half MSE": "Σ(y − ŷ)² / 2m. A cost J adds any penalty to it.",
    "SSE": "Σ(y − ŷ)²",
    "SSR": "Σ(ŷ − ȳ)²",
    "SST": "Σ(y − ȳ)²",
}
_NAMES, _ROOM_FOR_BASELINE = 74, 110  # pixels
_MOST_LETTERS = 10  # in a name, or else it is abbreviated


def score_text(name: str, score: Score) -> str:
    if score.value is not None and name in _BY_NAME and name != R2.name:
        return _BY_NAME[name].write(score.value)
    return amount(score.value, 3)


class ScoresPage(QWidget, JudgingPage):
    id = "scores"
    title = "Scores"
    takes_canvas = False

    def __init__(self, context: TabContext) -> None:
        super().__init__()
        self._context = context
        self.diagram = _Table(context, self)
        help = f"Also score the model on {FRESH_ROWS:,} new points from the preset's source: its true error."
        self.fresh = Switch(context, "fresh_data", "Fresh test data", help)
        self.setLayout(column(self.diagram, row(self.fresh, STRETCH), spacing=0, grow=self.diagram))

    def probes(self) -> list[Probe]:
        return [Probe(score_table, (self.fresh.isChecked(),))]

    def show_picture(self, picture: Picture | None) -> None:
        table = picture.answer(score_table) if picture else None
        self.hint = table.note if table else ""
        self.fresh.setEnabled(has_source(self._context.dataset))
        self.diagram.redraw()


class _Table(Diagram):
    enough_room = 600, 260

    def __init__(self, context: TabContext, page: ScoresPage) -> None:
        super().__init__("Scores", context.spotlight)
        self._document, self._page = context.document, page

    def draw(self, painter: QPainter, area: QRectF) -> None:
        table = self._page.picture.answer(score_table) if self._page.picture else None
        if table is None or self._page.picture is None:
            return
        chosen = self._page.picture.assessment.train.scoring
        colours, names = theme(), list(table.columns[0].model)
        line = min(area.height() / (len(names) + 3), 32)
        width = (area.width() - _NAMES) / max(len(table.columns), 2)
        for place, name in enumerate(names):
            rect = QRectF(0, (place + 2) * line, area.width(), line)
            painter.fillRect(QRectF(0, round(rect.top()), area.width(), 1), colours.grid)
            if name == chosen.name:
                box(painter, rect.adjusted(0, 1, 0, 0), colours.result)
            shown = _BY_NAME[name].abbreviation if len(name) > _MOST_LETTERS else name
            write(painter, rect, shown, size=13, align=LEFT)
            choose = partial(choose_scoring, self._document, _BY_NAME[name]) if name in _BY_NAME else None
            self.hotspots.append(Hotspot(rect, None, choose, MEANINGS[name]))
        reasons: dict[str, None] = {}
        for place, side in enumerate(table.columns):
            left, tone = _NAMES + place * width, colours.test if side.title == "test" else colours.ink
            title, parts = f"{side.title} ({side.rows:,})", [("model", side.model), ("baseline", side.baseline)]
            if width < _ROOM_FOR_BASELINE:
                title, parts = side.title, [(counted(side.rows, "row"), side.model)]
            write(painter, QRectF(left, 0.2 * line, width - 4, line), title, tone, 13, RIGHT, True)
            for half, (who, scores) in enumerate(parts):
                cell = QRectF(left + half * width / 2, line, width / len(parts) - 4, line)
                write(painter, cell, who, colours.muted, 11, RIGHT)
                for name, score in scores.items():
                    cell = cell.translated(0, line)
                    write(painter, cell, score_text(name, score), colours.muted if half else tone, 13, RIGHT, not half)
                    if score.value is None:
                        reasons[f"{'baseline ' if half else ''}{name}: {score.reason}"] = None
                        self.hotspots.append(Hotspot(cell, tip=f"Undefined: {score.reason}."))
        if len(table.columns) == 1:
            write(
                painter, QRectF(_NAMES + width, 0.2 * line, width - 4, line), "no test points", colours.muted, 13, RIGHT
            )
        if reasons:
            rect = QRectF(0, (len(names) + 2) * line, area.width(), line)
            write(painter, rect, "–  " + "; ".join(reasons), colours.muted, 11, LEFT)
