"""The cards that show an experiment: its charts, its models and its finding."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QStackedWidget, QWidget

from engine.experiments.experiment import Experiment
from engine.experiments.heat_map import HeatMap
from engine.experiments.learning_curve import LearningCurve
from engine.experiments.race import Race, RaceReport
from engine.experiments.report import Report
from engine.experiments.resampling import Resampling
from engine.experiments.scaling import ScaledInputs
from engine.experiments.seeds import ManySeeds
from engine.experiments.session import ExperimentState
from engine.experiments.sweep import Sweep
from gui.experiments.charts import ErrorCurves, HeatChart, Opener, PairChart, ResultChart, lit_result
from gui.experiments.pictures import Fans, ThumbnailRow
from gui.experiments.traces import CostCurves, RacePaths, SeedEnds
from gui.tab.panes import Panes
from gui.widgets.basics import STRETCH, Caption, Card, button, column, configured, holder, label, row, tooltip
from gui.widgets.panes import GAP, share_out, splitter
from gui.widgets.spotlight import Spotlight

Chart = ResultChart | Fans
_CHARTS: dict[type[Experiment], tuple[Callable[[Spotlight, Opener], Chart], ...]] = {
    Sweep: (ErrorCurves,),
    HeatMap: (HeatChart,),
    Race: (CostCurves, RacePaths),
    ManySeeds: (CostCurves, SeedEnds),
    ScaledInputs: (PairChart,),
    LearningCurve: (ErrorCurves,),
    Resampling: (Fans,),
}
_SLICE = "The models use every input. The pictures are on the canvas's axes, with the other inputs held fixed."
_HINT = "Click any result to put its settings and data in its tab. Undo brings yours back."


class ResultsPanel(QWidget):
    def __init__(self, open_result: Opener, use_textbook: Callable[[bool], None], panes: Panes) -> None:
        super().__init__()
        self._open, self.spotlight = open_result, Spotlight(self)
        self.report: Report | None = None
        self.charts: list[Chart] = []
        self._sliced = False
        self._pages: dict[type[Experiment], tuple[QWidget, list[Chart]]] = {}  # each is built when first shown
        self.question, self.subject, self.method = label("", "figure"), Caption("muted", right=True), Caption("muted")
        self.message = configured(label("", "muted", wrap=True), alignment=Qt.AlignmentFlag.AlignCenter)
        self._stack = QStackedWidget()
        self._stack.addWidget(self.message)
        chart_card = Card()
        chart_card.fill(
            column(row(self.question, self.subject, grow=self.subject), self.method, self._stack, grow=self._stack)
        )

        self.thumbnails, self.detail = ThumbnailRow(self.spotlight, open_result), Caption(right=True)
        self._thumbnail_card = Card()
        self._heading = label("", "heading")
        heading = row(self._heading, self.detail, grow=self.detail)
        self._thumbnail_card.fill(column(heading, self.thumbnails, grow=self.thumbnails), (12, 10, 12, 2))

        self.finding = configured(label("", "sentence", wrap=True), alignment=Qt.AlignmentFlag.AlignTop)
        self.textbook = button(
            "Show a textbook case", lambda: use_textbook(True), "A learner and data on which the lesson is easy to see."
        )
        finding_card = Card()
        words = column(label("FINDING", "heading"), self.finding, spacing=4, grow=self.finding)
        finding_card.fill(row(words, column(STRETCH, self.textbook, STRETCH), spacing=16, grow=words), (12, 10, 12, 4))
        finding_card.setMinimumHeight(88)  # three lines, so that nothing moves when they appear
        self.caveat = configured(label(wrap=True), minimumWidth=1)
        self.run_on_tab = button("Run it on your work", lambda: use_textbook(False))
        self._caveat_card = Card("notice")
        self._caveat_card.fill(row(self.caveat, self.run_on_tab, grow=self.caveat), (12, 6, 8, 6))
        self._caveat_card.hide()
        chart_card.view_id, self._thumbnail_card.view_id, finding_card.view_id = "chart", "models", "finding"
        self._thumbnail_card.setMinimumHeight(176)
        cards = splitter(Qt.Orientation.Vertical, self, "experiments")
        shares = (chart_card, 470), (self._thumbnail_card, 200), (finding_card, 80)
        share_out(cards, *((panes.add(card.view_id, card), share) for card, share in shares))
        self.setLayout(column(self._caveat_card, cards, spacing=GAP, grow=cards))
        self.spotlight.changed.connect(self._describe)

    def show_subject(self, name: str, sliced: bool) -> None:
        self.subject.setText(name)
        self._sliced = sliced
        self._heading.setToolTip(tooltip(_SLICE if sliced else ""))

    def show_caveat(self, words: str) -> None:
        """How the results differ from the user's present work, if they do."""
        self.caveat.setText(words)
        self._caveat_card.setVisible(bool(words))

    def show_progress(self, progress: ExperimentState, running: bool, offers_textbook: bool) -> None:
        report, kind = progress.report, type(progress.experiment)
        self.question.setText(kind.question)
        self.method.setText(report.method if report else "")
        if report is not self.report:
            self.report = self.thumbnails.report = report
            self.thumbnails.redraw()
            self._describe()
            if report:
                self._show_charts(kind, report)
        heading = "THE MODELS ON A SLICE" if self._sliced else "THE MODELS"
        if report is not None and kind not in (Race, Resampling):
            heading += f", WITH THEIR VALIDATION {report.measure.noun.upper() if report.measure.score_id else 'ERRORS'}"
        self._heading.setText(heading)
        if report is None:
            self.message.setText(progress.refusal)
            self._stack.setCurrentWidget(self.message)
        found = report.finding if report else ""
        waiting = "It appears when every result is in." if running else "Cancelled before every result was in."
        self.finding.setText(progress.refusal or found or waiting)
        self.finding.setEnabled(bool(progress.refusal or found))
        hidden = bool(progress.refusal or (report and not report.shows_lesson))
        self.textbook.setVisible(hidden and offers_textbook)

    def _show_charts(self, kind: type[Experiment], report: Report) -> None:
        if kind not in self._pages:
            charts = [make(self.spotlight, self._open) for make in _CHARTS[kind]]
            self._pages[kind] = holder(row(*charts, spacing=16)), charts
            self._stack.addWidget(self._pages[kind][0])
        page, self.charts = self._pages[kind]
        for chart in self.charts:
            chart.show_report(report)
        if isinstance(report, RaceReport):
            self.charts[1].setVisible(report.has_weights)
        self._stack.setCurrentWidget(page)

    def _describe(self) -> None:
        lit = lit_result(self.spotlight)
        if lit is not None and lit >= (len(self.report.results) if self.report else 0):  # it is of an earlier report
            self.spotlight.point_at(None)
            return
        figures = self.report.describe(lit) if self.report and lit is not None else ""
        self.detail.setText(figures or _HINT if self.report else "")
