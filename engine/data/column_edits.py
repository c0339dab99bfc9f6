"""Edits to how a table's columns are used. Each gives a new data set with the same rows and the same split."""

from dataclasses import replace

import numpy as np

from ..errors import InputError
from ..tables.sentences import are_sentences
from ..tables.wording import listed, quoted
from .columns import input_columns, table_column
from .dataset import Dataset
from .derivation import Logarithm
from .importing import gather
from .opening import opening_projection
from .original import Original
from .preparation import Preparation, check_cells, least_width
from .table_editing import as_own_table, check_room_for_input, with_other_kind
from .treatments import AS_WORDS, LABEL_GAPS, NUMBER_GAPS, Gaps, Treatment
from .whole_table import all_rows, data_table


def possible_inputs(dataset: Dataset) -> list[str]:
    """Every column but the targets, whether it is ticked or not, in the table's order."""
    original = dataset.original
    if original is None:
        return list(dataset.inputs.names)
    wanted = {*dataset.inputs.names, *original.unused}
    return [name for name in dict.fromkeys([*original.spellings, *dataset.inputs.names]) if name in wanted]


def with_input_ticked(dataset: Dataset, name: str, ticked: bool) -> Dataset:
    """The data with this column as an input, or with it only carried along for exports."""
    names = possible_inputs(dataset)
    if name not in names:
        raise InputError(f"There is no column {quoted(name)} that could be an input.")
    if ticked == (name in dataset.inputs.names):
        return dataset
    if not ticked and len(dataset.inputs.names) == 1:
        raise InputError("Learning needs at least one input.")
    if ticked:
        check_room_for_input(dataset)
    dataset = as_own_table(dataset)
    table, (inputs, _, _, order) = data_table(dataset), all_rows(dataset)
    columns = {column.name: column for column in input_columns(inputs, dataset.dates) if column.name != name}
    treatments = {each: treatment for each, treatment in inputs.treatments.items() if each != name}
    dates = tuple(each for each in dataset.dates if each != name)
    if ticked:
        columns[name] = column = table_column(table, name)
        if column.is_date:
            dates = (*dates, name)
        if column.levels and are_sentences(name, column.levels, int((~np.isnan(column.values)).sum())):
            treatments[name] = AS_WORDS
    every = replace(gather([columns[each] for each in names if each in columns]), treatments=treatments)
    rows, used = order.argsort()[: len(dataset)], (*every.names, *dataset.target_names)
    original = Original.of(table, {each: each for each in used}, every, rows)
    return _reopened(replace(dataset, inputs=every.take(rows), original=original, dates=dates, picture_shape=None))


def with_categories(dataset: Dataset, name: str, on: bool) -> Dataset:
    """The data in which this input's numbers are labels, such as 1st, 2nd and 3rd class, or are numbers again."""
    position = _position(dataset, name)
    if on == (dataset.inputs.levels[position] is not None):
        return dataset
    return _reopened(replace(with_other_kind(dataset, position), picture_shape=None))


def with_logarithm(dataset: Dataset, name: str, on: bool) -> Dataset:
    """The data in which learners see the logarithm of this input. `logarithm_name` states any shift."""
    position = _position(dataset, name)
    if on and (dataset.inputs.levels[position] is not None or name in dataset.dates):
        raise InputError(f"Only numbers have logarithms, and {quoted(name)} does not hold numbers.")
    edited = _treated(dataset, position, replace(dataset.inputs.treatment(position), logarithm=on))
    return _reopened(edited) if edited is not dataset and dataset.projection.kind == "components" else edited


def logarithm_name(dataset: Dataset, name: str) -> str:
    """Such as ln(Age), or ln(Fare + 1) where the least training value is 0."""
    return Logarithm.fit(dataset.training_inputs(), _position(dataset, name)).name(name)


def gap_choices(dataset: Dataset, name: str) -> tuple[Gaps, ...]:
    """What this input's gaps can become, with the default first. A missing sentence just has no words."""
    position = _position(dataset, name)
    if dataset.inputs.treatment(position).words:
        return ()
    return NUMBER_GAPS if dataset.inputs.levels[position] is None else LABEL_GAPS


def with_gaps(dataset: Dataset, name: str, gaps: Gaps) -> Dataset:
    position, choices = _position(dataset, name), gap_choices(dataset, name)
    if not choices:
        raise InputError(f"A gap in {quoted(name)} is a sentence with no words, so it needs no filling.")
    if gaps not in choices:
        raise InputError(f"The choices for gaps in {quoted(name)} are {listed(choices)}.")
    return _treated(dataset, position, replace(dataset.inputs.treatment(position), gaps=gaps))


def with_word_counts(dataset: Dataset, name: str, on: bool) -> Dataset:
    """The data in which this input's words are counted, or in which each of its cells is one label."""
    position = _position(dataset, name)
    if on and dataset.inputs.levels[position] is None:
        raise InputError(f"{quoted(name)} holds no text, so it has no words to count.")
    edited = _treated(dataset, position, replace(dataset.inputs.treatment(position), words=on))
    return dataset if edited is dataset else _reopened(edited)


def _position(dataset: Dataset, name: str) -> int:
    if name not in dataset.inputs.names:
        raise InputError(f"{quoted(name)} is not an input. Tick it first.")
    return dataset.inputs.names.index(name)


def _treated(dataset: Dataset, position: int, treatment: Treatment) -> Dataset:
    if treatment == dataset.inputs.treatment(position):
        return dataset
    dataset = as_own_table(dataset)
    return replace(dataset, inputs=dataset.inputs.treated({dataset.inputs.names[position]: treatment}))


def _reopened(dataset: Dataset) -> Dataset:
    """With axes that suit its new columns. Data that no learner could take is refused."""
    check_cells(len(dataset), least_width(dataset.inputs))
    if dataset.inputs.sentences and not dataset.is_test.all():
        Preparation.fit(dataset.training_inputs(), standardize=False)
    return replace(dataset, projection=opening_projection(dataset))
