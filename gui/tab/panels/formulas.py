"""Typesets an explanation's formulas, and links their numbers with the other views."""

import re
from dataclasses import dataclass
from functools import lru_cache

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontMetricsF,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QStaticText,
    QTransform,
)
from PySide6.QtWidgets import QWidget

from engine.explain.explanation import Formula
from engine.explain.expression import Token
from gui.drawing.strokes import box
from gui.widgets.spotlight import Spotlight
from gui.widgets.theme import font, maths_font, theme

LINE = 22
_GUTTER, _INDENT, _COLUMN_GRAIN = 28, 28, 100
# Lone letters are variables, and so italic; words are not.
_VARIABLE = re.compile(r"((?<![A-Za-z])[A-Za-zα-ωŷȳ][\u0302\u0303]?(?![A-Za-z]))")


@dataclass(frozen=True)
class _Piece:
    text: QStaticText
    font: QFont
    width: float
    rise: float  # from the top of its line to the top of its text


@lru_cache(maxsize=4096)
def _pieces(text: str, role: str) -> tuple[_Piece, ...]:
    parts = _VARIABLE.split(text) if role == "symbol" else [text]
    pieces = []
    for position, part in enumerate(parts):
        face = font(12) if role == "remark" else maths_font(15, italic=position % 2 == 1)
        metrics, static = QFontMetricsF(face), QStaticText(part)
        static.setTextFormat(Qt.TextFormat.PlainText)
        if part:
            pieces.append(_Piece(static, face, metrics.horizontalAdvance(part), 16 - metrics.ascent()))
    return tuple(pieces)


def _width(token: Token) -> float:
    return sum(piece.width for piece in _pieces(token.text, token.role)) + 8 * (token.role == "result")


class Formulas(QWidget):
    """They fill the lines in view, then further columns, and only then scroll."""

    def __init__(self, spotlight: Spotlight) -> None:
        super().__init__(mouseTracking=True, accessibleName="Arithmetic")
        self._spotlight = spotlight
        self.formulas: tuple[Formula, ...] = ()
        self.placed: list[tuple[QRectF, Token]] = []
        spotlight.changed.connect(self.update)

    def show_formulas(self, formulas: tuple[Formula, ...]) -> None:
        self.formulas = formulas
        self._lay_out()

    def _lay_out(self) -> None:
        widths = [[_width(token) for token in formula.tokens] for formula in self.formulas]
        parent = self.parentWidget()
        zoom = theme().zoom
        in_view, room = max(int((parent or self).height() / zoom) // LINE, 1), self.width() / zoom
        groups = [widths[first : first + in_view] for first in range(0, len(widths), in_view)]
        # Columns begin on a coarse grid, so that they do not twitch as the numbers change.
        spans = [-(-(max(map(sum, group)) + _GUTTER) // _COLUMN_GRAIN) * _COLUMN_GRAIN for group in groups]
        if sum(spans[:-1]) + max(map(sum, groups[-1] if groups else []), default=0) > room:
            spans = [max(map(sum, group)) + _GUTTER for group in groups]
        in_columns = sum(spans[:-1]) + max(map(sum, groups[-1] if groups else []), default=0) <= room
        crowded = in_view < sum(-(-sum(each) // room) for each in widths) and len(widths) <= 2 * in_view
        self.placed, line, x = [], 0, 0.0
        for index, formula in enumerate(self.formulas):
            if in_columns:
                line, left = index % in_view, sum(spans[: index // in_view])
            elif crowded and index and x + _GUTTER + sum(widths[index]) <= room:
                line, left = line - 1, x + _GUTTER  # sharing a line may spare the scrolling
            else:
                left = 0.0
            x = left
            for token, width in zip(formula.tokens, widths[index], strict=True):
                if x + width > room and x > left + _INDENT:
                    line, x = line + 1, left + _INDENT
                self.placed.append((QRectF(x, line * LINE + 1, width, LINE - 2), token))
                x += width
            line += 1
        self.setMinimumHeight(0 if in_columns else int(line * LINE * zoom))
        self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._lay_out()

    def paintEvent(self, event: QPaintEvent) -> None:
        colours = theme()
        ink, muted = QColor(colours.ink), QColor(colours.muted)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.scale(colours.zoom, colours.zoom)
            dirty = QTransform.fromScale(1 / colours.zoom, 1 / colours.zoom).mapRect(QRectF(event.rect()))
            for rect, token in self.placed:
                if not rect.intersects(dirty):
                    continue
                lit = token.mark is not None and token.mark == self._spotlight.pointed
                if lit or token.role == "result":
                    box(painter, rect, colours.glow if lit else colours.result)
                painter.setPen(muted if token.role == "remark" else ink)
                x = rect.left() + 4 * (token.role == "result")
                for piece in _pieces(token.text, token.role):
                    painter.setFont(piece.font)
                    painter.drawStaticText(QPointF(x, rect.top() + piece.rise - 1), piece.text)
                    x += piece.width

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._spotlight.point_at(
            next((token.mark for rect, token in self.placed if rect.contains(event.position() / theme().zoom)), None)
        )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)
        self._spotlight.select(self._spotlight.pointed)

    def leaveEvent(self, event: QEvent) -> None:
        self._spotlight.point_at(None)
