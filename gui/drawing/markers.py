"""A class has one colour and one shape everywhere. Test points are hollow. No class is painted over another."""

import math
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from pyqtgraph.Qt import internals
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QIcon, QPainter, QPainterPath, QPen, QPixmap, QPolygonF

from engine.arrays import Flags, Floats, Ints
from gui.drawing.layer import exporting
from gui.drawing.piles import Piles
from gui.drawing.strokes import smooth_painter
from gui.widgets.theme import class_colour, theme

CIRCLE, _STAR = 0, 5  # shapes
_TURN = 360 * 16  # in Qt's unit of angle
# Corners, the angle of the first in degrees, and the reach of corners in turn.
_POLYGONS = [(4, 45, (1.2,)), (3, -90, (1.35,)), (4, 0, (1.3,)), (3, 90, (1.35,)), (10, -90, (1.45, 0.7))]
_POLYGONS += [(5, -90, (1.15,)), (8, 45, (1.45, 0.6))]


class Marker(NamedTuple):
    shape: int
    radius: float
    fill: str | None
    edge: str
    width: float = 1.0
    slices: tuple[tuple[str, float], ...] = ()  # a pie's colours, each with its share


def _outline(shape: int, radius: float) -> QPainterPath:
    path = QPainterPath()
    if shape == CIRCLE:
        path.addEllipse(QPointF(), radius, radius)
        return path
    corners, first, reaches = _POLYGONS[shape - 1]
    angles = (math.radians(first + 360 * i / corners) for i in range(corners))
    points = (QPointF(math.cos(a), math.sin(a)) * radius * reaches[i % len(reaches)] for i, a in enumerate(angles))
    path.addPolygon(QPolygonF(list(points)))
    path.closeSubpath()
    return path


@lru_cache(maxsize=512)
def _strokes(marker: Marker) -> tuple[QPen, QBrush, QPainterPath]:
    pen = QPen(QColor(marker.edge), marker.width, j=Qt.PenJoinStyle.RoundJoin)
    if marker.fill is None:
        return pen, QBrush(), _outline(marker.shape, marker.radius)
    radius = marker.radius / 2 if marker.slices else marker.radius  # a pie's own fill is its hole
    return pen, QBrush(QColor(marker.fill)), _outline(marker.shape, radius)


def _draw_marker(painter: QPainter, x: float, y: float, marker: Marker) -> None:
    radius, start = marker.radius, _TURN / 4
    for colour, share in marker.slices:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(colour))
        painter.drawPie(QRectF(x - radius, y - radius, 2 * radius, 2 * radius), round(start), -round(share * _TURN))
        start -= share * _TURN
    pen, brush, outline = _strokes(marker)
    painter.setPen(pen)
    painter.setBrush(brush)
    painter.drawPath(outline.translated(x, y))


@lru_cache(maxsize=1024)
def _sprite(marker: Marker, density: float) -> QPixmap:
    side = 2 * math.ceil((1.5 * marker.radius + marker.width) * density)
    pixmap = QPixmap(side, side)
    pixmap.fill(Qt.GlobalColor.transparent)
    with smooth_painter(pixmap) as painter:
        painter.translate(side / 2, side / 2)
        painter.scale(density, density)
        _draw_marker(painter, 0, 0, marker)
    return pixmap


@lru_cache(maxsize=128)
def _sprite_sheet(markers: tuple[Marker, ...], density: float) -> tuple[QPixmap, Floats]:
    """The markers side by side in one pixmap, so that one call draws them in any order; and each one's rectangle."""
    sprites = [_sprite(marker, density) for marker in markers]
    sides = np.array([sprite.width() for sprite in sprites])
    cell, across = int(sides.max()), math.ceil(math.sqrt(len(sprites)))
    tops, lefts = np.divmod(np.arange(len(sprites)), across)
    sheet = QPixmap(across * cell, int(tops[-1] + 1) * cell)
    sheet.fill(Qt.GlobalColor.transparent)
    with QPainter(sheet) as painter:
        for sprite, left, top in zip(sprites, lefts.tolist(), tops.tolist(), strict=True):
            painter.drawPixmap(left * cell, top * cell, sprite)
    return sheet, np.column_stack([lefts * cell, tops * cell, sides, sides]).astype(float)


def _in_reach(pixels: Floats) -> Flags:
    return np.maximum(np.abs(pixels[:, 0]), np.abs(pixels[:, 1])) < 20_000


def _stamp_in_order(painter: QPainter, pixels: Floats, markers: Sequence[Marker], which: Ints) -> None:
    seen = _in_reach(pixels)
    if not seen.all():
        pixels, which = pixels[seen], which[seen]
    if not len(pixels):
        return
    if exporting():
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for (x, y), position in zip(pixels.tolist(), which.tolist(), strict=True):
            _draw_marker(painter, x, y, markers[position])
        painter.restore()
        return
    density = abs(painter.deviceTransform().m11())
    sheet, rectangles = _sprite_sheet(tuple(markers), density)
    fragments = internals.PrimitiveArray(QPainter.PixmapFragment, 10)
    fragments.resize(len(pixels))
    table = fragments.ndarray()
    table[:, :2] = np.round(pixels * density) / density  # on whole device pixels, so that it stays sharp
    table[:, 2:6] = rectangles.take(which, axis=0)
    table[:, 6:] = 1 / density, 1 / density, 0, 1
    painter.drawPixmapFragments(*fragments.drawargs(), sheet)  # type: ignore[call-arg]


def stamp(
    painter: QPainter, pixels: Floats, shape: int, radius: float, fill: str | None, edge: str, width: float = 1.0
) -> None:
    """The same marker at every pixel."""
    _stamp_in_order(painter, pixels, [Marker(shape, radius, fill, edge, width)], np.zeros(len(pixels), int))


@lru_cache(maxsize=16)
def _mixed_order(count: int) -> Ints:
    """Always the same for a count, and one more point leaves the order of the others as it was."""
    return np.argsort(np.arange(count) * math.sqrt(2) % 1)


def stamp_mixed(painter: QPainter, pixels: Floats, groups: Ints, marker_of: Callable[[int], Marker]) -> None:
    """Each group's marker at its pixels, in an order that favours no group. Groups are small numbers from 0."""
    present, order = np.bincount(groups) > 0, _mixed_order(len(pixels))
    markers = [marker_of(group) for group in np.flatnonzero(present).tolist()]
    _stamp_in_order(painter, pixels.take(order, axis=0), markers, (np.cumsum(present) - 1)[groups[order]])


def class_shape(class_id: int) -> int:
    """There are eight shapes and ten colours, so a pair of them comes again only after many classes."""
    return (class_id + class_id // 40) % 8


def marker_radius(count: int) -> float:
    return 8.0 if count <= 12 else 4.6 if count <= 600 else 3.4 if count <= 2500 else 2.4


def draw_points(
    painter: QPainter, pixels: Floats, class_ids: Ints | None, is_test: Flags | None = None, radius: float | None = None
) -> Piles | None:
    """Data points. Without classes they are ink circles. Points in one place become a larger marker, or a pie."""
    size, has_classes = radius or marker_radius(len(pixels)), class_ids is not None
    class_ids = np.zeros(len(pixels), int) if class_ids is None else class_ids
    is_test = np.zeros(len(pixels), bool) if is_test is None else is_test

    def colour_of(class_id: int) -> str:
        return class_colour(class_id) if has_classes else theme().negative

    def marker_of(group: int) -> Marker:
        class_id, hollow = divmod(group, 2)
        return point_marker(class_id, colour_of(class_id), size, bool(hollow))

    if piles := Piles.among(pixels, class_ids, is_test, size):
        looks = zip(piles.counts.tolist(), piles.radii.tolist(), piles.only_test.tolist(), strict=True)
        markers = [_pile_marker(counts, colour_of, reach, hollow) for counts, reach, hollow in looks]
        distinct = {marker: position for position, marker in enumerate(dict.fromkeys(markers))}
        _stamp_in_order(painter, piles.pixels, list(distinct), np.array([distinct[marker] for marker in markers]))
        pixels = np.where(piles.piled[:, None], np.nan, pixels)
    stamp_mixed(painter, pixels, class_ids * 2 + is_test, marker_of)
    return piles


def point_marker(class_id: int, colour: str, radius: float, hollow: bool) -> Marker:
    if hollow:
        return Marker(class_shape(class_id), radius - 0.6, theme().card, colour, min(radius / 3, 1.6))
    return Marker(class_shape(class_id), radius, colour, theme().card, radius / 6)


def _pile_marker(counts: list[int], colour_of: Callable[[int], str], radius: float, hollow: bool) -> Marker:
    present, total = [class_id for class_id, count in enumerate(counts) if count], sum(counts)
    if len(present) == 1:
        return point_marker(present[0], colour_of(present[0]), radius, hollow)
    slices = tuple((colour_of(class_id), counts[class_id] / total) for class_id in present)
    return Marker(CIRCLE, radius * 1.1, theme().card if hollow else None, theme().card, 0.8, slices)


def draw_rings(
    painter: QPainter, pixels: Floats, radius: float, colour: str, width: float = 1.5, piles: Piles | None = None
) -> None:
    """With the `piles` that `draw_points` gave, a pile gets one ring, which is wide enough to go round it."""
    if piles:
        ringed, piled = piles.holding(pixels)
        radii, which = np.unique(np.maximum(np.round(piles.radii[ringed] * 1.2 + 2), radius), return_inverse=True)
        markers = [Marker(CIRCLE, each, None, colour, width) for each in radii.tolist()]
        _stamp_in_order(painter, piles.pixels[ringed], markers, which)
        pixels = pixels[~piled]
    stamp(painter, pixels, CIRCLE, radius, None, colour, width)


def draw_lit_rings(painter: QPainter, pixels: Floats, radius: float) -> None:
    """The glow round points that are pointed at or selected, whose markers have this radius."""
    draw_rings(painter, pixels, radius + 6, theme().glow, 6)
    draw_rings(painter, pixels, radius + 3, theme().ink, 1.2)


def draw_star(painter: QPainter, pixels: Floats, radius: float = 8) -> None:
    """The mark of the best result."""
    stamp(painter, pixels, _STAR, radius, theme().glow, theme().ink)


def draw_class(painter: QPainter, pixel: Floats, class_id: int) -> None:
    """A class's marker as a label, for whatever would otherwise be known by its colour alone."""
    stamp(painter, pixel[None], class_shape(class_id), 3.6, class_colour(class_id), theme().card, 0.8)


def class_icon(class_id: int) -> QIcon:
    colour = class_colour(class_id)
    return QIcon(_sprite(Marker(class_shape(class_id), 4.6, colour, colour, 0.5), 3.0))
