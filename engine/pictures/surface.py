"""The model over the canvas: a shaded plane or a curve."""

from dataclasses import dataclass, field
from time import perf_counter
from typing import Any

import numpy as np

from ..arrays import Floats, Ints
from ..core.run import Run, State
from ..core.threshold import against_threshold
from ..data.dataset import Dataset, Recipe
from ..data.grid import Grid
from ..data.presets import PRESETS
from ..data.projection import snapped
from ..data.tasks import REGRESSION
from ..data.viewport import Viewport
from ..pausing import chunks
from ..playback.frames import Scene
from .contours import contours

FULL_CELLS = 256
CURVE_CELLS = 600
_MOST_GRID_VALUES, _FEWEST_CELLS = 1_500_000, 40
LEVELS = 64  # of strength, in each colour


@dataclass(frozen=True, eq=False)
class Surface:
    viewport: Viewport
    # Rows go up. Each entry is colour · LEVELS + strength.
    shades: Ints | None = None
    signed: bool = False  # the colours are negative and positive, not the data set's classes
    line: Floats = field(default_factory=lambda: np.empty((0, 2)))  # the boundary or the curve
    cells: int = FULL_CELLS
    seconds: float = 0.0

    @property
    def out_of_view(self) -> bool:
        """Whether the whole curve is above the viewport, or the whole curve is below it."""
        heights = self.line[:, 1]
        return bool((heights > self.viewport.top).all() or (heights < self.viewport.bottom).all())


def canvas_grid(scene: Scene, viewport: Viewport, cells: int) -> tuple[Floats, Floats, Grid]:
    """The places along each side of the canvas, and their grid as the model sees it."""
    xs, ys = viewport.axes(cells)
    return xs, ys, scene.dataset.projection.grid(scene.dataset, scene.run.schema.preparation, xs, ys)


def signed_shades(values: Floats, reach: float | Floats) -> Ints:
    """Shades for positive and negative values, with full strength at ±`reach`."""
    strength = np.fmin(np.abs(values) * ((LEVELS - 1) / np.maximum(reach, 1e-300)), LEVELS - 1)
    return strength.astype(np.uint8) + (values > 0) * np.uint8(LEVELS)


def class_shades(outputs: Floats, class_ids: Ints, decisive_gap: float) -> tuple[Ints, list[Floats]]:
    """Each cell's shade, stronger where its class wins more clearly, and surfaces that are 0 on the boundaries."""
    planes = np.moveaxis(outputs, -1, 0)
    best, second = planes[0], np.full(planes[0].shape, -np.inf)
    colour = np.full(best.shape, class_ids[0] * LEVELS, dtype=np.uint16)
    for plane, class_id in zip(planes[1:], class_ids[1:], strict=True):
        colour[plane > best] = class_id * LEVELS
        best, second = np.maximum(best, plane), np.maximum(second, np.minimum(best, plane))
    strength = np.fmin((best - second) / decisive_gap, 1.0) if decisive_gap else np.full(best.shape, 0.8)
    shades = colour + (strength * (LEVELS - 1)).astype(np.uint16)
    if len(planes) == 2:
        return shades, [planes[1] - planes[0]]
    # The last class's border is all shared with the others.
    present = [k for k, class_id in enumerate(class_ids) if (colour == class_id * LEVELS).any()][:-1]
    return shades, [planes[k] - np.where(colour == class_ids[k] * LEVELS, second, best) for k in present]


def canvas_outputs(scene: Scene, viewport: Viewport, cells: int) -> tuple[Floats, Floats, Floats]:
    """The places along each side of the canvas, and the model's outputs there."""
    xs, ys = viewport.axes(cells)
    return xs, ys, plane_outputs(scene.run, scene.step.state, scene.dataset, xs, ys)


def plane_outputs(run: Run[Any, Any], state: State, dataset: Dataset, xs: Floats, ys: Floats) -> Floats:
    """The model's outputs over the canvas, shaped (ys, xs, outputs). A curve has one row.

    Of several targets, only the one on show is given.
    """
    outputs = _all_outputs(run, state, dataset, xs, ys)
    return outputs[..., [dataset.shown_target]] if dataset.other_targets else outputs


def _all_outputs(run: Run[Any, Any], state: State, dataset: Dataset, xs: Floats, ys: Floats) -> Floats:
    projection = dataset.projection
    if not projection.is_banded(dataset):
        return run.grid_outputs(state, projection.grid(dataset, run.schema.preparation, xs, ys))
    model, (places, cells) = run.model(state), distinct_places(dataset, xs, ys)
    parts = (projection.rows_at(dataset, places[part]) for part in chunks(len(places), model.rows_at_once))
    return np.concatenate([model.outputs(model.prepare(part)) for part in parts])[cells]


def distinct_places(dataset: Dataset, xs: Floats, ys: Floats) -> tuple[Floats, Ints]:
    """The places of a grid that stand for different examples, and which of them each cell has, shaped (ys, xs).

    All places in a label's band stand for the same example. A curve has one row.
    """
    projection, labels = dataset.projection, dataset.projection.labels(dataset)
    across, columns = np.unique(snapped(xs, labels[0]), return_inverse=True)
    up, rows = np.unique(snapped(ys, labels[1]) if projection.up is not None else 0 * ys, return_inverse=True)
    return _crossed(across, up), rows[: 1 if projection.shows_curve else None, None] * len(across) + columns


def _crossed(xs: Floats, ys: Floats) -> Floats:
    """Every (x, y), row by row."""
    return np.column_stack([np.tile(xs, len(ys)), np.repeat(ys, len(xs))])


def borders(xs: Floats, ys: Floats, heights: list[Floats]) -> Floats:
    """One line through the zeros of all these surfaces."""
    return np.vstack([np.empty((0, 2)), *(contours(xs, ys, height) for height in heights)])


def value_shades(values: Floats, dataset: Dataset) -> Ints:
    """Shades for a regression of two inputs, by how far each value is above or below the training mean."""
    training = dataset.target[~dataset.is_test]
    centre, spread = (training.mean(), training.std()) if len(training) else (0.0, 1.0)
    return signed_shades(np.nan_to_num(values - centre), 2 * float(spread))


def surface(scene: Scene, viewport: Viewport, coarse: int) -> Surface:
    began = perf_counter()
    run = scene.run
    if scene.dataset.projection.shows_curve:
        xs, _, outputs = canvas_outputs(scene, viewport, CURVE_CELLS)
        return Surface(viewport, line=np.column_stack([xs, outputs[0, :, 0]]))
    # Each cell of a wide table's surface costs a whole row.
    affordable = max(int(np.sqrt(_MOST_GRID_VALUES / run.prepared.shape[1])), _FEWEST_CELLS)
    cells = min(coarse if scene.hurried else FULL_CELLS, affordable)
    xs, ys, outputs = canvas_outputs(scene, viewport, cells)
    if scene.dataset.classes is None:
        shades = value_shades(outputs[..., 0], scene.dataset)
        return Surface(viewport, shades, signed=True, cells=cells, seconds=perf_counter() - began)
    outputs = against_threshold(outputs, run.schema.threshold)
    shades, heights = class_shades(outputs, run.problem.class_ids, scene.step.model.decisive_gap)
    return Surface(viewport, shades, line=borders(xs, ys, heights), cells=cells, seconds=perf_counter() - began)


def truth_line(recipe: Recipe, viewport: Viewport) -> Floats | None:
    """The curve or boundary that a preset's points were drawn around."""
    preset = PRESETS[recipe.preset]
    if preset.truth is None:
        return None
    if preset.task == REGRESSION:
        xs, _ = viewport.axes(CURVE_CELLS)
        return np.column_stack([xs, preset.truth(xs)])
    xs, ys = viewport.axes(72)
    return contours(xs, ys, preset.truth(_crossed(xs, ys), recipe.noise).reshape(len(ys), len(xs)))
