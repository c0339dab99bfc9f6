"""A page's question, as the student sees it: choices to click, or a field for a number."""

from functools import partial

from PySide6.QtWidgets import QLineEdit, QWidget

from engine.errors import InputError
from engine.exercises.answers import LONGEST_ANSWER, read_answer
from engine.lessons.lesson import MOST_CHOICES
from gui.lessons.formulas import rich_text
from gui.lessons.parts import TileButton, prose
from gui.lessons.visit import PageVisit
from gui.widgets.basics import button, column, configured, holder, label, row
from gui.widgets.feedback import show_message


class QuestionBox(QWidget):
    def __init__(self, visit: PageVisit) -> None:
        super().__init__()
        self._visit = visit
        self.heading, self.question, self.said = label("", "heading"), prose(), prose("muted")
        self._choice_texts = [prose() for _ in range(MOST_CHOICES)]
        self.choices = [
            TileButton(row(text), partial(visit.answer, str(number)))
            for number, text in enumerate(self._choice_texts, 1)
        ]
        self.field = configured(QLineEdit(), maxLength=LONGEST_ANSWER, placeholderText="A number, or a sum such as 3/8")
        self.field.setAccessibleName("Your answer")
        self.field.returnPressed.connect(self._enter)
        self.enter, self.refusal = button("Answer", self._enter), label("", "error", wrap=True)
        self._typing = holder(row(self.field, self.enter, spacing=6))
        parts = self.heading, self.question, *self.choices, self._typing, self.refusal, self.said
        self.setLayout(column(*parts, spacing=5))

    def clear(self) -> None:
        self.field.clear()
        self.refusal.hide()

    def _enter(self) -> None:
        text = self.field.text().strip()
        try:
            read_answer(text)
        except InputError as error:
            show_message(self.refusal, str(error) if text else "Type a number first.")
        else:
            self.clear()
            self.field.clearFocus()
            self._visit.answer(text)

    def keep_typed(self) -> None:
        """Where an answer can be changed, one that is typed but not yet entered is not thrown away."""
        if self._visit.records_only and self._visit.page and self.field.text().strip():
            self._enter()

    def mirror(self) -> None:
        visit, page = self._visit, self._visit.page
        self.setVisible(bool(page and page.question))
        if page is None or (question := page.question) is None:
            return
        is_open, given = visit.predicting or (visit.records_only and visit.is_own), visit.work.answer
        self.heading.setText("PREDICT" if page.task else "THINK")
        self.question.setText(rich_text(question.text, visit.readings))
        for i, (tile, text) in enumerate(zip(self.choices, self._choice_texts, strict=True)):
            tile.setVisible(is_open and i < len(question.choices))
            if i < len(question.choices):
                text.setText(rich_text(question.choices[i], visit.readings))
                tile.setAccessibleName(question.choices[i])
        self._typing.setVisible(is_open and not question.choices)
        lead = "Recorded" if visit.records_only else "You said" if visit.is_own else "The student said"
        show_message(
            self.said, given and rich_text(f"{lead}: **{question.in_words(given).replace('**', '')}**", visit.readings)
        )
