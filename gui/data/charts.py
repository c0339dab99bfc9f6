"""The small chart on a column's card: a histogram, or a bar for each label or word."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter

from engine.arrays import Floats
from engine.explain.notation import digits_apart, figure
from engine.overview.distributions import Distribution
from gui.drawing.strokes import LEFT, RIGHT, disc, pen, polyline, text_width, write
from gui.widgets.theme import class_colour, theme, translucent

_LINE, _TALLEST_BAR, _WIDEST_BIN = 15, 24, 44  # pixels


def _colours(distribution: Distribution, by_class: bool) -> list[QColor]:
    if by_class:
        return [QColor(class_colour(each)) for each in range(distribution.counts.shape[1])]
    return [QColor(theme().negative) if distribution.means is None else translucent(theme().faint, 0.6)]


def _shares(means: Floats) -> Floats:
    """From 0 for the least to 1 for the greatest."""
    low, high = np.nanmin(means), np.nanmax(means)
    return (means - low) / (high - low) if high > low else means * 0 + 0.5


def draw_histogram(painter: QPainter, area: QRectF, bins: Distribution, by_class: bool) -> list[QRectF]:
    """Classes are stacked. A target that is a number is a line through each bin's mean. Gives each bin's place."""
    assert bins.ends is not None
    plot, colours = area.adjusted(0, 0, 0, -_LINE), _colours(bins, by_class)
    if bins.means is not None:
        ends = float(np.nanmax(bins.means)), float(np.nanmin(bins.means))
        texts = [figure(end, digits_apart(ends, 3)) for end in ends]
        room = min(max(text_width(text, 10) for text in texts) + 6, plot.width() / 3)
        plot.setRight(plot.right() - room)
        for text, top in zip(texts, (plot.top() - 3, plot.bottom() - 12), strict=True):
            write(painter, QRectF(plot.right(), top, room, _LINE), text, theme().positive, 10, RIGHT)
    width, unit = plot.width() / len(bins.labels), plot.height() / bins.totals.max()
    places = [QRectF(plot.left() + i * width, plot.top(), width, plot.height()) for i in range(len(bins.labels))]
    thickness = min(width - 1, _WIDEST_BIN)
    for place, counts in zip(places, bins.counts, strict=True):
        bottom, scale = place.bottom(), max(unit, 1.5 / max(counts.sum(), 1))  # a lone row can still be seen
        for each in np.flatnonzero(counts):
            bottom -= counts[each] * scale
            bar = QRectF(place.center().x() - thickness / 2, bottom, thickness, counts[each] * scale)
            painter.fillRect(bar, colours[each])
    painter.fillRect(QRectF(plot.left(), plot.bottom(), plot.width(), 1), QColor(theme().border))
    below = QRectF(plot.left(), plot.bottom() + 2, plot.width() / 2, _LINE - 2)
    if bins.labels[0] == bins.ends[0] and len(bins.labels) <= 12 and max(map(len, bins.labels)) * 7 < width:
        for place, text in zip(places, bins.labels, strict=True):
            write(painter, QRectF(place.left(), below.top(), width, below.height()), text, theme().muted, 10)
    else:
        write(painter, below, bins.ends[0], theme().muted, 10, LEFT)
        write(painter, below.translated(below.width(), 0), bins.ends[1], theme().muted, 10, RIGHT)
    if bins.means is not None:
        across = np.array([place.center().x() for place in places])
        pixels = np.column_stack([across, plot.bottom() - 4 - _shares(bins.means) * (plot.height() - 8)])
        pixels = pixels[~np.isnan(bins.means)]
        polyline(painter, pixels, pen(theme().positive, 1.4))
        for x, y in pixels.tolist():
            disc(painter, QPointF(x, y), 2.2, theme().positive)
    return places


def bars_that_fit(area: QRectF) -> int:
    return max(int(area.height() / _LINE), 2)


def draw_bars(painter: QPainter, area: QRectF, bars: Distribution, by_class: bool) -> list[QRectF]:
    """Each with its count, or with the target's mean if that is a number. Gives each bar's place."""
    colours = _colours(bars, by_class)
    figures = [f"{total:,}" for total in bars.totals] if bars.means is None else [figure(m, 3) for m in bars.means]
    left = min(max(text_width(text[:40], 11) for text in bars.labels) + 8, area.width() * 0.42)
    right = max(text_width(text, 11) for text in figures) + 8
    height, length = min(area.height() / len(bars.labels), _TALLEST_BAR), area.width() - left - right
    places = [QRectF(area.left(), area.top() + i * height, area.width(), height) for i in range(len(bars.labels))]
    for place, text, counts, beside in zip(places, bars.labels, bars.counts, figures, strict=True):
        write(painter, QRectF(place.left(), place.top(), left - 5, height), text[:80], size=11, align=LEFT)
        write(painter, place, beside, theme().muted if bars.means is None else theme().positive, 11, RIGHT)
        x, scale = place.left() + left, max(length / bars.totals.max(), 1.5 / max(counts.sum(), 1))
        for each in np.flatnonzero(counts):
            painter.fillRect(QRectF(x, place.top() + height * 0.16, counts[each] * scale, height * 0.68), colours[each])
            x += counts[each] * scale
    if bars.means is not None:
        for place, share in zip(places, _shares(bars.means).tolist(), strict=True):
            disc(
                painter,
                QPointF(place.left() + left + 4 + share * (length - 8), place.center().y()),
                3,
                theme().positive,
            )
    return places
