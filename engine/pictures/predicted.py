"""The predictions for new examples."""

from ..data.columns import Column
from ..data.inputs import Inputs
from ..evaluation.examples import predictions
from ..playback.frames import Scene


def example_predictions(
    scene: Scene, inputs: Inputs, first: int, count: int
) -> tuple[Inputs, int, list[Column]] | None:
    """The predictions for `count` examples from `first`, after the inputs and position that they are for."""
    if inputs.names != scene.dataset.inputs.names or first >= len(inputs):
        return None
    return inputs, first, predictions(scene.step.model, inputs.take(slice(first, first + count)), scene.dataset)
