"""The weights that a run began with, wherever its playhead is."""

from ..arrays import Floats
from .frames import Scene


def first_weights(scene: Scene) -> Floats:
    return scene.remember(first_weights, None, lambda: scene.run.weights(scene.timeline.state(0)))
