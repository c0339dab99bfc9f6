"""The score of the model at the playhead, as a large figure. Clicking it offers the other scores."""

import math

import numpy as np
from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QHelpEvent, QKeyEvent, QMouseEvent, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QToolTip, QWidget

from engine.evaluation.assessment import ScoredRows
from engine.evaluation.predictions import baseline_in_words
from engine.evaluation.scoring import R2, Scoring, usual_scoring
from gui.drawing.layer import exporting
from gui.drawing.strokes import box, pen, polyline, smooth_painter
from gui.tab.context import TabContext
from gui.tab.judging.score_menu import pop_up_scores
from gui.widgets.basics import Caption, column, tooltip
from gui.widgets.quiet import is_attended
from gui.widgets.theme import theme

_ROOMY, _NARROW = 92, 71  # a score's width, in pixels
_KEYS = (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Down)


class ScoreLabel(QWidget):
    def __init__(self, side: str, context: TabContext) -> None:
        super().__init__()
        self._side, self._context = side, context
        self._scored: ScoredRows | None = None
        self.figure, self.name, self.baseline = Caption("figure"), Caption(), Caption()
        self._names: tuple[str, ...] = ("",)  # from the fullest to that for a narrow window
        self._baselines: tuple[str, ...] = ("",)
        self.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Preferred)
        self.setAccessibleName(f"Choose the {side} score")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setLayout(column(self.figure, self.name, self.baseline, spacing=0))
        self.baseline.hide()

    def sizeHint(self) -> QSize:
        return QSize(round(_ROOMY * theme().zoom), super().sizeHint().height())

    def minimumSizeHint(self) -> QSize:
        return QSize(round(_NARROW * theme().zoom), super().sizeHint().height())

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        for caption, texts in ((self.name, self._names), (self.baseline, self._baselines)):
            width = caption.fontMetrics().horizontalAdvance
            caption.setText(next((text for text in texts if width(text) + 4 < self.width()), texts[-1]))

    def show_side(self, side: ScoredRows | None, scoring: Scoring) -> None:
        self._scored, dataset = side, self._context.dataset
        # A drawing has the usual score while no class is rare, and that score's baseline is little news.
        self.baseline.setVisible(dataset.source is not None or scoring is not usual_scoring(dataset.task))
        names = [f"{self._side} {name}" for name in (scoring.name, scoring.abbreviation) if name]
        self.figure.setText("–" if side is None else scoring.write(side.score))
        self._baselines = ("",)
        if side is not None and not math.isnan(side.score):
            self._baselines = tuple(f"{word} {scoring.write(side.baseline)}" for word in ("baseline", "base"))
        elif side is not None and not len(side.rows):
            names = ["no test points"]
        elif side is not None and scoring is R2:
            names = ["y does not vary"]
        elif side is not None:
            self._baselines = ("undefined" if side.predictions.are_probabilities else "no probabilities",)
        self._names = *names, self._side
        self.resizeEvent(None)

    def _explanation(self) -> str:
        side, picture = self._scored, self._context.picture
        words = ["Click to choose another score."]
        if side and picture and math.isnan(side.score):
            words.insert(0, f"There is no {side.scoring.name}: {side.why_no_score}.")
        elif side and picture:
            guess = f"{baseline_in_words(picture.job.dataset)}: {side.scoring.write(side.baseline)}"
            words.insert(0, f"{side.scoring.title}. {side.scoring.meaning} The baseline is the score of {guess}.")
        return " ".join(words)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):  # written only when it is wanted, as it counts the classes
            QToolTip.showText(event.globalPos(), tooltip(self._explanation()), self)
            return True
        return super().event(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        pop_up_scores(self, self._context.document, self._context.dataset)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _KEYS:
            pop_up_scores(self, self._context.document, self._context.dataset)
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        if exporting() or not is_attended(self):
            return
        colours = theme()
        x = min(self.figure.fontMetrics().horizontalAdvance("100.0%") + 9, self.width() - 5)
        chevron = np.array([[-3, -1.5], [0, 1.5], [3, -1.5]]) * colours.zoom + [x, self.figure.height() / 2]
        with smooth_painter(self) as painter:
            if self.hasFocus():
                box(painter, self.rect().toRectF(), colours.result)
            polyline(painter, chevron, pen(colours.muted, 1.3))
