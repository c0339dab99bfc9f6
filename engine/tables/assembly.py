"""Building a table from rows: find the layout, gather the cells, decide each column's kind, and read its values."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Protocol

import numpy as np

from ..arrays import Array, Floats
from ..errors import InputError
from ..explain.notation import counted
from ..pausing import pause_point
from .body import Body
from .cells import FileRow
from .columns import ParsedColumn, cells_of, classify, labels_of
from .conventions import MARKS, Convention, shown_by, values_of
from .grid import CellBuffer, RawColumn, ReadingPlan
from .layout import TableLayout, find_layout, name_columns
from .limits import check_shape
from .options import Options, Progress
from .orange import orange_layout
from .planning import plan_from
from .roles import ColumnRole, declared_by
from .table import Kind, Spelling, Table, check_column
from .units import to_one_unit

_ROWS_TO_SHOW_A_MARK = 1000


class RowSource(Protocol):
    """What the reader needs from a file, whatever its format."""

    separator: str | None
    positional: bool
    layout: TableLayout | None  # where the format fixes it

    def sample(self) -> list[FileRow]:
        """The first rows."""

    def feed(self, body: Body, progress: Progress) -> None:
        """Give `body` every row, from the start."""


def assemble(source: RowSource, options: Options, progress: Progress) -> Table:
    sample = source.sample()
    layout = source.layout
    if layout is None and options.get("header") is not False:
        layout = orange_layout(sample, options.get("skip_rows") or 0)
    layout = layout or find_layout(sample, options)
    check_shape(0, layout.width)
    plan, marks = plan_from(sample, layout, source.separator, options.get("decimal"))
    earlier_marks = {spelling.get("decimal") for spelling in (options.get("like") or {}).values()}
    if not options.get("decimal") and earlier_marks - {None, plan.decimal}:
        plan = replace(plan, decimal=None)
    while True:
        columns, notes = _read_columns(source, layout, plan, options, progress)
        revised = _revised(plan, columns)
        if revised == plan:
            break
        plan = revised
    if layout.row_names and options.get("row_names") is None and (0 not in columns or _has_repeats(columns[0].raw)):
        return assemble(source, options | {"row_names": False}, progress)

    shown = _shown(columns, "number") | set(map(MARKS.index, marks))
    if source.separator in (",", None) and shown == {1} and any(_has_dots(column) for column in columns.values()):
        # Among commas, or in a sheet, "1,5" in one column is too little to make 1.234 a thousand in another.
        shown = set()
    conventions = {
        "number": Convention(_side(options, "number"), shown),
        "date": Convention(_side(options, "date"), _shown(columns, "date")),
    }
    places = {column.name: index for index, column in columns.items()}
    like = _like(list(places), layout, options)
    roles = {name: layout.roles[index] for name, index in places.items() if layout.roles}
    values, spellings = {}, {}
    for column in columns.values():
        pause_point()
        name = column.name
        if column.kind == "text":
            values[name], spellings[name] = labels_of(column, roles.get(name, ColumnRole())), Spelling(kind="text")
        else:
            values[name], spellings[name] = _values(column, conventions[column.kind], plan, like.get(name, {}), options)
        notes += column.notes
    order = conventions["date"].usual
    return Table(
        values,
        {column.name: column.kind for column in columns.values()},
        tuple(layout.notes + notes),
        has_header=layout.header is not None,
        skip_rows=layout.skip_rows,
        separator=source.separator,
        decimal=MARKS[conventions["number"].usual or 0],
        day_first=None if order is None else order == 0,
        format="Orange" if roles else None,
        declared=declared_by(roles),
        spellings=spellings,
        formatted=frozenset(column.name for column in columns.values() if _is_formatted(column)),
        reread=partial(_written, source, layout, plan, options, places),
    )


def _side(said: Options | Spelling, kind: Kind) -> int | None:
    """Which of the two `Readings` (0 or 1) the options or a spelling choose for this kind, or None."""
    decimal, day_first = said.get("decimal"), said.get("day_first")
    if kind == "number":
        return None if decimal is None else MARKS.index(decimal)
    return None if day_first is None else int(not day_first)


def _values(
    column: ParsedColumn, convention: Convention, plan: ReadingPlan, like: Spelling, options: Options
) -> tuple[Floats, Spelling]:
    values, side = values_of(column, convention, _side(like, column.kind))
    spelling = Spelling(kind=column.kind)
    if column.kind == "date":
        if side is not None:
            spelling["day_first"] = side == 0
        if column.month_years is not None:
            spelling["month_years"] = column.month_years
        return values, spelling
    if side is not None:
        spelling["decimal"] = MARKS[side]
    elif plan.decimal and (values[:_ROWS_TO_SHOW_A_MARK] % 1 > 0).any():
        spelling["decimal"] = plan.decimal
    spelling["unit"] = to_one_unit(column, values, like.get("unit"), options.get("factors") or {})
    return values, spelling


def _like(names: list[str], layout: TableLayout, options: Options) -> dict[str, Spelling]:
    """The earlier table's spellings, matched by name in any letter case, or by position if there is no header."""
    like = options.get("like") or {}
    if layout.header is None:
        return dict(zip(names, like.values(), strict=False))
    folded = {name.casefold(): spelling for name, spelling in like.items()}
    return {name: like.get(name, folded[name.casefold()]) for name in names if name.casefold() in folded}


def _fed(
    source: RowSource, layout: TableLayout, plan: ReadingPlan, grid: CellBuffer, options: Options, progress: Progress
) -> Body:
    body = Body(layout, grid, plan.numeric, footer=options.get("footer") is not False, positional=source.positional)
    source.feed(body, progress)
    return body


def _written(
    source: RowSource,
    layout: TableLayout,
    plan: ReadingPlan,
    options: Options,
    places: dict[str, int],
    names: Sequence[str],
) -> dict[str, Array]:
    """Read the same rows again, with the named columns as words."""
    wanted = {places[name] for name in names}
    grid = CellBuffer(replace(plan, numeric=tuple(guess and at not in wanted for at, guess in enumerate(plan.numeric))))
    _fed(source, layout, plan, grid, options, lambda share: None)
    raws = grid.columns()
    return {name: cells_of(raws[places[name]]) for name in names}


def _read_columns(
    source: RowSource, layout: TableLayout, plan: ReadingPlan, options: Options, progress: Progress
) -> tuple[dict[int, ParsedColumn], list[str]]:
    """The columns that are kept, by their place in the file, and the notes so far."""
    body = _fed(source, layout, plan, CellBuffer(plan), options, progress)
    if not body.grid.row_count:
        raise InputError("The table has a header but no rows of data.")
    raws = body.grid.columns()
    header = layout.header or [""] * layout.width
    kept = [index for index, raw in enumerate(raws) if header[index] != "" or raw.number_count or any(raw.words)]
    names, notes = name_columns(layout, kept)
    if len(kept) < len(raws):
        notes.append(f"Skipped {counted(len(raws) - len(kept), 'column')} with no name and no values.")
    roles = {name: layout.roles[index] for index, name in zip(kept, names, strict=True) if layout.roles}
    kinds = dict(declared_by(roles).kinds)
    like = _like(names, layout, options)
    kinds |= {name: spelling["kind"] for name, spelling in like.items() if "kind" in spelling}
    kinds.update(options.get("kinds") or {})
    for name in kinds:
        check_column(name, names)
    columns = {}
    for index, name in zip(kept, names, strict=True):
        month_years = options.get("month_years", like.get(name, {}).get("month_years"))
        columns[index] = classify(name, raws[index], kinds.get(name), month_years, options.get("fractions"))
    return columns, body.notes() + notes


def _revised(plan: ReadingPlan, columns: dict[int, ParsedColumn]) -> ReadingPlan:
    """The plan without the guesses that proved wrong. A revision only removes guesses, so revising must end."""
    wrong = {index for index, column in columns.items() if column.kind != "number" and column.raw.number_count}
    if plan.decimal and _shown(columns, "number") - {MARKS.index(plan.decimal)}:
        plan = replace(plan, decimal=None)
    return replace(plan, numeric=tuple(guess and index not in wrong for index, guess in enumerate(plan.numeric)))


def _shown(columns: dict[int, ParsedColumn], kind: Kind) -> set[int]:
    return {side for column in columns.values() if column.kind == kind for side in shown_by(column)}


def _has_repeats(raw: RawColumn) -> bool:
    return len(raw.words) + len(np.unique(np.delete(raw.values, raw.word_rows))) < len(raw.values)


def _is_formatted(column: ParsedColumn) -> bool:
    values = column.raw.values
    if column.kind == "text":
        return False
    return any(column.raw.words) or bool(max(np.fmax.reduce(values), -np.fmin.reduce(values)) >= 2**53)


def _has_dots(column: ParsedColumn) -> bool:
    return column.kind == "number" and not shown_by(column) and any("." in word[1:] for word in column.raw.words)
