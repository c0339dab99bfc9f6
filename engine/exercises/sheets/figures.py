"""What a problem's figure shows. It repeats what the statement gives, and so gives nothing away."""

from typing import NamedTuple

import numpy as np

from ...core import roles
from ...core.problem_kinds import NetworkFigure
from ...data.columns import Column, input_columns, target_columns
from ..exercise import Exercise

_MOST_LABELS = 4  # of a column that is drawn
_MOST_CLASSES = 8  # each has a shape of its own


class DataFigure(NamedTuple):
    """The rows as numbered markers: in a plane, or else along a line for each column."""

    columns: list[Column]  # a row to predict comes after the data's
    is_plane: bool
    class_ids: list[int]  # all 0 for a regression
    classes: tuple[str, ...]
    is_test: list[bool]


Figure = DataFigure | NetworkFigure


def figure_of(exercise: Exercise) -> Figure | None:
    """None if the data cannot be drawn, as sentences cannot."""
    task, step = exercise.task, exercise.scene.step
    is_of_step = task.is_of_step and step.before is not None
    return roles.network_figure(step.run.model(step.before) if is_of_step else step.model) or _data_figure(exercise)


def _data_figure(exercise: Exercise) -> DataFigure | None:
    dataset, query = exercise.task.job.dataset, exercise.task.query
    columns = input_columns(dataset.inputs, dataset.dates)
    if dataset.classes is None:
        columns += target_columns(dataset)
    if query is not None:
        asked = {each.name: each.spell(each.values[0]) for each in input_columns(query, dataset.dates)}
        numbers = dict(zip(query.names, query.values[0].tolist(), strict=True))
        columns = [_with_row(each, asked.get(each.name, ""), numbers.get(each.name, np.nan)) for each in columns]
    words = {dataset.inputs.names[at] for at in dataset.inputs.sentences}
    drawn = [each for each in columns if each.name not in words and _can_be_drawn(each)]
    if not drawn or len(dataset.classes or ()) > _MOST_CLASSES:
        return None
    is_plane = len(drawn) == 2 and all(each.levels is None for each in drawn)
    class_ids = dataset.target.astype(int).tolist() if dataset.classes else [0] * len(dataset)
    return DataFigure(drawn, is_plane, class_ids, dataset.classes or (), dataset.is_test.tolist())


def _with_row(column: Column, label: str, number: float) -> Column:
    if column.levels is not None:
        number = column.levels.index(label) if label in column.levels else np.nan
    return Column(column.name, np.append(column.values, number), column.levels, column.is_date)


def _can_be_drawn(column: Column) -> bool:
    return not column.is_date and len(column.levels or ()) <= _MOST_LABELS and not np.isnan(column.values).all()
