"""Typesets mathematics on one line: stacked fractions, roots, scripts and brackets that grow.

Lengths are in pixels. The boxes of a formula are made once and kept.
"""

from functools import lru_cache

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainterPath

from engine.explain.maths import HALF, Atom, Brackets, Fraction, Maths, Node, Root, Scripts
from gui.drawing.boxes import Box, Region, glyph_box, joined, maths_face, padded, text_face

# As shares of the type's size:
_AXIS = 0.26  # the height of a minus sign, and so of a fraction's bar
_ROOM = {"operator": 0.22, "relation": 0.28}  # on each side
_SCRIPT = 0.72
_ACCENTS = {"\u0302": "ˆ", "\u0303": "˜", "\u0304": "ˉ"}
_LARGE = {"Σ": "∑", "Π": "∏"}
_LONGEST_NAME = 40  # letters of a user's word that are shown
_TALL_LETTERS = set("bdfhkltβδθλξζ")


def typeset(maths: Maths, size: int) -> Box:
    return _row(maths, size, False)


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


def _atom(atom: Atom, size: int, tight: bool) -> Box:
    text = " ".join(atom.text.split())
    if atom.style == "space":
        return Box(0.22 * size, 0, 0)
    if atom.style == "remark":
        tone = "muted" if atom.mark is None else "test"  # one with a mark is a link
        letters = padded(glyph_box(text, text_face(round(0.7 * size)), size, tone), 0.2 * size, 0)
    else:
        if atom.style == "text" and len(text) > _LONGEST_NAME:
            text = f"{text[: _LONGEST_NAME - 11]}…{text[-10:]}"
        face = maths_face(size, atom.style == "variable")
        letters = glyph_box(_LARGE[text] if atom.style == "large" else text, face, size)
    if atom.style in _ROOM and not tight:
        return padded(letters, _ROOM[atom.style] * size, _ROOM[atom.style] * size)
    if atom.style == "large":
        letters = padded(letters, 0.0, 0.08 * size)
    if atom.style == "variable":
        letters = padded(letters, 0.12 * size if text in "fjp" else 0.0, (0.14 if text == "f" else 0.04) * size)
    if atom.accent:
        accent = glyph_box(_ACCENTS[atom.accent], maths_face(size), size)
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
        return padded(glyph_box("½", maths_face(size), size), 0.05 * size, 0.05 * size)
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
    plain = glyph_box(sign, maths_face(size), size)
    if body.ascent + body.descent < 1.6 * size:
        return plain
    outline = QPainterPath()
    outline.addText(0, 0, maths_face(size).font, sign)
    bounds, stretched = outline.boundingRect(), QPainterPath(outline)
    for index in range(outline.elementCount()):
        at = outline.elementAt(index)
        share = (at.y - bounds.top()) / bounds.height()
        height = share * (body.ascent + body.descent) - body.ascent
        stretched.setElementPositionAt(index, 1.25 * at.x, height)
    return Box(1.25 * plain.width, body.ascent, body.descent, shape=stretched)
