"""Typesets mathematics: stacked fractions, roots, scripts and brackets that grow. Lengths are in pixels.

A box knows its size about its baseline, and holds what to paint. Boxes of the same formula are made once and kept.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPainterPath, QPen, QStaticText

from engine.explain.expression import Mark
from engine.explain.maths import Atom, BoxedResult, Brackets, Fraction, Maths, Node, Root, Scripts
from gui.drawing.strokes import box
from gui.widgets.theme import font, theme

# As shares of the type's size:
_ASCENT, _DESCENT = 0.74, 0.24
_AXIS = 0.26  # the height of a minus sign, and so of a fraction's bar
_ROOM = {"operator": 0.22, "relation": 0.28}  # on each side
_SCRIPT = 0.72
_ACCENTS = {"\u0302": "ˆ", "\u0303": "˜", "\u0304": "ˉ"}
_LARGE = {"Σ": "∑", "Π": "∏"}
_TALL_LETTERS = set("bdfhkltβδθλξζ")


class Glyphs(NamedTuple):
    text: QStaticText
    font: QFont
    ascent: float
    muted: bool


class Region(NamedTuple):
    """A part that has a ground of its own, or answers to the pointer."""

    rect: QRectF
    mark: Mark | None
    is_result: bool = False


@dataclass(frozen=True, slots=True)
class Box:
    width: float
    ascent: float
    descent: float
    glyphs: Glyphs | None = None
    stroke: QPainterPath | None = None  # a fraction's bar or a root's sign
    shape: QPainterPath | None = None  # a tall bracket
    region: Region | None = None
    parts: tuple[tuple[float, float, "Box"], ...] = ()  # each with its left end and its baseline

    def placed(self, x: float, y: float) -> Iterator[tuple[float, float, "Box"]]:
        """This box and all that are in it, with its baseline at `y`."""
        stack = [(x, y, self)]
        while stack:
            x, y, each = entry = stack.pop()
            yield entry
            stack += [(x + left, y + drop, part) for left, drop, part in each.parts]

    def regions(self, x: float, y: float) -> list[Region]:
        found = ((left, base, each.region) for left, base, each in self.placed(x, y) if each.region)
        return [region._replace(rect=region.rect.translated(left, base)) for left, base, region in found]


def paint(painter: QPainter, whole: Box, x: float, y: float, lit: Callable[[Mark], bool] = lambda _: False) -> None:
    """With its baseline at `y`. Parts whose marks are `lit` glow."""
    colours = theme()
    ink, muted = QColor(colours.ink), QColor(colours.muted)
    for left, base, each in whole.placed(x, y):
        if region := each.region:
            glows = region.mark is not None and lit(region.mark)
            if glows or region.is_result:
                box(painter, region.rect.translated(left, base), colours.glow if glows else colours.result)
        if glyphs := each.glyphs:
            painter.setPen(muted if glyphs.muted else ink)
            painter.setFont(glyphs.font)
            painter.drawStaticText(QPointF(left, base - glyphs.ascent), glyphs.text)
        if each.stroke:
            # On a pixel's middle, so that a bar is one crisp line.
            painter.strokePath(each.stroke.translated(left, int(base) + 0.5), QPen(ink, 1.0))
        if each.shape:
            painter.fillPath(each.shape.translated(left, base), ink)


def typeset(maths: Maths, size: int, room: float = float("inf")) -> Box:
    """On one line. A fraction or root that is wider than `room` is written out, as it would be in running text."""
    return joined(pieces(maths, size, room))


def pieces(maths: Maths, size: int, room: float, tight: bool = False) -> list[Box]:
    """Boxes between which a line may break: each but the first begins with a sign."""
    runs: list[list[Box]] = [[]]
    for node in _narrowed(maths, size, room):
        if isinstance(node, Atom) and node.style in _ROOM and runs[-1]:
            runs.append([])
        runs[-1].append(_node(node, size, tight))
    return [joined(run) for run in runs]


def _narrowed(maths: Maths, size: int, room: float) -> Iterator[Node]:
    def enclosed(left: str, body: Maths, right: str) -> Iterator[Node]:
        yield Atom(left, "sign")
        yield from _narrowed(body, size, room)
        yield Atom(right, "sign")

    for node in maths:
        if isinstance(node, Atom | BoxedResult) or room == float("inf") or _node(node, size, False).width <= room:
            yield node
        elif isinstance(node, Fraction):
            yield from enclosed("(", node.top, ")") if len(node.top) > 1 else node.top
            yield Atom("/", "operator")
            yield from enclosed("(", node.bottom, ")") if len(node.bottom) > 1 else node.bottom
        elif isinstance(node, Root):
            yield from enclosed("√(", node.body, ")")
        elif isinstance(node, Brackets):
            yield from enclosed(node.left, node.body, node.right)
        else:
            yield node


def joined(boxes: Sequence[Box]) -> Box:
    if len(boxes) == 1:
        return boxes[0]
    parts, x = [], 0.0
    for each in boxes:
        parts.append((x, 0.0, each))
        x += each.width
    ascent, descent = max((b.ascent for b in boxes), default=0.0), max((b.descent for b in boxes), default=0.0)
    return Box(x, ascent, descent, parts=tuple(parts))


def _row(maths: Maths, size: int, tight: bool) -> Box:
    return joined([_node(node, size, tight) for node in maths])


@lru_cache(maxsize=8192)
def _node(node: Node, size: int, tight: bool) -> Box:
    """Signs in a script are `tight`: they have no room round them."""
    if isinstance(node, Atom):
        return _atom(node, size, tight)
    if isinstance(node, Fraction):
        return _fraction(node, size, tight)
    if isinstance(node, Scripts):
        return _scripts(node, size, tight)
    body = _row(node.body, size, tight)
    if isinstance(node, Root):
        return _root(body, size)
    if isinstance(node, Brackets):
        return joined([_bracket(node.left, body, size), body, _bracket(node.right, body, size)])
    edge = 0.25 * size
    ground = QRectF(0, -body.ascent - 2, body.width + 2 * edge, body.ascent + body.descent + 3)
    region = Region(ground, node.mark, is_result=True)
    return Box(ground.width(), body.ascent + 2, body.descent + 1, region=region, parts=((edge, 0.0, body),))


@lru_cache(maxsize=64)
def maths_font(size: int, italic: bool = False) -> QFont:
    face = QFont(["STIXGeneral", "Inter"])
    face.setPixelSize(size)
    face.setItalic(italic)
    face.setHintingPreference(QFont.HintingPreference.PreferNoHinting)  # so that widths hold on paper and when zoomed
    return face


def _glyphs(text: str, face: QFont, size: float, muted: bool = False) -> Box:
    static, metrics = QStaticText(text), QFontMetricsF(face)
    static.setTextFormat(Qt.TextFormat.PlainText)
    glyphs = Glyphs(static, face, metrics.ascent(), muted)
    return Box(metrics.horizontalAdvance(text), _ASCENT * size, _DESCENT * size, glyphs)


def _padded(inner: Box, left: float, right: float) -> Box:
    return Box(left + inner.width + right, inner.ascent, inner.descent, parts=((left, 0.0, inner),))


def _atom(atom: Atom, size: int, tight: bool) -> Box:
    text = " ".join(atom.text.split())
    if atom.style == "space":
        return Box(0.22 * size, 0, 0)
    if atom.style == "remark":
        return _padded(_glyphs(text, font(round(0.7 * size)), size, muted=True), 0.2 * size, 0)
    letters = _glyphs(_LARGE[text] if atom.style == "large" else text, maths_font(size, atom.style == "variable"), size)
    if atom.style in _ROOM and not tight:
        return _padded(letters, _ROOM[atom.style] * size, _ROOM[atom.style] * size)
    if atom.style == "variable":
        letters = _padded(letters, 0.12 * size if text in "fjp" else 0.0, (0.14 if text == "f" else 0.04) * size)
    if atom.accent:
        accent = _glyphs(_ACCENTS[atom.accent], maths_font(size), size)
        rise = 0.23 * size if text.isupper() or text in _TALL_LETTERS else 0.0
        over = (letters.width - accent.width) / 2 + 0.05 * size + 0.25 * rise, -rise, accent
        letters = Box(letters.width, letters.ascent + rise, letters.descent, parts=((0.0, 0.0, letters), over))
    if atom.mark is None:
        return letters
    ground = QRectF(-1, -letters.ascent - 1, letters.width + 2, letters.ascent + letters.descent + 1)
    region = Region(ground, atom.mark)
    return Box(letters.width, letters.ascent, letters.descent, region=region, parts=((0.0, 0.0, letters),))


def _fraction(fraction: Fraction, size: int, tight: bool) -> Box:
    small = all(
        len(part) == 1 and getattr(part[0], "text", "") in ("1", "2") for part in (fraction.top, fraction.bottom)
    )
    inner = round(_SCRIPT * size) if small or tight else size
    top, bottom = _row(fraction.top, inner, tight), _row(fraction.bottom, inner, tight)
    edge, gap, axis = 0.12 * size, 0.02 * size if small else 0.12 * size, _AXIS * size
    width = max(top.width, bottom.width) + 4 * edge
    up, down = axis + gap + top.descent, bottom.ascent + gap + 0.06 * size - axis
    bar = QPainterPath(QPointF(edge, -round(axis)))
    bar.lineTo(width - edge, -round(axis))
    parts = ((width - top.width) / 2, -up, top), ((width - bottom.width) / 2, down, bottom)
    return Box(width, up + top.ascent, down + bottom.descent, stroke=bar, parts=parts)


def _scripts(scripts: Scripts, size: int, tight: bool) -> Box:
    base, small = _node(scripts.base, size, tight), max(round(_SCRIPT * size), 9)
    below, above = _row(scripts.below, small, True), _row(scripts.above, small, True)
    down = max((0.3 if scripts.above else 0.2) * size, base.descent - 0.1 * size)
    up = max(0.42 * size, base.ascent - 0.4 * size)
    parts = (0.0, 0.0, base), (base.width - 0.03 * size, down, below), (base.width, -up, above)
    return Box(
        base.width + max(below.width, above.width) + 0.03 * size,
        max(base.ascent, up + above.ascent),
        max(base.descent, down + below.descent),
        parts=parts,
    )


def _root(body: Box, size: int) -> Box:
    top, bottom, left = -round(body.ascent + 0.1 * size), body.descent - 0.05 * size, 0.62 * size
    sign = QPainterPath(QPointF(0.05 * size, bottom - 0.4 * size))
    for x, y in ((0.18 * size, bottom - 0.48 * size), (0.34 * size, bottom), (0.58 * size, top)):
        sign.lineTo(x, y)
    sign.lineTo(left + body.width + 0.1 * size, top)
    return Box(left + body.width + 0.15 * size, 2 - top, body.descent, stroke=sign, parts=((left, 0.0, body),))


def _bracket(sign: str, body: Box, size: int) -> Box:
    plain = _glyphs(sign, maths_font(size), size)
    if body.ascent + body.descent < 1.6 * size:
        return plain
    outline = QPainterPath()
    outline.addText(0, 0, maths_font(size), sign)
    bounds, stretched = outline.boundingRect(), QPainterPath(outline)
    for index in range(outline.elementCount()):
        at = outline.elementAt(index)
        share = (at.y - bounds.top()) / bounds.height()
        height = share * (body.ascent + body.descent) - body.ascent
        stretched.setElementPositionAt(index, 1.25 * at.x, height)
    return Box(1.25 * plain.width, body.ascent, body.descent, shape=stretched)
