"""The Terms page of both linear models: the table of standard errors, or else the plain weights and the reason."""

from PySide6.QtWidgets import QStackedWidget, QWidget

from engine.explain.notice import Notice
from engine.learners.linear.uncertainty.pictures import ShownSummary, shown_summary
from engine.learners.linear.uncertainty.refusal import UNFINISHED
from engine.pictures.working import PageWorking
from engine.playback.frames import END, START, Picture, Probe
from gui.learners.linear.summary_table import SummaryTable
from gui.tab.context import TabContext
from gui.tab.switches import Switch
from gui.tab.view import Page
from gui.widgets.basics import STRETCH, button, column, holder, label, row

_TABLE_HINT = "Click a term for its working. A bold p is below 0.05."


def end_switch(context: TabContext, switch: str, text: str, help: str) -> Switch:
    """For something that only a finished fit has. Ticking it takes a run that has not begun to its end."""

    def finish(on: bool) -> None:
        if on and context.player.goal == START and not context.player.playing:
            context.player.go_to(END)

    box = Switch(context, switch, text, help)
    box.clicked.connect(finish)
    return box


def no_band(reason: Notice) -> str:
    """For the canvas's legend."""
    return "bands: at the end of the run" if reason == UNFINISHED else "no bands: Terms says why"


class ReasonBar(QWidget):
    """Why there are no standard errors, with a button for the remedy if there is one."""

    def __init__(self, context: TabContext) -> None:
        super().__init__()
        self._context = context
        self.reason: Notice | None = None
        self.text, self.remedy = label(style="muted", wrap=True), button("", self._mend)
        self.setLayout(row(self.text, self.remedy, grow=self.text))
        self.hide()

    def show_reason(self, reason: Notice | None) -> None:
        if reason == self.reason:
            return
        self.reason = reason
        if reason:
            self.text.setText(reason.sentence)
            self.remedy.setText(reason.remedies[0].label if reason.remedies else "Go to the end")
            self.remedy.setVisible(bool(reason.remedies) or reason == UNFINISHED)
        self.setVisible(reason is not None)

    def _mend(self) -> None:
        if self.reason and self.reason.remedies:
            self._context.apply(self.reason.remedies[0])
        self._context.player.go_to(END)


class SummaryPage(QWidget, Page):
    id = "terms"
    title = "Terms"

    def __init__(self, context: TabContext, plain: Page, working: PageWorking) -> None:
        """`plain` shows the weights of any step."""
        super().__init__()
        self._plain, self._working = plain, working
        self.table, self.reason = SummaryTable(context), ReasonBar(context)
        self._stack = QStackedWidget()
        self._stack.addWidget(plain.widget)
        self._stack.addWidget(holder(row(self.table, self.table.scroll_bar, spacing=2, grow=self.table)))
        self._column = column(self._stack, self.reason, spacing=2, grow=self._stack)
        self.setLayout(self._column)

    def add_controls(self, *controls: QWidget) -> None:
        self._column.addLayout(row(*controls, STRETCH))

    @property
    def wants_table(self) -> bool:
        return True

    @property
    def wants_summary(self) -> bool:
        """Whether anything that is switched on needs the standard errors."""
        return True

    def probes(self) -> list[Probe]:
        return [*self._plain.probes(), Probe(shown_summary)] if self.wants_summary else self._plain.probes()

    def working(self) -> PageWorking | None:
        return self._working if self.wants_table else None

    def show_picture(self, picture: Picture | None) -> None:
        found = picture.answer(shown_summary) if picture else None
        self.reason.show_reason(found if isinstance(found, Notice) else None)
        self._plain.picture = picture
        self._plain.show_picture(picture)
        if isinstance(found, ShownSummary) and self.wants_table:
            self.table.show_summary(found)
            self._stack.setCurrentIndex(1)
            self.hint = _TABLE_HINT
        else:
            self._stack.setCurrentIndex(0)
            self.hint = self._plain.hint
