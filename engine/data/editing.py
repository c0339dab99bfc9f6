"""Edits to the data. Each returns a new data set, in which every other point stays a training or a test point."""

import math
from dataclasses import replace
from itertools import count
from string import ascii_uppercase
from typing import Any

import numpy as np

from ..arrays import Array, Flags, Floats
from ..errors import InputError
from .dataset import Dataset
from .inputs import Inputs, check_size
from .projection import Projection

MOST_DRAWN_CLASSES = 8
MOST_DRAWN_POINTS = 200_000
MOST_DRAGGED_CELLS = 1_000_000  # each move of the pointer copies them all


def edited(dataset: Dataset, values: Floats, target: Array, is_test: Flags) -> Dataset:
    """The data with these rows. Any new ones come last."""
    recipe = dataset.recipe and replace(dataset.recipe, edited=True)
    inputs = replace(dataset.inputs, values=values)
    original = dataset.original
    added = len(target) - len(dataset)
    if original and added > 0:
        original = original.with_rows_added(added)
    if dataset.other_targets and added > 0:
        dataset = replace(dataset, other_targets=dataset.other_targets.with_rows_added(added))
    return replace(dataset, inputs=inputs, target=target, is_test=is_test, recipe=recipe, original=original)


def _retyped(dataset: Dataset, row: int, *names: str) -> Dataset:
    """Note that these cells were edited, so that exports no longer use the table's text for them."""
    return replace(dataset, original=dataset.original and dataset.original.with_cells_edited(row, *names))


def _checked(places: Floats) -> Floats:
    if np.isnan(places).any():
        raise InputError("A coordinate must be a number.")
    check_size(places, ["A coordinate"] * 2)
    return places


def cannot_erase(dataset: Dataset) -> str | None:
    return "This table is too large to draw on." if dataset.inputs.values.size > MOST_DRAGGED_CELLS else None


def cannot_move(dataset: Dataset) -> str | None:
    """Why points cannot be dragged on this canvas, if they cannot."""
    projection = dataset.projection
    if projection.kind == "components":
        return "A place on the principal components does not fix a row's values. Choose two columns as the axes."
    if any(labels is not None for labels in projection.labels(dataset)):
        return "An axis shows labels, not numbers. Choose columns of numbers as the axes."
    return cannot_erase(dataset)


def cannot_draw(dataset: Dataset) -> str | None:
    """Why points cannot be added on this canvas, if they cannot."""
    if dataset.projection.is_slice(dataset):
        return f"A new row needs all {len(dataset.inputs.names):,} inputs, and the canvas shows fewer."
    return cannot_move(dataset)


def add_usual_row(dataset: Dataset, label: int = 0) -> Dataset:
    """Add a training row of medians, for the user to type over."""
    usual = label if dataset.classes else np.median(dataset.target) if len(dataset) else 0.0
    values = np.vstack([dataset.inputs.values, dataset.usual_row])
    return edited(dataset, values, np.append(dataset.target, usual), np.append(dataset.is_test, False))


def add_points(dataset: Dataset, places: Floats, label: int = 0, is_test: Flags | None = None) -> Dataset:
    """Add points at places on the canvas. By default they are training points, so that they affect the model."""
    if len(dataset) + len(places) > MOST_DRAWN_POINTS:
        raise InputError(f"A drawing can hold up to {MOST_DRAWN_POINTS:,} points.")
    rows = dataset.projection.rows_at(dataset, _checked(places))
    target = places[:, 1] if dataset.classes is None else np.full(len(places), label)
    return edited(
        dataset,
        np.vstack([dataset.inputs.values, rows.values]),
        np.concatenate([dataset.target, target]),
        np.concatenate([dataset.is_test, np.zeros(len(places), bool) if is_test is None else is_test]),
    )


def move_point(dataset: Dataset, row: int, place: tuple[float, float]) -> Dataset:
    values, target, projection = dataset.inputs.values.copy(), dataset.target.copy(), dataset.projection
    _checked(np.array([place]))
    values[row, projection.across] = place[0]
    if projection.up is None:
        target[row] = place[1]
    else:
        values[row, projection.up] = place[1]
    names = dataset.inputs.names
    up = dataset.target_name if projection.up is None else names[projection.up]
    return edited(_retyped(dataset, row, names[projection.across], up), values, target, dataset.is_test)


def set_side(dataset: Dataset, row: int, is_test: bool) -> Dataset:
    sides = dataset.is_test.copy()
    sides[row] = is_test
    return edited(dataset, dataset.inputs.values, dataset.target, sides)


def take_rows(dataset: Dataset, rows: Array) -> Dataset:
    """The data with only these rows, given as positions or as flags. Its preset and its axes are left as they are."""
    return replace(
        dataset,
        inputs=dataset.inputs.take(rows),
        target=dataset.target[rows],
        other_targets=dataset.other_targets and dataset.other_targets.take(rows),
        is_test=dataset.is_test[rows],
        original=dataset.original and dataset.original.take(rows),
    )


def erase(dataset: Dataset, rows: Any) -> Dataset:
    kept = np.ones(len(dataset), dtype=bool)
    kept[rows] = False
    if kept.all():
        return dataset
    through = dataset.projection.through
    if through is not None:
        moved = int(kept[:through].sum()) if kept[through] else None
        dataset = replace(dataset, projection=replace(dataset.projection, through=moved))
    rest = take_rows(dataset, kept)
    return edited(rest, rest.inputs.values, rest.target, rest.is_test)


def clear(dataset: Dataset) -> Dataset:
    """Remove every point. A table is replaced by an empty drawing."""
    if dataset.source is not None:
        width, classes = (1, None) if dataset.classes is None else (2, ("A", "B"))
        inputs, target = Inputs.of_numbers(np.empty((0, width))), dataset.target[:0].copy()
        blank = Dataset(inputs, target, classes, np.zeros(0, bool), "class" if classes else "y")
        projection = Projection(0, 1 if classes else None)
        return replace(blank, test_share=dataset.test_share, split_seed=dataset.split_seed, projection=projection)
    if not len(dataset):
        return dataset
    return replace(erase(dataset, slice(None)), recipe=None, exhaustive=False)


def add_class(dataset: Dataset) -> Dataset:
    classes = dataset.classes or ()
    if len(classes) >= MOST_DRAWN_CLASSES:
        raise InputError(f"A drawing can have up to {MOST_DRAWN_CLASSES} classes.")
    names = map(str, count()) if all(map(str.isdigit, classes)) else iter(ascii_uppercase)
    return replace(dataset, classes=(*classes, next(name for name in names if name not in classes)))


def tidy(places: Floats, pixel: float) -> Floats:
    """Round away the digits that are finer than a pixel, so that the arithmetic stays easy to check."""
    return np.round(places, min(max(math.ceil(-math.log10(pixel)), -100), 100)) + 0.0


def spray(generator: np.random.Generator, centre: Floats, radii: Floats, count: int) -> Floats:
    """Random places in an ellipse, denser towards its middle."""
    angles = generator.uniform(0, 2 * np.pi, count)
    reach = generator.uniform(0, 1, count) ** 0.7
    return centre + radii * reach[:, None] * np.column_stack([np.cos(angles), np.sin(angles)])


def distances(places: Floats, centre: Floats, unit: Floats) -> Floats:
    """The distance from `centre` to each place. `unit` is the length that counts as 1 on each axis."""
    offsets = (places - centre) / unit
    return np.nan_to_num(np.hypot(offsets[:, 0], offsets[:, 1]), nan=np.inf)
