"""Cross-validation of the tab's learner: each fold's score, and the folds on the canvas."""

from functools import partial

import numpy as np
from PySide6.QtCore import QObject, QPointF, QRectF, Signal
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QWidget

from engine.arrays import Ints
from engine.data.dataset import Dataset
from engine.errors import InputError
from engine.evaluation.validation import FOLDS, POOLED, CrossValidation, assign_folds, fold_datasets, with_next_fold
from engine.explain.expression import Mark
from engine.explain.notation import figure, percent
from engine.playback.frames import Job, Picture
from gui.canvas.canvas import Canvas
from gui.context import TabContext
from gui.drawing.diagram import Diagram, Hotspot
from gui.drawing.strokes import LEFT, RIGHT, box, disc, pen, segments, write
from gui.judging.page import JudgingPage, single_out
from gui.panels.settings_form import SettingRow
from gui.playback.errand import Errand
from gui.theme import theme
from gui.widgets.basics import STRETCH, column, row, tooltip


class FoldRunner(QObject):
    """Scores one fold after another, beside the tab's own run."""

    changed = Signal()

    def __init__(self, context: TabContext) -> None:
        super().__init__(context)
        self.job: Job | None = None
        self.count = 0
        self.result = CrossValidation()
        self.assigned: Ints = np.arange(0)
        self.refusal = ""
        self._errand = Errand(context.pacer, self)

    @property
    def scores(self) -> list[float]:
        return list(self.result.scores)

    @property
    def done(self) -> bool:
        return not self._errand.busy

    def follow(self, job: Job | None, count: int) -> None:
        """None stops the work."""
        if (job, count) == (self.job, self.count):
            return
        self.job, self.count, self.result, self.refusal = job, count, CrossValidation(), ""
        self._errand.cancel()
        if job:
            try:
                self.assigned = assign_folds(job.dataset, count)
            except InputError as error:
                self._refuse(error)
            else:
                folds = fold_datasets(job.dataset, count)
                self._errand.start(lambda: list(folds), partial(self._go_on, job, result=self.result), self._refuse)
                self.changed.emit()

    def _go_on(self, job: Job, folds: list[Dataset], result: CrossValidation) -> None:
        self.result = result
        if not result.complete:
            work = partial(with_next_fold, result, job.learner, folds)
            self._errand.start(work, partial(self._go_on, job, folds), self._refuse)
        self.changed.emit()

    def _refuse(self, error: InputError) -> None:
        self.refusal = str(error)
        self.changed.emit()


class FoldsPage(QWidget, JudgingPage):
    title = "Folds"
    hint = "Each fold is scored by a finished model that never saw it. Test rows play no part."

    def __init__(self, context: TabContext, canvas: Canvas) -> None:
        super().__init__()
        self._context, self._canvas, self._count = context, canvas, 5
        self.runner = FoldRunner(context)
        self.diagram = _Folds(context, self)
        self.count = SettingRow(FOLDS, self._recount, context.complained.emit)
        self.count.show_value(self._count)
        self.setLayout(column(self.diagram, row(self.count, STRETCH), spacing=0, grow=self.diagram))
        self.runner.changed.connect(self.diagram.redraw)
        context.changed.connect(self._follow)

    def _recount(self, count: int) -> None:
        self._count = count
        self.count.show_value(count)
        self._follow()
        self._canvas.painting.redraw()

    def _follow(self) -> None:
        self.runner.follow(self._context.job if self.isVisible() else None, self._count)

    def showEvent(self, event: object) -> None:
        self._follow()

    def hideEvent(self, event: object) -> None:
        self.runner.follow(None, self._count)

    def show_picture(self, picture: Picture | None) -> None: ...

    @property
    def fold(self) -> int:
        """The one that the canvas shows."""
        lit = self._context.spotlight.lit("fold")
        return next((key for key in lit if isinstance(key, int) and key < self._count), 0)

    def draw_over(self, painter: QPainter, picture: Picture) -> None:
        runner = self.runner
        if runner.job and not runner.refusal:
            single_out(painter, self._canvas, runner.job.dataset, np.flatnonzero(runner.assigned == self.fold))

    def legend(self, picture: Picture) -> str:
        return f"ringed: fold {self.fold + 1}"


class _Folds(Diagram):
    def __init__(self, context: TabContext, page: FoldsPage) -> None:
        super().__init__("Cross-validation", context.spotlight)
        self._page = page

    def draw(self, painter: QPainter, area: QRectF) -> None:
        runner, colours = self._page.runner, theme()
        if runner.job is None or runner.refusal:
            write(painter, area, runner.refusal, colours.muted)
            return
        classify = runner.job.dataset.classes is not None
        text = percent if classify else partial(figure, digits=3)
        result, scores, mean = runner.result, runner.scores, runner.result.mean
        summary = f"fitting fold {len(scores) + 1} of {runner.count}…"
        if result.complete:
            summary = f"{result.name(runner.job.dataset.task)} {text(mean)} ± {text(result.spread)}"
        self.setToolTip(tooltip(POOLED) if result.pooled else "")
        write(painter, QRectF(0, 4, area.width(), 24), summary, size=17, align=LEFT, bold=True)
        write(painter, QRectF(0, 4, area.width() - 4, 24), "mean ± standard deviation", colours.muted, 11, RIGHT)

        line = min((area.height() - 56) / runner.count, 34)
        blocks, dots = (
            QRectF(area.width() * left, 36, area.width() * 0.33, line * runner.count) for left in (0.12, 0.51)
        )
        low = float(np.floor(min([0.9, *scores]) * 10) / 10)
        for end, value, align in ((dots.left(), low, LEFT), (dots.right() - 60, 1.0, RIGHT)):
            write(painter, QRectF(end, dots.bottom(), 60, 16), text(value), colours.muted, 11, align)
        write(
            painter, QRectF(blocks.left(), blocks.bottom(), blocks.width(), 16), "purple: held out", colours.muted, 11
        )

        def along(score: float) -> float:
            return dots.left() + dots.width() * max(score - low, 0) / (1 - low)

        for fold in range(runner.count):
            band, mark = QRectF(0, 36 + fold * line, area.width(), line), Mark("fold", fold)
            if fold == self._page.fold:
                box(painter, band, colours.result)
            strip = QRectF(blocks.left(), band.top() + 0.2 * line, blocks.width(), 0.6 * line)
            part = strip.width() / runner.count
            painter.fillRect(strip, colours.border)
            painter.fillRect(QRectF(strip.left() + fold * part, strip.top(), part, strip.height()), colours.test)
            y, score = band.center().y(), scores[fold] if fold < len(scores) else None
            segments(painter, np.array([[dots.left(), y]]), np.array([[dots.right(), y]]), pen(colours.border))
            if score is not None:
                disc(painter, QPointF(along(score), y), min(4.5, line / 2 + 1), colours.test)
            if line >= 11:
                write(painter, band.adjusted(6, 0, 0, 0), f"fold {fold + 1}", size=12, align=LEFT)
                write(painter, band.adjusted(0, 0, -6, 0), "" if score is None else text(score), size=12, align=RIGHT)
            self.hotspots.append(Hotspot(band, mark, partial(self.spotlight.select, mark)))
        if not np.isnan(mean):
            ends = np.array([[along(mean), dots.top()], [along(mean), dots.bottom()]])
            segments(painter, ends[:1], ends[1:], pen(colours.ink, dashed=True))
