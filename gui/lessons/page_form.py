"""The editor's fields for one page: its text, its question or practice problem, its task, and its hint and ending."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from random import randrange
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QApplication, QLineEdit, QListWidget, QPlainTextEdit, QRadioButton, QSizePolicy, QWidget

from engine.data.presets import PRESETS
from engine.errors import InputError
from engine.evaluation.scoring import SCORINGS
from engine.exercises.answers import read_answer
from engine.exercises.kinds import kinds
from engine.explain.notation import upper_first
from engine.lessons.checks import FREEDOMS, Condition
from engine.lessons.figures import BEFORE, FIGURES, Figure, figure_named, setting_text
from engine.lessons.lesson import LONGEST_CHOICE, LONGEST_TITLE, MOST_CHOICES, control_names
from engine.lessons.stage import Keys
from engine.playback.frames import Job
from gui.tab.window import TabWindow
from gui.widgets.basics import STRETCH, button, column, configured, holder, label, row
from gui.widgets.fields import Menu, OpenMenu
from gui.widgets.segments import Segments

_ADVICE = "What should the student see here? Use **bold**, figures such as {step}, and {formula: a / b}."
_ASKING = {"": "No question", "choices": "A choice", "number": "A number", "practice": "A practice problem"}
_NO_QUESTION = dict.fromkeys(("question", "choices", "answer", "tolerance", "practice"))
_SIGNS = "ηασλΣ√ŷ×←≈"
_RELATIONS = {">=": "at least", ">": "above", "<=": "at most", "<": "below", "=": "is", "!=": "is not"}


def _listed(value: Any) -> list[str]:
    return [value] if isinstance(value, str) else list(value or ())


def _menu(title: str) -> Menu:
    return configured(Menu(title), placeholderText=f"{title}…")


def _fill(menu: Menu, options: Mapping[str, str]) -> None:
    menu.clear()
    for value, text in options.items():
        menu.addItem(text, value)
    menu.setCurrentIndex(-1)


def _line(name: str, most: int = LONGEST_CHOICE) -> QLineEdit:
    return configured(QLineEdit(), maxLength=most, placeholderText=name, accessibleName=name)


class PickedList(QWidget):
    """What has been picked, each of which can be removed. It takes no room while it is empty."""

    changed = Signal(object)  # the new values, or None for none

    def __init__(self, name: str) -> None:
        super().__init__()
        self.values: list[str] = []
        self.list = configured(QListWidget(), accessibleName=name, wordWrap=True, maximumHeight=62)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.remove = button("Remove", self._remove)
        self.setLayout(row(self.list, self.remove, spacing=4))

    def show_values(self, values: Sequence[str], in_words: Callable[[str], str]) -> None:
        self.values = list(values)
        self.list.clear()
        self.list.addItems(list(map(in_words, values)))
        self.list.setCurrentRow(len(values) - 1)
        self.setVisible(bool(values))

    def add(self, value: str) -> None:
        self.changed.emit(list(dict.fromkeys([*self.values, value])))

    def _remove(self) -> None:
        self.changed.emit([each for at, each in enumerate(self.values) if at != self.list.currentRow()] or None)


class PageForm(QWidget):
    """`write` takes a page's changed keys, of which None removes one."""

    refused = Signal(str)

    def __init__(
        self, window: TabWindow, write: Callable[..., None], scene_buttons: QWidget, show_me_buttons: QWidget
    ) -> None:
        super().__init__()
        self._window, self._write = window, write
        self._page: Keys = {}
        self._job: Job | None = None
        self.heading = _line("The page’s title", LONGEST_TITLE)
        self.heading.textEdited.connect(lambda text: write(title=text))
        self.texts = {
            "text": self._text_box("text", _ADVICE),
            "question": self._text_box("question", "The question"),
            "task": self._text_box("task", "What should the student do? Leave it empty for no task."),
            "hint": self._text_box("hint", "A hint. It stays in a copy for students."),
            "conclusion": self._text_box("conclusion", "The conclusion, shown once the page is done"),
        }
        self.insert, self.target = _menu("Insert a formula or a live figure"), _menu("Point at")
        self.insert.activated.connect(self._insert)
        self.freedom = _menu("The student may also change")
        self.lists = {key: PickedList(key) for key in ("point_at", "check", "free")}
        for key, picked in self.lists.items():
            picked.changed.connect(partial(self._set, key))
        for menu, key in ((self.target, "point_at"), (self.freedom, "free")):
            menu.activated.connect(lambda _at, menu=menu, key=key: self.lists[key].add(menu.currentData()))
        texts, lists = self.texts, self.lists
        self._parts = {
            "Text": holder(column(texts["text"], self.target, lists["point_at"], scene_buttons, grow=texts["text"])),
            "Question": self._question_part(),
            "Task": holder(
                column(
                    texts["task"],
                    self._check_part(),
                    lists["check"],
                    show_me_buttons,
                    self.freedom,
                    lists["free"],
                    grow=texts["task"],
                )
            ),
            "Help": holder(column(texts["hint"], texts["conclusion"])),
        }
        self.chooser = Segments({name: name for name in self._parts}, "Part of the page")
        self.chooser.chosen.connect(self._show_part)
        self.setLayout(column(self.heading, self.chooser, *self._parts.values(), self.insert))
        self._show_part("Text")

    def _text_box(self, key: str, advice: str) -> QPlainTextEdit:
        box = configured(QPlainTextEdit(), placeholderText=advice, tabChangesFocus=True, minimumHeight=52)
        box.setAccessibleName(key.capitalize())
        box.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        box.textChanged.connect(lambda: self._write(**{key: box.toPlainText() or None}))
        return box

    def _question_part(self) -> QWidget:
        self.asking, self.kind = Menu("What the page asks for"), Menu("Kind of problem")
        _fill(self.asking, _ASKING)
        self.asking.activated.connect(self._choose_asking)
        self.choices = [_line(f"Choice {number}") for number in range(1, MOST_CHOICES + 1)]
        self.right = [configured(QRadioButton(), accessibleName="Right", toolTip="The right one") for _ in self.choices]
        for choice, right in zip(self.choices, self.right, strict=True):
            choice.textChanged.connect(self._write_question)
            right.clicked.connect(self._write_question)
        self.number, self.tolerance = _line("The answer"), _line("± 1% of it")
        for field in (self.number, self.tolerance):
            field.textChanged.connect(self._write_question)
        _fill(self.kind, {name: kind.title for name, kind in kinds().items()})
        self.kind.activated.connect(self._write_question)
        self.another = button("Other numbers", self._write_question, "Another problem of this kind.")
        advice = label("The problem takes the place of this page’s scene. Try it to see it.", "muted", wrap=True)
        self._asking_parts = {
            "choices": holder(column(*map(row, self.right, self.choices), spacing=3)),
            "number": holder(row(self.number, self.tolerance, spacing=4)),
            "practice": holder(column(self.kind, row(self.another, STRETCH), advice)),
        }
        question = self.texts["question"]
        return holder(column(self.asking, question, *self._asking_parts.values(), STRETCH, grow=question))

    def _check_part(self) -> QWidget:
        self.checked, self.relation, self.goal = _menu("It is done when"), Menu("Relation"), OpenMenu("Goal")
        self.checked.activated.connect(self._offer_goals)
        self.add_check = button("Add", self._add_check, "Every check must hold.")
        self._comparison = holder(row(self.relation, self.goal, self.add_check, spacing=4))
        return holder(column(self.checked, self._comparison))

    def _show_part(self, name: str) -> None:
        for title, part in self._parts.items():
            part.setVisible(title == name)

    def show_page(self, page: Keys, job: Job | None) -> None:
        """`job` is that of its Show me, or else of its scene. None if that cannot be read."""
        self.heading.setText(page.get("title", ""))
        for key, box in self.texts.items():
            with QSignalBlocker(box):
                box.setPlainText(page.get(key, ""))
        is_number = "choices" not in page and page.keys() & {"question", "answer"}
        asking = "practice" if "practice" in page else "choices" if "choices" in page else "number" if is_number else ""
        self.asking.setCurrentIndex(self.asking.findData(asking))
        self.kind.setCurrentIndex(max(self.kind.findData(page.get("practice", {}).get("kind")), 0))
        numbers = [page.get(key, "") if is_number else "" for key in ("answer", "tolerance")]
        values = *numbers, *page.get("choices", ()), *[""] * MOST_CHOICES
        for field, value in zip((self.number, self.tolerance, *self.choices), values, strict=False):
            with QSignalBlocker(field):
                field.setText(str(value))
        for number, right in enumerate(self.right, 1):
            right.setAutoExclusive(False)  # or the last that was chosen could not be cleared
            right.setChecked(asking == "choices" and page.get("answer") == number)
            right.setAutoExclusive(True)
        self._show_asking()
        self._page, self._job = page, job
        self._show_lists()

    def _figures(self) -> dict[str, Figure]:
        """Those that mean something on this page, with the learner's settings first."""
        if (job := self._job) is None:
            return FIGURES
        names = [*(each.name for each in job.learner.settings()), *FIGURES, *(f"weight_{at}" for at in range(10))]
        found = {name: figure_named(name, job) for name in names}
        return {name: each for name, each in found.items() if each.task in (None, job.dataset.task)}

    def _show_lists(self) -> None:
        job, figures = self._job, self._figures()
        settings = {each.name: each.label for each in job.learner.settings()} if job else {}

        def in_words(name: str) -> str:
            return settings.get(name) or upper_first(name.replace("_", " "))

        def check_in_words(check: str) -> str:
            try:
                return str(Condition.read(check, job)) if job else check
            except InputError:
                return check

        _fill(
            self.target, {name: in_words(name) for name in control_names(self._window.defaults, *filter(None, [job]))}
        )
        _fill(self.freedom, {name: in_words(name) for name in (*settings, *FREEDOMS)})
        _fill(self.checked, {name: each.label for name, each in figures.items()})
        self._comparison.hide()
        quoted = {name: each.label for name, each in figures.items() if each.style != "flag"}
        inserts = {"{formula: }": "A formula, such as w_1 * x^2 / 2"} | {sign: sign for sign in _SIGNS}
        inserts |= {f"{{{name}}}": text for name, text in quoted.items()}
        _fill(self.insert, inserts | {f"{{{BEFORE}{name}}}": f"At first: {text}" for name, text in quoted.items()})
        for key, picked in self.lists.items():
            picked.show_values(_listed(self._page.get(key)), check_in_words if key == "check" else in_words)

    def _set(self, key: str, values: list[str] | None) -> None:
        self._page = self._page | {key: values}
        self._write(**{key: values})
        self._show_lists()

    def _insert(self) -> None:
        """Into the field that is being typed in, or else the first on show."""
        words, focused = self.insert.currentData(), QApplication.focusWidget()
        fields: list[Any] = [each for each in (*self.texts.values(), *self.choices) if each.isVisible()]
        self.insert.setCurrentIndex(-1)
        if not fields:
            return
        field: Any = focused if focused in fields else fields[0]
        steps_back = int(words.endswith(" }"))  # into the formula's braces
        if isinstance(field, QLineEdit):
            field.insert(words)
            field.cursorBackward(False, steps_back)
        else:
            field.insertPlainText(words)
            cursor = field.textCursor()
            cursor.setPosition(cursor.position() - steps_back)
            field.setTextCursor(cursor)
        field.setFocus()

    # The question

    def _show_asking(self) -> None:
        asking = self.asking.currentData()
        self.texts["question"].setVisible(asking in ("choices", "number"))
        for name, part in self._asking_parts.items():
            part.setVisible(name == asking)

    def _choose_asking(self) -> None:
        self._show_asking()
        self._write_question()

    def _write_question(self) -> None:
        asking, keys, trouble = self.asking.currentData(), dict[str, Any](), ""
        if asking == "practice":
            keys["practice"] = {"kind": self.kind.currentData(), "seed": randrange(1, 10_000)}
        elif asking:
            keys["question"] = self.texts["question"].toPlainText() or None
        if asking == "choices":
            filled = [at for at, each in enumerate(self.choices) if each.text().strip()]
            keys["choices"] = [self.choices[at].text() for at in filled]
            keys["answer"] = next((number for number, at in enumerate(filled, 1) if self.right[at].isChecked()), None)
        elif asking == "number" and self.number.text().strip():
            try:
                answer, margin = read_answer(self.number.text()), self.tolerance.text().strip().lstrip("± ")
                scale = answer if margin.endswith("%") else 1
                keys |= {"answer": answer, "tolerance": abs(read_answer(margin) * scale) if margin else None}
            except InputError as error:
                trouble = str(error)
        self._write(**_NO_QUESTION | keys)
        self.refused.emit(trouble)

    # The task

    def _offer_goals(self) -> None:
        name, job = self.checked.currentData(), self._job
        figure = self._figures()[name]
        if figure.style == "flag":
            relations = {"": "yes", "not ": "no"}
        else:
            relations = {key: _RELATIONS[key] for key in ("=", "!=")} if figure.style in ("word", "id") else _RELATIONS
        _fill(self.relation, relations)
        self.relation.setCurrentIndex(max(self.relation.findData("=") if figure.write else 0, 0))
        settings = {each.name: each for each in job.learner.settings()} if job else {}
        self.goal.clear()
        if name in settings:
            self.goal.addItems([setting_text(settings[name], each) for each in settings[name].kind.options()])
        elif figure.style == "share":
            self.goal.addItems(["90%", "95%", "100%"])
        else:
            self.goal.addItems(self._words_for(name))
        self.goal.setVisible(figure.style != "flag")
        self._comparison.show()

    def _words_for(self, name: str) -> list[str]:
        """What a figure that is not a number can be, on the tab in the window."""
        tab, learners = self._window.tab, self._window.defaults.learners
        words: dict[str, Iterable[str]] = {
            "tab": learners,
            "learner": [each.title for each in learners[self._window.document.tab]],
            "preset": PRESETS,
            "score": SCORINGS,
            "view": [page.id for page in tab.view.pages],
            "chart": tab.progress.chooser.buttons,
            "judge": tab.judge.chooser.buttons if tab.judge else ("scores", "confusion", "roc", "folds"),
            "switch": tab.context.view.switches,
        }
        return list(words.get(name, ()))

    def _add_check(self) -> None:
        name, relation = self.checked.currentData(), self.relation.currentData()
        check = f"{name} {relation} {self.goal.currentText().strip()}" if relation in _RELATIONS else relation + name
        try:
            if self._job:
                Condition.read(check, self._job)
        except InputError as error:
            self.refused.emit(str(error))
        else:
            self.lists["check"].add(check)
