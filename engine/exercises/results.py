"""The results in a working: where each stands, which earlier ones it uses, and how far off an answer may be.

A formula holds only the values of its operands, so an operand is taken to be any earlier result of the same size.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ..explain.expression import Expression, FunctionCall, Operation, Power
from ..explain.formula import Formula
from ..explain.lines import EquationLine, Line, Place, TableLines, TableRow, plain_text
from ..explain.notation import figure, rounded, without_quoting

FAIR_DIGITS = 3  # significant ones; a student who rounds every result to so many is still right


class EarlierResult(NamedTuple):
    """An earlier result that an operand may be."""

    place: Place
    sign: int  # −1 if the operand is its negative


@dataclass(frozen=True)
class Result:
    place: Place  # its line's; in a table, the table's and then the row's and the column's
    formula: Formula
    row: str  # which row of its table it is in, such as "row 2"; empty outside a table
    sources: tuple[tuple[EarlierResult, ...], ...]  # for each operand
    carried: float  # the most that it can be off, only because its operands were rounded
    repeats: Place | None  # the earlier result that it only writes out again

    @property
    def value(self) -> float:
        return float(self.formula.result)

    @property
    def tolerance(self) -> float:
        """For rounding along the way, and for a last digit that is cut off instead of rounded."""
        return self.carried + 2 * rounding_of(self.value) + max(1e-9 * abs(self.value), 1e-12)


def same(one: float, other: float) -> bool:
    return math.isclose(one, other, rel_tol=1e-9, abs_tol=1e-13)


def rounding_of(value: float) -> float:
    """The most that rounding to `FAIR_DIGITS` changes such a value. It is 0 for one that needs no rounding."""
    if not math.isfinite(value) or same(value, rounded(value, FAIR_DIGITS)):
        return 0.0
    return 0.5 * 10.0 ** (math.floor(math.log10(abs(value)) + 1e-9) + 1 - FAIR_DIGITS)


def worked_with(work: Expression, operands: Sequence[float]) -> float:
    """The work's result with other operands, from left to right. It is NaN if it has none."""
    try:
        return float(_value(work, iter(operands)))
    except (ArithmeticError, ValueError):
        return math.nan


def _value(work: Expression, operands: Iterator[float]) -> float:
    if isinstance(work, Operation):
        return work.apply(_value(work.left, operands), _value(work.right, operands))
    if isinstance(work, Power):
        return _value(work.base, operands) ** work.exponent
    if isinstance(work, FunctionCall):
        return work.function(*(_value(argument, operands) for argument in work.arguments))
    return next(operands)


def rows_of(table: TableLines) -> list[tuple[Place, TableRow]]:
    """Those on show and then the footer, each with its place."""
    rows = [((*table.place, table.first + at), row) for at, row in enumerate(table.rows)]
    return [*rows, ((*table.place, table.count), table.footer)] if table.footer else rows


def _formulas(lines: Sequence[Line]) -> Iterator[tuple[Place, Formula, str]]:
    for line in lines:
        if isinstance(line, EquationLine) and line.formula:
            yield line.place, line.formula, ""
        elif isinstance(line, TableLines):
            for place, row in rows_of(line):
                title = "" if row is line.footer else without_quoting(line.columns[0])
                name = f"{title} {plain_text(row.cells[0].tokens)}".strip()
                yield from (((*place, at), cell.formula, name) for at, cell in enumerate(row.cells) if cell.formula)


def results_in(lines: Sequence[Line]) -> dict[Place, Result]:
    """Every finite one, in reading order."""
    results: dict[Place, Result] = {}
    by_size: dict[str, list[Result]] = {}

    opening = (line for line in lines if isinstance(line, TableLines) and line.place[0] == 0)
    given = {
        plain_text(cell.tokens) for table in opening for row in table.rows for cell in row.cells if not cell.formula
    }

    def alike(value: float) -> list[Result]:
        return by_size.setdefault(f"{abs(value):.7g}", [])

    for place, formula, row in _formulas(lines):
        if not math.isfinite(formula.result):
            continue
        operands = formula.work.numbers() if formula.work else []
        sources = tuple(
            tuple(EarlierResult(each.place, 1 if each.value * operand >= 0 else -1) for each in alike(operand))
            for operand in operands
        )
        errors = [
            rounding_of(operand)
            + min((each.carried for each in alike(operand) if figure(operand) not in given), default=0.0)
            for operand in operands
        ]
        # Equal rows of one table are each a result, or it would show which of them are equal.
        earlier = (each for each in alike(formula.result) if not (row and each.row and each.place[:-2] == place[:-2]))
        repeats = next((each.place for each in earlier if _is_repeat(formula, each.formula)), None)
        results[place] = Result(place, formula, row, sources, _carried(formula.work, errors), repeats)
        alike(formula.result).append(results[place])
    return results


def _is_repeat(formula: Formula, earlier: Formula) -> bool:
    ours, theirs = (each.work.numbers() if each.work else [] for each in (formula, earlier))
    same_work = len(ours) == len(theirs) and all(map(same, ours, theirs))
    same_thing = formula.name == earlier.name if formula.mark is None else formula.mark == earlier.mark
    return (
        same(formula.result, earlier.result)
        and same_work
        and (same_thing or (bool(ours) and formula.name == earlier.name))
    )


def _carried(work: Expression | None, errors: Sequence[float]) -> float:
    """The sum of what each operand's error does to the result. Equal operands are rounded alike."""
    if work is None:
        return 0.0
    operands = work.numbers()
    exact, total = worked_with(work, operands), 0.0
    for value, error in dict(zip(operands, errors, strict=True)).items():
        if error:
            moved = abs(worked_with(work, [each + error if each == value else each for each in operands]) - exact)
            total += moved if math.isfinite(moved) else 0.0
    return total


def to_work_out(results: dict[Place, Result]) -> list[Result]:
    """Those that a student can be asked for: not the values that are given at the start, and each only once."""
    ordered = list(results.values())
    first = next((at for at, each in enumerate(ordered) if each.formula.work), len(ordered))
    return [each for each in ordered[first:] if each.repeats is None and each.formula.work]
