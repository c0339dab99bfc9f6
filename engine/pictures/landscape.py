"""The cost landscape around a run's path: over its two parameters, or on a slice through its two main directions."""

from collections.abc import Sequence
from dataclasses import dataclass
from time import perf_counter
from typing import Any

import numpy as np

from ..arrays import Floats, Ints
from ..core.run import WeightedRun
from ..data.viewport import Viewport
from ..explain.notation import counted
from ..optimizers.descent import DescentRun
from ..pausing import pause_point
from ..picking import stride, strided_to_end
from ..playback.frames import Scene
from .contours import contours
from .surface import LEVELS

_SECONDS = 0.25  # to spend on the costs
_MOST_NUMBERS = 4_000_000  # in the sampled path
_MOST_TRUE_STEPS, _MOST_WHILE_MOVING = 200, 24
_REPLAY_WORK = 20_000_000  # rows times parameters, for the true steps of one picture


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


@dataclass(frozen=True, eq=False)
class Landscape(Terrain):
    """A terrain with one run's path."""

    steps: Ints
    path: Floats  # (steps, 2)
    losses: Floats  # on the training rows, at those steps


@dataclass(frozen=True, eq=False)
class LandscapePosition:
    """The playhead's place in a landscape."""

    landscape: Landscape
    path: Floats  # the sampled steps so far, ending here
    losses: Floats  # along it
    trail: Floats  # each of the latest steps, ending here; the whole path if the samples leave none out
    lead_in: Floats  # the sampled steps before the trail, ending where it begins
    cost: float  # what the terrain's heights measure, for the weights here
    cost_name: str
    downhill: Floats | None  # minus the gradient that the next step uses
    batch: int | None  # the rows of that gradient, unless it is of them all


def walk(scene: Scene, aspect: float) -> LandscapePosition | None:
    """The playhead's place in the landscape, for a plot of this `aspect`. None until the run's path is known."""
    run = scene.run
    assert isinstance(run, WeightedRun)
    if scene.settled:
        scene.remember(walk, (scene.timeline.frontier.index, aspect), lambda: _landscape(scene, run, aspect))
    if walk not in scene.memory:
        return None
    landscape: Landscape = scene.memory[walk][1]
    state = scene.step.state
    past = landscape.steps < state.index
    path = np.vstack([landscape.path[past], landscape.place_of(run.weights(state))])
    trail = path if len(path) > state.index else _true_steps(scene, run, landscape)
    lead_in = np.vstack([landscape.path[landscape.steps <= state.index - len(trail)], trail[0]])
    cost, name = scene.assessment.train.loss, scene.assessment.loss_name
    downhill = batch = None
    losses = np.append(landscape.losses[past], cost)
    if isinstance(run, DescentRun):
        cost, name = run.objective(state), run.cost_name
        if not state.stopped:
            downhill = -landscape.directions @ run.gradient_after(state)
            batch = len(run.batch_after(state)) if run.steps_per_epoch > 1 else None
    return LandscapePosition(landscape, path, losses, trail, lead_in, cost, name, downhill, batch)


def _true_steps(scene: Scene, run: WeightedRun[Any, Any], landscape: Landscape) -> Floats:
    """The places of the steps up to the playhead, as many as can be replayed at once."""
    known: dict[int, Floats] = scene.remember(_true_steps, landscape, dict)
    work = len(landscape.origin) * len(run.prepared) // run.steps_per_epoch
    count = min(_MOST_WHILE_MOVING if scene.hurried else _MOST_TRUE_STEPS, _REPLAY_WORK // work + 1)
    steps = range(max(scene.step.index - count, 0), scene.step.index + 1)
    state = None
    for index in steps:
        if index in known:
            state = None
            continue
        pause_point()
        state = scene.timeline.state(index) if state is None else run.advance(state, 1)
        known[index] = landscape.place_of(run.weights(state))
    for index in known.keys() - steps:
        del known[index]
    return np.array([known[index] for index in steps])


def _landscape(scene: Scene, run: WeightedRun[Any, Any], aspect: float) -> Landscape:
    assert scene.curves is not None
    size = len(run.weights(scene.step.state))
    picked = strided_to_end(len(scene.curves), stride(len(scene.curves) * size, _MOST_NUMBERS))
    steps, losses = scene.curves.steps[picked], scene.curves.train_loss[picked]
    path = np.array([run.weights(scene.timeline.state(int(index))) for index in steps])
    penalties = [run.penalty(parameters) for parameters in path] if isinstance(run, DescentRun) else 0.0
    terrain = sample_terrain(run, [(path, losses + penalties)], aspect)
    return Landscape(**vars(terrain), steps=steps, path=terrain.place_of(path), losses=losses)


def sample_terrain(run: WeightedRun[Any, Any], routes: Sequence[tuple[Floats, Floats]], aspect: float) -> Terrain:
    """The run's cost around paths, each shaped (steps, parameters) and given with the losses along it."""
    # A run that diverges is framed by its beginning, and among others by no more than its way down.
    growth = 10 if len(routes) == 1 else 1.5
    ordered = sorted(routes, key=lambda route: -np.nan_to_num(route[1][-1], nan=np.inf))  # the lowest end comes last
    framed = np.vstack(
        [
            path[(losses <= max(growth * losses[0], 1)) | (np.arange(len(path)) < 1 + (len(routes) == 1))]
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
    middle = (places.min(axis=0) + places.max(axis=0)) / 4 + places[-1] / 2
    high = 1.3 * float((np.abs(places - middle) / (aspect or 1.0, 1)).max()) or 1.0
    wide = high * (aspect or 1.0)
    viewport = Viewport(middle[0] - wide, middle[0] + wide, middle[1] - high, middle[1] + high)

    def costs(cells: int) -> tuple[Floats, Floats, Floats]:
        xs, ys = viewport.axes(cells)
        rows = [run.costs(origin + xs[:, None] * directions[0] + y * directions[1]) for y in ys]
        return xs, ys, np.nan_to_num(np.array(rows), nan=1e300, posinf=1e300)

    began = perf_counter()
    costs(4)
    seconds_a_cell = (perf_counter() - began) / 16 + 1e-9
    xs, ys, heights = costs(int(np.clip(np.sqrt(_SECONDS / seconds_a_cell), 8, 56)))
    # On a square-root scale, a bowl's rings are evenly spaced.
    floor, rim = heights.min(), np.quantile(heights, 0.97)
    start = ordered[-1][1][0]
    if len(routes) > 1 and start > floor:  # far walls would leave all the paths on what looks like a flat floor
        rim = min(rim, floor + 3 * (start - floor))
    depth = np.sqrt(np.clip((heights - floor) / (rim - floor or 1.0), 0, 1))
    lines = contours(xs, ys, depth, np.arange(1, 10) / 10)
    shades = (depth * (LEVELS - 1)).astype(np.uint8)
    return Terrain(origin, directions, titles, caption, viewport, shades, lines)


def _main_directions(offsets: Floats) -> tuple[Floats, float]:
    """The two directions that hold most of these offsets, and their share."""
    padded = np.vstack([offsets, np.zeros((2, offsets.shape[1]))])
    _, sizes, directions = np.linalg.svd(padded, full_matrices=False)
    directions = np.vstack([directions, np.zeros(offsets.shape[1])])[:2]
    directions *= np.where(directions @ offsets[0] > 0, -1.0, 1.0)[:, None]  # the run goes left to right
    squares = np.square(sizes / sizes[0]) if sizes.any() else np.ones(1)  # scaled first, or they may underflow
    return directions, float(squares[:2].sum() / squares.sum())
