"""The pictures that check a regression's assumptions: normal quantiles of the residuals, and each row's pull."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Floats
from ...data.viewport import Viewport
from ...explain.notice import Notice
from ...picking import leading, spaced, stride, strided_to_end
from ...pictures.cloud import MOST_IN_A_CLOUD, Cloud
from ...playback.frames import Scene
from ..linear.uncertainty.pictures import inference_at, places_across
from .inference import LeastSquaresInference

STANDARDISED = "std. residual"
COOKS_LEVELS = 0.5, 1.0
_TAIL = 100  # of the most extreme rows, which a cloud of many always shows
_PERFECT = Notice("perfect", "The fit is perfect, so no row pulls on it.")


@dataclass(frozen=True, eq=False)
class Leverage:
    cloud: Cloud  # each row at (leverage, standardised residual)
    contours: dict[float, Floats]  # by Cook's distance, its line above 0
    strongest: int  # the row of the data set with the largest Cook's distance
    place: Floats  # of that row in the cloud
    distance: float


def normal_quantiles(scene: Scene) -> Cloud:
    """The training residuals in order, against the values that normal noise would be expected to have."""
    from scipy.special import ndtri

    found, train = inference_at(scene), scene.assessment.train
    if isinstance(found, LeastSquaresInference):
        rows, values, title = found.problem.rows, found.standardised_residuals, STANDARDISED
        rows, values = rows[~np.isnan(values)], values[~np.isnan(values)]
    else:
        rows, values, title = train.rows, train.target - train.outputs[:, 0], "residual / RMSE"
        values = np.nan_to_num(values / (train.rmse or 1.0))
    count = len(rows)
    offset = 3 / 8 if count <= 10 else 1 / 2  # as in R's qqnorm
    ranks = np.arange(count)
    if count > MOST_IN_A_CLOUD:
        ranks = np.union1d(strided_to_end(count, stride(count, MOST_IN_A_CLOUD)), [ranks[:_TAIL], ranks[-_TAIL:]])
    order = np.argsort(values)[ranks]
    places = np.column_stack([ndtri((ranks + 1 - offset) / (count + 1 - 2 * offset)), values[order]])
    across, up = _reach(places[:, 0]), _reach(places[:, 1])
    return Cloud(scene.dataset, rows[order], places, ("normal quantile", title), Viewport(-across, across, -up, up))


def _reach(values: Floats) -> float:
    """In whole steps, so that an axis does not quiver while a point is dragged."""
    return float(np.ceil(np.abs(values).max(initial=2.0) + 0.2))


def leverage(scene: Scene) -> Leverage | Notice:
    found = inference_at(scene)
    if isinstance(found, Notice):
        return found
    assert isinstance(found, LeastSquaresInference)
    if not found.summary.sse:
        return _PERFECT
    # A row of leverage 1 has no residual to standardise, and is drawn at 0.
    places = np.column_stack([found.leverages, np.nan_to_num(found.standardised_residuals)])
    distances = np.nan_to_num(found.cooks_distances)
    extremes = np.concatenate([leading(distances, _TAIL), leading(found.leverages, _TAIL)])
    shown = np.union1d(spaced(len(places), MOST_IN_A_CLOUD), extremes)
    widest, up = min(2.0 ** np.ceil(np.log2(1.05 * found.leverages.max())), 1.0), _reach(places[:, 1])
    viewport = Viewport(0.0, 1.03 * widest, -up, up)
    cloud = Cloud(scene.dataset, found.problem.rows[shown], places[shown], ("leverage", STANDARDISED), viewport)
    h = np.linspace(0, widest, 81)[1:]
    contours = {d: np.column_stack([h, np.sqrt(d * len(found.weights) * (1 - h) / h)]) for d in COOKS_LEVELS}
    at = int(distances.argmax())
    return Leverage(cloud, contours, int(found.problem.rows[at]), places[at], float(distances[at]))


def curve_without_strongest(scene: Scene, viewport: Viewport) -> tuple[int, Floats] | None:
    """The row of the data set with the largest Cook's distance, and the curve that the other rows would give."""
    found, dataset = inference_at(scene), scene.dataset
    if not isinstance(found, LeastSquaresInference) or not found.summary.sse:
        return None
    at, xs = int(np.nanargmax(found.cooks_distances)), places_across(viewport)
    q = found.design.q_of(dataset.projection.rows_at(dataset, np.column_stack([xs, xs])))
    return int(found.problem.rows[at]), np.column_stack([xs, q @ found.weights_without(at)])
