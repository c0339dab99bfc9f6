"""Lines, shapes, text and shaded images, drawn quickly. Pixels are arrays shaped (points, 2)."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, lru_cache

import numpy as np
from numpy.typing import ArrayLike
from pyqtgraph.functions import create_qpolygonf, ndarray_from_qpolygonf
from pyqtgraph.Qt import internals
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QImage, QPaintDevice, QPainter, QPen

from engine.arrays import Floats, Ints
from engine.pictures.surface import LEVELS, Surface
from gui.widgets.theme import font, theme

Colour = str | QColor
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
CENTRE = Qt.AlignmentFlag.AlignCenter
_FAR = 20_000.0  # pixels; the rasteriser's integers overflow further out


@contextmanager
def smooth_painter(device: QPaintDevice, zoom: float = 1.0) -> Iterator[QPainter]:
    """A painter with antialiasing, which draws everything `zoom` times as large."""
    with QPainter(device) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.scale(zoom, zoom)
        yield painter


@contextmanager
def unsmoothed(painter: QPainter) -> Iterator[None]:
    """Turns antialiasing off for a while. It is slow on large shapes, and blurs thin level lines."""
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    try:
        yield
    finally:
        painter.restore()


def pen(colour: Colour, width: float = 1.0, dashed: bool = False) -> QPen:
    result = QPen(QColor(colour), width)
    result.setCapStyle(Qt.PenCapStyle.FlatCap)
    if dashed:
        result.setDashPattern([5 / width, 4 / width])
    return result


def point(pixel: Floats) -> QPointF:
    return QPointF(float(pixel[0]), float(pixel[1]))


def segments(painter: QPainter, starts: Floats, ends: Floats, stroke: QPen) -> None:
    """Separate straight lines. Any with a NaN is left out."""
    table = np.hstack([starts, ends])
    table = table[~np.isnan(table @ np.zeros(4))] if not np.isfinite(table).all() else table
    if len(table):
        lines = internals.PrimitiveArray(QLineF, 4)
        lines.resize(len(table))
        np.clip(table, -_FAR, _FAR, out=lines.ndarray())
        painter.setPen(stroke)
        painter.drawLines(*lines.drawargs())


def segment(painter: QPainter, start: ArrayLike, end: ArrayLike, stroke: QPen) -> None:
    """One straight line, whose ends are each an x and a y."""
    segments(painter, np.array([start], float), np.array([end], float), stroke)


def polyline(painter: QPainter, pixels: Floats, stroke: QPen) -> None:
    """A line through the pixels, broken at each NaN. Drawn as segments, as Qt is slow to join wide lines."""
    pixels = np.clip(pixels, -_FAR, _FAR)
    starts, ends = pixels[:-1], pixels[1:]
    if stroke.style() == Qt.PenStyle.SolidLine or len(pixels) < 3:
        if stroke.widthF() > 1 and stroke.style() == Qt.PenStyle.SolidLine and stroke.color().alpha() == 255:
            stroke = QPen(stroke)
            stroke.setCapStyle(Qt.PenCapStyle.SquareCap)  # closes the gaps at the joints
        segments(painter, starts, ends, stroke)
        return
    # Qt would restart the dashes at every segment.
    lengths = np.hypot(*(ends - starts).T)
    along = np.concatenate([[0], np.cumsum(np.minimum(np.nan_to_num(lengths, nan=1.0), 2000))])
    cuts = np.arange(0, along[-1], 3.0)
    places = np.column_stack([np.interp(cuts, along, axis) for axis in pixels.T])
    drawn = np.arange(len(cuts) - 1) % 3 < 2
    segments(painter, places[:-1][drawn], places[1:][drawn], pen(stroke.color(), stroke.widthF()))


def arrow(painter: QPainter, start: Floats, end: Floats, colour: Colour, width: float = 2.0) -> None:
    length = float(np.hypot(*(end - start)))
    if not 1 < length < _FAR:
        return
    along = (end - start) / length * min(4.5 * width, length)
    across = np.array([-along[1], along[0]]) * 0.45
    segment(painter, start, end - 0.8 * along, pen(colour, width))
    polygon(painter, np.array([end, end - along + across, end - along - across]), colour)


def polygon(painter: QPainter, pixels: Floats, fill: Colour, stroke: QPen | None = None) -> None:
    if not len(pixels):
        return
    corners = create_qpolygonf(len(pixels))
    ndarray_from_qpolygonf(corners)[:] = np.clip(pixels, -_FAR, _FAR)
    painter.setPen(stroke or Qt.PenStyle.NoPen)
    painter.setBrush(QColor(fill))
    painter.drawPolygon(corners)
    painter.setBrush(Qt.BrushStyle.NoBrush)


def disc(painter: QPainter, centre: QPointF, radius: float, fill: Colour | None, stroke: QPen | None = None) -> None:
    painter.setPen(stroke or Qt.PenStyle.NoPen)
    painter.setBrush(Qt.BrushStyle.NoBrush if fill is None else QColor(fill))
    painter.drawEllipse(centre, radius, radius)
    painter.setBrush(Qt.BrushStyle.NoBrush)


def box(painter: QPainter, rect: QRectF, fill: Colour | None, stroke: QPen | None = None, radius: float = 4) -> None:
    painter.setPen(stroke or Qt.PenStyle.NoPen)
    painter.setBrush(Qt.BrushStyle.NoBrush if fill is None else QColor(fill))
    painter.drawRoundedRect(rect, radius, radius)
    painter.setBrush(Qt.BrushStyle.NoBrush)


def around(x: float, y: float, width: float, height: float = 18) -> QRectF:
    return QRectF(x - width / 2, y - height / 2, width, height)


def write(
    painter: QPainter,
    rect: QRectF,
    text: str,
    colour: Colour | None = None,
    size: int = 12,
    align: Qt.AlignmentFlag = CENTRE,
    bold: bool = False,
) -> None:
    """One line of plain text. If it does not fit, a name loses its middle; a number, or a mere stub, its end."""
    painter.setFont(font(size, bold))
    painter.setPen(QColor(colour or theme().ink))
    if len(text) * size * 0.7 > rect.width():
        from_end = text.lstrip("−")[:1].isdigit() or (rect.width() < 6 * size and not text[-1:].isdigit())
        mode = Qt.TextElideMode.ElideRight if from_end else Qt.TextElideMode.ElideMiddle
        text = painter.fontMetrics().elidedText(text, mode, int(rect.width()))
    painter.drawText(rect, align | Qt.TextFlag.TextSingleLine, text)


def write_wrapped(
    painter: QPainter,
    rect: QRectF,
    text: str,
    colour: Colour,
    size: int = 12,
    align: Qt.AlignmentFlag = CENTRE,
    bold: bool = False,
) -> None:
    """Plain text, on as many lines as it needs."""
    painter.setFont(font(size, bold))
    painter.setPen(QColor(colour))
    painter.drawText(rect, align | Qt.TextFlag.TextWordWrap, text)


@lru_cache(maxsize=1024)
def text_width(text: str, size: int = 12, bold: bool = False) -> int:
    """The pixels that `write` needs for this text."""
    return QFontMetrics(font(size, bold)).horizontalAdvance(text)


@lru_cache(maxsize=32)
def _palette(colours: tuple[str, ...], paper: str, strength: float) -> Ints:
    def channels(colour: str) -> Floats:
        return np.array(QColor(colour).getRgb())[:3]

    shares = np.linspace(0, strength, LEVELS)[:, None]
    mixed = np.vstack([channels(paper) * (1 - shares) + channels(colour) * shares for colour in colours])
    return (mixed.round().astype(np.uint32) @ np.array([1 << 16, 1 << 8, 1], dtype=np.uint32)) | np.uint32(0xFF000000)


def shaded_image(shades: Ints, colours: tuple[str, ...], strength: float = 1.0) -> QImage:
    """From the engine's shades (colour · LEVELS + strength, rows going up). Colours repeat if there are too few."""
    pixels = _palette(colours, theme().card, strength).take(shades[::-1], mode="wrap")
    return QImage(pixels.data, pixels.shape[1], pixels.shape[0], QImage.Format.Format_RGB32).copy()


def signed_image(shades: Ints, strength: float = 0.8) -> QImage:
    return shaded_image(shades, (theme().negative, theme().positive), strength)


def surface_image(surface: Surface) -> QImage:
    """A model's shading, pale enough to go behind the points. The surface must have shades."""
    assert surface.shades is not None
    return signed_image(surface.shades, 0.55) if surface.signed else shaded_image(surface.shades, theme().classes, 0.3)


@cache
def tint(colour: str, paper: str, share: float) -> QColor:
    """An opaque mix, which is quicker to draw than a translucent colour."""
    return QColor(int(_palette((colour,), paper, share)[-1]))
