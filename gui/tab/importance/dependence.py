"""How the mean prediction depends on one input: a curve over its numbers, or a dot for each of its labels."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from engine.arrays import Floats
from engine.evaluation.dependence import Dependence
from engine.explain.notation import amount, spell_day
from gui.drawing.markers import draw_class
from gui.drawing.strokes import LEFT, RIGHT, around, disc, pen, point, polygon, polyline, segments, write
from gui.widgets.theme import class_colour, theme, translucent

_LINE, _MARGIN = 15, 42  # pixels
_MOST_DOTS = 10


def draw_dependence(painter: QPainter, area: QRectF, found: Dependence, classes: Sequence[str] | None) -> None:
    colours, has_key = theme(), len(found.class_ids) > 1
    plot = area.adjusted(_MARGIN, _LINE * (2 if has_key else 1) + 8, -8, -2 * _LINE - 4)
    write(painter, QRectF(area.left(), area.top(), area.width(), _LINE), found.title, colours.muted, 11, RIGHT)
    low, high = float(found.outputs.min()), float(found.outputs.max())
    if high - low <= 1e-9 * abs(high):
        low, high = low - 0.5, high + 0.5
    for value in (low, (low + high) / 2, high):
        y = float(np.interp(value, [low, high], [plot.bottom(), plot.top()]))
        painter.fillRect(QRectF(plot.left(), round(y), plot.width(), 1), colours.grid)
        text = amount(round(value, 2) if high - low > 0.05 else value, 3)
        write(painter, QRectF(area.left(), y - 8, _MARGIN - 4, 16), text, colours.muted, 11, RIGHT)
    across = _draw_axis(painter, plot, found)

    def pixels(heights: Floats) -> Floats:
        return np.column_stack([across, np.interp(heights, [low, high], [plot.bottom(), plot.top()])])

    for curve in range(found.outputs.shape[2]):
        class_id = int(found.class_ids[curve]) if classes else None
        colour = colours.positive if class_id is None else class_colour(class_id)
        folds, means = found.outputs[:, :, curve], pixels(found.means[:, curve])
        lows, highs = pixels(folds.min(axis=0)), pixels(folds.max(axis=0))
        if found.column.levels is None:
            polygon(painter, np.vstack([lows, highs[::-1]]), translucent(colour, 0.18))
            polyline(painter, means, pen(colour, 2))
        else:
            segments(painter, lows, highs, pen(translucent(colour, 0.3), 5))
        for pixel in means if len(means) <= _MOST_DOTS else ():
            if class_id is None:
                disc(painter, point(pixel), 3.5, colour)
            else:
                draw_class(painter, pixel, class_id)
        if has_key and classes and class_id is not None:
            width = area.width() / len(found.class_ids)
            key = QRectF(area.left() + curve * width + 12, area.top() + _LINE, width - 14, _LINE)
            draw_class(painter, np.array([key.left() - 7, key.center().y()]), class_id)
            write(painter, key, classes[class_id], size=11, align=LEFT)


def _draw_axis(painter: QPainter, plot: QRectF, found: Dependence) -> Floats:
    """Returns where each value is drawn."""
    column, values, muted = found.column, found.values, theme().muted
    under = QRectF(plot.left(), plot.bottom() + 4, plot.width(), _LINE)
    name = f"{column.name}: its {len(values)} commonest" if found.leaves_out_labels else column.name
    write(painter, under.translated(0, _LINE), name, bold=True)
    if column.levels is not None or len(values) == 1:
        pitch = plot.width() / len(values)
        across = plot.left() + pitch * (np.arange(len(values)) + 0.5)
        for x, value in zip(across, values, strict=True):
            write(painter, around(x, under.center().y(), pitch - 2, _LINE), column.spell(value), muted, 11)
        return across
    for value, align in ((values[0], LEFT), (values[-1], RIGHT)):
        write(painter, under, spell_day(value) if column.is_date else amount(value, 4), muted, 11, align)
    return np.interp(values, values[[0, -1]], [plot.left(), plot.right()])
