"""Typesets mathematics: stacked fractions, roots, scripts and brackets that grow. Lengths are in pixels.

A box knows its size about its baseline, and holds what to paint. Boxes of the same formula are made once and kept.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import pairwise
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
from engine.explain.maths import HALF, Atom, BoxedResult, Brackets, Fraction, Maths, Node, Root, Scripts, has_fraction
from gui.drawing.strokes import box
from gui.widgets.theme import Theme, font, maths_font

Lit = Callable[[Mark], bool]

# As shares of the type's size:
_ASCENT, _DESCENT = 0.74, 0.24
_AXIS = 0.26  # the height of a minus sign, and so of a fraction's bar
_ROOM = {"operator": 0.22, "relation": 0.28}  # on each side
_SCRIPT = 0.72
_HANG = 1.3  # of a line that goes on with a sum
_ACCENTS = {"\u0302": "ˆ", "\u0303": "˜", "\u0304": "ˉ"}
_LARGE = {"Σ": "∑", "Π": "∏"}
_LONGEST_NAME = 40  # letters of a user's word that are shown
_TALL_LETTERS = set("bdfhkltβδθλξζ")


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


def typeset(maths: Maths, size: int) -> Box:
    """On one line."""
    return _row(maths, size, False)


def wrapped(maths: Maths, size: int, room: float, pitch: int = 0) -> Box:
    """On as many lines as `room` calls for. They break at an equals sign if they can, and else at the loosest sign.

    With a `pitch`, their baselines are that far apart. Without one, each line has the height that it needs.
    """
    whole = typeset(maths, size)
    if whole.width <= room:
        return whole
    indent = _HANG * size
    lines: list[list[Box]] = [[]]

    def place(nodes: Maths, level: int) -> None:
        piece = typeset(nodes, size)
        if sum(each.width for each in lines[-1]) + piece.width <= room:
            lines[-1].append(piece)
            return
        is_clause = _starts_clause(nodes[0])
        too_long = piece.width > room - (0 if is_clause else indent) and level < len(_BREAKS)
        if lines[-1] and (not too_long or (is_clause and level == 1)):
            lines.append([] if is_clause else [Box(indent, 0, 0)])
        if too_long:
            for part in _split(nodes, _BREAKS[level]):
                place(part, level + 1)
        else:
            lines[-1].append(piece)

    place(tuple(_written_out(maths, lambda node: _node(node, size, False).width > room - 2 * indent)), 0)
    boxes = [joined(line) for line in lines]
    if not pitch:
        return stacked(boxes, 0.3 * size)
    parts = tuple((0.0, place * pitch, box) for place, box in enumerate(boxes))
    return Box(max(box.width for box in boxes), boxes[0].ascent, parts[-1][1] + boxes[-1].descent, parts=parts)


def _starts_clause(node: Node) -> bool:
    return isinstance(node, Atom) and node.style == "relation"


def _starts_term(node: Node) -> bool:
    return isinstance(node, Atom) and node.style == "operator" and node.text in "+−-±"


_BREAKS: tuple[Callable[[Node], bool], ...] = (
    _starts_clause,
    _starts_term,
    lambda node: isinstance(node, Atom) and node.style in ("operator", "space", "remark"),
    lambda _node: True,
)


def _split(maths: Maths, starts: Callable[[Node], bool]) -> Iterator[Maths]:
    cuts = [0, *(at for at, node in enumerate(maths) if at and starts(node)), len(maths)]
    return (maths[first:end] for first, end in pairwise(cuts))


def in_line(maths: Maths) -> Maths:
    """With fractions and long roots written as in running text, for where there is no height to stack them."""
    return tuple(_written_out(maths, _is_tall))


def _is_tall(node: Node) -> bool:
    if isinstance(node, Root) and len(node.body) > 1:
        return True
    return any(map(_is_tall, node.body)) if isinstance(node, Brackets) else has_fraction((node,))


def _written_out(maths: Maths, wanted: Callable[[Node], bool]) -> Iterator[Node]:
    """The `wanted` fractions, roots and brackets become plain signs, between which a line can break."""

    def enclosed(left: str, body: Maths, right: str) -> Iterator[Node]:
        yield Atom(left, "sign")
        yield from _written_out(body, wanted)
        yield Atom(right, "sign")

    def term(body: Maths, is_top: bool) -> Iterator[Node]:
        is_loose = any(isinstance(node, Fraction) or _starts_term(node) for node in body)
        return enclosed("(", body, ")") if is_loose or (len(body) > 1 and not is_top) else _written_out(body, wanted)

    for node in maths:
        if isinstance(node, Atom | BoxedResult) or not wanted(node):
            yield node
        elif isinstance(node, Scripts):
            *before, last = _written_out((node.base,), wanted)
            yield from (*before, Scripts(last, node.below, node.above))
        elif isinstance(node, Fraction):
            yield from (*term(node.top, True), Atom("/", "operator"), *term(node.bottom, False))
        elif isinstance(node, Root):
            yield from enclosed("√(", node.body, ")")
        else:
            yield from enclosed(node.left, node.body, node.right)


def stacked(lines: Sequence[Box], gap: float) -> Box:
    """One under another, on the baseline of the first."""
    if len(lines) == 1:
        return lines[0]
    parts, bottom = [], -lines[0].ascent - gap
    for line in lines:
        parts.append((0.0, round(bottom + gap + line.ascent), line))
        bottom = parts[-1][1] + line.descent
    return Box(max(line.width for line in lines), lines[0].ascent, bottom, parts=tuple(parts))


@lru_cache(maxsize=8192)
def words(text: str, size: int, tone: str = "", bold: bool = False) -> Box:
    """Plain text on one line."""
    return _glyphs(" ".join(text.split()), _text_face(size, bold), size, tone)


def paragraph(text: str, size: int, room: float, tone: str = "", bold: bool = False) -> Box:
    """Plain text, broken into lines."""
    text, lines = " ".join(text.split()), []
    if (whole := words(text, size, tone, bold)).width <= room:
        return whole
    layout, units = QTextLayout(text, _text_face(size, bold).font), text.encode("utf-16-le", "replace")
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


class _Face(NamedTuple):
    font: QFont
    metrics: QFontMetricsF
    ascent: float


def _face(plain: QFont) -> _Face:
    face = QFont(plain)
    face.setHintingPreference(QFont.HintingPreference.PreferNoHinting)  # so that widths hold on paper and when zoomed
    metrics = QFontMetricsF(face)
    return _Face(face, metrics, metrics.ascent())


@cache
def _maths_face(size: int, italic: bool = False) -> _Face:
    return _face(maths_font(size, italic))


@cache
def _text_face(size: int, bold: bool = False) -> _Face:
    plain = QFont(font(size, bold))
    # A PDF cannot say which characters the alternative shapes stand for, so they could not be searched or copied.
    plain.clearFeatures()
    plain.setFeature(QFont.Tag("calt"), 0)
    return _face(plain)


def _glyphs(text: str, face: _Face, size: float, tone: str = "") -> Box:
    static = QStaticText(text)
    static.setTextFormat(Qt.TextFormat.PlainText)
    glyphs = Glyphs(static, face.font, face.ascent, tone)
    return Box(face.metrics.horizontalAdvance(text), _ASCENT * size, _DESCENT * size, glyphs)


def _padded(inner: Box, left: float, right: float) -> Box:
    return Box(left + inner.width + right, inner.ascent, inner.descent, parts=((left, 0.0, inner),))


def _atom(atom: Atom, size: int, tight: bool) -> Box:
    text = " ".join(atom.text.split())
    if atom.style == "space":
        return Box(0.22 * size, 0, 0)
    if atom.style == "remark":
        tone = "muted" if atom.mark is None else "test"  # one with a mark is a link
        letters = _padded(_glyphs(text, _text_face(round(0.7 * size)), size, tone), 0.2 * size, 0)
    else:
        if atom.style == "text" and len(text) > _LONGEST_NAME:
            text = f"{text[: _LONGEST_NAME - 11]}…{text[-10:]}"
        face = _maths_face(size, atom.style == "variable")
        letters = _glyphs(_LARGE[text] if atom.style == "large" else text, face, size)
    if atom.style in _ROOM and not tight:
        return _padded(letters, _ROOM[atom.style] * size, _ROOM[atom.style] * size)
    if atom.style == "large":
        letters = _padded(letters, 0.0, 0.08 * size)
    if atom.style == "variable":
        letters = _padded(letters, 0.12 * size if text in "fjp" else 0.0, (0.14 if text == "f" else 0.04) * size)
    if atom.accent:
        accent = _glyphs(_ACCENTS[atom.accent], _maths_face(size), size)
        rise = 0.23 * size if text.isupper() or text in _TALL_LETTERS else 0.0
        over = (letters.width - accent.width) / 2 + 0.05 * size + 0.25 * rise, -rise, accent
        letters = Box(letters.width, letters.ascent + rise, letters.descent, parts=((0.0, 0.0, letters), over))
    if atom.mark is None:
        return letters
    ground = QRectF(-1, -letters.ascent - 1, letters.width + 2, letters.ascent + letters.descent + 1)
    region = Region(ground, atom.mark)
    return Box(letters.width, letters.ascent, letters.descent, region=region, parts=((0.0, 0.0, letters),))


def _fraction(fraction: Fraction, size: int, tight: bool) -> Box:
    if fraction == HALF:  # one character, as a stacked half would be copied from a PDF as 12
        return _padded(_glyphs("½", _maths_face(size), size), 0.05 * size, 0.05 * size)
    inner = round(_SCRIPT * size) if tight else size
    top, bottom = _row(fraction.top, inner, tight), _row(fraction.bottom, inner, tight)
    edge, gap, axis = 0.12 * size, 0.12 * size, _AXIS * size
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
    plain = _glyphs(sign, _maths_face(size), size)
    if body.ascent + body.descent < 1.6 * size:
        return plain
    outline = QPainterPath()
    outline.addText(0, 0, _maths_face(size).font, sign)
    bounds, stretched = outline.boundingRect(), QPainterPath(outline)
    for index in range(outline.elementCount()):
        at = outline.elementAt(index)
        share = (at.y - bounds.top()) / bounds.height()
        height = share * (body.ascent + body.descent) - body.ascent
        stretched.setElementPositionAt(index, 1.25 * at.x, height)
    return Box(1.25 * plain.width, body.ascent, body.descent, shape=stretched)
