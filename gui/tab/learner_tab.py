"""A learner's tab: the shared panels around that learner's view."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QStackedWidget, QWidget

from engine.document.workspace import Pin
from engine.errors import InputError
from engine.playback.frames import END, START, Probe
from gui.compare.context import with_pins
from gui.compare.screen import CompareScreen
from gui.tab.base import Tab
from gui.tab.canvas.card import CanvasCard
from gui.tab.context import TabContext
from gui.tab.judging.card import JudgeCard
from gui.tab.panels.data_panel import DataPanel
from gui.tab.panels.inside import InsideCard
from gui.tab.panels.notice_card import NoticeCard
from gui.tab.panels.progress_card import ProgressCard
from gui.tab.panels.reference import ReferenceCard
from gui.tab.panels.sample_offer import SampleOffer
from gui.tab.panels.settings_form import SettingsForm
from gui.tab.panels.step_card import StepCard
from gui.tab.panels.values_card import ValuesCard
from gui.tab.shared_pages import shared_pages
from gui.tab.transport import Transport
from gui.tab.view import LearnerView
from gui.tables.actions import TableActions
from gui.tables.predict_card import PredictCard
from gui.widgets.basics import button, column, configured, holder, row
from gui.widgets.panes import GAP, share_out, side_card, splitter
from gui.work.document import Document
from gui.work.pacer import Pacer

_NARROWEST_CANVAS, _NARROWEST = 270, 360  # pixels


class LearnerTab(Tab):
    def __init__(self, view: type[LearnerView], document: Document, pacer: Pacer, parent: QWidget) -> None:
        super().__init__(document, pacer, parent)
        goal = END if view.opens_finished else START
        self.context = context = TabContext(view.title, document, pacer, self._probes, goal, self)
        self.playhead = self.player = context.player
        self.player.set_unit(view.unit)
        self.canvas_card = CanvasCard(context)
        self.canvas = self.canvas_card.canvas
        self.view = self.canvas.overlay = view(context, self.canvas)
        self.data = DataPanel(context, self.canvas, self._toggle_values)
        self.form = SettingsForm(context, view.learners)
        self.inside = InsideCard(context, view.heading, (*self.view.pages, *shared_pages(self.canvas)))
        self.judge: JudgeCard | None = None
        self.reference: ReferenceCard | None = None
        self.judge_button = button("Judge", self._toggle_judge, "Scores, mistakes, ROC curves and cross-validation.")
        self.judge_button.setCheckable(True)
        self.pin = button("Pin to compare", self._pin, "Put this learner, with these settings, on the Compare tab.")
        self.values: ValuesCard | None = None
        self.predictions: PredictCard | None = None
        self.data.predict.show()
        self.data.predict.clicked.connect(self._toggle_predictions)
        self.sample_offer = SampleOffer(context)
        self.progress = ProgressCard(context)
        self.step = StepCard(context, self.canvas)
        self.notices = NoticeCard(context)
        self.transport = Transport(self.player, context.train_longer)
        # Narrower than their controls would like, so that a lesson fits beside them.
        self._upper_right = configured(QStackedWidget(), minimumWidth=_NARROWEST, minimumHeight=220)
        self.canvas_card.setMinimumWidth(_NARROWEST_CANVAS)
        self.progress.setMinimumWidth(_NARROWEST)
        self._upper_right.addWidget(self.inside)
        self._arrange()

    def _arrange(self) -> None:
        side = side_card(self.data, 4, self.form, footer=row(self.judge_button, self.pin))
        across, down = Qt.Orientation.Horizontal, Qt.Orientation.Vertical
        line = row(self.step, self.notices, self.sample_offer, spacing=GAP)
        line.setStretchFactor(self.step, 5)
        line.setStretchFactor(self.notices, 2)
        words = holder(line)
        main = splitter(down, self)
        upper = splitter(across, main)
        right = splitter(down, upper)
        share_out(right, (self._upper_right, 385), (self.progress, 235))
        share_out(upper, (self.canvas_card, 600), (right, 560))
        share_out(main, (upper, 615), (words, 172))
        body = row(side, main, spacing=GAP, grow=main)
        body.setContentsMargins(GAP, GAP, GAP, GAP)
        self.setLayout(column(body, self.transport, spacing=0, grow=body))

    def _probes(self) -> list[Probe]:
        parts = self.canvas, self.view, self.inside, self.judge, self.progress, self.predictions
        return [probe for part in parts if part for probe in part.probes()]

    def _toggle_values(self) -> None:
        if self.values is None:
            self.values = ValuesCard(self.context, self.canvas, self.data.values.click)
        self._show_card(self.values if self.data.values.isChecked() else self.inside)

    def _toggle_predictions(self) -> None:
        if self.data.predict.isChecked():
            self.show_predictions()
        else:
            self._show_card(self.inside)

    def show_predictions(self) -> None:
        if self.predictions is None:
            self.predictions = PredictCard(self.canvas, TableActions.of(self), self.data.predict.click)
        self._finish_if_unstarted()
        self._show_card(self.predictions)

    def _finish_if_unstarted(self) -> None:
        """A model that has learned nothing is not worth asking or judging."""
        if self.player.goal == START and not self.player.playing:
            self.player.go_to(END)

    def _toggle_judge(self) -> None:
        self.judge = self.judge or JudgeCard(self.context, self.canvas)
        if self.judge_button.isChecked():
            self._finish_if_unstarted()
        self._show_card(self.judge if self.judge_button.isChecked() else self.inside)

    def show_reference(self) -> None:
        self.reference = self.reference or ReferenceCard(self.context, lambda: self._show_card(self.inside))
        self._show_card(self.inside if self.reference.isVisible() else self.reference)

    def _pin(self) -> None:
        document = self.context.document
        try:
            document.edit("Pin to compare", with_pins(document.workspace, [Pin(document.tab, self.context.learner)]))
        except InputError as error:
            self.context.complained.emit(str(error))
        else:
            document.go_to_screen(CompareScreen.title, document.task)

    def _show_card(self, card: QWidget) -> None:
        if self._upper_right.indexOf(card) < 0:
            self._upper_right.addWidget(card)
        self.judge_button.setChecked(card is self.judge)
        self.data.values.setChecked(card is self.values)
        self.data.predict.setChecked(card is self.predictions)
        self.context.spotlight.select(None)
        if self._upper_right.currentWidget() is self.predictions and card is not self.predictions:
            self.canvas.ask_why(None)
        self._upper_right.setCurrentWidget(card)
        self.player.refresh()

    def escape(self) -> None:
        self.context.spotlight.select(None)
        self.canvas.ask_why(None)

    def set_active(self, active: bool) -> None:
        self.player.set_active(active)
        if active:
            self.canvas.setFocus()
            self.canvas.put_key_pointer_away()  # a stack of pages hands the focus on as Tab would
        else:
            self.canvas.released()
