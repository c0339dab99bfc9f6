"""Practise on the Working page: the bar under the sheet, which marks entries and gives hints."""

from collections import Counter
from collections.abc import Callable, Hashable
from functools import partial
from random import randrange

from PySide6.QtCore import QPoint, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from engine.data.dataset import MOST_ROWS_BY_HAND
from engine.document.view_state import BESIDE_DIAGRAM, CANVAS, INSIDE, WORKING
from engine.errors import InputError
from engine.exercises.exercise import Exercise
from engine.exercises.kinds import exercise_of_kind, kinds
from engine.exercises.masking import masked_lines
from engine.exercises.practice import Practice, summary
from engine.explain.expression import Token
from engine.explain.lines import EquationLine, Place
from engine.pictures.working import ShownWorking
from engine.playback.frames import Job, Picture, Position
from gui.drawing.boxes import paint
from gui.drawing.sheet.equations import Equation
from gui.drawing.strokes import smooth_painter
from gui.tab.context import TabContext
from gui.tab.panels.inside import InsideCard
from gui.tab.panes import Panes
from gui.tab.working.covers import Cover
from gui.tab.working.gaps import GapSheet
from gui.tab.working.practice_record import add_to_record, record_of
from gui.widgets.basics import button, column, label, row
from gui.widgets.popups import popup_menu
from gui.widgets.questions import Answer, Question
from gui.widgets.theme import theme
from gui.work.document import Document

_HOW = "Type a number, a fraction or a sum, and press Enter. Tab moves on, and ? gives a hint."
_MOST_KEPT = 50  # attempts at other steps


def open_problem(document: Document, exercise: Exercise, practice: Practice | None = None) -> Practice:
    """Problems that follow one another are one edit, so one Undo brings back the user's own work."""
    snapshot, practice = exercise.snapshot(document.workspace), practice or Practice.of_exercise(exercise)
    document.edit("New problem", snapshot.workspace, gesture=Practice)
    document.go_to(snapshot.tab, snapshot.task)
    document.problem_opened.emit(practice)
    return practice


class _Clue(QWidget):
    """The gap that is being filled, with as much of its formula as the hints have given."""

    equation: Equation | None = None

    def show_clue(self, maths: str, remark: str) -> None:
        self.equation = Equation.of(EquationLine((), (Token(maths, "symbol"),), remark)) if maths else None
        self.setAccessibleName(f"{maths} {remark}")
        height = self.equation.within(self._room).height if self.equation else 0
        self.setFixedHeight(round(max(height + 6, 46) * theme().zoom))
        self.update()

    @property
    def _room(self) -> float:
        return max(self.width() / theme().zoom, 300)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.equation:
            whole, zoom = self.equation.within(self._room), theme().zoom
            with smooth_painter(self, zoom) as painter:
                paint(painter, whole, 0, round((self.height() / zoom - whole.height) / 2 + whole.ascent), theme())


class PracticeBar(QWidget):
    changed = Signal(object)  # the `Practice`, after an entry or a hint
    switched = Signal()

    def __init__(self, context: TabContext, sheet: GapSheet, inside: InsideCard, panes: Panes) -> None:
        super().__init__(visible=False)
        self._context, self._sheet, self._inside, self._panes = context, sheet, inside, panes
        self._kept: dict[Hashable, Practice] = {}
        self._job: Job | None = None  # that the practice is of
        self._counted: Counter[str] = Counter()  # of its answers, in the record
        self._covers: dict[str, Cover] = {}
        self.clue, self.message, self.score = _Clue(), label(wrap=True), label(style="muted")
        self.hint = button("Hint", self._hint, "The rule, then its numbers, then the answer (?).")
        self.new = button("New problem", self._offer_kinds, "A fresh problem. Undo brings back your own work.")
        foot = row(self.score, self.hint, self.new, spacing=6, grow=self.score)
        self.setLayout(column(self.clue, self.message, foot, spacing=2))
        self.setContentsMargins(10, 5, 6, 2)
        context.document.replaced.connect(self._forget)
        sheet.gap_clicked.connect(self._leave_for)
        sheet.field.entered.connect(self._enter)
        sheet.field.moved.connect(self._move)
        sheet.field.hint_wanted.connect(self._hint)
        context.changed.connect(self._follow_job)
        context.view_changed.connect(self._hide_results)
        context.player.pictured.connect(self._hide_results)
        context.spotlight.clicked.connect(self._hide_results)

    @property
    def practice(self) -> Practice | None:
        return self._sheet.practice

    def follow(self, shown: ShownWorking, picture: Picture) -> None:
        """Practise the working on show. A problem that has been set stays, wherever the playhead goes."""
        if self.practice and self.practice.exercise:
            return
        key = picture.job, picture.position, shown.subject._replace(focus=None)
        if key not in self._kept:
            tried = [each for each in self._kept.items() if any(e.hints or e.text for e in each[1].entries.values())]
            rate = picture.job.learner.value_for("learning_rate")
            is_short = len(picture.job.dataset) <= MOST_ROWS_BY_HAND
            self._kept = {**dict(tried[-_MOST_KEPT:]), key: Practice(shown.lines, rate, can_count=is_short)}
        if self._kept[key] is not self.practice:
            self.begin(self._kept[key], take_keyboard=self.practice is None)

    def begin(self, practice: Practice, take_keyboard: bool = True) -> None:
        sheet = self._sheet
        sheet.practice, self._job, self._counted = practice, self._context.job, practice.tally()
        self.show()
        self.switched.emit()
        sheet.select(None)
        sheet.start_afresh()
        nothing = "There is nothing to work out here. Go to another step, or take a new problem."
        self._go_to(practice.next_gap(), _HOW if practice.entries else nothing, take_keyboard)
        sheet.area.verticalScrollBar().setValue(0)

    @property
    def _open_problem(self) -> Practice | None:
        """The practice, if it is of a problem that has been set and is not finished."""
        practice = self.practice
        return practice if practice and practice.exercise and not practice.finished else None

    def stop(self) -> None:
        """The results come out, so those of a problem that are still open count as shown."""
        if practice := self._open_problem:
            practice.give_up()
            self._record()
        self._end()

    def once_stopped(self, action: Callable[[], object]) -> None:
        """Do something that would give a problem's answers away, if the user agrees to stop practising it."""

        def stop_and_act() -> None:
            self.stop()
            action()

        if self._open_problem:
            detail = "This would show the problem's results. If you stop now, its open answers count as shown."
            answers = Answer("Keep practising"), None, Answer("Stop practising", stop_and_act)
            Question(self.window(), "Stop practising first?", detail, *answers)
        else:
            action()

    def _end(self) -> None:
        self._sheet.practice = self._sheet.current = None
        self.hide()
        self._hide_results()
        self.switched.emit()

    def _forget(self) -> None:
        self._kept = {}
        if self.practice:
            self._end()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(4, 0, self.width() - 8, 1, QColor(theme().border))

    def _follow_job(self) -> None:
        if (
            self.practice
            and self._context.job != self._job
            and (self.practice.exercise or not self._context.view.working)
        ):
            self._end()

    # Entries

    def _mark(self) -> str:
        """Of what is in the field."""
        practice, place, text = self.practice, self._sheet.current, self._sheet.field.text()
        if not (practice and place and text.strip()):
            return ""
        try:
            message = practice.enter(place, text)
        except InputError as error:
            return str(error)
        self._record()
        return message

    def _record(self) -> None:
        assert self.practice is not None
        tally, exercise = self.practice.tally(), self.practice.exercise
        if exercise and exercise.kind and tally != self._counted:
            add_to_record(exercise.kind, tally - self._counted)
        self._counted = tally
        self.changed.emit(self.practice)

    def _enter(self) -> None:
        self._go_on(self._mark() or self.message.text())

    def _hint(self) -> None:
        if self.practice and self._sheet.current:
            message = self.practice.hint(self._sheet.current)
            self._record()
            self._go_on(message)

    def _go_on(self, message: str) -> None:
        practice, place = self.practice, self._sheet.current
        if practice and place:
            self._go_to(practice.next_gap(place) if practice.entries[place].is_done else place, message)

    def _waiting(self, way: int) -> list[Place]:
        """The gaps that are not done, from the nearest in that direction."""
        entries, here = self.practice.entries if self.practice else {}, self._sheet.current or ()
        waiting = [at for at, entry in entries.items() if not entry.is_done]
        return [at for at in waiting if at > here] if way > 0 else [at for at in reversed(waiting) if at < here]

    def _move(self, way: int) -> None:
        self._leave_for(self._waiting(way)[0])

    def _leave_for(self, place: Place) -> None:
        if self.practice and not self.practice.entries[place].is_done:
            message = "" if place == self._sheet.current else self._mark()
            self._go_to(place, message.partition(" Here ")[0] or _HOW)

    def _go_to(self, place: Place | None, message: str, take_keyboard: bool = True) -> None:
        sheet, practice = self._sheet, self.practice
        assert practice is not None
        if place and (place != sheet.current or message == _HOW):
            sheet.field.setText(practice.entries[place].text)
        sheet.current = place
        sheet.field.ways = tuple(way for way in (-1, 1) if self._waiting(way))
        sheet.show_lines(masked_lines(practice))
        self.clue.show_clue(*(practice.clue(place) if place else ("", "")))
        self.clue.setVisible(place is not None)
        self.hint.setEnabled(place is not None)
        tally = practice.tally()
        self.message.setText(f"{message} That was the last." if practice.entries and not place else message)
        self.score.setText(summary(tally) + (f", {tally['open']:,} to go" if place else ""))
        self._hide_results()
        if place and take_keyboard:
            sheet.field.setAccessibleName(practice.questions[place].label)
            sheet.field.setAccessibleDescription(message)
            sheet.field.setFocus()
            sheet.field.selectAll()
            sheet.area.ensureVisible(0, sheet.field.geometry().center().y(), 0, 70)
        elif take_keyboard:
            self.new.setFocus()

    def _hide_results(self) -> None:
        """A diagram that can hide its results does so. Every other pane is covered."""
        context, practice, place = self._context, self.practice, self._sheet.current
        if practice is None and not self._covers:
            return
        hidden = practice.hidden().values() if practice else ()
        lit = practice.lit(place) if practice and place else ()
        context.spotlight.practise(tuple((each.formula.mark, each.value) for each in hidden), lit)
        exercise, picture = practice and practice.exercise, context.picture
        in_step = not exercise or (picture is not None and picture.position == Position(exercise.scene.step.index))
        is_safe = in_step and context.view.card == INSIDE and self._inside.page.hides_results
        for name, pane in self._panes.by_id.items():
            if name != WORKING:
                if name not in self._covers:
                    self._covers[name] = Cover(pane, context if name in (CANVAS, INSIDE) else None, self.stop)
                self._covers[name].lay(bool(hidden) and not (name == INSIDE and is_safe))
        self._inside.chooser.setEnabled(not hidden)
        if self._inside.weights and hidden:  # it would list the weights after the step
            self._inside.weights.hide()

    def showEvent(self, event: object) -> None:
        """Another tab may have taken the question's place off the canvas."""
        exercise = self.practice and self.practice.exercise
        if exercise and self._context.view.why is None and exercise.view.why:
            self._context.change_view(why=exercise.view.why, working=self._context.view.working or BESIDE_DIAGRAM)

    # New problems

    def _offer_kinds(self) -> None:
        menu, exercise = popup_menu(self), self.practice and self.practice.exercise
        for kind in kinds().values():
            record = record_of(kind.name)
            text = f"{kind.title}\t{summary(record) if record.total() else 'not tried yet'}"
            action = menu.addAction(text, partial(self.new_problem, kind.name))
            if exercise and kind.name == exercise.kind:
                menu.setActiveAction(action)
        corner = self.new.mapToGlobal(self.new.rect().topRight())
        menu.popup(corner - QPoint(menu.sizeHint().width(), menu.sizeHint().height()))

    def new_problem(self, kind: str) -> None:
        open_problem(self._context.document, exercise_of_kind(kind, randrange(1, 100_000)))
