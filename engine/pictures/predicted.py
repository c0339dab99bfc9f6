"""Predictions beside the truth, and for new examples."""

import numpy as np

from ..data.columns import Column
from ..data.inputs import Inputs
from ..data.viewport import Viewport
from ..evaluation.examples import predictions
from ..playback.frames import Scene
from .cloud import Cloud, predicted_rows


def against_actual(scene: Scene) -> Cloud | None:
    dataset = scene.dataset
    if dataset.classes is not None:
        return None
    rows, predicted = predicted_rows(scene)
    actual, name = dataset.target[rows], dataset.target_name
    # Framed on the truth alone, so that the axes keep still while the model learns.
    viewport = Viewport.around(np.column_stack([actual, actual]), 0.12)
    return Cloud(dataset, rows, np.column_stack([actual, predicted]), (f"actual {name}", "predicted"), viewport)


def example_predictions(
    scene: Scene, inputs: Inputs, first: int, count: int
) -> tuple[Inputs, int, list[Column]] | None:
    """The predictions for `count` examples from `first`, after the inputs and position that they are for."""
    if inputs.names != scene.dataset.inputs.names or first >= len(inputs):
        return None
    return inputs, first, predictions(scene.step.model, inputs.take(slice(first, first + count)), scene.dataset)
