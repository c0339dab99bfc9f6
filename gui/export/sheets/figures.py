"""Draws a problem's figure, in light colours and with shapes that can be told apart in black and white."""

import math
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QImage, QPainter, QPainterPath

from engine.core.problem_kinds import NetworkFigure
from engine.data.columns import Column
from engine.exercises.sheets.figures import DataFigure, Figure
from engine.explain.notation import figure as spelt
from engine.pictures.ticks import number_ticks, tick_spacing
from gui.drawing.in_memory import as_png
from gui.drawing.layer import for_export
from gui.drawing.markers import class_shape, stamp
from gui.drawing.strokes import box, disc, pen, segment, smooth_painter, tint
from gui.widgets.theme import LIGHT, font

WIDTH, MOST_HEIGHT = 370, 400  # pixels; a taller figure would crowd out its problem
_PLANE_HEIGHT, _NETWORK_HEIGHT, _KEY_HEIGHT = 220, 180, 20
_NAMES = 52  # the room left of the lines
_MARKER, _APART, _LEVEL = 5.0, 16, 26  # a marker's radius; between markers on a line; between lines of them
_NEURON, _TICKS = 15, 7
_MOST_LABELLED_LINKS = 6  # between two layers
_Spot = tuple[float, float]


def height_of(figure: Figure) -> int:
    if isinstance(figure, NetworkFigure):
        return _NETWORK_HEIGHT
    lines = _PLANE_HEIGHT if figure.is_plane else sum(_line_height(_line_spots(each)) for each in figure.columns)
    return lines + _KEY_HEIGHT * (1 + max((line for _, line, _ in _key(figure)), default=-1))


def paint_figure(painter: QPainter, figure: Figure) -> None:
    """From the painter's origin."""
    with for_export():
        if isinstance(figure, NetworkFigure):
            _network(painter, figure)
        else:
            _data(painter, figure)


def png_of(figure: Figure) -> bytes:
    """At twice its size, for sharp screens."""
    image = QImage(2 * WIDTH, 2 * height_of(figure), QImage.Format.Format_RGB32)
    image.fill(Qt.GlobalColor.white)
    with smooth_painter(image, 2) as painter:
        paint_figure(painter, figure)
    # A palette makes the file much smaller.
    colours = LIGHT.ink, LIGHT.faint, LIGHT.grid, LIGHT.negative, *LIGHT.classes
    palette = [tint(colour, LIGHT.card, share / 8).rgb() for colour in colours for share in range(9)]
    return as_png(image.convertToFormat(QImage.Format.Format_Indexed8, palette))


@lru_cache(maxsize=1024)
def _outline(text: str, size: int, room: float) -> QPainterPath:
    """Words are drawn as shapes, so that text copied from a sheet has none of the figure's among its table."""
    path, face = QPainterPath(), font(size)
    path.setFillRule(Qt.FillRule.WindingFill)
    path.addText(0, 0, face, QFontMetricsF(face).elidedText(" ".join(text.split()), Qt.TextElideMode.ElideRight, room))
    return path


def _write(
    painter: QPainter, x: float, y: float, text: str, side: float = 0.5, size: int = 11, room: float = 120
) -> None:
    """`y` is its middle. `side` is the share of its width that is left of `x`."""
    path = _outline(text, size, room)
    painter.fillPath(path.translated(x - side * path.boundingRect().right(), y + 0.36 * size), QColor(LIGHT.ink))


# The data


def _data(painter: QPainter, figure: DataFigure) -> None:
    top = 0.0
    if figure.is_plane:
        _plane(painter, figure)
        top = _PLANE_HEIGHT
    else:
        for column in figure.columns:
            top += _column(painter, figure, column, top)
    for x, line, (text, class_id, hollow) in _key(figure):
        y = top + (line + 0.5) * _KEY_HEIGHT
        _marker(painter, figure, (x, y), class_id, hollow)
        _write(painter, x + 11, y, text, side=0)


def _key(figure: DataFigure) -> list[tuple[float, int, tuple[str, int | None, bool]]]:
    """Each entry's left end and line, then its words and its marker."""
    entries: list[tuple[str, int | None, bool]] = [(name, at, False) for at, name in enumerate(figure.classes)]
    if any(figure.is_test):
        entries.append(("test rows are hollow", 0, True))
    if len(figure.columns[0].values) > len(figure.class_ids):
        entries.append(("to predict", None, False))
    placed, x, line = [], _NAMES + 6.0, 0
    for entry in entries:
        width = _outline(entry[0], 11, 120).boundingRect().right() + 32
        if x + width > WIDTH + 20:
            x, line = _NAMES + 6, line + 1
        placed.append((x, line, entry))
        x += width
    return placed


def _marker(painter: QPainter, figure: DataFigure, spot: _Spot, class_id: int | None, hollow: bool) -> None:
    """A row with no class is the one to predict."""
    if class_id is None:
        disc(painter, QPointF(*spot), _MARKER + 2, LIGHT.card, pen(LIGHT.ink))
        _write(painter, *spot, "?", size=10)
        return
    colour = LIGHT.classes[class_id] if figure.classes else LIGHT.negative
    stamp(painter, np.array([spot]), class_shape(class_id), _MARKER, LIGHT.card if hollow else colour, colour)


def _row_marker(painter: QPainter, figure: DataFigure, spot: _Spot, row: int) -> None:
    if row < len(figure.class_ids):
        _marker(painter, figure, spot, figure.class_ids[row], figure.is_test[row])
    else:
        _marker(painter, figure, spot, None, False)


def _ticks(column: Column) -> list[float]:
    """From below its least value to above its greatest."""
    low, high = float(np.nanmin(column.values)), float(np.nanmax(column.values))
    spacing = tick_spacing((high - low or abs(low) or 1) / _TICKS)
    if (np.nan_to_num(column.values) % 1 == 0).all():
        spacing = max(spacing, 1)
    first, last = math.ceil(low / spacing - 1.001), math.floor(high / spacing + 1.001)
    return [count * spacing for count in range(first, last + 1)]


def _axis(column: Column, start: float, end: float) -> tuple[list[float], dict[float, str]]:
    """Each row's pixel, and the labels of the ticks by their pixels."""
    ticks = _ticks(column)
    pixels = np.linspace(start, end, len(ticks)).tolist()
    return np.interp(column.values, ticks, pixels).tolist(), dict(zip(pixels, number_ticks(ticks), strict=True))


def _plane(painter: QPainter, figure: DataFigure) -> None:
    across, up = figure.columns
    frame = QRectF(_NAMES, 8, WIDTH - _NAMES - 14, _PLANE_HEIGHT - 44)
    x_values, y_values = _ticks(across), _ticks(up)
    shape = (x_values[-1] - x_values[0]) / (y_values[-1] - y_values[0])
    if figure.classes and 1 / 3 <= shape <= 3:  # one scale for both inputs, so that distances look as they are
        frame.setSize(QSizeF(shape, 1).scaled(frame.size(), Qt.AspectRatioMode.KeepAspectRatio))
    (xs, x_ticks), (ys, y_ticks) = _axis(across, frame.left(), frame.right()), _axis(up, frame.bottom(), frame.top())
    for x, text in x_ticks.items():
        segment(painter, (x, frame.top()), (x, frame.bottom()), pen(LIGHT.faint if text == "0" else LIGHT.grid))
        _write(painter, x, frame.bottom() + 11, text, size=10)
    for y, text in y_ticks.items():
        segment(painter, (frame.left(), y), (frame.right(), y), pen(LIGHT.faint if text == "0" else LIGHT.grid))
        _write(painter, frame.left() - 6, y, text, side=1, size=10)
    box(painter, frame, None, pen(LIGHT.faint), 0)
    _write(painter, frame.center().x(), frame.bottom() + 26, across.name, size=13, room=frame.width())
    painter.save()
    painter.translate(12, frame.center().y())
    painter.rotate(-90)
    _write(painter, 0, 0, up.name, size=13, room=frame.height())
    painter.restore()
    piles: dict[_Spot, list[int]] = defaultdict(list)
    for row, (x, y) in enumerate(zip(xs, ys, strict=True)):
        if math.isfinite(x + y):
            piles[x, y].append(row)
    for (x, y), rows in piles.items():
        for at, row in enumerate(rows):  # side by side, so that none is hidden
            _row_marker(painter, figure, (x + (2 * at + 1 - len(rows)) * _MARKER, y), row)
        numbers = ", ".join(str(row + 1) for row in rows if row < len(figure.class_ids))
        _write(painter, x + _MARKER * len(rows) + 2, y - 8, numbers, side=0, size=10)


def _line_ticks(column: Column) -> tuple[list[float], dict[float, str]]:
    if column.levels is None:
        return _axis(column, _NAMES + 8, WIDTH - 14)
    width = (WIDTH - _NAMES) / len(column.levels)
    middles = {_NAMES + (at + 0.5) * width: label for at, label in enumerate(column.levels)}
    return (_NAMES + (column.values + 0.5) * width).tolist(), middles


def _line_spots(column: Column) -> dict[int, tuple[float, int]]:
    """Each row's pixel across, and how many levels it is raised to be clear of the others."""
    xs, _ = _line_ticks(column)
    spots: dict[int, tuple[float, int]] = {}
    abreast = int((WIDTH - _NAMES) / len(column.levels) / _APART) - 1 if column.levels else 1
    for row, x in enumerate(xs):
        if math.isnan(x):
            continue
        x += (xs[:row].count(x) % abreast - (min(xs.count(x), abreast) - 1) / 2) * _APART
        taken = {level for other, level in spots.values() if abs(other - x) < 2 * _MARKER + 2}
        spots[row] = x, min(set(range(len(xs))) - taken)
    return spots


def _line_height(spots: dict[int, tuple[float, int]]) -> int:
    return (1 + max(level for _, level in spots.values())) * _LEVEL + 32


def _column(painter: QPainter, figure: DataFigure, column: Column, top: float) -> int:
    """One column's rows along a line. Returns the height that it took."""
    spots, (_, ticks) = _line_spots(column), _line_ticks(column)
    height = _line_height(spots)
    base, half = top + height - 24, (WIDTH - _NAMES) / len(ticks) / 2 - 5
    _write(painter, 0, base - 8, column.name, side=0, size=12, room=_NAMES)
    if column.levels is None:
        segment(painter, (min(ticks), base), (max(ticks), base), pen(LIGHT.faint))
    for x, text in ticks.items():
        if column.levels is None:
            segment(painter, (x, base), (x, base + 4), pen(LIGHT.faint))
        else:
            segment(painter, (x - half, base), (x + half, base), pen(LIGHT.faint))
        _write(painter, x, base + 11, text, room=2 * half + 8)
    for row, (x, level) in spots.items():
        y = base - 9 - level * _LEVEL
        _row_marker(painter, figure, (x, y), row)
        if row < len(figure.class_ids):
            _write(painter, x, y - 12, str(row + 1), size=9)
    return height


# A network


def _network(painter: QPainter, figure: NetworkFigure) -> None:
    xs = np.linspace(_NEURON + 10, WIDTH - _NEURON - 26, len(figure.names)).tolist()
    layers = [[(x, y) for y in _heights(len(names))] for x, names in zip(xs, figure.names, strict=True)]
    for (sources, targets), matrix in zip(pairwise(layers), figure.weights, strict=True):
        _links(painter, sources, targets, matrix)
    for spots, names in zip(layers, figure.names, strict=True):
        for spot, name in zip(spots, names, strict=True):
            disc(painter, QPointF(*spot), _NEURON, LIGHT.card, pen(LIGHT.ink))
            _write(painter, *spot, name, size=13, room=2 * _NEURON)
    for spots, matrix in zip(layers[1:], figure.weights, strict=True):
        for (x, y), bias in zip(spots, matrix[-1], strict=True) if len(spots) <= 2 else ():
            side = -1 if y < _NETWORK_HEIGHT / 2 - 1 else 1
            _write(painter, x, y + side * (_NEURON + 10), f"bias {spelt(bias)}")


def _heights(neurons: int) -> list[float]:
    gap = min(100, (_NETWORK_HEIGHT - 2 * _NEURON - 8) / max(neurons - 1, 1))
    return [_NETWORK_HEIGHT / 2 + (at - (neurons - 1) / 2) * gap for at in range(neurons)]


def _links(
    painter: QPainter, sources: Sequence[_Spot], targets: Sequence[_Spot], weights: Sequence[Sequence[float]]
) -> None:
    links = [(start, end, weights[i][j]) for i, start in enumerate(sources) for j, end in enumerate(targets)]
    for start, end, _ in links:
        segment(painter, start, end, pen(LIGHT.faint))
    for start, end, weight in links if len(links) <= _MOST_LABELLED_LINKS else ():
        middle = QLineF(*start, *end).pointAt(0.3 if len(targets) > 1 else 0.45)  # clear of where links cross
        width = _outline(spelt(weight), 11, 120).boundingRect().right() + 6
        box(painter, QRectF(middle.x() - width / 2, middle.y() - 6.5, width, 13), LIGHT.card)
        _write(painter, middle.x(), middle.y(), spelt(weight))
