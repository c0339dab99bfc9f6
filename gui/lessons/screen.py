"""The Lessons tab: every lesson, with how far the user has got, and the worked examples."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QGridLayout, QWidget

from engine.document.worked_examples import WorkedExample, worked_examples
from engine.errors import InputError
from engine.explain.notation import counted
from engine.lessons.files import SUFFIX, load_lesson
from engine.lessons.lesson import Lesson
from engine.lessons.work import PartOutcome, Work, page_outcomes, tally
from gui.files.actions import EXAMPLES, FileActions
from gui.lessons.actions import LessonActions
from gui.lessons.parts import SHIPPED, PageMarks, TileButton
from gui.tab.base import Screen
from gui.widgets.basics import STRETCH, Caption, Card, button, column, configured, holder, label, row, scrolling
from gui.widgets.questions import Answer, Question
from gui.work.document import Document
from gui.work.pacer import Pacer

_A_ROW = 3
_WELCOME = (
    "Each takes about five minutes, in the real window: predict, try, and see. "
    "Your own work is set aside meanwhile, and comes back when you leave."
)
_EXAMPLES = "Each opens on its working. Change the numbers to those of your homework, or paste a table of your own."


class ExampleTile(TileButton):
    def __init__(self, example: WorkedExample, files: FileActions) -> None:
        words = label(example.title, "brand", wrap=True), label(example.summary, "muted", wrap=True)
        content = column(*words, STRETCH, label(example.source, "hint", wrap=True), spacing=4)
        super().__init__(content, partial(files.open_example, example), (14, 10))
        configured(self, accessibleName=example.title, objectName="lesson-tile")


def _grid(tiles: Sequence[QWidget]) -> QGridLayout:
    grid = configured(QGridLayout(), spacing=10)
    for place, tile in enumerate(tiles):
        grid.addWidget(tile, *divmod(place, _A_ROW))
    return grid


class LessonTile(TileButton):
    def __init__(self, number: int, lesson: Lesson, actions: LessonActions) -> None:
        state, marks = Caption(right=True), PageMarks()
        top = row(label(f"LESSON {number}", "heading"), state, grow=state)
        words = label(lesson.title, "brand", wrap=True), label(lesson.summary, "muted", wrap=True)
        super().__init__(column(top, *words, STRETCH, marks, spacing=4), partial(actions.start, lesson), (14, 10))
        configured(self, accessibleName=lesson.title, objectName="lesson-tile")
        self.lesson, self.state, self._marks = lesson, state, marks

    def show_progress(self, work: Work, is_next: bool) -> None:
        count, done, went = len(self.lesson.pages), len(work.done), tally(self.lesson, work)
        self._marks.show_pages(count, page_outcomes(self.lesson, work))
        if done == count:
            first, asked = went[PartOutcome.FIRST], went.total()
            self.state.setText("✓ Done" if first == asked else f"{first} of {asked} {PartOutcome.FIRST}")
        elif done:
            self.state.setText(f"Continue: {done} of {count} done")
        else:
            self.state.setText("Start here" if is_next else counted(count, "page"))
        self.setProperty("next", is_next)
        self.style().polish(self)


class LessonsScreen(Screen):
    title = "Lessons"

    def __init__(self, document: Document, pacer: Pacer) -> None:
        super().__init__(document, pacer)
        window = document.parent()
        actions = window.findChild(LessonActions) if window else None
        assert actions is not None
        self._actions = actions
        lessons = (load_lesson(path, actions.window.defaults) for path in sorted(SHIPPED.glob(f"*{SUFFIX}")))
        self.tiles = [LessonTile(number, lesson, actions) for number, lesson in enumerate(lessons, 1)]
        files = actions.window.findChild(FileActions)
        assert files is not None
        self.examples = [ExampleTile(example, files) for example in worked_examples(EXAMPLES)]
        self._examples_title = label("Worked examples from the books", "figure")
        self.to_examples = button("Worked examples ↓", self._scroll_to_examples, "Check homework against a textbook.")
        self.open = button("Open a lesson…", actions.choose_and_open, "A lesson file that you were given.")
        self.write = button("Write a lesson", actions.write, "Make your own from scenes in this window.")
        self.edit = button("Edit a lesson…", partial(actions.choose_and_open, True))
        self.mark = button("Mark hand-ins…", actions.mark, "Mark a folder of students’ work on a lesson of yours.")
        self.forget = button("Forget my progress", self._forget)
        self._others = column(spacing=6)
        self._rows: list[QWidget] = []
        content = column(
            row(label("Learn by watching it learn", "figure"), STRETCH, self.open, self.to_examples),
            label(_WELCOME, "muted", wrap=True),
            *(6, _grid(self.tiles), 6),
            row(self.write, self.edit, self.mark, STRETCH, self.forget),
            *(self._others, 20, self._examples_title, label(_EXAMPLES, "muted", wrap=True)),
            *(6, _grid(self.examples), STRETCH),
        )
        content.setContentsMargins(24, 20, 24, 16)
        middle = configured(holder(content), maximumWidth=1120)
        centred = row(STRETCH, middle, STRETCH, spacing=0)
        centred.setStretchFactor(middle, 1000)
        self._area = scrolling(holder(centred))
        self.setLayout(column(self._area))
        actions.changed.connect(self._mirror)

    def _scroll_to_examples(self) -> None:
        self._area.verticalScrollBar().setValue(self._examples_title.y() - 16)

    def set_active(self, active: bool) -> None:
        super().set_active(active)
        if active:
            self._mirror()

    def _forget(self) -> None:
        def forget() -> None:
            self._actions.progress.forget(tile.lesson for tile in self.tiles)
            self._mirror()

        detail = "Every lesson above will start again from its first page. Your answers to lesson files are kept."
        Question(self.window(), "Forget your progress?", detail, Answer("Cancel"), risky=Answer("Forget", forget))

    def _mirror(self) -> None:
        if self.document.screen != self.title:
            return
        progress = {tile: self._actions.progress.work(tile.lesson) for tile in self.tiles}
        upcoming = next((tile for tile, work in progress.items() if len(work.done) < len(tile.lesson.pages)), None)
        for tile, work in progress.items():
            tile.show_progress(work, tile is upcoming)
        self.forget.setEnabled(any(work.pages for work in progress.values()))
        for old in self._rows:
            old.hide()
            old.deleteLater()
        files = [path for path in self._actions.progress.files if path.is_file()]
        self._rows = [self._file_row(path) for path in files]
        for each in self._rows:
            self._others.addWidget(each)

    def _file_row(self, path: Path) -> QWidget:
        detail = str(path.parent)
        try:
            if path.stat().st_size < 100_000:  # one that holds a table is read only when it is wanted
                lesson = load_lesson(path, self._actions.window.defaults)
                detail = f"{len(self._actions.progress.work(lesson).done)} of {len(lesson.pages)} done    {detail}"
        except (InputError, OSError):
            detail = f"It cannot be opened    {detail}"
        take, edit = partial(self._actions.open_path, path), partial(self._actions.edit_path, path)
        return _row(path.stem, detail, button("Take it", take), button("Edit", edit))


def _row(name: str, detail: str, *buttons: QWidget) -> Card:
    card, rest = Card("card"), Caption("muted")
    rest.setText(detail)
    card.fill(row(label(f"{name:.50}"), 6, rest, *buttons, grow=rest), (14, 6, 8, 6))
    return card
