"""How the run goes: its charts, its table of steps, and the present scores."""

import math

from PySide6.QtCore import QSize
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QStackedWidget, QWidget

from engine.evaluation.assessment import ScoredRows
from engine.explain.notation import decimals, percent
from engine.playback.frames import Picture, Probe
from gui.tab.context import TabContext
from gui.tab.panels.chart import LOSS, SCORES, WEIGHTS, Chart
from gui.tab.panels.steps_table import StepsTable
from gui.widgets.basics import STRETCH, Caption, Card, column, row
from gui.widgets.segments import Segments
from gui.widgets.theme import theme

STEPS = "steps"
_TITLES = {LOSS: "Loss", WEIGHTS: "Weights", SCORES: "Scores", STEPS: "Steps"}
_ROOMY, _NARROW = 92, 71  # a score's width, in pixels


class ScoreLabel(QWidget):
    def __init__(self, side: str) -> None:
        super().__init__()
        self._side = side
        self.figure, self.name = Caption("figure"), Caption()
        self.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Preferred)
        self._names = "", ""  # in full, and for a narrow window
        self.setLayout(column(self.figure, self.name, spacing=0))

    def sizeHint(self) -> QSize:
        return QSize(round(_ROOMY * theme().zoom), super().sizeHint().height())

    def minimumSizeHint(self) -> QSize:
        return QSize(round(_NARROW * theme().zoom), super().sizeHint().height())

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        full, short = self._names
        self.name.setText(full if self.name.fontMetrics().horizontalAdvance(full) + 4 < self.width() else short)

    def show_side(self, side: ScoredRows | None, classify: bool) -> None:
        name = f"{self._side} {'accuracy' if classify else 'R²'}"
        if side is None or math.isnan(side.score):
            self.figure.setText("–")
            name = name if side is None else "y does not vary" if len(side.rows) else "no test points"
        else:
            self.figure.setText(percent(side.score) if classify else decimals(side.score))
        self._names = name, self._side
        self.resizeEvent(None)


class ProgressCard(Card):
    def __init__(self, context: TabContext) -> None:
        super().__init__()
        self._context = context
        self.chart, self.table = Chart(context), StepsTable(context)
        self._stack = QStackedWidget()
        self._stack.addWidget(self.chart)
        self._stack.addWidget(self.table)
        self.chooser = Segments(_TITLES, "Chart")
        self.chooser.chosen.connect(lambda chart: context.change_view(chart=chart))
        self.train, self.test = ScoreLabel("train"), ScoreLabel("test")
        top = row(self.chooser, 8, STRETCH, self.train, self.test, spacing=0)
        self.fill(column(top, self._stack, spacing=2, grow=self._stack), (10, 8, 8, 4))
        context.player.pictured.connect(self._show)
        context.view_changed.connect(self._mirror)
        self._mirror()

    def probes(self) -> list[Probe]:
        return self.table.probes() if self.chooser.value == STEPS else []

    def _mirror(self) -> None:
        name = self._context.view.chart
        if name is None or name not in self.chooser.buttons:
            self._context.change_view(chart=LOSS)  # which comes back here
        elif name != self.view_id:
            self._open(name)

    def _open(self, name: str) -> None:
        self.view_id, self.view_title = name, _TITLES[name]
        self.chooser.show_value(name)
        self._stack.setCurrentWidget(self.table if name == STEPS else self.chart)
        if name != STEPS:
            self.chart.show_subject(name)
        self._context.player.refresh()

    def _show(self, picture: Picture | None) -> None:
        classify = (picture.job if picture else self._context.job).dataset.classes is not None
        self.train.show_side(picture.assessment.train if picture else None, classify)
        self.test.show_side(picture.assessment.test if picture else None, classify)
        if picture and bool(len(picture.weights)) != (WEIGHTS in self.chooser.buttons):
            has_weights = len(picture.weights) > 0
            self.chooser.offer({name: title for name, title in _TITLES.items() if name != WEIGHTS or has_weights})
            self._mirror()
