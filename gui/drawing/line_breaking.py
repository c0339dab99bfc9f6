"""Fits mathematics into the room that there is: on several lines, or with its fractions written in line."""

from collections.abc import Callable, Iterator
from itertools import pairwise

from engine.explain.maths import Atom, BoxedResult, Brackets, Fraction, Maths, Node, Root, Scripts, has_fraction
from gui.drawing.boxes import Box, joined, stacked
from gui.drawing.typesetting import typeset

_HANG = 1.3  # the indent of a line that goes on with a sum, as a share of the type's size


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

    place(tuple(_written_out(maths, lambda node: typeset((node,), size).width > room - 2 * indent)), 0)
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
