"""Small pictures of fitted models, over the training rows."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..arrays import Floats, Ints
from ..core.run import Run, State
from ..core.threshold import against_threshold
from ..data.dataset import Dataset
from ..data.viewport import Viewport
from ..pausing import pause_point
from ..picking import staggered
from ..pictures.surface import Surface, borders, class_shades, plane_outputs, signed_shades

_CELLS, _CURVE_CELLS, _MOST_POINTS = 80, 240, 300


@dataclass(frozen=True, eq=False)
class Thumbnail:
    surface: Surface
    places: Floats  # of the training rows, or a sample of them
    class_ids: Ints | None


class ThumbnailFrame:
    """Pictures models as the canvas would for this data set, all in one frame."""

    def __init__(self, dataset: Dataset) -> None:
        self._dataset, self._projection = dataset, dataset.projection
        self.viewport = Viewport.around(dataset.coordinates[~dataset.is_test])
        self._curve = self._projection.shows_curve
        self._xs, self._ys = self.viewport.axes(_CURVE_CELLS if self._curve else _CELLS)

    def points(self, dataset: Dataset) -> tuple[Floats, Ints | None]:
        """The training rows of this data set, or of a part of it."""
        rows = np.flatnonzero(~dataset.is_test)
        rows = rows[staggered(len(rows), _MOST_POINTS)]
        if dataset is self._dataset:
            places = dataset.coordinates[rows]
        else:
            places = self._projection.places_of(self._dataset, dataset.inputs.values[rows], dataset.target[rows])
        return places, None if dataset.classes is None else dataset.target[rows]

    def outputs(self, run: Run[Any, Any], state: State) -> Floats:
        pause_point()
        with np.errstate(all="ignore"):
            outputs = plane_outputs(run, state, self._dataset, self._xs, self._ys)
        return against_threshold(outputs, run.schema.threshold)

    def surface(self, outputs: Floats, class_ids: Ints, decisive_gap: float) -> Surface:
        xs, ys = self._xs, self._ys
        if self._curve:
            return Surface(self.viewport, line=np.column_stack([xs, outputs[0, :, 0]]))
        with np.errstate(all="ignore"):
            if self._dataset.classes is not None:
                shades, heights = class_shades(outputs, class_ids, decisive_gap)
            else:  # above or below the mean target
                target = self._dataset.target[~self._dataset.is_test]
                heights = [outputs[..., 0] - target.mean()]
                shades = signed_shades(heights[0], 2 * target.std())
        line = borders(xs, ys, heights)
        return Surface(self.viewport, shades, signed=self._dataset.classes is None, line=line, cells=_CELLS)

    def thumbnail(self, run: Run[Any, Any], state: State, dataset: Dataset) -> Thumbnail:
        surface = self.surface(self.outputs(run, state), run.problem.class_ids, run.model(state).decisive_gap)
        return Thumbnail(surface, *self.points(dataset))
