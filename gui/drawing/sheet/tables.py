"""Lays out a working's table: numbers in line at their decimal points, and links to the rows that are not shown."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from PySide6.QtCore import QRectF

from engine.explain.expression import Mark
from engine.explain.lines import TableCell, TableLines, TableRow
from engine.explain.maths import Atom, parse, parse_tokens
from engine.explain.notation import without_quoting
from gui.drawing.boxes import Box, paragraph, words
from gui.drawing.line_breaking import wrapped
from gui.drawing.sheet.strips import (
    PADDING,
    SMALL_SIZE,
    Action,
    AskForRow,
    Fill,
    Ink,
    Measure,
    Part,
    Strip,
    Toggle,
    TurnTo,
    span,
    strip_of,
)
from gui.drawing.typesetting import typeset

_WORDS, _SYMBOLS, _TITLES = 13, 16, 15  # sizes of type
_LEAST_GAP, _MOST_GAP, _ROW_HEIGHT = 16, 52, 24
_WIDEST_CELL = 0.45  # as a share of the room


class _Cell(NamedTuple):
    box: Box
    whole: float | None = None  # a number's width up to its decimal point


class _Column(NamedTuple):
    position: int
    title: Box
    width: float
    point: float | None  # where its decimal points are, if it has numbers
    content: float  # the width of its cells


def _cell(cell: TableCell, room: float) -> _Cell:
    token = cell.tokens[0]
    if token.role == "symbol":
        return _Cell(wrapped(parse_tokens(cell.tokens), _SYMBOLS, room))
    if token.role == "result":
        return _Cell(typeset(parse_tokens(cell.tokens), _SYMBOLS))
    if token.role == "remark":
        return _Cell(paragraph(without_quoting(token.text), _WORDS, room))
    if "e" in token.text:
        return _Cell(typeset(parse_tokens(cell.tokens), _SYMBOLS), _figures(re.split("[.e]", token.text)[0]).width)
    return _Cell(_figures(token.text, token.mark), _figures(token.text.partition(".")[0]).width)


def _figures(text: str, mark: Mark | None = None) -> Box:
    return typeset((Atom(text, "number", mark),), _SYMBOLS)


def _column(table: TableLines, position: int, cells: Sequence[_Cell], room: float, measure: Measure) -> _Column:
    key, title = (
        (table.place, position, table.columns[position]),
        wrapped(parse(table.columns[position]), _TITLES, room),
    )
    numbers = [(cell.whole, cell.box.width - cell.whole) for cell in cells if cell.whole is not None]
    content = measure.steady((*key, "all"), max((cell.box.width for cell in cells), default=0.0))
    if not numbers:
        return _Column(position, title, max(content, title.width), None, content)
    before = measure.steady((*key, "before"), max(whole for whole, _ in numbers))
    after = measure.steady((*key, "after"), max(rest for _, rest in numbers))
    width = max(content, before + after, title.width)
    return _Column(position, title, width, (width - before - after) / 2 + before, content)


def _bands(columns: Sequence[_Column], room: float) -> Iterator[list[_Column]]:
    """A table that is too wide goes on underneath, with its first column again."""
    band = [columns[0]]
    for column in columns[1:]:
        if len(band) > 1 and sum(each.width + _LEAST_GAP for each in band) + column.width > room:
            yield band
            band = [columns[0]]
        band.append(column)
    yield band


def table_strips(table: TableLines, left: float, measure: Measure) -> Iterator[Strip | None]:
    """None comes between the strips wherever the work can be put down for a moment."""
    left += PADDING
    room = measure.width - left - PADDING
    rows = {table.first + at: row for at, row in enumerate(table.rows)}
    if table.footer:
        rows[table.count] = table.footer
    cells = {}
    for position, row in rows.items():
        cells[position] = [_cell(cell, _WIDEST_CELL * room) for cell in row.cells]
        yield None
    columns = [
        _column(table, at, [row[at] for row in cells.values() if at < len(row)], _WIDEST_CELL * room, measure)
        for at in range(len(table.columns))
    ]
    if table.extent and table.is_open and not measure.on_paper:
        yield _links(table, left, -1)
    for band in _bands(columns, room):
        spare = (room - sum(column.width for column in band)) / max(len(band) - 1, 1)
        gap, lefts = min(spare, _MOST_GAP), [left]
        for column in band:
            lefts.append(lefts[-1] + column.width + gap)
        width, placed = lefts.pop() - gap - left, list(zip(band, lefts, strict=False))
        titles = _titles(table, placed, left, width)
        yield titles
        for position, row in rows.items():
            strip = _row((*table.place, position), row, cells[position], placed, left, width)
            strip.titles = titles
            if row is table.footer:
                strip.fills.append(Fill(QRectF(left - PADDING, 0, width + 2 * PADDING, 1), "border"))
            yield strip
    yield _links(table, left, table.count + 1) if table.extent and not measure.on_paper else _end(table, left)


def _titles(table: TableLines, columns: Sequence[tuple[_Column, float]], left: float, width: float) -> Strip:
    inks = [
        Ink(column.title, x if column.point is None else x + (column.width - column.title.width) / 2, 0, "muted")
        for column, x in columns
    ]
    strip = strip_of(table.place, inks, 8, 7)
    strip.parts = [Part(table.place, span(left, width, strip))]
    strip.fills = [Fill(QRectF(left - PADDING, strip.height - 2, width + 2 * PADDING, 1), "border")]
    strip.keeps_next = True
    return strip


def _row(
    place: tuple[int, ...],
    row: TableRow,
    cells: Sequence[_Cell],
    columns: Sequence[tuple[_Column, float]],
    left: float,
    width: float,
) -> Strip:
    inks, worked = [], []
    for column, x in columns:
        if column.position >= len(cells):
            continue
        cell, formula = cells[column.position], row.cells[column.position].formula
        if column.point is None:
            indent = 0.0
        else:
            indent = (column.width - cell.box.width) / 2 if cell.whole is None else column.point - cell.whole
        inks.append(Ink(cell.box, x + indent, 0))
        if formula and formula.work:
            worked.append((x, column.width, formula))
    margin = max((_ROW_HEIGHT - max(ink.box.height for ink in inks)) / 2, 3)
    strip = strip_of(place, inks, margin + 0.5, margin - 0.5)
    rect = span(left, width, strip)
    strip.parts = [Part(place, rect, row.mark, cells=tuple((span(x, w, strip), formula) for x, w, formula in worked))]
    if row.chosen:
        strip.fills.append(Fill(rect, "result", 4))
    return strip


def _end(table: TableLines, left: float) -> Strip:
    place = (*table.place, table.count + 1)
    if not table.extent:
        return Strip(place, 8)
    return strip_of(place, [Ink(words(table.extent, SMALL_SIZE, "muted"), left, 0)], 6, 10)


def _links(table: TableLines, left: float, position: int) -> Strip:
    """`position` is where the links are among the table's rows: before the first or after the last."""
    place, size = table.place, len(table.rows)
    links: dict[str, Action | None] = {"Show more": Toggle(place)}
    if table.is_open:
        earlier, later = table.first > 0, table.first + size < table.count
        links = {
            "First": TurnTo(place, 0) if earlier else None,
            "Previous": TurnTo(place, max(table.first - size, 0)) if earlier else None,
            "Next": TurnTo(place, table.first + size) if later else None,
            "Last": TurnTo(place, table.count) if later else None,
            "Go to…": AskForRow(place, table.count),
            "Show fewer": Toggle(place),
        }
    inks, x = [], left
    for text, action in links.items():
        inks.append(Ink(words(text, SMALL_SIZE, "test" if action else "faint"), x, 0))
        x += inks[-1].box.width + 14
    strip = strip_of((*place, position), [*inks, Ink(words(table.extent, SMALL_SIZE, "muted"), x, 0)], 7, 7)
    for number, (ink, (text, action)) in enumerate(zip(inks, links.items(), strict=True)):
        if action:
            rect = span(ink.x, ink.box.width, strip)
            strip.parts.append(Part((*place, position, number), rect, action=action, link=text))
    return strip
