"""Lays out the lines of a working as strips, from top to bottom."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainterPath

from engine.explain.lines import ButtonLine, DetailsLine, EquationLine, HeadingLine, Line, Place, TableLines, TextLine
from engine.explain.notation import without_quoting
from gui.drawing.boxes import Box, paragraph, words
from gui.drawing.sheet.equations import Equation, equation_strips
from gui.drawing.sheet.strips import SMALL_SIZE, TEXT_SIZE, Fill, Ink, Measure, Part, Strip, Toggle, span, strip_of
from gui.drawing.sheet.tables import table_strips

_MARGIN, _INDENT, _BADGE = 30, 18, 21  # left of the sections' contents; of what is inside details; a section's number
_LONGEST_LINE = 860  # of prose, beyond which it is hard to read
_LEAST_TITLE = 120  # the room of a title that has an equation beside it


def strips_of(lines: Sequence[Line], measure: Measure) -> list[Strip]:
    return [strip for strip in laying_out(lines, measure) if strip]


def laying_out(lines: Sequence[Line], measure: Measure) -> Iterator[Strip | None]:
    """The strips in order. None comes between them wherever the work can be put down for a moment."""
    details = {line.place for line in lines if isinstance(line, DetailsLine)}
    groups = list(_groups(lines))
    while groups:
        line, *_ = group = groups.pop(0)
        depth = sum(line.place[:end] in details for end in range(len(line.place)))
        left = _MARGIN + _INDENT * depth if len(line.place) > 1 else 0
        if isinstance(line, HeadingLine):
            strip, took_next = _heading(line, groups[0] if groups else [], measure)
            if took_next:
                del groups[0]
            yield strip
        elif isinstance(line, EquationLine):
            yield from equation_strips([each for each in group if isinstance(each, EquationLine)], left, measure)
        elif isinstance(line, TableLines):
            yield from table_strips(line, left, measure)
        elif isinstance(line, TextLine):
            yield _text(line, left, measure)
        elif isinstance(line, DetailsLine):
            yield _details(line, left, measure)
        elif not measure.on_paper:
            yield _button(line, left)


def title_strip(text: str, measure: Measure) -> Strip:
    """The title of a whole working, on paper."""
    strip = strip_of((), [Ink(paragraph(text, 17, measure.width, bold=True), 0, 0)], 4, 6)
    strip.keeps_next = True
    return strip


def _groups(lines: Sequence[Line]) -> Iterator[list[Line]]:
    """Equations that follow one another are laid out together."""

    def parent_of_equation(line: Line) -> Place | None:
        return line.place[:-1] if isinstance(line, EquationLine) else None

    for parent, group in groupby(lines, parent_of_equation):
        run = list(group)
        yield from ([line] for line in run) if parent is None else [run]


def _heading(line: HeadingLine, following: Sequence[Line], measure: Measure) -> tuple[Strip, bool]:
    """Also whether the lines that follow went beside the title, as one short equation does."""
    title = paragraph(without_quoting(line.title), TEXT_SIZE, measure.width - _MARGIN, bold=True)
    number = words(str(line.number), SMALL_SIZE)
    inks, beside = [Ink(number, (_BADGE - number.width) / 2, -1), Ink(title, _MARGIN, 0)], None
    if len(following) == 1 and isinstance(following[0], EquationLine):
        equation, x = Equation.of(following[0]), _MARGIN + max(title.width + 28, _LEAST_TITLE)
        if x + equation.name.width + measure.steady((line.place, line.title), equation.length) <= measure.width:
            beside = equation
            inks.append(Ink(equation.within(measure.width), x, 0))
    strip = strip_of(line.place, inks, 18, 7)
    middle = strip.inks[1].y - 5
    strip.fills = [Fill(QRectF(0, middle - _BADGE / 2, _BADGE, _BADGE), "chosen", _BADGE / 2)]
    strip.parts = [Part(line.place, span(0, _MARGIN + title.width, strip).adjusted(0, 10, 0, 0))]
    if beside:
        part = beside.part(inks[2], strip)
        strip.parts.append(part._replace(rect=part.rect.adjusted(0, 10, 0, 0)))
    strip.keeps_next = True
    return strip, beside is not None


def _text(line: TextLine, left: float, measure: Measure) -> Strip:
    text = paragraph(without_quoting(line.text), TEXT_SIZE, min(measure.width - left, _LONGEST_LINE))
    strip = strip_of(line.place, [Ink(text, left, 0)], 6, 6)
    strip.height = measure.steady((line.place, "text"), strip.height)
    strip.parts = [Part(line.place, span(left, text.width, strip))]
    strip.keeps_next = line.text.endswith(":")
    return strip


def _details(line: DetailsLine, left: float, measure: Measure) -> Strip:
    title, room = without_quoting(line.title), measure.width - left - _INDENT
    if measure.on_paper and not line.is_open:
        return strip_of(line.place, [Ink(paragraph(f"Left out: {title}", 13, room, "muted"), left, 0)], 5, 5)
    if measure.on_paper:
        strip = strip_of(line.place, [Ink(paragraph(title, 13, room, bold=True), left, 0)], 8, 5)
        strip.keeps_next = True
        return strip
    first, *others = ((1, -8), (5, -3), (9, -8)) if line.is_open else ((3, -10), (8, -5.5), (3, -1))
    arrow = QPainterPath(QPointF(*first))
    for corner in others:
        arrow.lineTo(*corner)
    text = paragraph(title, 13, room, "test")
    inks = Ink(Box(_INDENT, 0, 0, stroke=arrow), left, 0, "test"), Ink(text, left + _INDENT, 0)
    strip = strip_of(line.place, inks, 7, 7)
    strip.parts = [Part(line.place, span(left, _INDENT + text.width, strip), action=Toggle(line.place), link=title)]
    return strip


def _button(line: ButtonLine, left: float) -> Strip:
    text = words(line.remedy.label, 13)
    strip = strip_of(line.place, [Ink(text, left + 12, 0)], 13, 12)
    rect = QRectF(left, 5, round(text.width) + 24, strip.height - 10)
    strip.fills = [Fill(rect, "faint", 6), Fill(rect.adjusted(1, 1, -1, -1), "card", 5)]
    strip.parts = [Part(line.place, rect.adjusted(1, 1, -1, -1), action=line.remedy, link=line.remedy.label)]
    return strip
