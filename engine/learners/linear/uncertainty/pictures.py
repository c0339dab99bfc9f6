"""What the window asks about a fit's uncertainty: the table, and bands on the canvas."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ....arrays import Floats
from ....data.viewport import Viewport
from ....explain.explanation import Explanation
from ....explain.expression import Mark
from ....explain.notice import Notice
from ....pausing import chunks
from ....pictures.contours import contours
from ....pictures.surface import distinct_places
from ....playback.frames import Scene
from .inference import Inference
from .refusal import NoSummary
from .summary import LeastSquaresSummary

BAND_CELLS = 200
_PLANE_CELLS, _HURRIED_PLANE_CELLS = 128, 64


@dataclass(frozen=True)
class ShownSummary:
    """A summary as text, so that the window has nothing to work out."""

    table: list[list[str]]
    excludes_zero: list[bool]  # for each coefficient's interval
    overall: list[str]
    remarks: list[str]


@dataclass(frozen=True, eq=False)
class Bands:
    """Each is shaped (2, places, 2): its lower edge, and its upper one. One that was not asked for is None."""

    confidence: Floats | None
    prediction: Floats | None


@dataclass(frozen=True, eq=False)
class BoundaryBand:
    """Where the confidence interval of the probability holds ½, so that the boundary might pass there."""

    viewport: Viewport
    cover: Floats  # the share of each cell; rows go up
    edges: Floats


def inference_at(scene: Scene) -> Inference[Any] | Notice:
    """The uncertainty of the model at the playhead, or why it has none."""

    def infer() -> Inference[Any] | Notice:
        try:
            return scene.step.model.inference(per_year=True)
        except NoSummary as refusal:
            return refusal.reason

    if not scene.run.ended(scene.step.state):
        return infer()  # which is quick, and must not push the end's answer out of the memory
    return scene.remember(inference_at, scene.step.index, infer)


def shown_summary(scene: Scene) -> ShownSummary | Notice:
    found = inference_at(scene)
    if isinstance(found, Notice):
        return found
    summary = found.summary
    clear = (summary.p_values < 1 - summary.level).tolist()
    return ShownSummary(summary.table(), clear, summary.overall(), summary.remarks())


def summary_working(
    explain: Callable[[Any, Mark | None], Explanation], scene: Scene, focus: Mark | None
) -> tuple[str, Explanation] | None:
    """With a learner's own `explain`, this is the `PageWorking` of its table."""
    found = inference_at(scene)
    return None if isinstance(found, Notice) else ("THE STANDARD ERRORS", explain(found, focus))


def _scores_over(scene: Scene, inference: Inference[Any], xs: Floats, ys: Floats) -> tuple[Floats, Floats]:
    """The score and its standard error over the canvas, each shaped (ys, xs). A curve has one row."""
    dataset = scene.dataset
    places, cells = distinct_places(dataset, xs, ys)
    parts = [
        inference.scores_at(dataset.projection.rows_at(dataset, places[part]))
        for part in chunks(len(places), inference.design.rows_at_once)
    ]
    scores, errors = np.concatenate(parts, axis=1)
    return scores[cells], errors[cells]


def places_across(viewport: Viewport) -> Floats:
    return np.linspace(viewport.left, viewport.right, BAND_CELLS)


def bands(scene: Scene, viewport: Viewport, confidence: bool, prediction: bool) -> Bands | Notice:
    """Round a least-squares curve: for the true mean of y at each x, and for one new y."""
    found = inference_at(scene)
    if isinstance(found, Notice):
        return found
    summary, xs = found.summary, places_across(viewport)
    assert isinstance(summary, LeastSquaresSummary)
    (curve,), (errors,) = _scores_over(scene, found, xs, np.zeros(1))

    def edges(error: Floats) -> Floats:
        return np.stack([np.column_stack([xs, curve + side * summary.critical_value * error]) for side in (-1, 1)])

    return Bands(edges(errors) if confidence else None, edges(np.hypot(errors, summary.s)) if prediction else None)


def boundary_band(scene: Scene, viewport: Viewport) -> BoundaryBand | Notice:
    found = inference_at(scene)
    if isinstance(found, Notice):
        return found
    xs, ys = viewport.axes(_HURRIED_PLANE_CELLS if scene.hurried else _PLANE_CELLS)
    scores, errors = _scores_over(scene, found, xs, ys)
    ratios = np.nan_to_num(scores / (found.summary.critical_value * errors))
    # A cell at the edge is partly covered, which keeps the edge smooth when the grid is enlarged.
    per_cell = np.hypot(*np.gradient(ratios)) + 1e-12
    cover = np.clip(0.5 + (1 - np.abs(ratios)) / per_cell, 0, 1)
    return BoundaryBand(viewport, cover, contours(xs, ys, ratios, [-1.0, 1.0]))
