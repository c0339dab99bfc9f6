"""Cross-validation of the tab's learner: each fold's score, and the folds on the canvas."""

from contextlib import suppress
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QWidget

from engine.arrays import Ints
from engine.errors import InputError
from engine.evaluation.scoring import scoring_of
from engine.evaluation.validation import FOLDS, CrossValidation, assign_folds
from engine.explain.expression import Mark
from engine.playback.frames import Picture
from gui.drawing.diagram import Diagram
from gui.drawing.strokes import LEFT, RIGHT, box, disc, pen, segment, write
from gui.tab.canvas.canvas import Canvas
from gui.tab.context import TabContext
from gui.tab.judging.page import JudgingPage
from gui.tab.judging.validator import Validator
from gui.tab.panels.settings_form import SettingRow
from gui.widgets.basics import STRETCH, column, row, tooltip
from gui.widgets.theme import theme


class FoldsPage(QWidget, JudgingPage):
    id = "folds"
    title = "Folds"
    hint = "Each fold is scored by a finished model that never saw it. Test rows play no part."

    def __init__(self, context: TabContext, canvas: Canvas) -> None:
        super().__init__()
        self._context, self._canvas = context, canvas
        self._assigned = lru_cache(maxsize=1)(assign_folds)
        self.validator = Validator(context.pacer, context.dataset, context)
        self.diagram = _Folds(context, self)
        self.count = SettingRow(FOLDS, self._recount, context.complained.emit)
        self.count.show_value(self.validator.folds)
        self.setLayout(column(self.diagram, row(self.count, STRETCH), spacing=0, grow=self.diagram))
        self.validator.changed.connect(self.diagram.redraw)
        context.changed.connect(self._follow)

    def _recount(self, count: int) -> None:
        self.validator.set_folds(count)
        self.count.show_value(count)
        self._canvas.painting.redraw()

    def _follow(self) -> None:
        self.validator.follow(self._context.dataset, [self._context.learner] if self.isVisible() else [])
        self.diagram.redraw()

    @property
    def result(self) -> CrossValidation:
        return next(iter(self.validator.results), CrossValidation())

    def showEvent(self, event: object) -> None:
        self._follow()

    def hideEvent(self, event: object) -> None:
        self.validator.follow(self._context.dataset, [])

    def show_picture(self, picture: Picture | None) -> None: ...

    @property
    def fold(self) -> int:
        """The one that the canvas shows."""
        lit = self._context.spotlight.lit_indices("fold")
        return next((fold for fold in lit if fold < self.validator.folds), 0)

    def singled_out(self, picture: Picture) -> Ints | None:
        with suppress(InputError):  # the page gives the reason
            return np.flatnonzero(self._assigned(self._context.dataset, self.validator.folds) == self.fold)
        return None

    def legend(self, picture: Picture) -> str:
        return f"ringed: fold {self.fold + 1}"


class _Folds(Diagram):
    enough_room = 640, 300

    def __init__(self, context: TabContext, page: FoldsPage) -> None:
        super().__init__("Cross-validation", context.spotlight)
        self._context, self._page = context, page

    def draw(self, painter: QPainter, area: QRectF) -> None:
        result, count, colours = self._page.result, self._page.validator.folds, theme()
        if result.reason:
            write(painter, area, result.reason, colours.muted)
            return
        scoring = result.scoring if result.scores else scoring_of(self._context.dataset)
        text, scores = scoring.write, result.scores if result.scores_each_fold else ()
        summary, aside = f"fitting fold {len(result.scores) + 1} of {count}…", "mean ± standard deviation"
        if result.complete:
            summary, aside = f"{result.name} {result.summary}", f"baseline {text(result.baseline)}"
        self.setToolTip(tooltip(result.why_pooled or "The folds' mean ± their standard deviation."))
        write(painter, QRectF(0, 4, area.width(), 24), summary, size=17, align=LEFT, bold=True)
        write(painter, QRectF(0, 4, area.width() - 4, 24), aside, colours.muted, 12, RIGHT)

        line = min((area.height() - 56) / count, 34)
        blocks, dots = (QRectF(area.width() * left, 36, area.width() * 0.33, line * count) for left in (0.12, 0.51))
        known = [each for each in (*scores, result.mean, result.baseline) if not np.isnan(each)]
        low, high = 0.0, max(known, default=0.0) or 1.0
        if scoring.higher_is_better:
            low, high = float(np.floor(min([0.9, *known]) * 10) / 10), 1.0
        for end, value, align in ((dots.left(), low, LEFT), (dots.right() - 60, high, RIGHT)):
            write(painter, QRectF(end, dots.bottom(), 60, 16), text(value), colours.muted, 11, align)
        write(
            painter, QRectF(blocks.left(), blocks.bottom(), blocks.width(), 16), "purple: held out", colours.muted, 11
        )

        def along(score: float) -> float:
            return dots.left() + dots.width() * max(score - low, 0) / (high - low)

        for fold in range(count):
            band, mark = QRectF(0, 36 + fold * line, area.width(), line), Mark("fold", fold)
            if fold == self._page.fold:
                box(painter, band, colours.result)
            strip = QRectF(blocks.left(), band.top() + 0.2 * line, blocks.width(), 0.6 * line)
            part = strip.width() / count
            painter.fillRect(strip, colours.border)
            painter.fillRect(QRectF(strip.left() + fold * part, strip.top(), part, strip.height()), colours.test)
            y, score = band.center().y(), scores[fold] if fold < len(scores) else None
            segment(painter, (dots.left(), y), (dots.right(), y), pen(colours.border))
            if score is not None:
                disc(painter, QPointF(along(score), y), min(4.5, line / 2 + 1), colours.test)
            if line >= 11:
                write(painter, band.adjusted(6, 0, 0, 0), f"fold {fold + 1}", size=12, align=LEFT)
                write(painter, band.adjusted(0, 0, -6, 0), "" if score is None else text(score), size=12, align=RIGHT)
            self.hotspots.append(self.selecting(band, mark))
        for value, colour in ((result.baseline, colours.faint), (result.mean, colours.ink)):
            if not np.isnan(value):
                x = along(value)
                segment(painter, (x, dots.top()), (x, dots.bottom()), pen(colour, dashed=True))
