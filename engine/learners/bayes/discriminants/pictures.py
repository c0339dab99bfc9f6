"""What the discriminants draw: tilted ellipses, their matrices, and LDA's projection."""

from dataclasses import dataclass

import numpy as np

from ....arrays import Floats, Ints
from ....picking import GOLDEN, staggered
from ....playback.frames import Scene
from ..likelihoods import LOG_ROOT_TWO_PI, Bells
from ..pictures import ALONG_A_BELL, CIRCLE, bells_along, correlations
from .algorithm import DiscriminantRun
from .covariance import correlations_of, diagonals, within
from .model import DiscriminantModel

_MOST_POINTS = 2000
_MOST_INPUTS, _MOST_MATRICES = 32, 12


@bells_along.register
def _bells_along(model: DiscriminantModel, column: int) -> Bells | None:
    if model.means is None or model.covariances is None or model.schema.preparation.features[column].level is not None:
        return None
    deviations = np.broadcast_to(np.sqrt(diagonals(model.covariances)[:, column]), len(model.priors))
    return Bells(column, model.means[:, column], deviations, 0.0, not deviations.all())


@correlations.register
def _correlations(model: DiscriminantModel, across: int, up: int) -> Floats:
    assert model.covariances is not None
    return np.broadcast_to(
        correlations_of(within(model.covariances, np.array([across, up])))[:, 0, 1], len(model.priors)
    )


@dataclass(frozen=True, eq=False)
class Matrices:
    """The first few inputs of the first few covariances."""

    names: list[str]
    covariances: Floats
    correlations: Floats


def matrices(scene: Scene) -> Matrices | None:
    model = scene.step.model
    if not isinstance(model, DiscriminantModel) or model.covariances is None or not len(model.columns):
        return None
    columns = model.columns[:_MOST_INPUTS]
    shown = within(model.covariances[:_MOST_MATRICES], columns)
    return Matrices([model.schema.preparation.features[i].name for i in columns], shown, correlations_of(shown))


@dataclass(frozen=True, eq=False)
class Projected:
    """The training rows along the one or two directions that best part the classes, in deviations within a class."""

    rows: Ints  # in the data set
    labels: Ints  # positions in the model's classes
    places: Floats  # (rows, 2); with one direction, each class's rows lie in a strip under the bells
    outlines: Floats  # (classes, samples, 2): a circle at two deviations or, with one direction, prior × bell
    shares: Floats  # of the spread between the classes, for each direction
    boundary: float | None  # between two classes
    line: Floats | None  # if the canvas is the whole plane: the first direction's point at 0, and its step for 1

    @property
    def extent(self) -> tuple[float, float, float, float]:
        """Left, right, bottom and top."""
        points = np.vstack([self.places, *self.outlines])
        low, high = points.min(axis=0), points.max(axis=0)
        (left, bottom), (right, top) = low - 0.06 * (high - low), high + 0.1 * (high - low)
        return left, right, bottom, top


def projection(scene: Scene) -> Projected | None:
    """Fisher's directions: where the shared covariance is round, they are the principal axes of the means."""
    return scene.remember(projection, scene.step.index, lambda: _projection(scene))


def _projection(scene: Scene) -> Projected | None:
    run, model = scene.run, scene.step.model
    if not (isinstance(run, DiscriminantRun) and run.learner.pools and model.is_linear and len(model.columns)):
        return None
    whitener, centre = model.factors[0].whitener, model.priors @ model.means
    gaps = model.used(model.means - centre)
    _, lengths, axes = np.linalg.svd(np.sqrt(model.priors)[:, None] * gaps @ whitener.T, full_matrices=False)
    if not lengths[0] > 1e-12:
        return None
    count = min(2, len(model.priors) - 1, len(lengths))
    directions = whitener.T @ axes[:count].T
    directions *= np.where((gaps[-1] - gaps[0]) @ directions < 0, -1, 1)  # so that a small edit does not flip them
    positions, means = staggered(len(run.prepared), _MOST_POINTS), gaps @ directions
    boundary, line = None, None
    if len(means) == 2:
        low, high = means[:, 0]
        boundary = float((low + high) / 2 + np.log(model.priors[0] / model.priors[1]) / (high - low))
    canvas = scene.dataset.projection
    if len(model.columns) == len(centre) == len(canvas.columns) == 2 and not canvas.is_banded(scene.dataset):
        line = np.array([centre, directions[:, 0] / (directions[:, 0] @ directions[:, 0])])[:, canvas.columns]
    places = model.used(run.prepared[positions] - centre) @ directions
    shares = lengths[:count] ** 2 / (lengths @ lengths)
    labels = run.problem.target[positions]
    if count == 2:
        outlines = means[:, None] + 2 * CIRCLE
    else:
        heights = model.priors[:, None] * np.exp(-(ALONG_A_BELL**2) / 2 - LOG_ROOT_TWO_PI)
        outlines = np.stack([means + ALONG_A_BELL, heights], axis=-1)
        strips = (labels + 0.4 + 0.6 * (positions * GOLDEN % 1)) / len(means)
        places = np.column_stack([places, -0.4 * heights.max() * strips])
    return Projected(run.problem.rows[positions], labels, places, outlines, shares, boundary, line)
