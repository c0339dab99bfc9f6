"""The panel that a student reads: one page at a time."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QTimer
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QWidget

from engine.errors import InputError
from engine.lessons.lesson import Lesson, LessonPage, Task
from engine.lessons.marking import MarkedFile
from engine.lessons.prose import verbatim
from engine.lessons.work import PartOutcome, Work, outcomes, page_outcomes
from gui.lessons.formulas import rich_text
from gui.lessons.parts import PageMarks, prose
from gui.lessons.pointing import ControlPointer
from gui.lessons.progress import LessonProgress
from gui.lessons.question_box import QuestionBox
from gui.lessons.summary import LessonSummary
from gui.lessons.visit import PageVisit
from gui.widgets.basics import STRETCH, Caption, Card, button, column, configured, holder, label, row, scrolling
from gui.widgets.feedback import show_message

_PADDING = (10, 8, 10, 9)


class LessonPanel(QWidget):
    def __init__(
        self,
        visit: PageVisit,
        pointer: ControlPointer,
        progress: LessonProgress,
        leave: Callable[[], None],
        folder: Callable[[], Path],
    ) -> None:
        super().__init__()
        self.visit, self._pointer, self._progress, self._leave = visit, pointer, progress, leave
        self.lesson: Lesson | None = None
        self.work = Work("", "")
        self.marked: MarkedFile | None = None  # while a hand-in is being looked at
        self.number = 0  # of the page, from 0; the summary comes after the last
        self._keeps_progress, self._unkept = True, ""
        self._shape: object = None
        self.name, self.marks = Caption("heading"), PageMarks()
        self.marks.chosen.connect(self.turn_to)
        self.leave = button("Leave", leave, "Your own work is set aside. It comes back as you left it.")
        self.title, self.text = configured(label("", "figure", wrap=True), minimumWidth=1), prose()
        self.question_box = QuestionBox(visit)
        self.choices = self.question_box.choices
        self.doing, self.task, self.checklist, self.hint = label("", "heading"), prose(), prose("muted"), prose()
        self.ask_hint = button("Hint", visit.take_hint)
        self.show_me = button("Show me", visit.show_me, "Do it for me. The page then counts as shown.")
        self.record = button("", visit.record, "Your lecturer marks the scene that is now in the window.")
        self.task_card = Card("notice")
        helps = row(self.record, self.ask_hint, self.show_me, STRETCH, spacing=6)
        self.task_card.fill(column(self.doing, self.task, self.checklist, self.hint, helps), _PADDING)
        self.verdict, self.conclusion, self.end_card = prose(), prose(), Card("lesson-end")
        self.end_card.fill(column(self.verdict, self.conclusion, spacing=8), _PADDING)
        self.trouble, self.summary = label("", "error", wrap=True), LessonSummary(folder)
        self.summary.renamed.connect(self._rename)
        self.summary.started_again.connect(self._start_again)
        self._page = holder(column(self.title, self.text, self.question_box, self.task_card, self.end_card, spacing=10))
        body = column(self._page, self.summary, self.trouble, STRETCH, spacing=10)
        body.setContentsMargins(12, 2, 12, 4)
        self.area = scrolling(holder(body))
        self.back = button("Back", lambda: self.turn_to(self.number - 1))
        self.reset = button("Reset page", visit.reset, "Put the data and the settings back as this page set them.")
        self.next = configured(button("Next", self._go_on), objectName="lesson-next", minimumWidth=72)
        top = column(row(self.name, self.leave, grow=self.name), self.marks, spacing=4)
        bottom = row(self.back, self.reset, STRETCH, self.next, spacing=6)
        top.setContentsMargins(12, 8, 10, 0)
        bottom.setContentsMargins(12, 0, 10, 12)
        self.setLayout(column(top, self.area, bottom, grow=self.area))
        for keys, turn in (("Ctrl+PgUp", self.back), ("Ctrl+PgDown", self.next)):
            QShortcut(QKeySequence(keys), self).activated.connect(turn.click)
            turn.setToolTip(QKeySequence(keys).toString(QKeySequence.SequenceFormat.NativeText))
        visit.changed.connect(self._mirror)
        visit.worked.connect(lambda stored: self._keep(self.work.with_page(self.number, visit.work, stored)))

    def begin(self, lesson: Lesson, number: int | None = None, keeps_progress: bool = True) -> None:
        """Without a number, at the first page that is not done, or at the summary once they all are."""
        work = self._progress.work(lesson) if keeps_progress else Work.on(lesson)
        self._open(lesson, work, lesson.title, "Leave" if keeps_progress else "Edit")
        self._keeps_progress = keeps_progress
        number = min(set(range(len(lesson.pages) + 1)) - work.done) if number is None else number
        if number == len(lesson.pages):
            self.turn_to(number - 1)  # so that the summary has a scene beside it
        self.turn_to(number)

    def review(self, lesson: Lesson, work: Work, marked: MarkedFile) -> None:
        """Show a hand-in, which nothing here changes."""
        self._open(lesson, work, work.name or marked.path.stem, "Marks")
        self._keeps_progress, self.marked = False, marked
        self.turn_to(0)

    def _open(self, lesson: Lesson, work: Work, heading: str, way_out: str) -> None:
        self.stop()
        self.lesson, self.work, self._unkept = lesson, work, ""
        self.name.setText(heading.upper())
        self.leave.setText(way_out)

    def _leave_page(self) -> None:
        self.question_box.keep_typed()
        self.question_box.clear()
        self.visit.stop()
        self._pointer.point_at(())

    def stop(self) -> None:
        self._leave_page()
        self.lesson = self.marked = None

    def turn_to(self, number: int) -> None:
        if lesson := self.lesson:
            self._leave_page()
            self.number = number
            if number < len(lesson.pages):
                self.visit.begin(lesson, number, self.work, is_own=self.marked is None)
            else:
                self.summary.show_work(lesson, self.work)
                self._mirror()

    def turn_by(self, pages: int) -> None:
        """As a clicker does, which never leaves the lesson."""
        if self.lesson and 0 <= self.number + pages < len(self.lesson.pages):
            self.turn_to(self.number + pages)

    def _go_on(self) -> None:
        if self.lesson and self.number + bool(self.marked) < len(self.lesson.pages):
            self.turn_to(self.number + 1)
        else:
            self._leave()

    def _keep(self, work: Work) -> None:
        self.work = work
        if self.lesson and self._keeps_progress:
            try:
                self._progress.keep(self.lesson, work)
            except InputError as error:
                self._unkept = f"Your answers cannot be kept, so hand in before you leave. {error}"
                show_message(self.trouble, self._unkept)
            else:
                self._unkept = ""

    def _rename(self, name: str) -> None:
        if self.lesson:
            self._keep(replace(self.work, name=name))
            self.summary.show_work(self.lesson, self.work)

    def _start_again(self) -> None:
        self._keep(replace(self.work, pages={}, stored={}))
        self.turn_to(0)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() in (QEvent.Type.PaletteChange, QEvent.Type.FontChange):
            QTimer.singleShot(0, self, self._mirror)  # formulas are pictures, in the theme's ink and size

    def _page_outcomes(self, lesson: Lesson) -> dict[int, PartOutcome | None]:
        """Those of a hand-in come from its marks, not from what it says of itself."""
        if self.marked is None:
            return page_outcomes(lesson, self.work)
        lost = {part.page for part in self.marked.parts if part.mark != 1}
        return {part.page: PartOutcome.WRONG if part.page in lost else PartOutcome.FIRST for part in self.marked.parts}

    def _mirror(self) -> None:
        visit, page, lesson = self.visit, self.visit.page, self.lesson
        if lesson is None:
            return
        self.marks.show_pages(len(lesson.pages), self._page_outcomes(lesson), self.number)
        self._page.setVisible(page is not None)
        self.summary.setVisible(page is None)
        self.reset.setVisible(page is not None and visit.is_own)
        self.back.setEnabled(self.number > 0)
        waiting = bool(page and page.asks and visit.is_own and not (visit.done or visit.work.done))
        last = self.number + 1 == len(lesson.pages)
        self.next.setText("Close" if page is None else "Skip" if waiting else "Finish" if last else "Next")
        if self.next.property("ready") != (not waiting):
            self.next.setProperty("ready", not waiting)
            self.next.style().polish(self.next)
        show_message(self.trouble, self._unkept or (self._trouble(page) if page else ""))
        if page:
            self._show_page(page)
        work = visit.work
        shape = page, work.answer, visit.done, work.hinted, self.trouble.text()
        if shape != self._shape:
            self._shape = shape
            fresh = not (work.answer or work.hinted or (visit.done and page and page.task) or shape[-1])
            QTimer.singleShot(30, self, partial(self._scroll, fresh))  # once the labels have their new heights

    def _scroll(self, to_top: bool) -> None:
        bar = self.area.verticalScrollBar()
        bar.setValue(0 if to_top else bar.maximum())

    def _show_page(self, page: LessonPage) -> None:
        visit = self.visit
        self.title.setText(page.title)
        show_message(self.text, rich_text(page.text, visit.readings))
        self.question_box.mirror()
        is_open = not visit.done or visit.records_only or not visit.is_own
        trying = page.task is not None and is_open and not visit.predicting
        self._show_help(page, page.task if trying else None, is_open and visit.is_own and (trying or not page.task))
        self._show_end(page)
        self._pointer.point_at(() if page.task and not trying else page.point_at, page.stage.snapshot.tab)

    def _show_help(self, page: LessonPage, task: Task | None, can_act: bool) -> None:
        """The card with the task, if it is to be done now, and with the hint."""
        visit, readings = self.visit, self.visit.readings
        self.task_card.setVisible(bool(task or (can_act and page.hint)))
        show_message(self.doing, "TRY IT" if task else "")
        show_message(self.task, rich_text(task.text, readings) if task else "")
        lines = []
        for condition in task.conditions if task else ():
            reading = readings.get(condition.name)
            met = reading is not None and condition.holds(reading)
            numeric = condition.figure.style not in ("flag", "word", "id") and not (met and condition.relation == "=")
            now = f" (now {{{condition.name}}})" if numeric else ""
            lines.append(f"{'✓' if met else '○'} {verbatim(str(condition))}{now}")
        show_message(self.checklist, "".join(rich_text(line, readings) for line in lines))
        hinted = visit.work.hinted or visit.work.shown
        show_message(self.hint, rich_text(f"**Hint.** {page.hint}", readings) if hinted and page.hint else "")
        self.ask_hint.setVisible(can_act and bool(page.hint))
        self.ask_hint.setEnabled(not hinted)
        self.show_me.setVisible(can_act and bool(task and task.solution))
        self.record.setVisible(can_act and visit.records_only and task is not None)
        self.record.setText("Record again" if visit.work.done else "Record my answer")

    def _verdict(self, page: LessonPage) -> str:
        visit, question = self.visit, page.question
        if self.marked:
            parts = [part for part in self.marked.parts if part.page == self.number]
            marks = ["Not marked" if part.mark is None else f"{part.mark:.2g} of 1" for part in parts]
            return "\n\n".join(f"**{mark}.** {verbatim(part.remark)}" for mark, part in zip(marks, parts, strict=True))
        if not visit.done:
            return ""
        if page.practice:
            went = outcomes(page, visit.work, visit.records_only)
            return "**Done:** " + ", ".join(f"{went.count(each)} {each}" for each in PartOutcome if each in went) + "."
        if visit.records_only:
            return "**Your scene is recorded.** Later changes count only if you record again." if page.task else ""
        lines = ["**Shown.**"] if visit.work.shown else []
        if question and question.accepts(visit.work.answer):
            lines.append("**✓ Just as you predicted.**" if page.task else "**✓ Right.**")
        elif question:
            lines.append(f"**{'Surprise!' if page.task else 'Not quite.'}** The answer is: {question.answer_in_words}")
        return " ".join(lines) or ("**✓ Done.**" if page.task else "")

    def _show_end(self, page: LessonPage) -> None:
        visit = self.visit
        verdict, conclusion = self._verdict(page), page.conclusion if visit.done and visit.is_own else ""
        self.end_card.setVisible(bool(verdict or conclusion))
        show_message(self.verdict, rich_text(verdict, visit.final))
        show_message(self.conclusion, rich_text(conclusion, visit.final))

    def _trouble(self, page: LessonPage) -> str:
        visit = self.visit
        if visit.is_own and not visit.done:
            if visit.elsewhere:
                return f"This page is about the {page.stage.title} tab. Press Reset page to go back."
            if visit.strays:
                return f"You have also changed {' and '.join(visit.strays[:3])}. Undo that, or press Reset page."
        return visit.trouble
