"""The panel that a student reads: one page at a time."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QWidget

from engine.lessons.lesson import Lesson, LessonPage, Task
from engine.lessons.prose import as_html
from gui.lessons.parts import PageMarks, TileButton, prose, show_message
from gui.lessons.pointing import ControlPointer
from gui.lessons.progress import LessonProgress
from gui.lessons.visit import PageVisit
from gui.widgets.basics import STRETCH, Caption, Card, button, column, configured, holder, label, row, scrolling

_MOST_CHOICES = 6
_PADDING = (10, 8, 10, 9)


class LessonPanel(QWidget):
    def __init__(
        self, visit: PageVisit, pointer: ControlPointer, progress: LessonProgress, leave: Callable[[], None]
    ) -> None:
        super().__init__()
        self.visit, self._pointer, self._progress, self._leave = visit, pointer, progress, leave
        self.lesson: Lesson | None = None
        self.number = 0  # of the page, from 0
        self._keeps_progress, self._hinted = True, False
        self._done: set[int] = set()
        self._shape: object = None
        self.name, self.marks = Caption("heading"), PageMarks()
        self.marks.chosen.connect(self.turn_to)
        self.leave = button("Leave", leave, "Your own work is set aside. It comes back as you left it.")
        self.title, self.text = configured(label("", "figure", wrap=True), minimumWidth=1), prose()
        self.question, self.asking, self.predicted = prose(), label("", "heading"), prose("muted")
        self._choice_texts = [prose() for _ in range(_MOST_CHOICES)]
        self.choices = [TileButton(row(text), partial(visit.choose, i)) for i, text in enumerate(self._choice_texts)]
        self.question_box = holder(column(self.asking, self.question, *self.choices, self.predicted, spacing=5))
        self.task, self.checklist, self.hint = prose(), prose("muted"), prose()
        self.ask_hint = button("Hint", self._give_hint)
        self.show_me = button("Show me", self._show_me, "Do it for me. This can be undone.")
        self._helps = holder(row(self.ask_hint, self.show_me, STRETCH, spacing=6))
        self.task_card = Card("notice")
        doing = label("TRY IT", "heading")
        self.task_card.fill(column(doing, self.task, self.checklist, self.hint, self._helps), _PADDING)
        self.verdict, self.conclusion, self.end_card = prose(), prose(), Card("lesson-end")
        self.end_card.fill(column(self.verdict, self.conclusion, spacing=8), _PADDING)
        self.trouble = label("", "error", wrap=True)
        body = column(
            self.title, self.text, self.question_box, self.task_card, self.end_card, self.trouble, STRETCH, spacing=10
        )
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
            turn.setToolTip(keys)
        visit.changed.connect(self._mirror)
        visit.completed.connect(self._record)

    def begin(self, lesson: Lesson, number: int, keeps_progress: bool = True) -> None:
        self.lesson, self._keeps_progress = lesson, keeps_progress
        self._done = self._progress.done(lesson) if keeps_progress else set()
        self.name.setText(lesson.title.upper())
        self.leave.setText("Leave" if keeps_progress else "Edit")
        self.turn_to(number)

    def stop(self) -> None:
        self.lesson = None
        self.visit.stop()
        self._pointer.point_at(())

    def turn_to(self, number: int) -> None:
        if self.lesson:
            self.number, self._hinted = number, False
            self._pointer.point_at(())
            self.visit.begin(self.lesson.pages[number])

    def turn_by(self, pages: int) -> None:
        """As a clicker does, which never leaves the lesson."""
        if self.lesson and 0 <= self.number + pages < len(self.lesson.pages):
            self.turn_to(self.number + pages)

    def _go_on(self) -> None:
        if self.lesson and self.number + 1 < len(self.lesson.pages):
            self.turn_to(self.number + 1)
        else:
            self._leave()

    def _record(self) -> None:
        self._done.add(self.number)
        if self.lesson and self._keeps_progress:
            self._progress.mark_done(self.lesson, self.number)

    def _give_hint(self) -> None:
        self._hinted = True
        self._mirror()

    def _show_me(self) -> None:
        self._hinted = True
        self.visit.show_me()

    def _mirror(self) -> None:
        visit, page, lesson = self.visit, self.visit.page, self.lesson
        if page is None or lesson is None:
            return
        done, trying = visit.done, page.task is not None and not visit.predicting and not visit.done
        self.marks.show_pages(len(lesson.pages), self._done, self.number)
        self.title.setText(page.title)
        show_message(self.text, page.text and as_html(page.text, visit.readings))
        self._show_question(page)
        self.task_card.setVisible(trying)
        if page.task and trying:
            self._show_task(page, page.task)
        self._show_end(page)
        show_message(self.trouble, self._trouble(page))
        self.back.setEnabled(self.number > 0)
        last, waiting = self.number + 1 == len(lesson.pages), not done and bool(page.task or page.question)
        self.next.setText("Skip" if waiting else "Finish" if last else "Next")
        if self.next.property("ready") != (not waiting):
            self.next.setProperty("ready", not waiting)
            self.next.style().polish(self.next)
        quiet = page.task is not None and not trying
        self._pointer.point_at(() if quiet else page.point_at, page.stage.snapshot.tab)
        shape = page, visit.choice, done, self._hinted, self.trouble.text()
        if shape != self._shape:
            self._shape = shape
            fresh = visit.choice is None and not self._hinted and not (done and page.task) and not shape[-1]
            QTimer.singleShot(30, self, partial(self._scroll, fresh))  # once the labels have their new heights

    def _scroll(self, to_top: bool) -> None:
        bar = self.area.verticalScrollBar()
        bar.setValue(0 if to_top else bar.maximum())

    def _show_question(self, page: LessonPage) -> None:
        question, visit = page.question, self.visit
        self.question_box.setVisible(question is not None)
        if question:
            self.asking.setText("PREDICT" if page.task else "THINK")
            self.question.setText(as_html(question.text, visit.readings))
            for i, (tile, text) in enumerate(zip(self.choices, self._choice_texts, strict=True)):
                tile.setVisible(visit.predicting and i < len(question.choices))
                if i < len(question.choices):
                    text.setText(as_html(question.choices[i], visit.readings))
                    tile.setAccessibleName(question.choices[i])
            said = "" if visit.choice is None else f"You said: {question.choices[visit.choice]}"
            show_message(self.predicted, said and as_html(said, visit.readings))

    def _show_task(self, page: LessonPage, task: Task) -> None:
        readings, lines = self.visit.readings, []
        self.task.setText(as_html(task.text, readings))
        for condition in task.conditions:
            reading = readings.get(condition.name)
            met = reading is not None and condition.holds(reading)
            numeric = condition.figure.style not in ("flag", "word", "id") and not (met and condition.relation == "=")
            wording = str(condition).replace("{", "{{").replace("}", "}}")
            if numeric:
                wording += f" (now {{{condition.name}}})"
            lines.append(f"{'✓' if met else '○'} {wording}")
        show_message(self.checklist, "".join(as_html(line, readings) for line in lines))
        show_message(self.hint, as_html(f"**Hint.** {page.hint}", readings) if self._hinted and page.hint else "")
        self.ask_hint.setVisible(bool(page.hint))
        self.ask_hint.setEnabled(not self._hinted)

    def _show_end(self, page: LessonPage) -> None:
        visit, question = self.visit, page.question
        verdict = "**✓ Done.**" if page.task else ""
        if question and visit.choice == question.answer:
            verdict = "**✓ Just as you predicted.**" if page.task else "**✓ Right.**"
        elif question:
            verdict = (
                f"**{'Surprise!' if page.task else 'Not quite.'}** The answer is: {question.choices[question.answer]}"
            )
        self.end_card.setVisible(visit.done and bool(verdict or page.conclusion))
        if visit.done:
            show_message(self.verdict, verdict and as_html(verdict, visit.final))
            show_message(self.conclusion, page.conclusion and as_html(page.conclusion, visit.final))

    def _trouble(self, page: LessonPage) -> str:
        visit, snapshot = self.visit, page.stage.snapshot
        if visit.elsewhere and not visit.done:
            return f"This page is about the {snapshot.screen or snapshot.tab} tab. Press Reset page to go back."
        if visit.strays and not visit.done:
            return f"You have also changed {' and '.join(visit.strays[:3])}. Undo that, or press Reset page."
        return visit.trouble
