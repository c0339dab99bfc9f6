"""The Compare tab: pinned learners on the same data and split, under one transport."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QStackedWidget, QWidget

from engine.document.view_state import CANVAS, CHART, VALUES
from engine.document.workspace import Pin
from gui.compare.card import GridCard
from gui.compare.context import CompareContext
from gui.compare.curves import CurveCard
from gui.compare.pins import PinPanel
from gui.compare.playhead import ComparePlayhead
from gui.compare.table import ScoreCard
from gui.compare.transport import CompareTransport
from gui.tab.base import COMPARE, Screen
from gui.tab.judging.validator import Validator
from gui.tab.panels.data_panel import DataPanel
from gui.tab.panels.values_card import ValuesCard
from gui.tab.panes import Panes
from gui.widgets.basics import STRETCH, Card, button, column, holder, label, row
from gui.widgets.panes import GAP, share_out, side_card, splitter
from gui.work.document import Document
from gui.work.pacer import Pacer


class CompareScreen(Screen):
    title = COMPARE

    def __init__(self, document: Document, pacer: Pacer) -> None:
        super().__init__(document, pacer)
        self.context = context = CompareContext(document, pacer, self)
        self.card = GridCard(context)
        self.grid, self.canvas = self.card.grid, self.card.canvas
        self.playhead: ComparePlayhead = self.grid.playhead
        self.validator = Validator(pacer, context.dataset, self)
        for changed in (context.changed, context.pins_changed, self.playhead.changed):
            changed.connect(self._validate)
        self._validate()
        self.data = DataPanel(context, self.canvas)
        self.pins = PinPanel(context, self.playhead)
        self.scores = ScoreCard(context, self.playhead, self.validator)
        self.scores.view_id = "scores"
        self.curves = CurveCard(context, self.playhead)
        self.values: ValuesCard | None = None
        self.transport = CompareTransport(self.playhead)
        self.invitation = self._invite()
        self._lower_right, self._main = QStackedWidget(), QStackedWidget()
        self._arrange()
        context.view_changed.connect(self._show_view)
        context.pins_changed.connect(self._mirror)
        context.pins_changed.emit()

    @property
    def at_rest(self) -> bool:
        return super().at_rest and self.validator.complete

    def pin(self, tab: str) -> None:
        """Pin that tab's present learner."""
        learner = self.document.workspace.learner(tab, self.document.task)
        self.context.add(f"Pin {learner.title}", [Pin(tab, learner)])

    def set_active(self, active: bool) -> None:
        super().set_active(active)
        if not active:
            self.canvas.released()

    def escape(self) -> None:
        self.canvas.ask_why(None)

    def other_views(self) -> dict[str, str]:
        return self.curves.subjects.offered if self.curves.isVisible() else {}

    def open_view(self, view_id: str) -> None:
        self.context.change_view(chart=view_id)

    def _validate(self) -> None:
        """A learner is cross-validated once its own fit has ended, so that an endless one holds up no other."""
        context, playhead = self.context, self.playhead
        self.validator.client.set_active(playhead.active and not playhead.editing)
        self.validator.follow(context.dataset, context.learners, playhead.fitted)

    def _invite(self) -> Card:
        def centred(*parts: QWidget) -> QWidget:
            return holder(row(STRETCH, *parts, STRETCH))

        everything = button("Pin all learners", self.context.pin_all, "Each with the settings that its tab has now.")
        race = button("Watch a race", self.pins.race, "The race that is set up on the left.")
        card = Card()
        card.fill(
            column(
                STRETCH,
                centred(label("Which model suits this data?", "figure")),
                centred(label("Pin some learners. They learn side by side, on the same points and split.", "muted")),
                *(8, centred(everything, race), STRETCH),
            )
        )
        return card

    def _arrange(self) -> None:
        self._lower_right.addWidget(self.curves)
        self._lower_right.setMinimumWidth(220)
        self.panes = panes = Panes(self, self.context)
        self._filled = splitter(Qt.Orientation.Vertical, self._main, "compare")
        lower = splitter(Qt.Orientation.Horizontal, self._filled, "compare_lower")
        grid = panes.add(CANVAS, self.card)
        share_out(lower, (panes.add("scores", self.scores), 545), (panes.add(CHART, self._lower_right), 495))
        share_out(self._filled, (grid, 535), (lower, 235))
        self._main.addWidget(self.invitation)
        self._main.addWidget(self._filled)
        body = row(side_card(self.data, 8, self.pins), self._main, spacing=GAP, grow=self._main)
        body.setContentsMargins(GAP, GAP, GAP, GAP)
        self.setLayout(column(body, self.transport, spacing=0, grow=body))

    def _mirror(self) -> None:
        self._main.setCurrentWidget(self._filled if self.context.pins else self.invitation)
        if not self.context.pins:
            self.context.change_view(enlarged=None)
        self.data.values.setEnabled(bool(self.context.pins))

    def _show_view(self) -> None:
        if self.context.view.card == VALUES:
            if self.values is None:
                self.values = ValuesCard(self.context, self.canvas)
                self._lower_right.addWidget(self.values)
            self._lower_right.setCurrentWidget(self.values)
        else:
            self._lower_right.setCurrentWidget(self.curves)
        self.grid.update()
