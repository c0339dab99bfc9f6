"""The answer to "Why?" at a place on the canvas, or for a whole row."""

from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Floats
from ..data.columns import input_column
from ..data.dataset import Dataset
from ..data.inputs import Inputs
from ..data.labels import MISSING_LABEL
from ..explain.explanation import Explanation
from ..explain.notation import digits_within, figure
from ..playback.frames import Scene

_MOST_PREPARATION_LINES = 24
_DIGITS_OF_A_ROW = 12


class Query(tuple[float, float]):
    """A place that stands for a whole example, with the values that the canvas does not show.

    It goes wherever a place does. Two are equal only if they are the same object.
    """

    example: Inputs
    name: str
    row: int | None  # if the example is one of the data set's

    @classmethod
    def of_row(cls, dataset: Dataset, row: int) -> "Query":
        query = cls(dataset.coordinates[row].tolist())
        query.example, query.name, query.row = dataset.inputs.take([row]), f"row {row + 1:,}", row
        return query

    @classmethod
    def of_example(cls, dataset: Dataset, example: Inputs, name: str) -> "Query":
        query = cls(dataset.projection.places_of(dataset, example.values, np.zeros(1), example.levels)[0].tolist())
        query.example, query.name, query.row = example, name, None
        return query

    def __eq__(self, other: object) -> bool:
        return self is other

    def __ne__(self, other: object) -> bool:
        return self is not other

    def __hash__(self) -> int:
        return id(self)


@dataclass(frozen=True, eq=False)
class Why:
    place: tuple[float, float]  # on a curve, its height is the prediction
    prepared: Floats
    explanation: Explanation
    heading: str
    output: float  # the last class's probability or score, or the prediction of the target on show


def example_at(scene: Scene, place: tuple[float, float]) -> Inputs:
    """The one row that a place asks about."""
    dataset = scene.dataset
    if isinstance(place, Query) and place.example.names == dataset.inputs.names:
        return place.example
    return dataset.projection.rows_at(dataset, np.array([place]))


def why(scene: Scene, place: tuple[float, float]) -> Why:
    model, row = scene.step.model, example_at(scene, place)
    heading = _heading(scene.dataset, place, row) + _verdict(scene, place)
    if scene.dataset.projection.shows_curve:
        place = place[0], float(model.predict(row).flat[scene.dataset.shown_target])
    lines, reason = model.explain_in_parts(row, _MOST_PREPARATION_LINES)
    prepared = model.prepare(row)
    output = float(model.outputs(prepared)[0, -1 if scene.dataset.classes else scene.dataset.shown_target])
    return Why(place, prepared[0], replace(reason, formulas=(*lines, *reason.formulas)), heading, output)


def _verdict(scene: Scene, place: tuple[float, float]) -> str:
    """At one of the data's own points: its true class, and whether the model has it right."""
    dataset = scene.dataset
    if isinstance(place, Query):
        rows = [] if place.row is None or place.row >= len(dataset) else [place.row]
    else:
        rows = [] if dataset.source else np.flatnonzero((dataset.coordinates == place).all(axis=1)).tolist()
    if dataset.classes is None or len(rows) != 1:
        return ""
    verdict = "wrong" if rows[0] in scene.assessment.wrong_rows else "right"
    return f".  Its true class is {dataset.classes[dataset.target[rows[0]]][:40]}, so the model is {verdict}."


def _digits_of_a_click(dataset: Dataset, position: int, value: float) -> int:
    values = dataset.inputs.values[:, position]
    spread = np.fmax.reduce(values, initial=value) - np.fmin.reduce(values, initial=value)
    return digits_within(value, spread / 1000, 6)


def _heading(dataset: Dataset, place: tuple[float, float], row: Inputs) -> str:
    projection, parts = dataset.projection, []
    for position in projection.columns:
        column = input_column(row, position, dataset.dates)
        value = column.values[0]
        gap = MISSING_LABEL if column.levels else "–"
        # A row's value is given as it was typed. A click is only as exact as a pixel.
        digits = _DIGITS_OF_A_ROW if isinstance(place, Query) else _digits_of_a_click(dataset, position, value)
        text = figure(value, digits) if column.kind == "number" else column.spell(value) or gap
        parts.append(f"{column.name[:40]} = {text[:40]}")
    where = ",  ".join(parts) or f"({figure(place[0])}, {figure(place[1])}) on the components"
    if not projection.is_slice(dataset):
        return f"WHY, AT   {where}"
    if isinstance(place, Query):
        whole = f"{len(row.names):,} inputs" if len(row.names) > 1 else "words"  # only sentences make a slice of one
        return f"WHY, FOR   {place.name}, with all its {whole}"
    return f"WHY, AT   {where},  on the slice"
