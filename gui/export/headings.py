"""The title of an exported picture, and the line under it that says where the run is."""

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QFontMetrics, QPainter
from PySide6.QtWidgets import QLabel, QLayout, QVBoxLayout, QWidget

from engine.comparison.pinning import departures
from engine.data.presets import data_name
from gui.compare.screen import CompareScreen
from gui.data.screen import DataScreen
from gui.drawing.strokes import write_wrapped
from gui.experiments.screen import ExperimentsScreen
from gui.export.widgets import without_instructions
from gui.tab.learner_tab import LearnerTab
from gui.widgets.theme import font, theme

_TITLE, _DETAIL = 19, 12  # sizes of type
_WRAPPED = Qt.AlignmentFlag.AlignLeft | Qt.TextFlag.TextWordWrap


def text_height(text: str, size: int, room: int, bold: bool = False) -> int:
    metrics = QFontMetrics(font(round(size * theme().zoom), bold))
    return metrics.boundingRect(QRect(0, 0, room, 0), _WRAPPED, text).height()


def write_paragraph(painter: QPainter, place: QRectF, text: str, size: int, colour: str, bold: bool = False) -> None:
    write_wrapped(painter, place, text, colour, round(size * theme().zoom), Qt.AlignmentFlag.AlignLeft, bold)


def top_row(card: QWidget) -> QLayout | None:
    """The row that holds a card's heading and its choice of pages, if it has one."""
    layout = card.layout()
    first = layout.itemAt(0) if isinstance(layout, QVBoxLayout) else None
    return first.layout() if first else None


class Heading:
    """A picture's title and the line under it. Its height is fixed, but its words are read each time it is drawn."""

    def __init__(self, card: QWidget, page: QWidget, headline: str, view: str, room: int) -> None:
        """`view` is the card's own title, if the heading should name it."""
        self._card, self._page, self._room = card, page, room
        self.title = headline or ": ".join(filter(None, (subject_of(page), view)))
        if not headline and isinstance(page, ExperimentsScreen) and card.isAncestorOf(page.results.question):
            self.title = page.results.question.text()
        self._title_height = text_height(self.title, _TITLE, room, bold=True) + 2
        # With room for the figures to grow during an animation.
        self.height = self._title_height + text_height(f"{self.detail} 0000", _DETAIL, room) + 8

    @property
    def detail(self) -> str:
        parts = [part.replace(" ", "\N{NO-BREAK SPACE}") for part in _facts(self._page)]
        return "  ·  ".join(filter(None, [*parts, *_remarks(self._card)]))

    def draw(self, painter: QPainter, left: int, top: int) -> None:
        place = QRectF(left, top, self._room, self.height)
        write_paragraph(painter, place, self.title, _TITLE, theme().ink, bold=True)
        write_paragraph(painter, place.adjusted(0, self._title_height, 0, 0), self.detail, _DETAIL, theme().muted)


def subject_of(page: QWidget) -> str:
    """What a tab is about: its data, and its learner if it has one."""
    if isinstance(page, LearnerTab):
        return f"{page.context.learner.title} on {data_name(page.context.dataset)[:40]}"
    if isinstance(page, CompareScreen):
        return f"Models compared on {data_name(page.context.dataset)[:40]}"
    if isinstance(page, DataScreen):
        return data_name(page.context.dataset)[:40]
    return page.subject.name if isinstance(page, ExperimentsScreen) else ""


def changed_settings(tab: LearnerTab) -> list[str]:
    """In words, those that differ from the tab's first settings."""
    learner = tab.context.learner
    return departures(learner, next(each for each in tab.view.learners if type(each) is type(learner)))


def _facts(page: QWidget) -> list[str]:
    if isinstance(page, CompareScreen):
        return [page.transport.place.text()]
    if not isinstance(page, LearnerTab):
        return []
    scores = [score for score in (page.progress.train, page.progress.test) if score.figure.text() != "–"]
    return [
        *changed_settings(page),
        page.transport.place.text(),
        *(f"{s.name.text()} {s.figure.text()}" for s in scores),
    ]


def _remarks(card: QWidget) -> list[str]:
    """The small print of the card's top row."""
    row = top_row(card)
    labels = [each for each in card.findChildren(QLabel) if row and row.indexOf(each) >= 0 and each.isVisible()]
    return [without_instructions(each.text()) for each in labels if each.objectName() in ("hint", "muted")]
