"""Reading new examples as the training table was read, and tables of predictions."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ..arrays import Floats
from ..core.model import Model, ProbabilityModel
from ..data.columns import Column, as_table, input_columns, table_column, target_columns
from ..data.dataset import Dataset
from ..data.example_rows import Examples
from ..data.importing import gather
from ..data.inputs import Inputs
from ..data.matching import positions_among, unseen_note, with_codes
from ..data.original import ADDED, Original
from ..data.whole_table import all_rows, as_written
from ..errors import InputError
from ..explain.notation import FIRST_DATE, LAST_DATE, counted
from ..pausing import chunks
from ..tables import AmbiguityError, Kind, Options, Spelling, Table
from ..tables.proposal import SIDES
from ..tables.wording import listed, quoted

_CELLS_AT_ONCE = 200_000


def read_examples(read: Callable[[Options], Table], dataset: Dataset) -> Examples:
    """New examples from a table, which `read` gives under any options. Inputs are read as they were in training."""
    first = _first_reading(read, dataset)
    wanted = input_columns(dataset.inputs, dataset.dates)
    known = dict(zip(_matching_names(first, dataset), wanted, strict=True))
    spellings = dataset.original.spellings if dataset.original else {}
    like = {name: spellings.get(each.name, Spelling()) | {"kind": each.kind} for name, each in known.items()}
    kinds: dict[str, Kind] = {name: known[name].kind if name in known else "text" for name in first.columns}
    table = read({"like": like, "kinds": kinds, "header": first.has_header})
    columns = []
    notes = [note.partition(" Set its kind")[0] for note in table.notes]  # here the kinds are settled
    for position, (name, trained) in enumerate(known.items()):
        column = replace(table_column(table, name), name=trained.name)
        if trained.levels is not None and position not in dataset.inputs.sentences:
            column = _in_terms_of(column, trained)
            if unseen := (column.levels or ())[len(trained.levels) :]:
                notes.append(unseen_note(name, unseen))
        columns.append(column)
    inputs = replace(gather(columns), named=dataset.inputs.named, treatments=dataset.inputs.treatments)
    if gaps := int(np.isnan(inputs.values).sum()):
        notes.append(f"Treated as in the training rows: {counted(gaps, 'missing cell')}.")
    if not table.has_header:
        notes.insert(0, "There is no header, so the columns were taken in the inputs' order.")
    elif renamed := [f"{quoted(name)} as {each.name}" for name, each in known.items() if _key(name) != _key(each.name)]:
        notes.insert(0, f"Took {', '.join(renamed)}.")
    used = {name: each.name for name, each in known.items()}
    return Examples(inputs, Original.of(table, used, inputs, np.arange(len(table))), tuple(notes))


def _first_reading(read: Callable[[Options], Table], dataset: Dataset) -> Table:
    """A rough reading that only finds the columns, so any answer to the reader's questions will do."""
    options: Options = {}
    while True:
        try:
            table = read(options)
        except AmbiguityError as question:
            answered = options | question.choices[0].options
            if answered == options:
                raise
            options = answered
            continue
        first_row = {_key(str(cells[0])) for cells in table.columns.values()}
        if table.has_header or "header" in options or not first_row >= set(map(_key, dataset.inputs.names)):
            return table
        options = options | {"header": True}


def _key(name: str) -> str:
    """A form of a name that is the same for x₁, X1 and x_1."""
    return re.sub(r"[\s_]", "", unicodedata.normalize("NFKC", name).casefold())


def _matching_names(table: Table, dataset: Dataset) -> list[str]:
    """The table's column for each input: by name; by position only if no name says otherwise."""
    wanted, given = dataset.inputs.names, list(table.columns)
    if not table.has_header:
        if len(given) == len(wanted):
            return given
        raise InputError(
            f"The table has no header and {counted(len(given), 'column')}, but the model takes {len(wanted):,}: "
            f"{listed(wanted)}."
        )
    alike: dict[str, list[str]] = {}
    for name in given:
        if name not in wanted:
            alike.setdefault(_key(name), []).append(name)
    found = [name if name in table.columns else _only_match(name, alike) for name in wanted]
    if not dataset.inputs.named and len(wanted) == 2 and not any(found):
        found = [_only_match(axis, alike) for axis in "xy"]  # as people call a drawing's axes
    if None not in found:
        return list(filter(None, found))
    in_place = len(given) == len(wanted) and all(
        match in (None, name) for match, name in zip(found, given, strict=True)
    )
    if in_place and not dataset.inputs.named:
        return given
    lacking = [name for name, match in zip(wanted, found, strict=True) if match is None]
    raise InputError(f"The table lacks {listed(lacking)}. It needs a column for each of the model's inputs.")


def _only_match(name: str, alike: dict[str, list[str]]) -> str | None:
    """The one column whose name is like this one. It is removed from `alike`, so that it cannot serve two inputs."""
    matches = alike.pop(_key(name), [])
    if len(matches) > 1:
        raise InputError(f"{listed(matches)} could each be the input {quoted(name)}. Rename all but one.")
    return matches[0] if matches else None


def _in_terms_of(column: Column, known: Column) -> Column:
    """The column with the training table's labels first, spelt as they were there."""
    levels, codes, found = list(known.levels or ()), [], column.levels or ()
    for level, position in zip(found, positions_among(levels, found), strict=True):
        codes.append(len(levels) if position is None else position)
        if position is None:
            levels.append(level)
    return Column(column.name, with_codes(column.values, codes), tuple(levels))


def predictions(model: Model, inputs: Inputs, dataset: Dataset) -> list[Column]:
    """The prediction of each target, and then each class's probability if the model has them."""
    parts = chunks(len(inputs), _CELLS_AT_ONCE // len(model.schema.preparation.features))
    with np.errstate(all="ignore"):
        outputs = np.concatenate([model.outputs(model.prepare(inputs.take(rows))) for rows in parts])
    if model.classes is None:
        return list(map(_predicted_numbers, target_columns(dataset), outputs.T))
    name = f"predicted {dataset.target_name}"
    classes = tuple(map(str, model.classes))
    chances = [Column(f"P({label})", outputs[:, i]) for i, label in enumerate(classes)]
    best = np.where(np.isnan(outputs).any(axis=1), np.nan, model.schema.decide(outputs))
    return [Column(name, best, classes), *(chances if isinstance(model, ProbabilityModel) else ())]


def _predicted_numbers(target: Column, values: Floats) -> Column:
    if target.is_date:  # a wild model may leave the calendar
        values = np.where((values >= FIRST_DATE) & (values <= LAST_DATE), values.round(), np.nan)
    return replace(target, name=f"predicted {target.name}", values=values)


def predicted_table(model: Model, examples: Examples, dataset: Dataset) -> Table:
    """The other columns as they were written, then the inputs and their predictions."""
    inputs, original = examples.inputs, examples.original
    rows = original.rows if original else np.full(len(inputs), ADDED)
    given = as_written(input_columns(inputs, dataset.dates), original, rows, dataset)
    places = {name: place for place, name in enumerate(inputs.names)}
    given.sort(key=lambda column: places.get(column.name, -1))
    return as_table([*given, *predictions(model, inputs, dataset)])


def exported_table(dataset: Dataset, model: Model | None) -> Table:
    """Every column and row, then the target, each row's side of the split and, if there is a model, its prediction."""
    inputs, targets, rows, order = all_rows(dataset)
    given = as_written([*input_columns(inputs, dataset.dates), *targets], dataset.original, rows, dataset)
    given.sort(key=lambda column: column.name in dataset.target_names)
    sides = np.append(dataset.is_test, np.full(len(inputs) - len(dataset), np.nan))[order]
    predicted = predictions(model, inputs, dataset) if model and len(inputs) else []
    return as_table([*given, Column("split", sides, SIDES), *predicted])
