"""How the run goes: its charts, its table of steps, and the present scores."""

from PySide6.QtWidgets import QStackedWidget, QWidget

from engine.evaluation.scoring import scoring_of
from engine.explain.expression import Mark
from engine.playback.first_weights import first_weights
from engine.playback.frames import Picture, Probe
from gui.tab.context import TabContext
from gui.tab.panels.chart import LOSS, SCORES, WEIGHTS, Chart
from gui.tab.panels.score_label import ScoreLabel
from gui.tab.panels.steps_table import StepsTable
from gui.tab.panels.weights_table import WeightsTable, has_weights
from gui.widgets.basics import STRETCH, Card, column, configured, flat_button, row
from gui.widgets.segments import Segments

STEPS, WEIGHT_TABLE = "steps", "weight_table"
_TITLES = {LOSS: "Loss", WEIGHTS: "Weights", SCORES: "Scores", STEPS: "Steps", WEIGHT_TABLE: "Edit weights"}


class ProgressCard(Card):
    def __init__(self, context: TabContext) -> None:
        super().__init__()
        self._context = context
        self.chart, self.table = Chart(context), StepsTable(context)
        self._stack = QStackedWidget()
        self._stack.addWidget(self.chart)
        self._stack.addWidget(self.table)
        self.weights = WeightsTable(context)
        self._stack.addWidget(self.weights)
        self._charts_weights = self._takes_weights = True  # until a picture says otherwise
        self._interrupted: str | None = None  # the chart that gave way when a weight was clicked
        self.chooser = Segments({}, "Chart")
        self.chooser.chosen.connect(self.choose)
        self.train, self.test = ScoreLabel("train", context), ScoreLabel("test", context)
        self.copy = configured(flat_button("Copy", "link"), toolTip="Copy every step, for a spreadsheet or a report.")
        self.copy.clicked.connect(lambda: self.table.copy_all())
        top = row(self.chooser, 4, self.copy, 4, STRETCH, self.train, self.test, spacing=0)
        self.fill(column(top, self._stack, spacing=2, grow=self._stack), (10, 8, 8, 4))
        context.player.pictured.connect(self._show)
        context.view_changed.connect(self._mirror)
        context.changed.connect(self._mirror)
        context.spotlight.clicked.connect(self._go_to_weight)
        self._mirror()

    def choose(self, name: str) -> None:
        self._interrupted = None
        self._context.change_view(chart=name)
        if name == WEIGHT_TABLE:
            self.weights.invite()

    def _go_to_weight(self, mark: Mark | None) -> None:
        view = self._context.view
        if self.isVisible() and self._takes_weights and view.selected_weight is not None and mark == view.selected:
            interrupted = self._interrupted if view.chart == WEIGHT_TABLE else view.chart
            self.choose(WEIGHT_TABLE)
            self._interrupted = interrupted

    def _offered(self) -> dict[str, str]:
        """The table of weights is on offer while it is open, and for data that is worked by hand."""
        context, titles = self._context, dict(_TITLES)
        if not self._charts_weights:
            del titles[WEIGHTS]
        if not (self._takes_weights and (context.dataset.by_hand or context.view.chart == WEIGHT_TABLE)):
            del titles[WEIGHT_TABLE]
        return titles

    def probes(self) -> list[Probe]:
        probes = self.table.probes() if self.chooser.value == STEPS else []
        if self._takes_weights and self._context.dataset.by_hand:
            probes.append(Probe(first_weights))  # for the table of weights, wherever it is shown
        return probes

    def _mirror(self) -> None:
        name = self._context.view.chart
        self.chooser.offer(self._offered())
        if self._interrupted and self._context.view.selected_weight is None:
            back, self._interrupted = self._interrupted, None
            self._context.change_view(chart=back if name == WEIGHT_TABLE else name)
        elif name is None or name not in self.chooser.buttons:
            self._context.change_view(chart=LOSS)  # which comes back here
        elif name != self.view_id:
            self._open(name)

    def _open(self, name: str) -> None:
        self.view_id, self.view_title = name, _TITLES[name]
        self.chooser.show_value(name)
        self.copy.setVisible(name == STEPS)
        tables: dict[str, QWidget] = {STEPS: self.table, WEIGHT_TABLE: self.weights}
        self.weights.table.clearFocus()  # or hiding it would pass the keyboard to the next control
        self._stack.setCurrentWidget(tables.get(name, self.chart))
        if name not in tables:
            self.chart.show_subject(name)
        self._context.player.refresh()

    def _show(self, picture: Picture | None) -> None:
        scoring = picture.assessment.train.scoring if picture else scoring_of(self._context.dataset)
        self.train.show_side(picture.assessment.train if picture else None, scoring)
        self.test.show_side(picture.assessment.test if picture else None, scoring)
        self.test.setVisible(not self._context.dataset.by_hand)
        now = (len(picture.weights) > 0, has_weights(picture)) if picture else None
        if now and now != (self._charts_weights, self._takes_weights):
            self._charts_weights, self._takes_weights = now
            self._mirror()
