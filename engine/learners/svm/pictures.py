"""What the SVM's views draw. `chosen` is the number of the machine that the user picked, if any."""

import math
from dataclasses import dataclass

import numpy as np

from ...arrays import Floats, Ints
from ...data.viewport import Viewport, power_of_two
from ...explain.notation import figure
from ...pausing import pause_point, work_time
from ...picking import leading, stride
from ...pictures.cloud import MOST_IN_A_CLOUD, Cloud
from ...pictures.contours import contours
from ...pictures.lines import Line
from ...pictures.surface import CURVE_CELLS, Surface, canvas_grid, class_shades
from ...pictures.why import why
from ...playback.frames import Scene
from .algorithm import SVMRun, SVMState
from .explain.machine import limit_symbol
from .kernels import Linear
from .model import Machine, SVMModel
from .solver import Bounds

_COARSE_CELLS, _FINE_CELLS = 56, 140
_MOST_CLASS_MARGINS = 12
_GAP_SAMPLES = 100
_GAP_SECONDS = 0.003


def _parts(scene: Scene) -> tuple[SVMRun, SVMState, SVMModel]:
    assert isinstance(scene.run, SVMRun)
    return scene.run, scene.step.state, scene.step.model


def _shown(model: SVMModel, chosen: int | None) -> int:
    """The chosen machine if it has been started, else the one in training."""
    return chosen if chosen is not None and chosen < len(model.machines) else len(model.machines) - 1


def _errors(run: SVMRun, number: int, machine: Machine) -> tuple[Ints, Floats, Floats]:
    """A machine's training rows, their y − f, and their slack."""
    rows, solver = run.solver(number)
    errors = solver.targets - run.scores(machine, run.prepared)[rows]
    return rows, errors, solver.slacks(errors)


@dataclass(frozen=True, eq=False)
class SingleMachine:
    """One machine among several, shown alone."""

    name: str
    surface: Surface
    other_rows: Ints  # the data set's rows of other classes
    in_training: bool  # the latest step was its own


@dataclass(frozen=True, eq=False)
class Margins:
    """On the canvas. Rows are places in the data set."""

    edges: list[tuple[int | None, Floats]]  # of the margin, each with its class; or of the tube
    support: Ints
    slack: Ints  # the rows that have some
    feet: Floats | None = None  # where their slack ends, if it is a straight line on the canvas
    alone: SingleMachine | None = None
    slope: Floats | None = None  # of the score across and up, where the margins are straight

    def feet_on_screen(self, places: Floats, pixel_size: Floats) -> Floats:
        """The feet of the slack rows at `places`, slid along their margins until the slack looks square to them."""
        assert self.feet is not None
        if self.slope is None:
            return self.feet
        outward = Line(self.slope, 0.0).on_screen(pixel_size).outward
        return places + np.outer((self.feet - places) @ self.slope, outward / (outward @ self.slope))


def margins(scene: Scene, viewport: Viewport, chosen: int | None) -> Margins:
    run, state, model = _parts(scene)
    rows, class_ids, number = run.problem.rows, run.problem.class_ids.tolist(), _shown(model, chosen)
    curve = scene.dataset.projection.shows_curve
    cells = CURVE_CELLS // 2 if curve else _COARSE_CELLS if scene.hurried else _FINE_CELLS
    xs, ys, grid = canvas_grid(scene, viewport, cells)
    several = len(run.pairs) > 1
    if several and state.stopped and chosen is None:
        # A class's output is its lowest score against another, so its margin is where that reaches 1.
        edges: list[tuple[int | None, Floats]] = []
        if len(class_ids) <= _MOST_CLASS_MARGINS:
            outputs = run.grid_outputs(state, grid)
            edges = [(class_id, contours(xs, ys, outputs[..., i], [1.0])) for i, class_id in enumerate(class_ids)]
        own = scene.assessment.train.outputs[np.arange(len(rows)), run.problem.target]
        return Margins(edges, model.support_rows, rows[own < 1 - run.tol])

    machine = model.machines[number]
    scores = run.grid_scores(machine, grid)
    members, errors, slacks = _errors(run, number, machine)
    loose = slacks > run.tol
    support, slack, excess = rows[machine.support], rows[members[loose]], (np.sign(errors) * slacks)[loose]
    # On a slice the points do not lie in the plane of the lines.
    places, in_plane = scene.dataset.coordinates[slack], not scene.dataset.projection.is_slice(scene.dataset)
    if model.classes is None:
        if not curve:
            return Margins([], support, slack)
        edges = [(None, np.column_stack([xs, scores[0] + side * run.epsilon])) for side in (-1, 1)]
        return Margins(edges, support, slack, places - np.outer(excess, (0, 1)) if in_plane else None)
    feet = None
    slope = np.array([scores[0, -1] - scores[0, 0], scores[-1, 0] - scores[0, 0]]) / (xs[-1] - xs[0], ys[-1] - ys[0])
    if isinstance(run.kernel, Linear) and in_plane and slope @ slope > 0:
        feet = places + np.outer(excess, slope / (slope @ slope))
    edges = [(class_ids[side], contours(xs, ys, scores, [y])) for side, y in zip(machine.pair, (-1, 1), strict=True)]
    if not several:
        return Margins(edges, support, slack, feet, slope=slope)
    classes = run.problem.class_ids[list(machine.pair)]
    shades, _ = class_shades(np.stack([-scores, scores], axis=-1), classes, model.decisive_gap)
    surface = Surface(viewport, shades, line=contours(xs, ys, scores))
    other_rows = np.flatnonzero(~np.isin(scene.dataset.target, classes))
    alone = SingleMachine(model.machine_name(machine), surface, other_rows, machine is model.machines[-1])
    return Margins(edges, support, slack, feet, alone, slope)


@dataclass(frozen=True, eq=False)
class Multipliers:
    """Each point's multiplier against how well it is placed."""

    cloud: Cloud
    ideal: Floats  # the line that all points lie on at the optimum
    zones: tuple[tuple[float, float, str], ...]  # from, to and name, across the plot
    summary: str


def multipliers(scene: Scene, chosen: int | None) -> Multipliers:
    run, _, model = _parts(scene)
    number, C, epsilon = _shown(model, chosen), run.C, run.epsilon
    machine = model.machines[number]
    members, errors, _ = _errors(run, number, machine)
    betas = np.zeros(len(members))
    betas[np.searchsorted(members, machine.support)] = machine.betas
    solver = run.solver(number)[1]
    at_limit = int(np.count_nonzero(np.abs(betas) == solver.limits))
    betas /= solver.weights  # so that every class has its limit at C
    largest = float(np.abs(betas).max())
    is_hard = math.isinf(C)
    top = C if not is_hard and (largest > C / 8 or not largest) else power_of_two(largest or 1.0)
    if model.classes is None:
        reach = power_of_two(max(float(np.abs(errors).max()), 1.5 * epsilon)) * 1.05
        places, titles = np.column_stack([errors, betas]), ("error y − f(x)", "multiplier β")
        viewport = Viewport(-reach, reach, -1.15 * top, 1.35 * top)
        across, up = [-reach, -epsilon, -epsilon, epsilon, epsilon, reach], [-C, -C, 0, 0, C, C]
        zones = (-reach, -epsilon, "below the tube"), (-epsilon, epsilon, "in it"), (epsilon, reach, "above the tube")
    else:
        margin = 1 - solver.targets * errors
        left, right = (power_of_two(max(value, 1.0)) * 1.05 for value in (-margin.min(), max(margin.max(), 2.0)))
        places = np.column_stack([margin, np.abs(betas)])
        titles = "y · f(x)", "α / class weight q" if run.class_weights else "multiplier α"
        viewport = Viewport(-left, right, -0.08 * top, 1.22 * top)
        across, up = [-left, 1, 1, right], [C, C, 0, 0]
        zones = (-left, 0.0, "wrong side"), (0.0, 1.0, "in the margin"), (1.0, right, "clear of it")
    every = stride(len(members), MOST_IN_A_CLOUD)
    cloud = Cloud(scene.dataset, run.problem.rows[members[::every]], places[::every], titles, viewport)
    limited = "" if is_hard else f", {at_limit:,} at {limit_symbol(model)}"
    if limited and run.unit != 1:  # the setting is for a standardised target
        limited += f" = {figure(C, 3)} in y's units"
    summary = f"{len(machine.support):,} of {len(members):,} are support vectors{limited}."
    name = f"{model.machine_name(machine)}: " if len(run.pairs) > 1 else ""
    return Multipliers(cloud, np.column_stack([across, np.clip(up, -9 * top, 9 * top)]), zones, name + summary)


@dataclass(frozen=True, eq=False)
class Gap:
    """One machine's bounds along the run."""

    steps: Ints
    primal: Floats
    dual: Floats
    step: int  # the playhead, or the machine's last step if that is earlier
    now: Bounds
    viewport: Viewport
    machine_name: str  # empty if there is only one
    is_hard: bool


def gap(scene: Scene, chosen: int | None) -> Gap:
    run, state, model = _parts(scene)
    number, timeline = _shown(model, chosen), scene.timeline
    frontier = timeline.frontier
    assert isinstance(frontier, SVMState)
    lengths = [*(machine.steps for machine in frontier.finished), frontier.progress.steps]
    first, last = sum(lengths[:number]) + (number > 0), sum(lengths[: number + 1])
    known: dict[int, Bounds] = scene.remember(gap, number, dict)
    step = min(state.index, last)
    spacing = int(power_of_two(max((last - first) / _GAP_SAMPLES, 1)))
    # The roundest steps come first, so a curve that is cut short is coarse rather than half drawn.
    between = sorted(range(first + -first % spacing, last, spacing), key=lambda index: -(index & -index))
    deadline = np.inf if scene.settled and not scene.hurried else work_time() + _GAP_SECONDS
    for turn, index in enumerate([last, first, *between]):
        if index not in known and (turn < 2 or work_time() < deadline):
            pause_point()
            known[index] = run.bounds(timeline.state(index))
    now = known[step] if step in known else run.bounds(state)
    steps = np.array(sorted(known))
    primal, dual = np.array([known[index] for index in steps.tolist()]).T
    # Early costs can be huge, and would flatten the part where the curves meet.
    top = max(1.5 * dual.max() if math.isinf(run.C) else min(primal.max(), 3 * primal.min()), 1e-90)
    primal = np.minimum(primal, 100 * top)  # that of a hard margin is infinite while there is slack
    viewport = Viewport(first - 0.01 * (last - first + 1), last + 0.02 * (last - first + 1), -0.03 * top, 1.05 * top)
    name = model.machine_name(model.machines[number]) if len(run.pairs) > 1 else ""
    return Gap(steps, primal, dual, step, now, viewport, name, math.isinf(run.C))


@dataclass(frozen=True, eq=False)
class Shares:
    """What each support vector adds to the score at one place, the largest in size first."""

    place: tuple[float, float]
    rows: Ints
    values: Floats
    bias: float
    class_ids: tuple[int, int] | None  # those that a negative and a positive share speak for

    def rest(self, shown: int) -> float:
        return float(self.values[shown:].sum())

    @property
    def score(self) -> float:
        return self.rest(0) + self.bias


def shares(scene: Scene, place: tuple[float, float]) -> Shares:
    run, _, model = _parts(scene)
    asked = why(scene, place)
    machine = model.deciding_machine(asked.prepared)
    values = machine.betas * model.kernel_values(machine, asked.prepared)
    order = leading(np.abs(values))
    class_ids = None if model.classes is None else tuple(run.problem.class_ids[list(machine.pair)].tolist())
    return Shares(asked.place, run.problem.rows[machine.support[order]], values[order], machine.bias, class_ids)
