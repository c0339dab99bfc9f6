"""The end of a lesson: how its parts went, and handing the work in."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from engine.errors import InputError
from engine.lessons.hand_in import LONGEST_NAME, SUFFIX, save_work
from engine.lessons.lesson import Lesson
from engine.lessons.work import PartOutcome, Work, outcomes, tally
from gui.lessons.parts import colour_of, file_name, prose, save_under_a_name
from gui.widgets.basics import STRETCH, Card, button, column, configured, label, row
from gui.widgets.feedback import show_message
from gui.widgets.questions import Answer, Question, quoted

_ALWAYS_LISTED = {False: set(PartOutcome) - {PartOutcome.RECORDED}, True: {PartOutcome.RECORDED, PartOutcome.SKIPPED}}


class LessonSummary(QWidget):
    renamed = Signal(str)
    started_again = Signal()

    def __init__(self, folder: Callable[[], Path]) -> None:
        super().__init__()
        self._folder = folder
        self._work: Work | None = None
        self.counts, self.remark = prose(), label("", "muted", wrap=True)
        self.name = configured(QLineEdit(), maxLength=LONGEST_NAME, placeholderText="Your name", accessibleName="Name")
        self.name.textEdited.connect(self.renamed)
        self.hand_in = button("Hand in…", self._hand_in, "Save your answers and scenes as one file for your lecturer.")
        self.name.returnPressed.connect(self._hand_in)
        self.saved, self.trouble = label("", wrap=True), label("", "error", wrap=True)
        self.again = button("Start again", self._ask_to_start_again, "Forget your answers to this lesson.")
        card = Card("lesson-end")
        card.fill(column(self.counts), (10, 8, 10, 9))
        giving = (
            label("FOR YOUR LECTURER", "heading"),
            row(self.name, self.hand_in, spacing=6),
            self.saved,
            self.trouble,
        )
        parts = label("How it went", "figure"), card, self.remark, 6, *giving, 6, row(self.again, STRETCH)
        self.setLayout(column(*parts, spacing=8))

    def show_work(self, lesson: Lesson, work: Work) -> None:
        self._work, counts = work, tally(lesson, work)
        lines = [
            f'<tr><td style="color: {colour_of(each)}">●</td><td align="right"><b>{counts[each]}</b></td>'
            f"<td>{each}</td></tr>"
            for each in PartOutcome
            if counts[each] or each in _ALWAYS_LISTED[lesson.for_students]
        ]
        self.counts.setText(f'<table cellpadding="3">{"".join(lines)}</table>' if counts else "Nothing was asked.")
        skipped = [
            str(position + 1)
            for position, page in enumerate(lesson.pages)
            if PartOutcome.SKIPPED in outcomes(page, work.page(position), lesson.for_students)
        ]
        remarks = ["Your lecturer marks what is recorded."] if lesson.for_students else []
        if skipped:
            remarks.append(f"Still to do: page {', '.join(skipped)}. Click a dash above to go there.")
        show_message(self.remark, " ".join(remarks))
        if self.name.text() != work.name:
            self.name.setText(work.name)
        self.saved.hide()
        self.trouble.hide()

    def _hand_in(self) -> None:
        work = self._work
        if work is None or not work.name.strip():
            show_message(self.trouble, "Type your name first.")
            self.name.setFocus()
            return

        def store(path: Path) -> None:
            try:
                save_work(path, work)
            except InputError as error:
                show_message(self.trouble, f"It was not saved. {error}")
            else:
                self.trouble.hide()
                show_message(self.saved, f"Saved as {quoted(path.name)}. Send that file to your lecturer.")

        start = self._folder() / (file_name(f"{work.title:.40} - {work.name:.40}") + SUFFIX)
        save_under_a_name(self.window(), "Hand in", start, "Fitscope hand-ins", store)

    def _ask_to_start_again(self) -> None:
        detail, again = "Your answers to this lesson will be lost.", Answer("Start again", self.started_again.emit)
        Question(self.window(), "Start this lesson again?", detail, Answer("Cancel"), risky=again)
