"""The projection of a data set onto the two axes of the canvas."""

from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Literal

import numpy as np

from ..arrays import Floats
from ..explain.notation import percent
from .filling import usual_value
from .grid import Grid
from .inputs import Inputs, Levels
from .preparation import Preparation
from .viewport import Viewport

if TYPE_CHECKING:
    from .dataset import Dataset

_SPREAD = 0.6  # of the band that a label has on an axis
_NUMBER_SPREAD = 0.4  # of the step between such values as 1, 2 and 3
_FEW_VALUES, _CROWDED_ROWS = 12, 10  # at most so many values, with at least so many rows each
_STRIDES = 0.7548776662466927, 0.5698402909980532  # their multiples fill a square evenly


@dataclass(frozen=True)
class Projection:
    """What the canvas's axes show: two inputs, one input and the target, or two principal components.

    One input with classes on the upright axis is a "strip". Inputs that are not shown are held at their training
    medians, or at the values of the row `through`. Where there are sentences, the components are of their word counts.

    With `rows`, the canvas shows the Rows picture instead, and these axes serve only the learners' small pictures.
    """

    across: int = 0
    up: int | None = 1
    kind: Literal["columns", "strip", "components"] = "columns"
    through: int | None = None
    rows: bool = False
    colour: str | None = field(default=None, compare=False)  # the column that colours the dots of Rows; it moves none

    @property
    def shows_curve(self) -> bool:
        return self.up is None and self.kind == "columns"

    @property
    def columns(self) -> tuple[int, ...]:
        """The inputs that have an axis of their own."""
        return () if self.kind == "components" else (self.across,) if self.up is None else (self.across, self.up)

    def is_slice(self, dataset: "Dataset") -> bool:
        """Whether the data has inputs that the canvas does not show."""
        return len(dataset.inputs.names) > (len(self.columns) or 2) or bool(dataset.inputs.sentences)

    def shows_words(self, dataset: "Dataset") -> bool:
        return self.kind == "components" and bool(dataset.inputs.sentences)

    def is_banded(self, dataset: "Dataset") -> bool:
        """Whether an axis shows labels, or numbers whose logarithm is taken.

        The canvas is then not a plane in the space of prepared inputs.
        """
        return not all(dataset.inputs.plain_numbers[column] for column in self.columns)

    def titles(self, dataset: "Dataset") -> tuple[str, str]:
        if self.shows_words(dataset):
            first, second = map(percent, dataset.word_components.components.shares)
            return f"first component of the word counts ({first})", f"second component of the word counts ({second})"
        if self.kind == "components":
            first, second = map(percent, dataset.components.shares)
            return f"first principal component ({first})", f"second principal component ({second})"
        names = dataset.inputs.names
        return names[self.across], dataset.target_name if self.up is None else names[self.up]

    def labels(self, dataset: "Dataset") -> tuple[tuple[str, ...] | None, tuple[str, ...] | None]:
        """For each axis that shows text, the labels at 0, 1, 2…"""
        if self.kind == "components":
            return None, None
        inputs = dataset.inputs
        return inputs.labels(self.across), dataset.classes if self.up is None else inputs.labels(self.up)

    def coordinates(self, dataset: "Dataset") -> Floats:
        """Where each row is drawn. Rows are jittered, as `spread` says, so that they do not hide each other."""
        places = self.places_of(dataset, dataset.inputs.values, dataset.target)
        widths = self.spread(dataset, places)
        if widths.any():
            places += ((np.arange(len(places))[:, None] * _STRIDES + 0.5) % 1 - 0.5) * widths
        return places

    def spread(self, dataset: "Dataset", places: Floats) -> Floats:
        """How widely each row may stray on each axis: over a label's band, or about one of a few numbers.

        Numbers stay exact where their distance from the model's lines means something: in a regression, and
        wherever the canvas is the whole plane of the inputs.
        """
        widths = np.zeros_like(places)
        labels = self.labels(dataset)
        is_loose = self.kind != "components" and (self.is_slice(dataset) or labels != (None, None))
        for axis in range(2):
            if labels[axis] is not None:
                widths[:, axis] = _SPREAD
            elif is_loose and dataset.classes is not None:
                widths[:, axis] = _NUMBER_SPREAD * _steps(places[:, axis])
        return widths

    def with_room_to_spread(self, dataset: "Dataset", viewport: Viewport) -> Viewport:
        """A saved viewport that holds every row, widened if spreading equal numbers would hide some.

        Version 1 drew such numbers exactly, so its files leave no room for that.
        """
        places = self.places_of(dataset, dataset.inputs.values, dataset.target)
        drawn = np.where([labels is None for labels in self.labels(dataset)], dataset.coordinates, places)
        if not viewport.holds(places) or viewport.holds(drawn):
            return viewport
        ends = np.array([viewport, Viewport.around(drawn)])
        (left, _, bottom, _), (_, right, _, top) = ends.min(axis=0).tolist(), ends.max(axis=0).tolist()
        return Viewport(left, right, bottom, top)

    def places_of(
        self, dataset: "Dataset", values: Floats, heights: Floats, levels: tuple[Levels, ...] | None = None
    ) -> Floats:
        """The exact places of rows on the canvas. `heights` are used where an axis shows the target.

        A missing value lies on the missing label, or at the value that is filled in for it.
        Rows with sentences of their own need their `levels`.
        """
        if self.shows_words(dataset):
            inputs = dataset.inputs
            return dataset.word_components.places(replace(inputs, values=values, levels=levels or inputs.levels))
        if self.kind == "components":
            return dataset.components.places(values)
        places = np.column_stack([values[:, self.across], heights if self.up is None else values[:, self.up]])
        for axis, column in enumerate(self.columns):
            if (gaps := np.isnan(places[:, axis])).any():
                training, own = dataset.inputs.values[~dataset.is_test, column], dataset.inputs.gap_code(column)
                places[gaps, axis] = (
                    usual_value(training, dataset.inputs.treatment(column).gaps) if own is None else own
                )
        return places

    def anchor(self, dataset: "Dataset") -> Floats:
        """The row that the canvas passes through."""
        if self.kind != "components" and not self.is_slice(dataset) and not self.is_banded(dataset):
            return np.zeros(len(dataset.inputs.names))
        if self.through is None:
            return dataset.usual_row
        row = dataset.inputs.values[self.through]
        filled = [dataset.inputs.gap_code(column) is None for column in range(len(row))]
        return np.where(np.isnan(row) & filled, dataset.usual_row, row)

    def rows_at(self, dataset: "Dataset", places: Floats) -> Inputs:
        """The examples that places on the canvas, shaped (places, 2), stand for."""
        inputs, anchor = dataset.inputs, self.anchor(dataset)
        values = np.tile(anchor, (len(places), 1))
        if self.shows_words(dataset):
            return dataset.word_components.with_sentences_at(replace(inputs, values=values), places)
        if self.kind == "components":
            values += (places - dataset.components.places(anchor[None])) @ dataset.components.directions
        for axis, column in enumerate(self.columns):
            values[:, column] = snapped(places[:, axis], inputs.labels(column))
            if (own := inputs.gap_code(column)) is not None:
                values[values[:, column] == own, column] = np.nan
        return Inputs(inputs.names, values, inputs.levels, inputs.named)

    def grid(self, dataset: "Dataset", preparation: Preparation, xs: Floats, ys: Floats) -> Grid:
        """A grid over the canvas, as a model with this preparation sees it. A text axis stays at its first label."""
        centre, scale = preparation.scaling.centre, preparation.scaling.scale
        base = preparation.apply(self.rows_at(dataset, np.zeros((1, 2))))[0]
        ys = np.zeros(1) if self.shows_curve else ys
        if self.shows_words(dataset):
            means, across, up = dataset.word_components.plane(preparation)
            is_word = [feature.is_word for feature in preparation.features]
            return Grid(np.where(is_word, (means - centre) / scale, base), across / scale, up / scale, xs, ys)
        if self.kind == "components" or self.is_banded(dataset):
            directions: Floats = np.zeros((2, len(dataset.inputs.names)))
            if self.kind == "components":
                directions = dataset.components.directions
            else:
                directions[range(len(self.columns)), self.columns] = 1.0
            numeric = [feature.level is None for feature in preparation.features]
            across, up = directions[:, preparation.feature_origins] * numeric / scale
            steps = [xs, ys]
            for each in preparation.derivation.logarithms if preparation.derivation else ():
                if each.position in self.columns:
                    axis = self.columns.index(each.position)
                    steps[axis] = each.apply(steps[axis]) - each.apply(np.zeros(1))
            return Grid(base, across, up, steps[0], steps[1])
        first = preparation.feature_of(self.across)
        second = None if self.up is None else preparation.feature_of(self.up)
        heights = ys if second is None else (ys - centre[second]) / scale[second]
        return Grid.along(base, (first, second), (xs - centre[first]) / scale[first], heights)


def _steps(values: Floats) -> Floats:
    """If nearly all rows share a few values, such as 1, 2 and 3: the step between those, for each row on a step.

    Any other row gets 0, so one that is dragged away lies where it was put, and moves no other.
    """
    levels, counts = np.unique(values, return_counts=True)
    crowded = counts >= max(_CROWDED_ROWS, len(values) / 200)
    if not 1 < crowded.sum() <= _FEW_VALUES or counts[crowded].sum() < 0.9 * len(values):
        return np.zeros(len(values))
    step = np.diff(levels[crowded]).min()
    multiples = (values - levels[crowded][0]) / step
    return np.where(np.isin(values, levels[crowded]) | (multiples == np.round(multiples)), step, 0.0)


def snapped(values: Floats, labels: tuple[str, ...] | None) -> Floats:
    """The position of the nearest label for each value, or the values themselves on an axis of numbers."""
    return values if labels is None else np.clip(np.round(values), 0, len(labels) - 1)
