"""A working as the lines that are on show, with every number written out. Text, LaTeX and the window draw these."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from ..pausing import pause_point
from .expression import Mark, Terms, Token
from .formula import Formula
from .notation import DIGITS, figure, without_quoting
from .notice import Remedy
from .working import FIRST_ROWS, Block, Details, Entry, Row, Rule, Section, ValueTable

Place = tuple[int, ...]  # a section's position, then a block's in it, and so on inwards
Tokens = tuple[Token, ...]
_SAMPLE_ROWS = 8  # of a table that is too long to be shown whole at first
MORE_TERMS = Mark("more_terms", None)  # on the words that stand for the rest of a long sum, if it can be opened


@dataclass(frozen=True)
class WorkingOptions:
    """How the reader has chosen to see a working."""

    digits: int = DIGITS
    # The details, long sums and tables that are open, each with the first row in view, or None for the usual one.
    opened: tuple[tuple[Place, int | None], ...] = ()
    open_rows: int = 50  # that an opened table shows at a time
    all_open: bool = False  # all details and tables, as for print

    def with_open(self, place: Place, first_row: int | None = None) -> "WorkingOptions":
        return replace(self, opened=tuple({**dict(self.opened), place: first_row}.items()))

    def toggled(self, place: Place) -> "WorkingOptions":
        others = tuple(each for each in self.opened if each[0] != place)
        return self.with_open(place) if others == self.opened else replace(self, opened=others)


@dataclass(frozen=True)
class HeadingLine:
    place: Place
    number: int
    title: str


@dataclass(frozen=True)
class TextLine:
    place: Place
    text: str


@dataclass(frozen=True)
class EquationLine:
    place: Place
    tokens: Tokens
    remark: str
    formula: Formula | None = None  # None for a rule
    opens: bool = False  # it has a long sum, whose terms `WorkingOptions.opened` can list


@dataclass(frozen=True)
class TableCell:
    tokens: Tokens  # plain text is one remark
    formula: Formula | None = None


@dataclass(frozen=True)
class TableRow:
    cells: tuple[TableCell, ...]
    mark: Mark | None = None
    chosen: bool = False

    @property
    def formulas(self) -> list[Formula]:
        """The cells that have work to show."""
        return [cell.formula for cell in self.cells if cell.formula and cell.formula.work]


@dataclass(frozen=True)
class TableLines:
    place: Place
    columns: Sequence[str]
    rows: tuple[TableRow, ...]
    footer: TableRow | None
    first: int  # the position of the first row that is shown
    count: int
    is_open: bool = False

    @property
    def rows_and_footer(self) -> tuple[TableRow, ...]:
        return (*self.rows, self.footer) if self.footer else self.rows

    @property
    def extent(self) -> str:
        """Which rows these are, unless they are all of them."""
        if len(self.rows) in (0, self.count):
            return ""
        return f"Rows {self.first + 1:,} to {self.first + len(self.rows):,} of {self.count:,}"


@dataclass(frozen=True)
class DetailsLine:
    place: Place
    title: str
    is_open: bool


@dataclass(frozen=True)
class ButtonLine:
    place: Place
    remedy: Remedy


Line = HeadingLine | TextLine | EquationLine | TableLines | DetailsLine | ButtonLine


def lines_of(sections: Sequence[Section], options: WorkingOptions) -> list[Line]:
    lines: list[Line] = []
    for position, section in enumerate(sections):
        lines.append(HeadingLine((position,), position + 1, section.title))
        lines += _lines(section.blocks, (position,), options, dict(options.opened))
    return lines


def _lines(
    blocks: Sequence[Block], parent: Place, options: WorkingOptions, opened: Mapping[Place, int | None]
) -> Iterator[Line]:
    for position, block in enumerate(blocks):
        pause_point()
        place = (*parent, position)
        if isinstance(block, str):
            yield TextLine(place, block)
        elif isinstance(block, Rule):
            yield EquationLine(place, (Token(block.text, "symbol"),), block.remark)
        elif isinstance(block, Formula):
            formula = with_digits(block, options.digits)
            sums = formula.work.long_sums() if formula.work else []
            yield equation_line(place, formula, opens=bool(sums))
            for number, terms in enumerate(sums if place in opened else ()):
                yield _table(_table_of_terms(terms, options.digits), (*place, number), options, opened)
        elif isinstance(block, ValueTable):
            table = _table(block, place, options, opened)
            yield table
            if options.all_open:
                yield from _worked_row(table, blocks)
        elif isinstance(block, Details):
            is_open = (options.all_open and block.printed) or place in opened
            yield DetailsLine(place, block.title, is_open)
            if is_open:
                yield from _lines(block.blocks(), place, options, opened)
        else:
            yield ButtonLine(place, block)


def equation_line(place: Place, formula: Formula, opens: bool = False) -> EquationLine:
    tokens = formula.equation
    if opens:
        tokens = tuple(each._replace(mark=MORE_TERMS) if " [sum of " in each.text else each for each in tokens)
    return EquationLine(place, tokens, formula.remark, formula, opens)


def _worked_row(table: TableLines, beside: Sequence[Block]) -> Iterator[Line]:
    """Paper cannot be pointed at, so one row is worked out under its table, unless the blocks `beside` do that."""
    rows = [row for row in table.rows if row.formulas]
    example = next((row for row in rows if row.chosen), rows[0] if rows else None)
    results = {block.result for block in beside if isinstance(block, Formula) and block.work}
    shown = [row for row in (example, table.footer) if row and any(each.result not in results for each in row.formulas)]
    formulas = [formula for row in shown for formula in row.formulas]
    if example and example in shown:
        first, title = plain_text(example.cells[0].tokens), without_quoting(table.columns[0])
        yield TextLine((*table.place, table.count + 1), f"For example, for {title} {first}:")
    for number, formula in enumerate(formulas):
        yield equation_line((*table.place, table.count + 2 + number), formula)


def _at_least(digits: int, needed: int) -> int:
    """A number that needs more than the usual digits to be told from another keeps them."""
    return max(digits, needed) if needed > DIGITS else digits


def with_digits(formula: Formula, digits: int) -> Formula:
    wanted = _at_least(digits, formula.digits)
    return formula if wanted == formula.digits else replace(formula, digits=wanted)


def _table_of_terms(terms: Terms, digits: int) -> ValueTable:
    def row(position: int) -> Row:
        term = terms.term(position)
        tokens = list(term.tokens(digits))
        mark = next((token.mark for token in tokens if token.mark), None)
        return Row((f"{position + 1:,}", Rule("".join(token.text for token in tokens)), term.value(17)), mark)

    return ValueTable(("term", "worked", "value"), terms.count, row)


def _table(table: ValueTable, place: Place, options: WorkingOptions, opened: Mapping[Place, int | None]) -> TableLines:
    size = options.open_rows if options.all_open or place in opened else FIRST_ROWS
    if table.count <= size + 2:  # a link to two more rows would take as much room as they do
        size = table.count
    elif not (options.all_open or place in opened):
        size = _SAMPLE_ROWS
    first = opened.get(place)
    if first is None:
        first = 0 if table.around < size else table.around - size // 2
    first = max(min(first, table.count - size), 0)
    rows = []
    for position in range(first, first + size):
        pause_point()
        rows.append(_row(table.row(position), options.digits))
    footer = _row(Row(table.footer), options.digits) if table.footer else None
    return TableLines(place, table.columns, tuple(rows), footer, first, table.count, place in opened)


def _row(row: Row, digits: int) -> TableRow:
    return TableRow(tuple(_cell(entry, digits) for entry in row.cells), row.mark, row.chosen)


def _cell(entry: Entry, digits: int) -> TableCell:
    if isinstance(entry, str):
        return TableCell((Token(entry, "remark"),))
    if isinstance(entry, Rule):
        return TableCell((Token(entry.text, "symbol"),))
    if isinstance(entry, Formula):
        formula = with_digits(entry, digits)
        return TableCell((Token(formula.equation[-1].text, "number", formula.mark),), formula)
    return TableCell((Token(figure(entry, _at_least(digits, getattr(entry, "digits", DIGITS))), "number"),))


def lines_between(lines: Sequence[Line], first: Place, last: Place) -> list[Line]:
    """From one place to another, with all that is inside the last. A row's place is its table's and its position."""

    def within(place: Place) -> bool:
        return first <= place and place[: len(last)] <= last

    kept: list[Line] = []
    for line in lines:
        if isinstance(line, TableLines):
            wanted = [at for at in range(len(line.rows)) if within((*line.place, line.first + at))]
            footer = line.footer if within((*line.place, line.count)) else None
            if wanted or footer:
                rows = tuple(line.rows[at] for at in wanted)
                kept.append(replace(line, rows=rows, footer=footer, first=line.first + min(wanted, default=0)))
        elif within(line.place):
            kept.append(line)
    return kept


def as_text(lines: Sequence[Line]) -> str:
    """Plain text, with a table's columns lined up by spaces."""
    sections = (group for _, group in groupby(lines, lambda line: line.place[0]))
    return "\n\n".join("\n".join(text for line in section for text in _text_lines(line)) for section in sections)


def _text_lines(line: Line) -> list[str]:
    if isinstance(line, HeadingLine):
        return [f"{line.number}. {line.title}"]
    if isinstance(line, TextLine):
        return [f"  {line.text}"]
    if isinstance(line, EquationLine):
        return [f"  {plain_text(line.tokens)}   {without_quoting(line.remark)}".rstrip()]
    if isinstance(line, DetailsLine):
        return [f"  {line.title}:" if line.is_open else f"  [{line.title}]"]
    if isinstance(line, ButtonLine):
        return []
    grid = table_text(line)
    widths = [max(map(len, column)) for column in zip(*grid, strict=True)]
    texts = ["  " + "  ".join(map(str.rjust, cells, widths)).rstrip() for cells in grid]
    return [*texts, f"  ({line.extent})"] if line.extent else texts


def table_text(table: TableLines) -> list[list[str]]:
    """The titles, and then each row's cells."""
    titles = [without_quoting(title) for title in table.columns]
    return [titles, *([plain_text(cell.tokens) for cell in row.cells] for row in table.rows_and_footer)]


def plain_text(tokens: Tokens) -> str:
    return without_quoting("".join(token.text for token in tokens))
