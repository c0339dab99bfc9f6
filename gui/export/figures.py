"""The parts of a tab or screen that can be made into a picture."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSize
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QAbstractScrollArea, QLabel, QScrollArea, QWidget

from engine.explain.notation import upper_first
from gui.compare.context import pin_colour
from gui.compare.screen import CompareScreen
from gui.drawing.layer import for_export
from gui.drawing.markers import draw_points
from gui.drawing.scatter import Scatter
from gui.drawing.strokes import LEFT, disc, text_width, write
from gui.export.headings import Heading, text_height, top_row, write_paragraph
from gui.export.paper import light_theme
from gui.export.widgets import paint_child, paint_widget, shown_children, without_instructions
from gui.tab.canvas.card import CanvasCard
from gui.tab.rows.card import LearnerCanvasCard
from gui.widgets.basics import Caption, Card
from gui.widgets.panes import SideCard
from gui.widgets.theme import theme

_MARGIN, _LINE, _KEY_MARKER, _KEY_GAP, _LONGEST_KEY = 12, 20, 16, 14, 220  # pixels
_LEAST_TAB = QSize(1160, 660)


class ExportFigure(ABC):
    """A picture of whatever a part of the window shows. Its size, in the window's pixels, is fixed when it is made."""

    id: str
    title: str
    size: QSize
    source: QWidget
    least: QSize  # at which it could be laid out
    unrolled = 0  # the part of its height that is scrolled out of sight in the window
    shape: QSize | None = None  # its exact proportions, if they were chosen

    def paint(self, painter: QPainter) -> None:
        hints = QPainter.RenderHint
        painter.setRenderHints(hints.Antialiasing | hints.SmoothPixmapTransform | hints.LosslessImageRendering)
        with for_export(), light_theme(self.source):
            painter.fillRect(QRectF(0, 0, self.size.width(), self.size.height()), theme().card)
            self._draw(painter)

    @abstractmethod
    def _draw(self, painter: QPainter) -> None: ...


class _Key:
    """Names with their markers, in as many lines as they need."""

    def __init__(self, names: Sequence[str], room: int, marker: Callable[[QPainter, QPointF, int], None]) -> None:
        self._marker = marker
        self._entries: list[tuple[str, QRectF]] = []
        x = y = 0
        for name in names:
            width = _KEY_MARKER + min(text_width(name) + _KEY_GAP, _LONGEST_KEY)
            if x and x + width > room:
                x, y = 0, y + _LINE
            self._entries.append((name, QRectF(x, y, width, _LINE)))
            x += width
        self.height = y + _LINE if names else 0

    def draw(self, painter: QPainter, left: int, top: int) -> None:
        for position, (name, place) in enumerate(self._entries):
            place = place.translated(left, top)
            self._marker(painter, QPointF(place.left() + 6, place.center().y()), position)
            write(painter, place.adjusted(_KEY_MARKER, 0, 0, 0), name, align=LEFT)


def _class_marker(painter: QPainter, centre: QPointF, class_id: int) -> None:
    draw_points(painter, np.array([centre.toTuple()]), np.array([class_id]), radius=4.6)


def _pin_marker(painter: QPainter, centre: QPointF, place: int) -> None:
    disc(painter, centre, 4.5, pin_colour(place))


class _Whole(ExportFigure):
    id, title = "whole_tab", "Whole tab"

    def __init__(self, page: QWidget) -> None:
        self.size, self.source = page.size(), page
        self.least = page.minimumSizeHint().expandedTo(_LEAST_TAB * theme().zoom)

    def _draw(self, painter: QPainter) -> None:
        paint_widget(painter, self.source, controls=True)


class _CardFigure(ExportFigure):
    """A card without its frame or controls. A heading takes the place of its top row."""

    def __init__(self, card: Card, page: QWidget, headline: str) -> None:
        self.id, self.title, self.source = card.view_id, _title_of(card), card
        self._heading = Heading(card, page, headline, self.title, card.width() - 2 * _MARGIN)
        self._key = _key_of(card, page)
        areas = [area for area in card.findChildren(QScrollArea) if area.isVisible()]
        self.unrolled = sum(
            max(content.height() - area.viewport().height(), 0) for area in areas if (content := area.widget())
        )
        top = top_row(card)
        self._cut = top.geometry().bottom() + 1 if top else 0
        self._top = _MARGIN + self._heading.height
        added = QSize(0, self._top - self._cut + (self._key.height + 8 if self._key.height else 0))
        self.size = card.size() + added + QSize(0, self.unrolled)
        self.least = (card.minimumSizeHint() + added).expandedTo(QSize(0, self.size.height() if self.unrolled else 0))

    def _draw(self, painter: QPainter) -> None:
        self._heading.draw(painter, _MARGIN, _MARGIN)
        painter.save()
        painter.translate(0, self._top - self._cut)
        for child in shown_children(self.source):
            if child.y() >= self._cut:
                paint_child(painter, self.source, child, controls=False)
        self._key.draw(painter, _MARGIN, self.source.height())
        painter.restore()


def _key_of(card: Card, page: QWidget) -> _Key:
    """The key to a card's colours, for the cards that rely on their neighbours in the window for one."""
    room = card.width() - 2 * _MARGIN
    if isinstance(page, CompareScreen) and card is page.curves:
        return _Key(page.context.titles, room, _pin_marker)
    clouds = [plot.cloud for plot in card.findChildren(Scatter) if plot.isVisible() and plot.cloud]
    classes = clouds[0].dataset.classes if clouds else None
    return _Key(classes or (), room, _class_marker)


def _title_of(card: Card) -> str:
    shown = [child for child in card.findChildren(QWidget) if child.isVisible()]
    names = [card.view_title]
    names += [each.text().capitalize() for each in shown if isinstance(each, QLabel) and each.objectName() == "heading"]
    names += [each.accessibleName() for each in shown if isinstance(each, QAbstractScrollArea)]
    return next((upper_first(name) for name in names if name), "View")


class _CanvasFigure(ExportFigure):
    """The plot between a key to the classes and its legend, under a heading."""

    def __init__(self, card: CanvasCard, page: QWidget, headline: str) -> None:
        self.id, self.title, self.source = card.view_id, card.view_title, card
        self._card = card
        self._plot = max(shown_children(card), key=lambda child: child.width() * child.height())
        self._left = round(card.canvas.corner().x() * theme().zoom) if self._plot is card.canvas else 0
        self._room = self._plot.width() - self._left
        self._heading = Heading(card, page, headline, "", self._room)
        dataset = card.canvas.context.dataset
        is_named = dataset.projection.rows and isinstance(card, LearnerCanvasCard)  # each lane names its class
        self._key = _Key(() if is_named else dataset.classes or (), self._room, _class_marker)
        self._top = _MARGIN + self._heading.height + self._key.height
        added = QSize(2 * _MARGIN, self._top + text_height(self._legend(), 11, self._room) + 2 * _MARGIN)
        self.size = self._plot.size() + added
        self.least = self._plot.minimumSize() + added

    def _legend(self) -> str:
        captions = [each for each in self._card.findChildren(Caption) if each.isVisible()]
        captions.sort(key=lambda caption: caption is not self._card.legend)
        legend = "    ".join(filter(None, (without_instructions(caption.text()).strip() for caption in captions)))
        return f"{legend}\n{without_instructions(self._card.axes.sentence.text())}".strip()

    def _draw(self, painter: QPainter) -> None:
        left = _MARGIN + self._left
        self._heading.draw(painter, left, _MARGIN)
        self._key.draw(painter, left, self._top - self._key.height - 2)
        painter.save()
        painter.translate(_MARGIN, self._top)
        paint_widget(painter, self._plot, controls=False)
        painter.restore()
        below = QRectF(left, self._top + self._plot.height() + 6, self._room, self.size.height())
        write_paragraph(painter, below, self._legend(), 11, theme().muted)


def figure_of(source: QWidget, page: QWidget, headline: str = "") -> ExportFigure:
    """The figure of a card, or of the whole page. `headline` replaces the title that it would write for itself."""
    if isinstance(source, CanvasCard):
        return _CanvasFigure(source, page, headline)
    return _CardFigure(source, page, headline) if isinstance(source, Card) else _Whole(page)


def figures_of(page: QWidget) -> dict[str, ExportFigure]:
    """By title: each card that is in view, in reading order, and then the whole."""
    cards = [card for card in page.findChildren(Card) if card.isVisible() and card.objectName() == "card"]
    cards = [card for card in cards if not isinstance(card, SideCard) and card.minimumWidth() < card.maximumWidth()]
    cards = [card for card in cards if not card.size().isEmpty()]
    cards.sort(key=lambda card: card.mapTo(page, card.rect().topLeft()).toTuple()[::-1])
    figures: dict[str, ExportFigure] = {}
    for card in cards:
        figure = figure_of(card, page)
        if figure.title in figures:
            figure.title += f" {len(figures) + 1}"
        figures[figure.title] = figure
    return figures | {_Whole.title: _Whole(page)}
