"""A scatter plot of a data set's rows, with other axes than those of the canvas."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints
from ..data.dataset import Dataset
from ..data.viewport import Viewport
from ..picking import stride
from ..playback.frames import Scene

MOST_IN_A_CLOUD = 2000


@dataclass(frozen=True, eq=False)
class Cloud:
    dataset: Dataset
    rows: Ints
    places: Floats  # (rows, 2)
    titles: tuple[str, str]
    viewport: Viewport


def predicted_rows(scene: Scene) -> tuple[Ints, Floats]:
    """As many training and test rows as a cloud holds, with a regression's prediction for each."""
    sides, every = scene.assessment.sides, stride(len(scene.dataset), MOST_IN_A_CLOUD)
    rows = np.concatenate([side.rows[::every] for side in sides])
    return rows, np.concatenate([side.outputs[::every, 0] for side in sides])
