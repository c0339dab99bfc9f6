"""Rows and weights as pictures, for data whose inputs are pixels."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Ints
from ..data.dataset import Dataset
from ..playback.frames import Scene
from .surface import LEVELS, signed_shades

MOST_TILES = 60


@dataclass(frozen=True, eq=False)
class PixelTile:
    shades: Ints  # rows going up
    caption: str
    tip: str
    row: int | None = None
    is_test: bool = False


@dataclass(frozen=True)
class PixelGallery:
    tiles: list[PixelTile]
    count: int  # there may be more than are drawn
    signed: bool = False


def picture_of_row(dataset: Dataset, row: int) -> Ints:
    """The shades of a row whose inputs are pixels, from its palest to its darkest."""
    assert dataset.picture_shape is not None
    values = np.nan_to_num(dataset.inputs.values[row]).reshape(dataset.picture_shape)
    return ((values[::-1] - values.min()) / (np.ptp(values) or 1.0) * (LEVELS - 1)).astype(int)


def mistakes(scene: Scene) -> PixelGallery | None:
    """Pictures of the misclassified rows, with test rows first. None unless the inputs are pixels."""
    dataset, model = scene.dataset, scene.step.model
    tiles: list[PixelTile] = []
    if dataset.picture_shape is None or dataset.classes is None:
        return None
    values = dataset.inputs.values
    low, high = scene.remember(mistakes, None, lambda: (np.fmin.reduce(values, None), np.fmax.reduce(values, None)))
    for side in sorted(scene.assessment.sides, key=lambda side: side is not scene.assessment.test):
        for i in np.flatnonzero(side.wrong)[: MOST_TILES - len(tiles)]:
            row = int(side.rows[i])
            ink = np.nan_to_num((values[row] - low) / (high - low or 1.0)).reshape(dataset.picture_shape)
            actual, guess = dataset.classes[dataset.target[row]], model.class_name(model.schema.decide(side.outputs[i]))
            tested = bool(dataset.is_test[row])
            tip = f"Row {row + 1:,} ({'test' if tested else 'training'}) is {actual}, but was taken for {guess}."
            tiles.append(PixelTile((ink[::-1] * (LEVELS - 1)).astype(int), f"{actual} → {guess}", tip, row, tested))
    return PixelGallery(tiles, len(scene.assessment.wrong_rows))


def first_layer(scene: Scene) -> PixelGallery | None:
    """Pictures of each first-layer unit's weights on the prepared pixels, all on one scale."""
    shape = scene.dataset.picture_shape
    if shape is None or not scene.job.learner.weighs_inputs:
        return None
    matrix, names = scene.step.model.input_weights()
    matrix = np.nan_to_num(matrix[: shape[0] * shape[1]])
    shades = signed_shades(matrix.T[:MOST_TILES].reshape(-1, *shape), float(np.quantile(np.abs(matrix), 0.99)))
    tiles = [
        PixelTile(picture[::-1], name, f"The weight that {name} gives each pixel.")
        for picture, name in zip(shades, names, strict=False)
    ]
    return PixelGallery(tiles, len(names), signed=True)
