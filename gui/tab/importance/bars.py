"""Named bars, one under another, each with its figure and perhaps a whisker."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from gui.drawing.strokes import RIGHT, box, pen, segments, text_width, write
from gui.widgets.theme import theme, translucent

_WIDEST_PITCH = 44  # pixels


class Bar(NamedTuple):
    name: str
    value: float
    text: str
    spread: float = 0.0  # the whisker reaches this far each way
    is_chosen: bool = False


def draw_bars(painter: QPainter, area: QRectF, bars: Sequence[Bar], reach: float | None = None) -> list[QRectF]:
    """Returns each bar's line. `reach` is the value of a full bar; without it, the longest whisker decides."""
    colours = theme()
    left = area.left() + min(max(text_width(bar.name) for bar in bars) + 14, area.width() * 0.36)
    right = area.right() - max(text_width(bar.text) for bar in bars) - 10
    low = min(0.0, *(bar.value - bar.spread for bar in bars))
    high = reach or max(0.0, *(bar.value + bar.spread for bar in bars))
    pitch, lines = min(area.height() / len(bars), _WIDEST_PITCH), []

    def along(value: float) -> float:
        return left + (right - left) * (value - low) / (high - low or 1.0)

    for place, bar in enumerate(bars):
        line = QRectF(area.left(), area.top() + place * pitch, area.width(), pitch)
        if bar.is_chosen:
            box(painter, line, colours.result)
        write(painter, QRectF(line.left(), line.top(), left - line.left() - 6, pitch), bar.name, align=RIGHT)
        filled = QRectF(along(0), line.top() + 0.2 * pitch, along(bar.value) - along(0), 0.6 * pitch)
        box(painter, filled.normalized(), translucent(colours.test, 0.55), radius=2)
        if bar.spread:
            ends = np.array([[along(bar.value + side * bar.spread), line.center().y()] for side in (-1, 1)])
            segments(painter, ends[:1], ends[1:], pen(colours.ink, 1.2))
        write(painter, line.adjusted(0, 0, -3, 0), bar.text, align=RIGHT)
        lines.append(line)
    painter.fillRect(QRectF(round(along(0)), area.top(), 1, pitch * len(bars)), colours.faint)
    return lines
