"""The parts of a tab or screen that can be made into a picture."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence

import numpy as np
from PySide6.QtCore import QPointF, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QFontMetrics, QPainter
from PySide6.QtWidgets import QAbstractScrollArea, QLabel, QScrollArea, QWidget

from engine.comparison.pinning import departures
from engine.data.presets import data_name
from gui.compare.context import pin_colour
from gui.compare.screen import CompareScreen
from gui.drawing.layer import for_export
from gui.drawing.markers import draw_points
from gui.drawing.strokes import LEFT, disc, write
from gui.export.paper import light_theme
from gui.export.widgets import paint_children, paint_widget, shown_children, without_instructions
from gui.tab.canvas.card import CanvasCard
from gui.tab.learner_tab import LearnerTab
from gui.widgets.basics import Caption, Card
from gui.widgets.panes import SideCard
from gui.widgets.theme import font, theme

_MARGIN, _LINE, _KEY_MARKER, _KEY_GAP, _LONGEST_KEY = 12, 20, 16, 14, 220  # pixels
_WRAPPED = Qt.AlignmentFlag.AlignLeft | Qt.TextFlag.TextWordWrap


class ExportFigure(ABC):
    """Its size, in the window's pixels, is fixed when it is made. It paints whatever the window then shows."""

    id: str
    title: str
    size: QSize
    source: QWidget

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
            width = _KEY_MARKER + min(QFontMetrics(font(12)).horizontalAdvance(name) + _KEY_GAP, _LONGEST_KEY)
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

    def _draw(self, painter: QPainter) -> None:
        paint_widget(painter, self.source, controls=True)


class _CardFigure(ExportFigure):
    """A card without its frame or controls."""

    def __init__(self, card: Card, page: QWidget) -> None:
        # In the window, the grid and the table are the key to the compared curves.
        pins = page.context.titles if isinstance(page, CompareScreen) and card is page.curves else ()
        self._key = _Key(pins, card.width() - 2 * _MARGIN, _pin_marker)
        areas = [area for area in card.findChildren(QScrollArea) if area.isVisible()]
        hidden = sum(
            max(content.height() - area.viewport().height(), 0) for area in areas if (content := area.widget())
        )
        self.id, self.title, self.source = card.view_id, _title_of(card), card
        self.size = card.size() + QSize(0, hidden + (self._key.height + 8 if pins else 0))

    def _draw(self, painter: QPainter) -> None:
        paint_children(painter, self.source, controls=False)
        self._key.draw(painter, _MARGIN, self.source.height())


def _title_of(card: Card) -> str:
    shown = [child for child in card.findChildren(QWidget) if child.isVisible()]
    names = [card.view_title]
    names += [each.text().capitalize() for each in shown if isinstance(each, QLabel) and each.objectName() == "heading"]
    names += [each.accessibleName() for each in shown if isinstance(each, QAbstractScrollArea)]
    return next((name[0].upper() + name[1:] for name in names if name), "View")


class _CanvasFigure(ExportFigure):
    """The plot between a key to the classes and its legend, over a line that says where the run is."""

    def __init__(self, card: CanvasCard, page: QWidget) -> None:
        self.id, self.title, self.source = card.view_id, card.view_title, card
        self._card, self._page = card, page
        self._plot = max(shown_children(card), key=lambda child: child.width() * child.height())
        self._left = round(card.canvas.corner().x() * theme().zoom) if self._plot is card.canvas else 0
        self._room = self._plot.width() - self._left
        self._key = _Key(card.canvas.context.dataset.classes or (), self._room, _class_marker)
        self._top = _MARGIN + self._key.height
        # With room for the figures to grow during an animation.
        self._status_height = self._height(f"{self._status()} 0000", 12) + 4
        words = self._status_height + self._height(self._legend(), 11)
        self.size = self._plot.size() + QSize(2 * _MARGIN, self._top + words + 2 * _MARGIN)

    def _height(self, text: str, size: int) -> int:
        return QFontMetrics(font(size)).boundingRect(QRect(0, 0, self._room, 0), _WRAPPED, text).height()

    def _legend(self) -> str:
        captions = [each for each in self._card.findChildren(Caption) if each.isVisible()]
        captions.sort(key=lambda caption: caption is not self._card.legend)
        legend = "    ".join(filter(None, (without_instructions(caption.text()).strip() for caption in captions)))
        return f"{legend}\n{without_instructions(self._card.axes.sentence.text())}".strip()

    def _status(self) -> str:
        page = self._page
        parts = [page.transport.place.text()] if isinstance(page, LearnerTab | CompareScreen) else []
        if isinstance(page, LearnerTab):
            scores = [score for score in (page.progress.train, page.progress.test) if score.figure.text() != "–"]
            learner = page.context.learner
            settings = departures(learner, next(each for each in page.view.learners if type(each) is type(learner)))
            heading = f"{learner.title} on {data_name(page.context.dataset)[:40]}"
            parts = [heading, *settings, *parts, *(f"{s.name.text()} {s.figure.text()}" for s in scores)]
        return "  ·  ".join(part.replace(" ", "\N{NO-BREAK SPACE}") for part in parts if part)

    def _draw(self, painter: QPainter) -> None:
        left = _MARGIN + self._left
        self._key.draw(painter, left, _MARGIN - 2)
        painter.save()
        painter.translate(_MARGIN, self._top)
        paint_widget(painter, self._plot, controls=False)
        painter.restore()
        below = self._top + self._plot.height() + 6
        for text, size, colour, top in (
            (self._status(), 12, theme().ink, below),
            (self._legend(), 11, theme().muted, below + self._status_height),
        ):
            painter.setFont(font(size))
            painter.setPen(colour)
            painter.drawText(QRectF(left, top, self._room, self.size.height()), _WRAPPED, text)


def figures_of(page: QWidget) -> dict[str, ExportFigure]:
    """By title: each card that is in view, in reading order, and then the whole."""
    cards = [card for card in page.findChildren(Card) if card.isVisible() and card.objectName() == "card"]
    cards = [card for card in cards if not isinstance(card, SideCard) and card.minimumWidth() < card.maximumWidth()]
    cards.sort(key=lambda card: card.mapTo(page, card.rect().topLeft()).toTuple()[::-1])
    figures: dict[str, ExportFigure] = {}
    for card in cards:
        figure = _CanvasFigure(card, page) if isinstance(card, CanvasCard) else _CardFigure(card, page)
        if figure.title in figures:
            figure.title += f" {len(figures) + 1}"
        figures[figure.title] = figure
    return figures | {_Whole.title: _Whole(page)}
