"""A working's lines as a student sees them in practice: with gaps, and without whatever would give one away.

All is shown up to the first hidden result. After it there are only the gaps, their headings, the rules and the labels.
"""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from ..explain.expression import Mark, Token
from ..explain.lines import (
    EquationLine,
    HeadingLine,
    Line,
    Place,
    TableCell,
    TableLines,
    TableRow,
    TextLine,
    plain_text,
)
from ..explain.notation import literal
from ..pictures.working import OPENING
from .clues import gives_away
from .practice import Practice
from .results import Result, rows_of

GAP = "gap"  # the kind of the mark on a gap, whose key is its place
_BEFORE_THE_WORKING = 9  # moves the places of a statement's sections below those of any working
_BLANK = TableCell((Token("·", "remark"),))
_EQUALS = Token(" = ", "operator")


def masked_lines(practice: Practice) -> list[Line]:
    hidden, exercise = practice.hidden(), practice.exercise
    lines = list(_lines(practice, hidden))
    if exercise is None:
        return lines
    # The statement takes the place of the set-up, until the whole working can be shown.
    first = min(practice.questions)[0]
    statement = [
        replace(line, place=(line.place[0] - _BEFORE_THE_WORKING, *line.place[1:]))
        for line in exercise.statement_lines()
    ]
    lines = [*statement, *(line for line in lines if line.place[0] >= first)] if hidden else lines
    numbers = iter(range(1, len(lines) + 1))
    return [replace(line, number=next(numbers)) if isinstance(line, HeadingLine) else line for line in lines]


def _gap(place: Place) -> Token:
    return Token(literal("_" * 11), "result", Mark(GAP, place))


def _lines(practice: Practice, hidden: Mapping[Place, Result]) -> Iterator[Line]:
    first_hidden, values = min(hidden, default=None), [each.value for each in hidden.values()]
    sections, tables = {place[0] for place in practice.questions}, {place[:-2] for place in practice.questions}
    for line in practice.lines:
        place = line.place
        is_known = first_hidden is None or OPENING < place < first_hidden[: len(place)]
        if isinstance(line, EquationLine) and place in practice.questions:
            question, gap = practice.questions[place], _gap(place)
            if is_known:
                yield EquationLine(place, (*line.tokens[:-2], _EQUALS, gap), line.remark)
            else:
                yield EquationLine(place, (Token(question.symbol, "symbol"), _EQUALS, gap), question.words)
        elif isinstance(line, TableLines) and (is_known or place in tables):
            yield _table(line, practice, hidden)
            if line.extent:
                yield TextLine((*place, line.count + 1), f"{line.extent}.")
        elif isinstance(line, HeadingLine) and (is_known or place[0] in sections):
            yield line
        elif isinstance(line, TextLine | EquationLine) and is_known:
            yield replace(line, opens=False) if isinstance(line, EquationLine) else line
        elif isinstance(line, EquationLine) and place[0] in sections:
            is_rule = line.formula is None and practice.exercise is None  # a problem's statement has its rules
            if is_rule and not gives_away(f"{plain_text(line.tokens)} {line.remark}", values):
                yield line


def _table(table: TableLines, practice: Practice, hidden: Mapping[Place, Result]) -> TableLines:
    """The cells before a row's first result are what it is worked from. They come out once the student gets there."""
    first_hidden = min(hidden, default=None)
    reached = all(entry.verdict != "open" for place, entry in practice.entries.items() if place < table.place)
    earlier = [each.value for place, each in hidden.items() if place < table.place]
    slipped = any(place < table.place for place in hidden if place in practice.entries)
    first_result = min(
        (at for row in table.rows for at, cell in enumerate(row.cells) if cell.formula), default=len(table.columns)
    )

    def cell_at(place: Place, cell: TableCell, is_footer: bool) -> TableCell:
        if place in practice.questions:
            return TableCell((_gap(place),))
        if first_hidden is None or place < first_hidden or place[-1] == 0:
            return cell
        text = plain_text(cell.tokens)
        is_operand = reached and place[-1] < first_result and not is_footer
        return cell if not text or (is_operand and not (slipped and gives_away(text, earlier))) else _BLANK

    rows = [
        TableRow(
            tuple(cell_at((*place, at), cell, row is table.footer) for at, cell in enumerate(row.cells)),
            row.mark,
            row.chosen and first_hidden is None,
        )
        for place, row in rows_of(table)
    ]
    footer = rows.pop() if table.footer else None
    return replace(table, rows=tuple(rows), footer=footer, first=0, count=len(rows))
