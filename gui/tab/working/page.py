"""The Working page's card: its buttons, and the probe that keeps its lines at the playhead."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QPoint, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QMenu, QSpinBox, QWidgetAction

from engine.document.view_state import (
    BESIDE_CANVAS,
    BESIDE_DIAGRAM,
    FEWEST_DIGITS,
    INSIDE,
    JUDGE,
    MOST_DIGITS_SHOWN,
    WORKING,
    ViewState,
)
from engine.explain.explanation import Explanation
from engine.explain.latex import latex_of_lines
from engine.explain.lines import TextLine, WorkingOptions, as_text
from engine.pictures.working import OPENING, ShownWorking, Subject, working_lines
from engine.playback.frames import Job, Picture, Probe
from gui.drawing.sheet.strips import Action, AskForRow, Toggle, TurnTo
from gui.tab.canvas.canvas import Canvas
from gui.tab.context import TabContext
from gui.tab.panels.inside import InsideCard
from gui.tab.panes import Panes
from gui.tab.working.gaps import GapSheet
from gui.tab.working.practising import PracticeBar
from gui.widgets.basics import Caption, Card, button, column, configured, holder, label, row
from gui.widgets.fields import WholeNumberBox
from gui.widgets.popups import open_under, popup_menu

_HINT = "Point at a number to find it in the picture, or at a table's value to see its work. Click or drag to select."
_MESSAGE_TIME = 5000  # milliseconds


def best_beside(view: ViewState, explanation: Explanation | None) -> str:
    """The canvas if the numbers mostly stand for points, and else the learner's diagram."""
    if view.card != INSIDE or explanation is None:
        return BESIDE_DIAGRAM
    marks = [token.mark for formula in explanation.formulas for token in formula.equation if token.mark]
    points = sum(mark.kind == "row" for mark in marks)
    return BESIDE_CANVAS if 2 * points > len(marks) or (view.why and not marks) else BESIDE_DIAGRAM


class WorkingPage(Card):
    view_id, view_title = WORKING, "Working"
    print_wanted = Signal()
    practice_changed = Signal(object)  # the `Practice`, after each entry or hint

    def __init__(self, context: TabContext, canvas: Canvas, inside: InsideCard, panes: Panes) -> None:
        super().__init__()
        self._context, self._canvas, self._inside = context, canvas, inside
        self._options = WorkingOptions()  # but for the digits, which are the view state's
        self._kind: object = None  # of the working on show; another kind starts at the top, with all closed
        self.shown: ShownWorking | None = None
        self._job: Job | None = None  # that it is of
        self.heading, self.hint, self.sheet = Caption("heading"), Caption(), GapSheet(context.spotlight)
        self.practising = PracticeBar(context, self.sheet, inside, panes)
        self.practise = button("Practise", self._switch_practice, "Hide the results, and fill them in yourself.")
        self.practise.setCheckable(True)
        self.practising.switched.connect(self._mirror_practice)
        self.practising.changed.connect(self.practice_changed)
        self.beside = button("", self._switch_picture, "Choose the picture beside the working.")
        self.digits = button("", lambda: open_under(self.digits, self._digits_menu()), "Significant digits.")
        self.copy = button("Copy", lambda: open_under(self.copy, self._copy_menu()), "Copy as text or as LaTeX.")
        self.print = button("Print…", self.print_wanted.emit, "Print this working, or save a range of steps as a PDF.")
        self.leave = button("Close", self._close, "Back to the whole tab (Escape).")
        controls = holder(row(self.beside, self.digits, self.practise, self.copy, self.print, self.leave, spacing=6))
        top = row(10, self.heading, controls, 6, spacing=0, grow=self.heading)
        footer = row(10, self.hint, spacing=0, grow=self.hint)
        self.fill(column(top, self.sheet.area, self.practising, footer, spacing=4, grow=self.sheet.area), (5, 9, 4, 5))
        self._message = QTimer(self, singleShot=True, interval=_MESSAGE_TIME)
        self._message.timeout.connect(lambda: self.hint.setText(_HINT))
        self.hint.setText(_HINT)
        self.sheet.acted.connect(self._act)
        self.sheet.copy_wanted.connect(partial(self.copy_lines, False))
        self.sheet.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.sheet.customContextMenuRequested.connect(lambda at: self._copy_menu().popup(self.sheet.mapToGlobal(at)))
        context.player.pictured.connect(self._show)
        context.view_changed.connect(self._mirror)
        context.complained.connect(self._say)
        self._mirror()

    def probes(self) -> list[Probe]:
        view, place = self._context.view, self._canvas.why_place
        if not view.working:
            return []
        scores = view.card == JUDGE and not place
        page = self._inside.page.working() if view.card == INSIDE else None
        subject = Subject(place, scores, None if place or scores else view.selected, page)
        return [Probe(working_lines, (subject, replace(self._options, digits=view.digits)), sees_stored=scores)]

    def _mirror(self) -> None:
        view = self._context.view
        self.beside.setText("Show the diagram" if view.working == BESIDE_CANVAS else "Show the data")
        self.digits.setText(f"Digits {view.digits}")
        if view.working:
            self._context.player.refresh()

    def _show(self, picture: Picture | None) -> None:
        player = self._context.player
        if picture is None:
            self.shown = None
            if self.practising.practice:
                return
            self.heading.setText("WORKING")
            self.sheet.show_lines([TextLine(OPENING, player.refusal or "")])
            return
        shown, old = picture.answer(working_lines), self.shown
        if shown is None or shown is old:
            return
        self.shown = shown
        if self.practising.practice:
            self.practising.follow(shown, picture)
            return
        subject, job = shown.subject, picture.job
        kind = type(job.learner), job.dataset.task, subject.scores, subject.place is None, subject.page
        if kind != self._kind:
            self._kind = kind
            self._use(WorkingOptions())
            self.sheet.select(None)
            self.sheet.area.verticalScrollBar().setValue(0)
        # Only a working that follows the last one in time must keep its sizes.
        follows = old is not None and (old.subject, old.options) == (shown.subject, shown.options)
        moving = player.playing or picture.hurried
        if not moving and not (follows and picture.job is self._job):
            self.sheet.start_afresh()
        self._job = picture.job
        self.heading.setText(f"WORKING  ·  {shown.heading}")
        self.sheet.show_lines(shown.lines, gradually=moving and old is not None and old.options == shown.options)
        if subject.page and subject.focus and not (old and old.subject == subject):
            self.sheet.scroll_to(subject.focus)

    def _use(self, options: WorkingOptions) -> None:
        if options != self._options:
            self._options = options
            self._context.player.refresh()

    def _say(self, message: str) -> None:
        self.hint.setText(message)
        self._message.start()

    # What the user does

    def _close(self) -> None:
        self._context.change_view(working=None)

    def _switch_practice(self) -> None:
        picture = self._context.picture
        if self.practising.practice:
            self.practising.stop()
        elif self.shown and picture:
            self._context.player.pause()
            self.practising.follow(self.shown, picture)
        self.practise.setChecked(self.practising.practice is not None)

    def _mirror_practice(self) -> None:
        practice = self.practising.practice
        self.practise.setChecked(practice is not None)
        for each in (self.digits, self.print, self.hint):
            each.setVisible(practice is None)
        if practice:
            title = practice.exercise.title if practice.exercise else self.shown.heading if self.shown else ""
            self.heading.setText(f"PRACTISE  ·  {title.upper() if practice.exercise else title.partition('.  ')[0]}")
        else:
            self.shown = None
            self.sheet.show_lines(())
            self._show(self._context.picture)

    def _switch_picture(self) -> None:
        on_canvas = self._context.view.working == BESIDE_CANVAS
        self._context.change_view(working=BESIDE_DIAGRAM if on_canvas else BESIDE_CANVAS)

    def _act(self, action: Action, at: QPoint) -> None:
        if isinstance(action, Toggle):
            self._use(self._options.toggled(action.place))
        elif isinstance(action, TurnTo):
            self._use(self._options.with_open(action.place, action.first))
        elif isinstance(action, AskForRow):
            self._ask_for_row(action, at)
        else:
            self._context.apply(action)

    def _ask_for_row(self, asked: AskForRow, at: QPoint) -> None:
        menu, field = (
            popup_menu(self),
            configured(WholeNumberBox(), accessibleName="Row", minimum=1, maximum=asked.rows),
        )
        configured(field, keyboardTracking=False, buttonSymbols=QSpinBox.ButtonSymbols.NoButtons, minimumWidth=80)

        def turn() -> None:
            if field.hasFocus():  # and so it was Enter, not a click elsewhere
                self._use(self._options.with_open(asked.place, field.value() - 1))
                menu.close()

        field.editingFinished.connect(turn)
        field.refused.connect(self._say)
        entry = QWidgetAction(menu)
        entry.setDefaultWidget(holder(row(6, label(f"Row, from 1 to {asked.rows:,}"), field)))
        menu.addAction(entry)
        menu.popup(at)
        field.setFocus()
        field.selectAll()

    def copy_lines(self, as_latex: bool) -> None:
        """The selection, or with none all that is on the page."""
        selected = self.sheet.selected_lines()
        lines = selected or self.sheet.lines
        QApplication.clipboard().setText(latex_of_lines(lines) if as_latex else as_text(lines))
        needs = " It needs the packages amsmath and longtable." if as_latex else ""
        self._say(f"Copied {'the selection' if selected else 'the whole page'}.{needs}")

    def _digits_menu(self) -> QMenu:
        menu = popup_menu(self)
        for digits in range(FEWEST_DIGITS, MOST_DIGITS_SHOWN + 1):
            action = menu.addAction(f"{digits} digits", partial(self._context.change_view, digits=digits))
            configured(action, checkable=True, checked=digits == self._context.view.digits)
        return menu

    def _copy_menu(self) -> QMenu:
        menu, what = popup_menu(self), "the selection" if self.sheet.selected_lines() else "all"
        keys = QKeySequence(QKeySequence.StandardKey.Copy).toString(QKeySequence.SequenceFormat.NativeText)
        menu.addAction(f"Copy {what} as text\t{keys}", partial(self.copy_lines, False))
        menu.addAction(f"Copy {what} as LaTeX", partial(self.copy_lines, True))
        return menu

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:  # before the window would leave the projector
            self._close()
        else:
            super().keyPressEvent(event)
