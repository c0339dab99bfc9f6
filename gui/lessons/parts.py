"""Small widgets that the lesson panel and the list of lessons share."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

from PySide6.QtCore import QRectF, QSize, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPaintEvent
from PySide6.QtWidgets import QLabel, QLayout, QPushButton, QSizePolicy, QWidget

from engine.lessons.files import SUFFIX
from engine.lessons.work import PartOutcome
from gui.drawing.strokes import box, smooth_painter
from gui.widgets.basics import configured, label
from gui.widgets.questions import Answer, ask_to_replace, choose_file
from gui.widgets.theme import RESOURCES, theme

LESSON_FILTER = f"Fitscope lessons (*{SUFFIX})"
SHIPPED = RESOURCES / "lessons"


def prose(style: str = "prose") -> QLabel:
    """For what `engine.lessons.prose.as_html` gives, in which the author's text is escaped."""
    return configured(label("", style, wrap=True), textFormat=Qt.TextFormat.RichText, minimumWidth=1)


def colour_of(outcome: PartOutcome | None) -> str:
    """Only what was right first time is green. None is for a page that is done but has no outcome."""
    colours = theme()
    return {
        PartOutcome.FIRST: colours.classes[2],
        PartOutcome.HINTED: colours.classes[4],
        PartOutcome.RECORDED: colours.test,
        PartOutcome.SHOWN: colours.classes[1],
        PartOutcome.WRONG: colours.warning,
        PartOutcome.SKIPPED: colours.faint,
        None: colours.muted,
    }[outcome]


def file_name(words: str) -> str:
    return "".join(each for each in words if each.isalnum() or each in " -").strip() or "Lesson"


def save_under_a_name(
    parent: QWidget,
    title: str,
    start: Path,
    kind: str,
    store: Callable[[Path], object],
    otherwise: Callable[[], object] = lambda: None,
) -> None:
    """Ask for a name, which gets the suffix of `start`, and ask again before a file is replaced."""

    def chosen(typed: Path) -> None:
        has_suffix = typed.name.lower().endswith(start.suffix.lower())
        path = typed if has_suffix else typed.with_name(typed.name + start.suffix)
        again = Answer("Choose another name", partial(save_under_a_name, parent, title, start, kind, store, otherwise))
        ask_to_replace(parent, typed, [path], partial(store, path), again, otherwise)

    choose_file(parent, title, start, [f"{kind} (*{start.suffix})"], chosen, saving=True).rejected.connect(otherwise)


class TileButton(QPushButton):
    """A button that holds other widgets, so that its words can wrap."""

    def __init__(self, content: QLayout, action: Callable[[], object], margins: tuple[int, int] = (9, 6)) -> None:
        super().__init__()
        self._content = content
        content.setContentsMargins(*margins, *margins)
        self.setLayout(content)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        for child in self.findChildren(QWidget):
            child.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.clicked.connect(lambda: action())

    def sizeHint(self) -> QSize:
        return self._content.sizeHint()

    def minimumSizeHint(self) -> QSize:
        return self._content.minimumSize()


class PageMarks(QWidget):
    """A dash a page, coloured by how it went once it is done. A click goes to that page."""

    chosen = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.setFixedHeight(14)
        self._count, self._current = 0, -1
        self._done: Mapping[int, PartOutcome | None] = {}

    def show_pages(self, count: int, done: Mapping[int, PartOutcome | None], current: int = -1) -> None:
        self._count, self._done, self._current = count, done, current
        self.setAccessibleName(f"{len(done)} of {count} pages done")
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, pitch = theme(), self.width() / max(self._count, 1)
        with smooth_painter(self) as painter:
            for page in range(self._count):
                waiting = colours.ink if page == self._current else colours.border
                colour = colour_of(self._done[page]) if page in self._done else waiting
                height = 8 if page == self._current else 4
                dash = QRectF(page * pitch, 7 - height / 2, pitch - min(4, pitch / 4), height)
                box(painter, dash, colour, radius=height / 2)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.chosen.emit(min(int(event.position().x() / self.width() * self._count), self._count - 1))
