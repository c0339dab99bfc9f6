"""What the regression's tab draws."""

import numpy as np

from ...arrays import Floats
from ...core.squares import SumsOfSquares
from ...data.viewport import Viewport, power_of_two
from ...pictures.cloud import Cloud, predicted_rows
from ...pictures.surface import CURVE_CELLS
from ...playback.frames import Scene
from .algorithm import RegressionRun
from .settings import Regression

MOST_GRIPS = 4
COMPARED_DEGREES = {1: "linear", 2: "quadratic", 3: "cubic"}


def sums(scene: Scene) -> tuple[SumsOfSquares, SumsOfSquares | None]:
    """For the training rows and for the test rows."""
    train, test = scene.assessment.train, scene.assessment.test
    return train.sums, test.sums if len(test.rows) else None


def _curve(scene: Scene, run: RegressionRun, viewport: Viewport) -> Floats:
    xs, ys = viewport.axes(CURVE_CELLS)
    grid = scene.dataset.projection.grid(scene.dataset, run.schema.preparation, xs, ys)
    return np.column_stack([xs, run.model_at(run.best_weights).grid_outputs(grid)[0, :, 0]])


def exact_curve(scene: Scene, viewport: Viewport) -> Floats | None:
    """Where descent is heading."""
    run = scene.run
    assert isinstance(run, RegressionRun)
    return scene.remember(exact_curve, viewport, lambda: _curve(scene, run, viewport)) if run.descends else None


def compared_curves(scene: Scene, viewport: Viewport) -> dict[int, Floats]:
    def fit_each() -> dict[int, Floats]:
        runs = {
            degree: RegressionRun(Regression(degree=degree), scene.run.problem, None) for degree in COMPARED_DEGREES
        }
        return {degree: _curve(scene, run, viewport) for degree, run in runs.items()}

    return scene.remember(compared_curves, viewport, fit_each) if scene.dataset.inputs.is_one_number else {}


def grips(scene: Scene) -> Floats:
    """Places on the curve, as many as it has weights, by which it can be dragged."""
    run = scene.run
    assert isinstance(run, RegressionRun)
    x = scene.dataset.coordinates[run.problem.rows, 0]
    count = len(run.penalised)
    if not scene.dataset.inputs.is_one_number or count > MOST_GRIPS or not np.nanmax(x) > np.nanmin(x):
        return np.empty((0, 2))
    xs = np.nanmin(x) + (np.nanmax(x) - np.nanmin(x)) * (
        np.linspace(0.09, 0.91, count) if count > 1 else np.full(1, 0.49)
    )
    return np.column_stack([xs, scene.step.model.predict(xs)])


def residuals(scene: Scene) -> Cloud:
    """Against x for one input, else against the prediction."""
    dataset, (rows, predicted) = scene.dataset, predicted_rows(scene)
    actual = dataset.target[rows]
    by_input = dataset.inputs.is_one_number and not dataset.dates
    across = dataset.coordinates[rows, 0] if by_input else predicted
    reach = power_of_two(max(np.abs(actual - predicted).max(), 1e-9 * np.abs(actual).max()))
    frame = np.column_stack([across if by_input else actual, np.resize([-reach, reach], len(rows))])
    titles = dataset.projection.titles(dataset)[0] if by_input else "prediction ŷ", "residual y − ŷ"
    return Cloud(dataset, rows, np.column_stack([across, actual - predicted]), titles, Viewport.around(frame, 0.04))
