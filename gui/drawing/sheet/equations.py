"""Lays out equations that follow one another: equals signs in line, and short ones side by side."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from engine.explain.lines import EquationLine
from engine.explain.maths import Atom, Maths, parse_tokens
from engine.explain.notation import without_quoting
from gui.drawing.boxes import Box, joined, paragraph, stacked, words
from gui.drawing.line_breaking import wrapped
from gui.drawing.sheet.strips import MATHS_SIZE, SMALL_SIZE, Ink, Measure, Part, Strip, Toggle, span, strip_of
from gui.drawing.typesetting import typeset

_GUTTER, _REMARK_GAP, _LEADING, _ABOVE_RULE = 28, 16, 5, 8
_MOST_COLUMNS = 4
_SHORT = 190  # only equations as short as this go more than two abreast
_WIDEST_SECOND = 0.38  # as a share of the room, of a column for whose sake the first may wrap
_WIDEST_NAME = 0.25  # as a share of the room; a longer one would push all the others to the right


class Equation(NamedTuple):
    line: EquationLine
    name: Box  # what is before the first equals sign
    rest: Maths
    body: Box  # the rest, on one line
    length: float  # of the rest and the remark

    @classmethod
    def of(cls, line: EquationLine, size: int = MATHS_SIZE) -> "Equation":
        if line.formula:
            name, rest = parse_tokens(line.tokens[:1]), parse_tokens(line.tokens[1:])
        else:
            maths = parse_tokens(line.tokens)
            at = next((at for at, node in enumerate(maths) if isinstance(node, Atom) and node.style == "relation"), 0)
            name, rest = maths[:at], maths[at:]
        body = typeset(rest, size)
        remark = _REMARK_GAP + words(without_quoting(line.remark), SMALL_SIZE, "muted").width if line.remark else 0
        return cls(line, typeset(name, size), rest, body, body.width + remark)

    def within(self, room: float) -> Box:
        """The whole equation with its remark, on as many lines as it needs."""
        if self.name.width + self.body.width <= room:
            whole = joined([self.name, self.body])
        elif self.name.width < room / 2:
            whole = joined([self.name, wrapped(self.rest, MATHS_SIZE, room - self.name.width)])
        else:
            whole = wrapped(parse_tokens(self.line.tokens), MATHS_SIZE, room)
        if not self.line.remark:
            return whole
        indent = min(self.name.width + _LEADING, room / 2)
        remark = paragraph(without_quoting(self.line.remark), SMALL_SIZE, room - indent, "muted")
        if self.name.width + self.length <= room:
            return joined([whole, Box(_REMARK_GAP, 0, 0), remark])
        return stacked([whole, joined([Box(indent, 0, 0), remark])], _LEADING)

    def part(self, ink: Ink, strip: Strip) -> Part:
        place = self.line.place
        return Part(place, span(ink.x, ink.box.width, strip), action=Toggle(place) if self.line.opens else None)


def equation_strips(lines: Sequence[EquationLine], left: float, measure: Measure) -> Iterator[Strip | None]:
    """None comes between the strips wherever the work can be put down for a moment."""
    equations, room = [], measure.width - left
    for line in lines:
        each = Equation.of(line)
        equations.append(each._replace(length=measure.steady((line.place, line.tokens[0].text), each.length)))
        yield None
    # A rule has a line to itself, over the formulas that use it.
    grids = []
    for is_rule, group in groupby(equations, lambda each: each.line.formula is None):
        run = list(group)
        grids.append((run, None if is_rule else _side_by_side(run, room)))
    alone = _name_width([each for run, columns in grids if columns is None for each in run], room)
    for number, (run, columns) in enumerate(grids):
        if number and run[0].line.formula is None:
            yield Strip(run[0].line.place, _ABOVE_RULE)
        yield from _grid(run, columns or [(alone, room)], left, measure)


def _name_width(equations: Sequence[Equation], room: float) -> float:
    return max((each.name.width for each in equations if each.name.width <= _WIDEST_NAME * room), default=0.0)


def _columns(equations: Sequence[Equation], count: int, room: float) -> list[tuple[float, float]]:
    """Each column's width up to its equals signs, and in all."""
    columns = []
    for first in range(count):
        members = equations[first::count]
        names = _name_width(members, room)
        columns.append((names, max(max(names, each.name.width) + each.length for each in members) + 1))
    return columns


def _side_by_side(equations: Sequence[Equation], room: float) -> list[tuple[float, float]] | None:
    """The most columns that fit, or None if that is one."""
    all_short = all(each.name.width + each.length <= _SHORT for each in equations)
    for count in range(min(_MOST_COLUMNS if all_short else 2, len(equations)), 1, -1):
        columns = _columns(equations, count, room)
        if sum(width + _GUTTER for _, width in columns) - _GUTTER <= room:
            return columns
    # Pairs of a long line and a short one, such as a sum and its activation, are worth wrapping a few of the long.
    if len(equations) >= 4 and len(equations) % 2 == 0:
        (names, _), short = _columns(equations, 2, room)
        rest = room - short[1] - _GUTTER
        too_long = sum(names + each.length > rest for each in equations[::2])
        if short[1] <= _WIDEST_SECOND * room and too_long <= len(equations) / 4:
            return [(names, rest), short]
    return None


def _grid(
    equations: Sequence[Equation], columns: Sequence[tuple[float, float]], left: float, measure: Measure
) -> Iterator[Strip]:
    for first in range(0, len(equations), len(columns)):
        abreast, inks, x = equations[first : first + len(columns)], [], left
        for each, (names, width) in zip(abreast, columns, strict=False):
            indent = max(names - each.name.width, 0) if each.name.width else 0
            inks.append(Ink(each.within(width - indent), x + indent, 0))
            x += width + _GUTTER
        line = abreast[0].line
        strip = strip_of(line.place, inks, _LEADING, _LEADING)
        strip.height = measure.steady((line.place, line.tokens[0].text, "height"), strip.height)
        strip.parts = [each.part(ink, strip) for each, ink in zip(abreast, inks, strict=True)]
        strip.keeps_next = line.formula is None
        yield strip
