"""The parts of a working that every learner has: the training rows, and how the inputs were standardised."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from ..arrays import Ints
from ..explain.notation import counted, literal
from ..explain.working import Block, Entry, Row, Rule, ValueTable, on_request
from .model import Model
from .run import Run

MOST_INPUT_COLUMNS, MOST_LABELLED_COLUMNS = 5, 6


def target_of(run: Run[Any, Any], position: int) -> Entry:
    """A training row's class, or its first target."""
    problem = run.problem
    if problem.classes is None:
        return float(problem.target[position].flat[0])
    return str(problem.classes[problem.target[position]])


def row_name(run: Run[Any, Any], position: int) -> str:
    """A training row's number in the whole data set, as the window shows it."""
    return f"{run.problem.rows[position] + 1:,}"


def rows_table(
    run: Run[Any, Any],
    positions: Ints | None = None,
    more: Mapping[str, Callable[[int], Entry]] | None = None,
    inputs: bool = True,
    around: int = 0,
) -> ValueTable:
    """The training rows at `positions`, or all, with their prepared inputs and targets.

    `more` adds columns: each symbol with a function of the row's position among the training rows. The inputs are
    left out if there are too many to read across.
    """
    symbols, more = run.schema.preparation.quoted_symbols, more or {}
    width = len(symbols) if inputs and len(symbols) <= MOST_INPUT_COLUMNS else 0

    def row(place: int) -> Row:
        at = place if positions is None else int(positions[place])
        cells = row_name(run, at), *run.prepared[at, :width].tolist(), target_of(run, at)
        return Row((*cells, *(cell(at) for cell in more.values())), run.row_mark(at))

    target = "class" if run.problem.classes is not None else "y"
    count = len(run.problem) if positions is None else len(positions)
    return ValueTable(("row", *symbols[:width], target, *more), count, row, around)


def labelled_rows_table(
    run: Run[Any, Any],
    positions: Ints | None = None,
    more: Mapping[str, Callable[[int], Entry]] | None = None,
    around: int = 0,
) -> ValueTable:
    """As `rows_table`, but a text input is one column of labels. It is for runs that do not standardise."""
    preparation, plain = run.schema.preparation, rows_table(run, positions, more, inputs=False, around=around)
    if len(preparation.names) > MOST_LABELLED_COLUMNS:
        return plain

    def value(at: int, source: int) -> Entry:
        own, levels = run.prepared[at, preparation.first_feature(source) :], preparation.levels[source]
        return str(levels[own[: len(levels)].argmax()]) if levels else float(own[0])

    def row(place: int) -> Row:
        (name, *rest), mark, _ = plain.row(place)
        at = place if positions is None else int(positions[place])
        return Row((name, *(value(at, source) for source in range(len(preparation.names))), *rest), mark)

    return replace(plain, columns=(plain.columns[0], *map(literal, preparation.names), *plain.columns[1:]), row=row)


def for_unit(model: Model, symbol: str, unit: int) -> str:
    """A quantity's symbol, with the class of its output unit if there are several units."""
    assert model.classes is not None
    return symbol if len(model.classes) <= 2 else f"{symbol} for {literal(model.class_name(unit))}"


def scaling_blocks(run: Run[Any, Any]) -> list[Block]:
    """What each standardised input stands for. Empty if the inputs are used as they are."""
    preparation = run.schema.preparation
    scaling, features = preparation.scaling, preparation.features
    if scaling.is_identity:
        return []

    def row(i: int) -> Row:
        return Row(
            (Rule(preparation.quoted_symbols[i]), Rule(literal(features[i].name)), scaling.centre[i], scaling.scale[i])
        )

    table = ValueTable(("z", "x", "mean", "sd"), len(features), row)
    rule = Rule("z = (x − mean) / sd", "with the mean and standard deviation of the training rows")
    title = f"The {counted(len(features), 'standardised input')}"
    return [rule, *on_request(title, lambda: [table], len(features) <= MOST_INPUT_COLUMNS)]
