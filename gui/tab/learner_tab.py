"""A learner's tab: the shared panels around that learner's view."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from typing import TypeVar

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QStackedWidget, QWidget

from engine.core.model import Model
from engine.document.pins import with_pins
from engine.document.view_state import (
    ARITHMETIC,
    BESIDE_CANVAS,
    BESIDE_DIAGRAM,
    CANVAS,
    CHART,
    INSIDE,
    JUDGE,
    PREDICT,
    REFERENCE,
    VALUES,
    WORKING,
)
from engine.document.workspace import Pin
from engine.errors import InputError
from engine.exercises.exercise import Exercise
from engine.exercises.practice import Practice
from engine.export.finished import finished_model
from engine.pictures.rows import placed_rows
from engine.pictures.surface import surface
from engine.playback.frames import END, START, Position, Probe
from engine.tables import Table
from gui.tab.base import COMPARE, Tab
from gui.tab.canvas.canvas import Canvas
from gui.tab.context import TabContext
from gui.tab.importance.page import ImportancePage
from gui.tab.judging.card import JudgeCard
from gui.tab.panels.data_panel import DataPanel
from gui.tab.panels.inside import InsideCard
from gui.tab.panels.notice_card import NoticeCard
from gui.tab.panels.predict_card import PredictCard
from gui.tab.panels.progress_card import ProgressCard
from gui.tab.panels.reference import ReferenceCard
from gui.tab.panels.sample_offer import SampleOffer
from gui.tab.panels.settings_form import SettingsForm
from gui.tab.panels.step_card import StepCard
from gui.tab.panels.values_card import ValuesCard
from gui.tab.panes import Panes
from gui.tab.rows.card import LearnerCanvasCard
from gui.tab.shared_pages import shared_pages
from gui.tab.transport import Transport
from gui.tab.view import LearnerView
from gui.tab.working.page import WorkingPage, best_beside
from gui.tab.working.practising import open_problem
from gui.tables.actions import TableActions
from gui.widgets.basics import button, column, configured, row
from gui.widgets.panes import GAP, share_out, side_card, splitter
from gui.widgets.questions import Answer, Question
from gui.widgets.theme import theme
from gui.work.document import Document
from gui.work.pacer import Pacer

_NARROWEST_CANVAS, _NARROWEST, _LOWEST = 270, 382, 390  # pixels
_ROOM_FOR_THREE = 940  # pixels; in a narrower tab, the settings take turns with one of the two columns of cards
_ROOM_FOR_ALL = 1700  # pixels; in a narrower tab, the Working page takes the room of the settings
# The panes that a tab does without, by what is beside the Working page.
_LEFT_OUT: dict[str | None, tuple[str, ...]] = {
    None: (WORKING,),
    BESIDE_DIAGRAM: (CANVAS, CHART, ARITHMETIC),
    BESIDE_CANVAS: (INSIDE, CHART, ARITHMETIC),
}
CardType = TypeVar("CardType", bound=QWidget)


class LearnerTab(Tab):
    print_wanted = Signal()  # of the working

    panes: Panes

    def __init__(self, view: type[LearnerView], document: Document, pacer: Pacer, parent: QWidget) -> None:
        super().__init__(document, pacer, parent)
        goal = END if view.opens_finished else START
        self.context = context = TabContext(view.title, document, pacer, self._probes, goal, self)
        self.playhead = self.player = context.player
        self.player.set_unit(view.unit)
        self.canvas = Canvas(context)
        self.canvas_card = LearnerCanvasCard(self.canvas)
        self.view = self.canvas.overlay = view(context, self.canvas)
        self.data = DataPanel(context, self.canvas)
        self.form = SettingsForm(context, view.learners)
        pages = *self.view.pages, *shared_pages(self.canvas), ImportancePage(context, self.view.impurity)
        self.inside = InsideCard(context, view.heading, pages)
        self.inside.follow_view()
        self.judge: JudgeCard | None = None
        self.reference: ReferenceCard | None = None
        self.judge_button = button(
            "Judge", partial(self.toggle_card, JUDGE), "Scores, mistakes, ROC curves and cross-validation."
        )
        self.judge_button.setCheckable(True)
        pin = partial(self.once_uncovered, self._pin)
        self.pin = button("Pin to compare", pin, "Put this learner, with these settings, on the Compare tab.")
        self.values: ValuesCard | None = None
        self.predictions: PredictCard | None = None
        self.data.predict.show()
        self.data.predict.clicked.connect(lambda: self.toggle_card(PREDICT))
        self.sample_offer = SampleOffer(context)
        self.progress = ProgressCard(context)
        self.step = StepCard(context, self.canvas)
        self.step.opened.connect(self.toggle_working)
        self.working: WorkingPage | None = None
        self._narrow = False
        self._left_out: tuple[str, ...] = _LEFT_OUT[None]
        self._beside: str | None = None  # what the Working page was last laid out beside
        self._working_stack = QStackedWidget()  # empty until the page is first opened
        self.notices = NoticeCard(context)
        self.transport = Transport(self.player, context.train_longer)
        self.settings_button = button("Settings", self._switch_settings, "Show or hide the data and the settings.")
        configured(self.settings_button, checkable=True, visible=False)
        self.transport.lead_with(self.settings_button)
        # Narrower than their controls would like, so that a lesson fits beside them.
        self._upper_right = configured(QStackedWidget(), minimumWidth=_NARROWEST, minimumHeight=170)
        self.canvas_card.setMinimumWidth(_NARROWEST_CANVAS)
        self.progress.setMinimumWidth(_NARROWEST)
        self._upper_right.addWidget(self.inside)
        self._arrange()
        self._switches = context.view.switches  # as they were last drawn
        context.view_changed.connect(self._mirror_view)
        document.problem_opened.connect(self._take_problem)
        self.panes.arranged.connect(self.player.refresh)  # a pane that comes back may need its picture

    def _arrange(self) -> None:
        self._side = side = side_card(self.data, 4, self.form, footer=row(self.judge_button, self.pin))
        across, down = Qt.Orientation.Horizontal, Qt.Orientation.Vertical
        self.panes = panes = Panes(self, self.context)
        whole = splitter(across, self, "working")
        main = splitter(down, whole, "arithmetic")
        upper = splitter(across, main, "canvas")
        right_side = QWidget(upper)
        right = splitter(down, right_side, "chart")
        # Yellow cards take their room here, so that neither the canvas nor the arithmetic moves.
        right_side.setLayout(column(right, self.notices, self.sample_offer, spacing=GAP, grow=right))
        canvas, inside = panes.add(CANVAS, self.canvas_card), panes.add(INSIDE, self._upper_right)
        share_out(right, (inside, 385), (panes.add(CHART, self.progress), 235))
        share_out(upper, (canvas, 600), (right_side, 560))
        share_out(main, (upper, 615), (panes.add(ARITHMETIC, self.step), 172))
        share_out(whole, (main, 370), (panes.add(WORKING, self._working_stack), 630))
        panes.leave_out(self._left_out)
        whole.setMinimumHeight(_LOWEST)  # a yellow card must not push the transport out of sight
        body = row(side, whole, spacing=GAP, grow=whole)
        body.setContentsMargins(GAP, GAP, GAP, GAP)
        self.setLayout(column(body, self.transport, spacing=0, grow=body))

    def _probes(self) -> list[Probe]:
        parts = self.canvas, self.inside, self.judge, self.progress, self.predictions, self.working
        probes = [probe for part in parts if part for probe in part.probes()]
        probes += filter(self.canvas.needs, self.view.probes())
        return [probe for probe in probes if probe.function not in (surface, placed_rows) or self.panes.shows(CANVAS)]

    def toggle_working(self) -> None:
        view = self.context.view
        beside = None if view.working else best_beside(view, self.step.explanation)
        self.context.change_view(working=beside, enlarged=None)

    def practise(self, exercise: Exercise, practice: Practice | None = None) -> Practice:
        """Open a problem on its own learner's tab, with its results hidden. `practice` resumes an attempt at it."""
        return open_problem(self.context.document, exercise, practice)

    def once_uncovered(self, action: Callable[[], object]) -> None:
        if self.working:
            self.working.practising.once_stopped(action)
        else:
            action()

    def _take_problem(self, practice: Practice) -> None:
        exercise, context = practice.exercise, self.context
        if exercise and context.document.tab == context.tab:
            self.canvas.fit()
            self.player.set_unit("step")
            self.player.resume(Position(exercise.scene.step.index), 0, None)
            context.show_view(exercise.view)
            assert self.working is not None
            self.working.practising.begin(practice)

    def _arrange_working(self, beside: str | None) -> None:
        """Give the Working page all the room but that of one picture, or with None give the room back."""
        if self.working is None:
            self.working = WorkingPage(self.context, self.canvas, self.inside, self.panes)
            self.working.print_wanted.connect(self.print_wanted)
            self._working_stack.addWidget(self.working)
        was_open, self._beside = bool(self._beside), beside
        self.working.setVisible(beside is not None)
        self._share_width()
        self._offer_settings()
        if self.isVisible() and was_open != bool(beside):
            self._take_keyboard()

    def _offer_settings(self) -> None:
        has_room = self._beside is None or self.width() >= _ROOM_FOR_ALL
        self._side.put_away("working", not has_room)

    def use_width(self, width: int) -> None:
        narrow = width < _ROOM_FOR_THREE and theme().zoom == 1  # the projector has a strip of settings instead
        if narrow != self._narrow:
            self._narrow = narrow
            self._share_width()

    def show_settings_for(self, controls: Iterable[QWidget]) -> None:
        """A narrow tab shows its side panel if that holds any of these, and else puts it away."""
        self.settings_button.setChecked(any(map(self._side.isAncestorOf, controls)))
        self._share_width()

    def _switch_settings(self) -> None:
        self.panes.enlarge(None)
        self._share_width()

    def _share_width(self) -> None:
        """In a narrow tab the settings stand beside the canvas, or beside a card that they have opened."""
        takes_turns, wanted = self._narrow and not self._beside, self.settings_button.isChecked()
        left_out = _LEFT_OUT[self._beside]
        if takes_turns and wanted:
            left_out += (INSIDE, CHART) if self.context.view.card == INSIDE else (CANVAS,)
        self.settings_button.setVisible(takes_turns)
        self._side.put_away("narrow", takes_turns and not wanted)
        if left_out != self._left_out:
            self._left_out = left_out
            self.panes.leave_out(left_out)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._offer_settings()

    def _take_keyboard(self) -> None:
        (self.working.sheet if self.working and self._beside else self.canvas).setFocus()
        self.canvas_card.put_key_pointers_away()  # a stack of pages hands the focus on as Tab would

    def open_card(self, card: str) -> None:
        """As the user does. An untrained model is not worth asking or judging, so its run goes to the end."""
        if card in (JUDGE, PREDICT) and self.player.goal == START and not self.player.playing:
            self.player.go_to(END)
        self.context.open_card(card)
        if self.context.view.working:  # or the card might open out of sight
            self.context.change_view(working=BESIDE_DIAGRAM)
        if card == PREDICT and self.predictions:
            self.predictions.table.setFocus()  # so that typing goes to its cell

    def toggle_card(self, card: str) -> None:
        self.open_card(INSIDE if self.context.view.card == card else card)

    def other_views(self) -> dict[str, str]:
        judge = self._judge_card()
        judging = {judge.view_id_of(page): title for page, title in judge.chooser.offered.items()}
        cards = {JUDGE: self.judge_button.text(), WORKING: WorkingPage.view_title}
        return self.inside.chooser.offered | self.progress.chooser.offered | judging | cards

    def open_view(self, view_id: str) -> None:
        self.context.change_view(working=BESIDE_DIAGRAM if view_id == WORKING else None)
        if view_id == WORKING:
            return
        if view_id in self.progress.chooser.offered:
            self.context.change_view(chart=view_id)
        elif view_id in self.inside.chooser.offered:
            self.context.change_view(card=INSIDE, page=view_id)
        else:
            self.context.change_view(judge_page=None if view_id == JUDGE else view_id)
            self.open_card(JUDGE)

    def _mirror_view(self) -> None:
        view, card = self.context.view, self._card(self.context.view.card)
        self.judge_button.setChecked(card is self.judge)
        if view.enlarged == WORKING and not view.working:  # it has just been closed, or is only now wanted
            mended = replace(view, enlarged=None) if self._beside else replace(view, working=BESIDE_DIAGRAM)
            self.context.show_view(mended)
            return
        if view.working != self._beside:
            self._arrange_working(view.working)
        if card is not self._upper_right.currentWidget() or view.switches != self._switches:
            self._switches = view.switches
            self._upper_right.setCurrentWidget(card)
            self._share_width()
            self.player.refresh()
            self.canvas.painting.redraw()

    def _card(self, card: str) -> QWidget:
        """Each is built when it is first wanted."""
        close = partial(self.open_card, INSIDE)
        if card == JUDGE:
            return self._judge_card()
        if card == VALUES:
            self.values = self.values or self._added(ValuesCard(self.context, self.canvas))
            return self.values
        if card == PREDICT:
            if self.predictions is None:
                tables = TableActions.of(self)
                self.predictions = self._added(PredictCard(self.canvas, tables, self.export_predictions, close))
            return self.predictions
        if card == REFERENCE:
            self.reference = self.reference or self._added(ReferenceCard(self.context, close))
            return self.reference
        return self.inside

    def _judge_card(self) -> JudgeCard:
        if self.judge is None:
            self.judge = self._added(JudgeCard(self.context, self.canvas))
            self.judge.follow_view()
        return self.judge

    def _added(self, card: CardType) -> CardType:
        self._upper_right.addWidget(card)
        return card

    def export_predictions(self, title: str, name: str, make: Callable[[Model], Table]) -> None:
        """From the finished model of this tab. If the playhead is before the end, the user may choose its model."""
        self.once_uncovered(partial(self._export_predictions, title, name, make))

    def _export_predictions(self, title: str, name: str, make: Callable[[Model], Table]) -> None:
        player, job, tables = self.player, self.context.job, TableActions.of(self)
        player.pause()
        step = player.picture.step if player.picture and player.picture.job == job else None
        ended = step if step and step.run.ended(step.state) else None

        def finished() -> None:
            tables.export(f"{title}, from the finished model", name, lambda: make(finished_model(job, ended)))

        if step is None or ended or step.index == 0 or player.goal == END:
            finished()
            return
        partway = partial(tables.export, f"{title}, from the model at the playhead", name, lambda: make(step.model))
        Question(
            self.window(),
            "Which model should predict?",
            f"The playhead is before the end of training: {self.transport.place.text()}.",
            Answer("The finished model", finished),
            Answer("Cancel"),
            Answer("The model at the playhead", partway),
        )

    def _pin(self) -> None:
        document = self.context.document
        try:
            document.edit("Pin to compare", with_pins(document.workspace, [Pin(document.tab, self.context.learner)]))
        except InputError as error:
            self.context.complained.emit(str(error))
        else:
            document.go_to_screen(COMPARE, document.task)

    def escape(self) -> None:
        if self.context.view.working:
            self.context.change_view(working=None)
        else:
            self.context.change_view(selected=None, why=None)
            self.context.try_threshold(None)

    def set_active(self, active: bool) -> None:
        self.player.set_active(active)
        if active:
            self._take_keyboard()
        else:
            self.canvas.released()
