"""Edits that a spreadsheet would allow: a new table, typed or pasted cells, and new, renamed or removed columns."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import count
from math import isnan, nan

import numpy as np

from ..errors import InputError
from ..explain.notation import subscript
from ..tables.cells import is_missing_value
from ..tables.limits import MAX_COLUMNS
from ..tables.profiles import MOST_CLASSES
from ..tables.proposal import numbered_targets
from ..tables.typed_numbers import is_typed_number, read_typed_number, write_number
from ..tables.wording import listed, quoted
from .columns import Column, input_column, input_columns, target_column, target_columns
from .dataset import MOST_ROWS_BY_HAND, Dataset
from .editing import edited
from .inputs import Inputs
from .labels import sorted_labels, with_other_class
from .opening import opening_projection
from .other_targets import MOST_TARGETS
from .projection import Projection
from .treatments import AS_NUMBERS

TYPED = "Typed table"


def new_table(like: Dataset) -> Dataset:
    """An empty table for the same task, to be worked by hand."""
    classes = None if like.classes is None else ("A", "B")
    inputs = Inputs.of_numbers(np.empty((0, 2 if classes else 1)))
    target, name = np.empty(0, int if classes else float), "class" if classes else "y"
    table = Dataset(replace(inputs, named=True), target, classes, np.zeros(0, bool), name, like.test_share)
    return _reprojected(replace(table, split_seed=like.split_seed, source=TYPED, by_hand=True))


def column_names(dataset: Dataset) -> list[str]:
    """The inputs, and then the targets."""
    return [*dataset.inputs.names, *dataset.target_names]


def column_at(dataset: Dataset, position: int) -> Column:
    """The column that has this place among `column_names`."""
    if position < len(dataset.inputs.names):
        return input_column(dataset.inputs, position, dataset.dates)
    return target_columns(dataset)[position - len(dataset.inputs.names)]


def as_own_table(dataset: Dataset) -> Dataset:
    """A preset or a drawing has fixed columns, so it becomes a table of its own."""
    if dataset.source is not None:
        return dataset
    table = replace(dataset, source=TYPED, recipe=None, exhaustive=False, inputs=replace(dataset.inputs, named=True))
    return table.with_by_hand(len(dataset) <= MOST_ROWS_BY_HAND or dataset.by_hand)


def _reprojected(dataset: Dataset) -> Dataset:
    if len(dataset) or len(dataset.inputs.names) == 1:
        return replace(dataset, projection=opening_projection(dataset))
    return replace(dataset, projection=Projection(0, 1 if dataset.classes else None))


def _with_sentences_placed(dataset: Dataset, before: Dataset) -> Dataset:
    """Sentences cannot have an axis, so the axes are chosen again when they come or go."""
    return dataset if dataset.inputs.sentences == before.inputs.sentences else _reprojected(dataset)


# Cells


def with_cells(dataset: Dataset, top: int, left: int, block: Sequence[Sequence[str]]) -> Dataset:
    """The data with a block of typed cells at this row and column. The table grows to hold them."""
    if not len(dataset):
        dataset = as_own_table(dataset)
    for _ in range(left + max(map(len, block)) - len(column_names(dataset))):
        dataset = with_input(dataset, len(dataset.inputs.names))
    dataset = _with_rows(dataset, top + len(block) - len(dataset))
    values, levels = dataset.inputs.values.copy(), list(dataset.inputs.levels)
    target, retyped = target_column(dataset), set[tuple[str, int]]()
    for position, name in enumerate(column_names(dataset)[left:], left):
        cells = {row: line[position - left] for row, line in enumerate(block, top) if position - left < len(line)}
        if dataset.original:
            retyped |= {(name, int(dataset.original.rows[row])) for row in cells}
        if cells and position < len(levels):
            column = _typed_input(dataset, position, cells)
            values[:, position], levels[position] = column.values, column.levels
        elif cells and name != dataset.target_name:
            other = dataset.showing_target(position - len(levels))
            dataset = replace(other, target=_typed_target(other, cells).values).showing_target(dataset.shown_target)
        elif cells:
            target = _typed_target(dataset, cells)
    if original := dataset.original:
        dataset = replace(dataset, original=replace(original, retyped=original.retyped | retyped))
    if dataset.classes and target.levels and target.levels != dataset.classes:
        positive = None if dataset.positive is None else dataset.classes[dataset.positive]
        kept = target.levels.index(positive) if positive in target.levels else None
        dataset = replace(dataset, classes=target.levels, positive=kept)
    typed = replace(dataset, inputs=replace(dataset.inputs, levels=tuple(levels)))
    typed = edited(typed, values, target.values, dataset.is_test)
    if _is_free(typed):
        typed = replace(typed, inputs=typed.inputs.with_sentences_found())
    return _with_sentences_placed(typed, dataset)


def _with_rows(dataset: Dataset, more: int) -> Dataset:
    """Training rows to be typed over. Their inputs are missing, or 0 in a drawing; their target is the last row's."""
    if more <= 0:
        return dataset
    blank = np.full((more, len(dataset.inputs.names)), nan if dataset.source else 0.0)
    target = np.append(dataset.target, np.full(more, dataset.target[-1] if len(dataset) else 0))
    is_test = np.append(dataset.is_test, np.zeros(more, bool))
    return edited(dataset, np.vstack([dataset.inputs.values, blank]), target, is_test)


def _is_free(dataset: Dataset) -> bool:
    """Whether labels may come and go as they are typed. Rows without a target refer to them by position."""
    return (
        dataset.by_hand and dataset.source is not None and not (dataset.original and len(dataset.original.unlabelled))
    )


def _typed_input(dataset: Dataset, position: int, cells: dict[int, str]) -> Column:
    """A column that holds nothing else takes its kind, numbers or labels, from these cells."""
    column, given = input_column(dataset.inputs, position, dataset.dates), cells.values()
    if dataset.source is None and any(is_missing_value(text.strip()) for text in given):
        raise InputError(f"{column.name} must be a number.")
    if _is_free(dataset) and not column.is_date and np.isnan(np.delete(column.values, list(cells))).all():
        are_numbers = all(is_missing_value(text.strip()) or is_typed_number(text) for text in given)
        column = replace(column, levels=None if are_numbers else ())
    column = _filled(column, cells)
    return _without_unused_labels(column) if _is_free(dataset) else column


def _typed_target(dataset: Dataset, cells: dict[int, str]) -> Column:
    column, classes = target_column(dataset), dataset.classes
    if classes is None:
        blank = any(is_missing_value(text.strip()) for text in cells.values())
    else:
        cells = {row: _class_name(text, classes) for row, text in cells.items()}
        blank = not all(cells.values())
    if blank:
        raise InputError(f"Every row needs its {dataset.target_name}. Remove the row instead.")
    column = _filled(column, cells)
    if classes is None or column.levels is None:
        return column
    new = column.levels[len(classes) :]
    if new and not (dataset.by_hand and dataset.source):
        raise InputError(f"The class must be one of {listed(classes, 10)}, not {quoted(new[0])}.")
    if dataset.by_hand and dataset.source:
        column = _without_unused_labels(column)
        if len(dataset) == 1 and column.levels:  # so that a network can learn from this one row
            column = _with_labels(column, with_other_class(column.levels[0]))
            new = ()
    if new and len(column.levels or ()) > MOST_CLASSES:
        raise InputError(f"A table can have up to {MOST_CLASSES} classes. To predict a number, choose Regression.")
    return _with_labels(column, sorted_labels(column.levels or ())) if new else column


def _class_name(text: str, classes: Collection[str]) -> str:
    """A number has one spelling, so that +1, 1 and 1.0 are one class."""
    text = text.strip()
    try:
        return text if text in classes else write_number(read_typed_number(text))
    except ValueError:
        return text


def _filled(column: Column, cells: dict[int, str]) -> Column:
    column = replace(column, values=column.values.copy())
    for row, text in cells.items():
        column.values[row], levels = column.read(text)
        if levels is not column.levels:
            column = replace(column, levels=levels)
    return column


def _without_unused_labels(column: Column) -> Column:
    """A slip that was typed over leaves no label behind."""
    if column.levels is None:
        return column
    used = np.unique(column.values[~np.isnan(column.values)]).astype(int)
    return _with_labels(column, [column.levels[code] for code in used]) if len(used) else replace(column, levels=None)


def _with_labels(column: Column, labels: Sequence[str]) -> Column:
    """The same cells, coded by their positions in `labels`."""
    position = {label: code for code, label in enumerate(labels)}
    codes = [nan if isnan(value) else position[column.spell(value)] for value in column.values.tolist()]
    return replace(column, values=np.array(codes, column.values.dtype), levels=tuple(labels))


# Columns


def _all_inputs(dataset: Dataset) -> list[Column]:
    """Each input, with the rows that have no target at its end."""
    inputs = dataset.inputs
    if dataset.original:
        inputs = replace(inputs, values=np.vstack([inputs.values, dataset.original.unlabelled.values]))
    return input_columns(inputs, dataset.dates)


def _with_inputs(dataset: Dataset, columns: Sequence[Column]) -> Dataset:
    """The data with these inputs, which are as `_all_inputs` gives them."""
    dataset, names = as_own_table(dataset), tuple(column.name for column in columns)
    values = np.column_stack([column.values for column in columns])
    treatments = {name: each for name, each in dataset.inputs.treatments.items() if name in names}
    levels = tuple(each.levels for each in columns)
    every = replace(dataset.inputs, names=names, values=values, levels=levels, treatments=treatments)
    original = dataset.original
    if original:
        original = replace(original, unlabelled=every.take(slice(len(dataset), None)))
    dates = tuple(column.name for column in (*columns, *target_columns(dataset)) if column.is_date)
    return replace(dataset, inputs=every.take(slice(len(dataset))), original=original, dates=dates)


def _names_in_use(dataset: Dataset) -> set[str]:
    return {*column_names(dataset), *(dataset.original.unused if dataset.original else ())}


def _unused_name(taken: Collection[str], number: int) -> str:
    return next(name for i in count(number) if (name := f"x{subscript(i)}") not in taken)


def check_room_for_input(dataset: Dataset) -> None:
    if len(dataset.inputs.names) >= MAX_COLUMNS:
        raise InputError(f"A table can have up to {MAX_COLUMNS:,} columns.")


def with_input(dataset: Dataset, position: int) -> Dataset:
    """The data with an empty input at this position."""
    check_room_for_input(dataset)
    columns = _all_inputs(dataset)
    name = _unused_name(_names_in_use(dataset), len(columns) + 1)
    columns.insert(position, Column(name, np.full(len(columns[0].values), nan)))
    return _reprojected(replace(_with_inputs(dataset, columns), picture_shape=None))


def without_input(dataset: Dataset, position: int) -> Dataset:
    columns = _all_inputs(dataset)
    if len(columns) == 1:
        raise InputError("Learning needs at least one input.")
    name = columns.pop(position).name
    dataset = replace(dataset, original=dataset.original and dataset.original.renamed(name, None))
    return _reprojected(replace(_with_inputs(dataset, columns), picture_shape=None))


def with_other_kind(dataset: Dataset, position: int) -> Dataset:
    """The data in which this input's numbers are labels, or its labels are numbers."""
    columns = _all_inputs(dataset)
    old = columns[position]
    distinct, codes = np.unique(old.values, return_inverse=True)
    texts = [old.spell(value) for value in distinct.tolist()]
    if old.levels is None:
        labels = tuple(dict.fromkeys(filter(None, texts)))
        position_of = {label: code for code, label in enumerate(labels)}
        values = np.array([position_of.get(text, nan) for text in texts], float)[codes]
        columns[position] = Column(old.name, values, labels or None)
    else:
        numbers = Column(old.name, old.values)
        columns[position] = replace(numbers, values=np.array([numbers.read(text)[0] for text in texts], float)[codes])
    if dataset.original:  # the way in which the file wrote it no longer holds
        dataset = replace(dataset, original=dataset.original.respelt(old.name, columns[position].kind))
    dataset = replace(dataset, inputs=dataset.inputs.treated({old.name: AS_NUMBERS}))
    return _with_sentences_placed(_with_inputs(dataset, columns), dataset)


def with_other_role(dataset: Dataset, position: int) -> Dataset:
    """A regression in which this input is a further target, or this one of several targets is an input."""
    inputs, targets = _all_inputs(dataset), target_columns(dataset)
    if dataset.original and len(dataset.original.unlabelled):
        raise InputError("Some of the table's rows have no target, so choose its targets with Choose columns.")
    if position >= len(inputs):
        inputs.append(targets.pop(position - len(inputs)))
    else:
        targets.insert(0, column := inputs.pop(position))
        if column.levels is not None or np.isnan(column.values).any():
            raise InputError(f"{quoted(column.name)} needs a number in every row to be a target.")
    if not (inputs and 0 < len(targets) <= MOST_TARGETS):
        raise InputError(f"Learning needs at least one input, and from 1 to {MOST_TARGETS} targets.")
    dataset = dataset.with_targets(
        [each.name for each in targets], np.column_stack([each.values for each in targets]), 0
    )
    return _reprojected(replace(_with_inputs(dataset, inputs), picture_shape=None))


def renamed(dataset: Dataset, position: int, name: str) -> Dataset:
    """The data with another name for an input, or for the target, which comes after them."""
    name, old = " ".join(name.split()), column_names(dataset)[position]
    if name == old:
        return dataset
    if not name:
        raise InputError("A column needs a name.")
    if name in _names_in_use(dataset):
        raise InputError(f"There is already a column called {quoted(name)}.")
    inputs = dataset.inputs
    columns = [replace(each, name=name) if each.name == old else each for each in _all_inputs(dataset)]
    if others := dataset.other_targets:
        others = replace(others, names=tuple(name if each == old else each for each in others.names))
    dataset = replace(
        dataset,
        target_name=name if old == dataset.target_name else dataset.target_name,
        inputs=inputs.treated({name: inputs.treatments[old]}) if old in inputs.treatments else inputs,
        other_targets=others,
        dates=tuple(name if each == old else each for each in dataset.dates),
        original=dataset.original and dataset.original.renamed(old, name),
    )
    return _with_inputs(dataset, columns)


def with_names(dataset: Dataset, names: Sequence[str], least: int = 2) -> Dataset:
    """An empty table whose first columns have these names. It has at least `least` columns; the last is the target."""
    names = [" ".join(name.split()) for name in names]
    if not all(names):
        raise InputError("A column needs a name.")
    if repeated := [name for place, name in enumerate(names) if name in names[:place]]:
        raise InputError(f"There is already a column called {quoted(repeated[0])}.")
    table = new_table(dataset)
    while len(names) < least:
        is_target = len(names) == least - 1 and table.target_name not in names
        names.append(table.target_name if is_target else _unused_name(names, len(names) + 1))
    table, count = replace(table, target_name=names[-1]), len(numbered := numbered_targets(names, names[-1]))
    if table.classes is None and 1 < count < min(len(names), MOST_TARGETS) and names[-count:] == numbered:
        table = table.with_targets(numbered, np.empty((0, count)), 0)
    given = tuple(names[: -len(table.target_names)])
    return _reprojected(replace(table, inputs=Inputs.of_numbers(np.empty((0, len(given))), given)))
