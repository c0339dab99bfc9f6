"""The cost over a plane of parameters: a run's two, or a slice through the two main directions of its path."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ..arrays import Floats, Ints
from ..core.run import WeightedRun
from ..data.viewport import Viewport
from ..explain.notation import counted
from ..pausing import chunks, work_time
from .contours import contours
from .surface import LEVELS

MOST_NUMBERS = 4_000_000  # in the sets of weights that are held at once
SECONDS = 0.25  # to spend on the costs
_FEWEST_CELLS, _MOST_CELLS = 8, 160  # along a side
_CELLS_WORTH_WAITING_FOR, _QUICK_SECONDS = 56, 0.02  # a finer grid is used only if it takes no longer than this


class PlotShape(NamedTuple):
    aspect: float  # width over height
    covered: float = 0.0  # the share of the width, on the right, that a key is drawn on


@dataclass(frozen=True, eq=False)
class Terrain:
    """The cost over a plane of parameters, as shades and contour lines."""

    origin: Floats
    directions: Floats  # (2, parameters)
    titles: tuple[str, str]
    caption: str
    viewport: Viewport
    shades: Ints  # rows go up; stronger is costlier
    lines: Floats

    def place_of(self, parameters: Floats) -> Floats:
        return (parameters - self.origin) @ self.directions.T

    def parameters_at(self, place: Floats) -> Floats:
        return self.origin + place @ self.directions


def sample_terrain(
    run: WeightedRun[Any, Any], routes: Sequence[tuple[Floats, Floats]], shape: PlotShape, seconds: float = SECONDS
) -> Terrain:
    """The run's cost around paths, each shaped (steps, parameters) and given with the losses along it."""
    # A run that diverges is framed by its beginning, and among others by no more than its way down.
    growth, always_framed = (10, 2) if len(routes) == 1 else (1.5, 1)
    ordered = sorted(routes, key=lambda route: -np.nan_to_num(route[1][-1], nan=np.inf))  # the lowest end comes last
    framed = np.vstack(
        [
            path[(losses <= max(growth * losses[0], 1)) | (np.arange(len(path)) < always_framed)]
            for path, losses in ordered
        ]
    )
    size = framed.shape[1]
    runs, whose = ("run", "the run's") if len(routes) == 1 else ("runs", "the runs'")

    directions: Floats
    if size == 2:
        origin, directions, titles = np.zeros(2), np.eye(2), (run.weight_name(0), run.weight_name(1))
        scaled = not run.schema.preparation.scaling.is_identity
        caption = "The weights act on the standardised input." if scaled else "The cost of every pair of weights."
    else:
        origin = framed[-1]
        titles = f"main direction of the {runs}", "second direction"
        directions, share = _main_directions(framed - origin)
        caption = f"A slice of {counted(size, 'weight')}, holding {share:.0%} of {whose} movement."
    places = (framed - origin) @ directions.T
    middle = (places.min(axis=0) + places.max(axis=0)) / 2
    if len(routes) == 1:  # show the far side of the bowl too
        middle = (middle + places[-1]) / 2
    viewport = viewport_around(middle, places, shape, 1.3 if len(routes) == 1 else 1.2)

    def costs(places: Floats) -> Floats:
        parts = chunks(len(places), min(MOST_NUMBERS // 10 // size, 4096))
        return np.concatenate([run.costs(origin + places[some] @ directions) for some in parts])

    xs, ys, heights = sample_heights(costs, viewport, seconds)
    floor, rim = heights.min(), float(np.quantile(heights, 0.97))
    start = ordered[-1][1][0]
    if len(routes) > 1 and start > floor:  # far walls would leave all the paths on what looks like a flat floor
        rim = min(rim, floor + 6 * (start - floor))
    return Terrain(origin, directions, titles, caption, viewport, *shades_and_lines(xs, ys, heights, rim))


def viewport_around(middle: Floats, places: Floats, shape: PlotShape, room: float) -> Viewport:
    """A viewport whose uncovered part has this middle, and is `room` times as large as the places need."""
    aspect = (shape.aspect or 1.0) * (1 - shape.covered)
    high = room * float((np.abs(places - middle) / (aspect, 1)).max()) or 1.0
    left = middle[0] - high * aspect
    return Viewport(left, left + 2 * high * aspect / (1 - shape.covered), middle[1] - high, middle[1] + high)


def sample_heights(
    height_at: Callable[[Floats], Floats], viewport: Viewport, seconds: float
) -> tuple[Floats, Floats, Floats]:
    """The xs, ys and heights of a grid that is as fine as the time allows. `height_at` takes many places at once."""

    def sample(cells: int) -> tuple[Floats, Floats, Floats]:
        xs, ys = viewport.axes(cells)
        heights = height_at(np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2))
        return xs, ys, np.nan_to_num(heights, nan=1e300, posinf=1e300).reshape(cells, cells)

    def cells_a_second(cells: int) -> float:
        began = work_time()
        sample(cells)
        return cells**2 / (work_time() - began + 1e-9)

    speed = cells_a_second(4)
    if speed * seconds > 16**2:  # so small a trial may have been mostly overhead
        speed = cells_a_second(16)
    cells = max(min(np.sqrt(speed * seconds), _CELLS_WORTH_WAITING_FOR), np.sqrt(speed * min(seconds, _QUICK_SECONDS)))
    return sample(int(np.clip(cells, _FEWEST_CELLS, _MOST_CELLS)))


def shades_and_lines(xs: Floats, ys: Floats, heights: Floats, rim: float) -> tuple[Ints, Floats]:
    """For heights up to `rim`. They are on a square-root scale, on which a bowl's rings are evenly spaced."""
    floor = heights.min()
    depth = np.sqrt(np.clip((heights - floor) / (rim - floor or 1.0), 0, 1))
    return (depth * (LEVELS - 1)).astype(np.uint8), contours(xs, ys, depth, np.arange(1, 10) / 10)


def _main_directions(offsets: Floats) -> tuple[Floats, float]:
    """The two directions that hold most of these offsets, and their share."""
    padded = np.vstack([offsets, np.zeros((2, offsets.shape[1]))])
    _, sizes, directions = np.linalg.svd(padded, full_matrices=False)
    directions = np.vstack([directions, np.zeros(offsets.shape[1])])[:2]
    directions *= np.where(directions @ offsets[0] > 0, -1.0, 1.0)[:, None]  # the run goes left to right
    squares = np.square(sizes / sizes[0]) if sizes.any() else np.ones(1)  # scaled first, or they may underflow
    return directions, float(squares[:2].sum() / squares.sum())
