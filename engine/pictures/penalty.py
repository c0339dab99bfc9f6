"""The books' picture of a penalty on two weights: its diamond or circle, touching a contour of the error.

The solution has the lowest error of all the weights whose penalty is no greater than its own. So the outline of those
weights, and the error's contour through the solution, meet there and do not cross. The intercept has no penalty, and
takes its best value for each pair of weights.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import singledispatch
from typing import Any

import numpy as np

from ..arrays import Floats
from ..data.viewport import power_of_two
from ..optimizers.descent import DescentRun
from ..pausing import chunks
from .contours import contours
from .terrain import PlotShape, Terrain, sample_heights, shades_and_lines, viewport_around

_CORNERS = 240  # of the outline; a multiple of 4, so that some are on the axes
_SCORES_AT_ONCE = 100_000


@dataclass(frozen=True, eq=False)
class ErrorSurface:
    """What a linear model tells of its error without the penalty. Parameters are whole vectors, with the intercept."""

    names: list[str]  # of the terms that the two weights multiply
    solution: Floats  # with the penalty
    unpenalised: Floats | None  # None if no one set of weights is best
    unpenalised_name: str
    with_best_intercept: Callable[[Floats], Floats]  # for each row of parameters
    errors: Callable[[Floats], Floats]  # the same
    reads_rows: bool  # whether those two take a pass over the data for each row of parameters


@singledispatch
def error_surface(run: Any) -> ErrorSurface | None:
    """A linear model's folder registers this for its run, which then has a penalty on two weights."""
    return None


@dataclass(frozen=True, eq=False)
class PenaltyTerrain(Terrain):
    """The error over the two penalised weights. All else is in places on that plane."""

    surface: ErrorSurface
    name: str  # of the penalty
    outline: Floats  # of the weights whose penalty is that of the solution
    touching: Floats  # the error's contour through the solution
    solution: Floats
    unpenalised: Floats | None

    def parameters_at(self, place: Floats) -> Floats:
        return self.surface.with_best_intercept(super().parameters_at(place)[None])[0]


def has_penalty_picture(run: Any) -> bool:
    """Whether the run is of a linear model with a penalty on just two weights. It reads only fixed attributes."""
    if error_surface.dispatch(type(run)) is error_surface.dispatch(object):
        return False
    return len(run.penalised) == 3 and bool(run.schedule.l1 or run.schedule.l2)


def penalty_terrain(run: DescentRun[Any], shape: PlotShape, seconds: float) -> PenaltyTerrain:
    """For a run that `has_penalty_picture`."""
    surface = error_surface(run)
    assert surface is not None
    positions = np.flatnonzero(run.penalised)
    directions = np.eye(3)[positions]
    solution = surface.solution[positions]
    unpenalised = None if surface.unpenalised is None else surface.unpenalised[positions]

    # Framed by what the penalty does not move, so that the picture keeps still while that is dragged.
    if unpenalised is None:
        size = power_of_two(float(np.abs(solution).max()) or 1.0)
        framed = np.array([[-size, -size], [size, size]]) * 1.3
    else:
        size = float(np.hypot(*unpenalised))
        framed = np.vstack([np.outer([-0.85, 0.85], [size, size]), unpenalised + np.outer([-0.25, 0.25], [size, size])])
    framed = np.vstack([framed, run.first().parameters[positions]])
    viewport = viewport_around((framed.min(axis=0) + framed.max(axis=0)) / 2, framed, shape, 1.05)

    def errors(places: Floats) -> Floats:
        parts = chunks(len(places), _SCORES_AT_ONCE // (len(run.inputs) if surface.reads_rows else 3))
        return np.concatenate([surface.errors(surface.with_best_intercept(places[p] @ directions)) for p in parts])

    xs, ys, heights = sample_heights(errors, viewport, seconds)
    # A bowl is a cone on a square-root scale, and a cone's contours are placed more exactly between the samples.
    level = errors(solution[None])[0]
    floor = min(heights.min(), level, level if unpenalised is None else errors(unpenalised[None])[0])
    touching = contours(xs, ys, np.sqrt(heights - floor), [np.sqrt(level - floor)])
    shades, lines = shades_and_lines(xs, ys, heights, float(np.quantile(heights, 0.97)))

    l1, l2 = run.schedule.l1, run.schedule.l2
    across, up = (f"{run.weight_name(int(i))}, of {term}" for i, term in zip(positions, surface.names, strict=True))
    return PenaltyTerrain(
        origin=np.zeros(3),
        directions=directions,
        titles=(across, up),
        caption="The error alone, with the intercept at its best.",
        viewport=viewport,
        shades=shades,
        lines=lines,
        surface=surface,
        name="elastic net" if l1 and l2 else "lasso" if l1 else "ridge",
        outline=_outline(solution, l1, l2),
        touching=touching,
        solution=solution,
        unpenalised=unpenalised,
    )


def _outline(through: Floats, l1: float, l2: float) -> Floats:
    """The closed line on which l1·Σ|w| + l2·Σw²/2 is the same as at `through`."""
    l1, l2 = l1 / (l1 + l2), l2 / (l1 + l2)
    penalty = l1 * np.abs(through).sum() + l2 * (through @ through) / 2
    if not penalty:
        return np.zeros((1, 2))
    angles = np.linspace(0, 2 * np.pi, _CORNERS + 1)
    rays = np.column_stack([np.cos(angles), np.sin(angles)])
    slopes = l1 * np.abs(rays).sum(axis=1)
    radii = 2 * penalty / (slopes + np.sqrt(slopes**2 + 2 * l2 * penalty))  # solves slope·r + l2·r²/2 = penalty
    return rays * radii[:, None]
