"""Boxes: pieces of text or mathematics that know their size about a baseline. Lengths are in pixels."""

from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontMetricsF,
    QPainter,
    QPainterPath,
    QPen,
    QStaticText,
    QTextLayout,
    QTextOption,
)

from engine.explain.expression import Mark
from gui.drawing.strokes import box
from gui.widgets.theme import Theme, font, maths_font

Lit = Callable[[Mark], bool]

_ASCENT, _DESCENT = 0.74, 0.24  # as shares of the type's size


class Glyphs(NamedTuple):
    text: QStaticText
    font: QFont
    ascent: float
    tone: str  # the name of one of the theme's colours, or empty for the usual one


class Region(NamedTuple):
    """A part that has a ground of its own, or answers to the pointer."""

    rect: QRectF
    mark: Mark | None
    is_result: bool = False


class Box(NamedTuple):
    width: float
    ascent: float
    descent: float
    glyphs: Glyphs | None = None
    stroke: QPainterPath | None = None  # a fraction's bar or a root's sign
    shape: QPainterPath | None = None  # a tall bracket
    region: Region | None = None
    parts: tuple[tuple[float, float, "Box"], ...] = ()  # each with its left end and its baseline

    @property
    def height(self) -> float:
        return self.ascent + self.descent

    def placed(self, x: float, y: float) -> list[tuple[float, float, "Box"]]:
        """This box and all that are in it, outermost first, with its baseline at `y`."""
        found = [(x, y, self)]
        for x, y, each in found:
            if each.parts:
                found += [(x + left, y + drop, part) for left, drop, part in each.parts]
        return found

    def regions(self, x: float, y: float) -> list[Region]:
        found = ((left, base, each.region) for left, base, each in self.placed(x, y) if each.region)
        return [region._replace(rect=region.rect.translated(left, base)) for left, base, region in found]


def unlit(_mark: Mark) -> bool:
    return False


def paint(
    painter: QPainter, whole: Box, x: float, y: float, colours: Theme, lit: Lit = unlit, tone: str = "ink"
) -> None:
    """With its baseline at `y`. Parts whose marks are `lit` glow. `tone` names the colour of plain symbols."""
    face = pen = None  # setting these again for each symbol would double the time
    for left, base, each in whole.placed(x, y):
        if region := each.region:
            glows = region.mark is not None and lit(region.mark)
            if glows or region.is_result:
                box(painter, region.rect.translated(left, base), colours.glow if glows else colours.result)
                pen = None
        if glyphs := each.glyphs:
            if pen != glyphs.tone:
                pen = glyphs.tone
                painter.setPen(QColor(getattr(colours, pen or tone)))
            if face is not glyphs.font:
                face = glyphs.font
                painter.setFont(face)
            painter.drawStaticText(QPointF(left, base - glyphs.ascent), glyphs.text)
        elif each.stroke is not None:
            # On a pixel's middle, so that a bar is one crisp line.
            painter.strokePath(each.stroke.translated(left, int(base) + 0.5), QPen(QColor(getattr(colours, tone)), 1.0))
        elif each.shape is not None:
            painter.fillPath(each.shape.translated(left, base), QColor(getattr(colours, tone)))


def joined(boxes: Sequence[Box]) -> Box:
    """Side by side, on one baseline."""
    if len(boxes) == 1:
        return boxes[0]
    parts = []
    x = ascent = descent = 0.0
    for each in boxes:
        parts.append((x, 0.0, each))
        x += each.width
        ascent, descent = max(ascent, each.ascent), max(descent, each.descent)
    return Box(x, ascent, descent, parts=tuple(parts))


def stacked(lines: Sequence[Box], gap: float) -> Box:
    """One under another, on the baseline of the first."""
    if len(lines) == 1:
        return lines[0]
    parts, bottom = [], -lines[0].ascent - gap
    for line in lines:
        parts.append((0.0, round(bottom + gap + line.ascent), line))
        bottom = parts[-1][1] + line.descent
    return Box(max(line.width for line in lines), lines[0].ascent, bottom, parts=tuple(parts))


def padded(inner: Box, left: float, right: float) -> Box:
    return Box(left + inner.width + right, inner.ascent, inner.descent, parts=((left, 0.0, inner),))


@lru_cache(maxsize=8192)
def words(text: str, size: int, tone: str = "", bold: bool = False) -> Box:
    """Plain text on one line."""
    return glyph_box(" ".join(text.split()), text_face(size, bold), size, tone)


def paragraph(text: str, size: int, room: float, tone: str = "", bold: bool = False) -> Box:
    """Plain text, broken into lines."""
    text, lines = " ".join(text.split()), []
    if (whole := words(text, size, tone, bold)).width <= room:
        return whole
    layout, units = QTextLayout(text, text_face(size, bold).font), text.encode("utf-16-le", "replace")
    option = QTextOption()
    option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    layout.setTextOption(option)
    layout.beginLayout()
    while (line := layout.createLine()).isValid():
        line.setLineWidth(room)
        first = 2 * line.textStart()  # Qt counts UTF-16 units
        lines.append(words(units[first : first + 2 * line.textLength()].decode("utf-16-le"), size, tone, bold))
    layout.endLayout()
    return stacked(lines, 0.45 * size)


class Face(NamedTuple):
    font: QFont
    metrics: QFontMetricsF
    ascent: float


def _face(plain: QFont) -> Face:
    face = QFont(plain)
    face.setHintingPreference(QFont.HintingPreference.PreferNoHinting)  # so that widths hold on paper and when zoomed
    metrics = QFontMetricsF(face)
    return Face(face, metrics, metrics.ascent())


@cache
def maths_face(size: int, italic: bool = False) -> Face:
    return _face(maths_font(size, italic))


@cache
def text_face(size: int, bold: bool = False) -> Face:
    plain = QFont(font(size, bold))
    # A PDF cannot say which characters the alternative shapes stand for, so they could not be searched or copied.
    plain.clearFeatures()
    plain.setFeature(QFont.Tag("calt"), 0)
    return _face(plain)


def glyph_box(text: str, face: Face, size: float, tone: str = "") -> Box:
    static = QStaticText(text)
    static.setTextFormat(Qt.TextFormat.PlainText)
    glyphs = Glyphs(static, face.font, face.ascent, tone)
    return Box(face.metrics.horizontalAdvance(text), _ASCENT * size, _DESCENT * size, glyphs)
