"""Building a data set from a table and the user's choice of target and inputs."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from ..arrays import Ints
from ..errors import InputError
from ..explain.notation import counted
from ..pausing import chunks, pause_point
from ..tables import Table
from ..tables.cells import as_text
from ..tables.profiles import MOST_CLASSES
from ..tables.wording import listed, quoted
from .columns import Column, table_column
from .dataset import Dataset
from .inputs import Inputs, check_size
from .labels import MISSING_LABEL, sorted_labels, with_other_class
from .opening import opening_projection
from .original import Original
from .other_targets import MOST_TARGETS, OtherTargets
from .preparation import check_cells
from .tasks import CLASSIFICATION
from .treatments import GAP_PHRASES, NUMBER_GAPS, Treatment
from .vocabulary import MOST_WORDS

_CELLS_AT_ONCE = 300_000
_SMALLEST_PICTURE = 6  # pixels a side


@dataclass(frozen=True)
class ImportPlan:
    target: str
    task: str
    inputs: tuple[str, ...]
    picture_shape: tuple[int, int] | None = None
    other_targets: tuple[str, ...] = ()  # further numbers to predict
    treatments: Mapping[str, Treatment] = field(default_factory=dict)  # by input, where it is not the default

    @property
    def targets(self) -> tuple[str, ...]:
        return self.target, *self.other_targets


def picture_shape(table: Table, target: str) -> tuple[int, int] | None:
    """The height and width of a square picture whose pixels are all the other columns, or None if there is none."""
    kinds = [kind for name, kind in table.kinds.items() if name != target]
    side = math.isqrt(len(kinds))
    return (side, side) if side >= _SMALLEST_PICTURE and kinds == ["number"] * side**2 else None


def build_dataset(table: Table, plan: ImportPlan, source: str, share: float = 0.25, seed: int = 0) -> Dataset:
    """The data set, without the rows that have no target. Limits are checked before anything is copied."""
    if not plan.inputs:
        raise InputError("Tick at least one input to learn from.")
    target = _target(table, plan)
    kept = np.flatnonzero(~np.isnan(target.values))
    others = _other_targets(table, plan, target)
    columns = [table_column(table, name) for name in plan.inputs]
    sentences = {name for name, treatment in plan.treatments.items() if treatment.words}
    check_cells(
        len(kept), sum(1 if each.levels is None or each.name in sentences else len(each.levels) for each in columns)
    )
    if target.levels is None:
        check_size(target.values[:, None], [quoted(plan.target)])
    inputs = gather(columns).treated(plan.treatments)
    used = {name: name for name in (*plan.inputs, *plan.targets)}
    dataset = Dataset(
        inputs if len(kept) == len(table) else inputs.take(kept),
        target.values[kept].astype(float if target.levels is None else int),
        target.levels,
        np.zeros(len(kept), bool),
        plan.target,
        source=source,
        dates=tuple(column.name for column in (*columns, target, *others) if column.is_date),
        picture_shape=plan.picture_shape,
        original=Original.of(table, used, inputs, kept, labels=[plan.target] if target.levels else []),
        other_targets=_in_order(table, plan, others, kept) if others else None,
    ).resplit(share, seed)
    pause_point()
    return replace(dataset, projection=opening_projection(dataset))


def gather(columns: Sequence[Column]) -> Inputs:
    values = np.empty((len(columns[0].values), len(columns)))
    for position, column in enumerate(columns):
        pause_point()
        check_size(column.values[:, None], [quoted(column.name)])
        if column.levels == ():
            raise InputError(f"{quoted(column.name)} is empty. Leave it out.")
        values[:, position] = column.values
    return Inputs(tuple(column.name for column in columns), values, tuple(column.levels for column in columns))


def _other_targets(table: Table, plan: ImportPlan, target: Column) -> list[Column]:
    if len(plan.targets) > MOST_TARGETS:
        raise InputError(f"{len(plan.targets):,} targets are too many. The limit is {MOST_TARGETS}.")
    others = [_target(table, replace(plan, target=name)) for name in table.columns if name in plan.other_targets]
    for other in others:
        check_size(other.values[:, None], [quoted(other.name)])
        if len(uneven := np.flatnonzero(np.isnan(other.values) != np.isnan(target.values))):
            raise InputError(
                f"Row {uneven[0] + 1:,} has only one of {quoted(target.name)} and {quoted(other.name)}. "
                "With several targets, a row needs all of them or none."
            )
    return others


def _in_order(table: Table, plan: ImportPlan, others: Sequence[Column], rows: Ints) -> OtherTargets:
    """The targets keep the table's order, whichever is on show."""
    place = [name for name in table.columns if name in plan.targets].index(plan.target)
    values = np.column_stack([other.values[rows] for other in others])
    return OtherTargets(tuple(other.name for other in others), values, place)


def _target(table: Table, plan: ImportPlan) -> Column:
    column, name = table_column(table, plan.target), quoted(plan.target)
    present = ~np.isnan(column.values)
    if not present.any():
        raise InputError(f"{name} is empty, so there is nothing to predict. Choose another target.")
    if plan.task != CLASSIFICATION:
        if column.levels is not None:
            raise InputError(f"Regression predicts a number, but {name} holds text. Choose classification.")
        return column
    distinct, codes = np.unique(column.values[present], return_inverse=True)
    if len(distinct) > MOST_CLASSES:
        advice = "another target" if column.levels else "regression, or another target"
        raise InputError(
            f"{name} has {len(distinct):,} different values, and the limit is {MOST_CLASSES} classes. Choose {advice}."
        )
    if len(distinct) < 2 and len(codes) > 1:
        raise InputError(f"{name} has the same value in every row. Choose a target with at least two classes.")
    names = list(map(as_text if column.kind == "number" else column.spell, distinct.tolist()))
    if len(codes) == 1:
        pair = with_other_class(names[0])
        names, codes = list(pair), np.array([pair.index(names[0])])
    elif column.levels is not None and names == sorted(names):  # any other order is one that the file declares
        ordered = sorted_labels(names)
        names, codes = ordered, np.array([ordered.index(label) for label in names])[codes]
    positions = np.full(len(table), np.nan)
    positions[present] = codes
    return Column(plan.target, positions, tuple(names))


def plan_notes(table: Table, dataset: Dataset) -> list[str]:
    """Sentences that say which rows were left out, and how cells were filled in or encoded."""
    notes = []
    inputs = dataset.inputs
    if dropped := len(table) - len(dataset):
        left_out = f"Left out: {counted(dropped, 'row')} with no {quoted(dataset.target_name)} to learn from."
        notes.append(f"{left_out} Export data includes such rows, with predictions.")
    parts = chunks(len(inputs), _CELLS_AT_ONCE // len(inputs.names))
    gaps = sum((np.isnan(inputs.values[rows]).sum(axis=0) for rows in parts), np.zeros(len(inputs.names), int))
    numbers = [position for position, levels in enumerate(inputs.levels) if levels is None]

    def missing(positions: Sequence[int], kind: str) -> int:
        return sum(int(gaps[position]) for position in positions if inputs.treatment(position).gaps == kind)

    for kind in NUMBER_GAPS:
        if count := missing(numbers, kind):
            notes.append(f"Filled in: {counted(count, 'missing number')}, with {GAP_PHRASES[kind]}.")
    if count := missing(inputs.categories, "commonest"):
        notes.append(f"Filled in: {counted(count, 'missing label')}, with the commonest in training.")
    if count := missing(inputs.categories, "label"):
        notes.append(f"Kept: {counted(count, 'missing label')}, as a label of its own, {quoted(MISSING_LABEL)}.")
    if inputs.sentences:
        names = listed([inputs.names[position] for position in inputs.sentences])
        words = counted(len(dataset.word_components.derivation.word_names), "word")
        notes.append(f"Counted: {words} in {names}, the commonest in the training rows (up to {MOST_WORDS:,}).")
    if texts := list(filter(None, map(inputs.labels, inputs.categories))):
        made = counted(sum(map(len, texts)), "column")
        notes.append(f"Encoded: {counted(len(texts), 'text input')}, as {made} of 0 and 1, one for each label.")
    return notes
