"""The support vector machine, trained by sequential minimal optimisation (SMO).

    f(x) = Σ βᵢ·K(xᵢ, x) + b
    primal: minimise ½‖w‖² + C·Σ slack,  where ‖w‖² = ΣΣ βᵢ·βⱼ·K(xᵢ, xⱼ)
    dual:   maximise Σ βᵢ·yᵢ − ε·Σ |βᵢ| − ½‖w‖²,  with Σ βᵢ = 0

For two classes y is ±1, β = α·y with 0 ≤ α ≤ C, ε is 0 and slack = max(0, 1 − y·f). For regression
−C ≤ β ≤ C and slack = max(0, |y − f| − ε). A step picks two points, with residuals r = y − Σ β·K:

    δ = min((rᵢ − rⱼ) / (Kᵢᵢ + Kⱼⱼ − 2·Kᵢⱼ), room left for βᵢ, room left for βⱼ)
    βᵢ ← βᵢ + δ,  βⱼ ← βⱼ − δ

C = ∞ is a hard margin: no slack is allowed, and a multiplier has no upper limit.
With class weights, a point whose class has the weight q has q·C in place of C.

`smo.py` has that rule as a loop, and `solver.py` runs it for one machine. With more than two classes, each pair of
classes gets a machine. They are trained one after another, and they vote.
"""

import math
from dataclasses import dataclass
from functools import partial
from itertools import combinations

import numpy as np

from ...arrays import Floats, Ints
from ...core import roles
from ...core.model import Status
from ...core.run import Run, Start, State, Units
from ...data.grid import Grid
from ...data.problem import Problem
from ...data.scaling import Scaling
from ...errors import InputError
from ...explain.notation import figure
from ...recent import Recent
from .feasibility import clashing_pair, lacks_margin, lacks_tube
from .kernels import Kernel, Linear, Polynomial, Radial
from .model import Machine, SVMModel
from .settings import SVM
from .solver import Bounds, Solver, SolverState
from .tracking import ScoreCache

MOST_ROWS = 50_000
MOST_CLASSES = 100
_CACHED_SCORES = 3_000_000


@dataclass(frozen=True, eq=False, kw_only=True)
class SVMState(State):
    stopped: Status | None = None  # type: ignore[assignment]  # machines can run out of steps before the run does
    finished: tuple[Machine, ...] = ()  # the machines before the current one
    finished_cost: float = 0.0  # the sum of their primal costs
    cut_short: bool = False  # one of them ran out of steps
    progress: SolverState


class SVMRun(Run[SVMState, SVMModel]):
    """An SVM learning from one problem. A step changes one pair of multipliers."""

    units = Units("pair")

    def __init__(self, learner: SVM, problem: Problem) -> None:
        super().__init__(problem, learner.standardize, learner.class_weight if math.isfinite(learner.C) else None)
        self.learner, self.kernel = learner, _kernel_for(learner, self.prepared)
        # Dividing the targets by their deviation is the same as multiplying these three by it, which keeps y's units.
        scales = learner.standardize_target and problem.classes is None
        self.unit = float(Scaling.fit(problem.target[:, None]).scale[0]) if scales else 1.0
        self.C, self.epsilon, self.tol = (self.unit * value for value in (learner.C, learner.epsilon, learner.tol))
        self.pairs = list(combinations(range(problem.class_count), 2)) or [(0, 0)]
        self.machine_limit = learner.max_iter or max(1_000_000, 500 * len(problem))
        self._solvers = Recent[tuple[Ints, Solver]](2)
        self._score_caches = Recent[ScoreCache](7)
        self._latest: tuple[SVMState, SVMModel] | None = None

    @property
    def limit(self) -> int:
        return self.machine_limit * len(self.pairs)

    def solver(self, machine: int) -> tuple[Ints, Solver]:
        """A machine's training rows, and its solver."""
        return self._solvers.get(machine, lambda: self._new_solver(machine))

    def _new_solver(self, machine: int) -> tuple[Ints, Solver]:
        target, (earlier, later) = self.problem.target, self.pairs[machine]
        if self.problem.classes is None:
            rows, targets, epsilon = np.arange(len(target)), target, self.epsilon
        else:
            rows = np.flatnonzero((target == earlier) | (target == later))
            targets, epsilon = np.where(target[rows] == later, 1.0, -1.0), None
        weights = self.class_weight_by_row[rows]
        return rows, Solver(self.kernel, self.prepared[rows], targets, self.C, weights, epsilon, self.tol)

    def first(self) -> SVMState:
        progress = self.solver(0)[1].first()
        return SVMState(progress=progress, stopped="converged" if progress.optimal else None)

    def advance(self, state: SVMState, count: int) -> SVMState:
        index, end, progress = state.index, state.index + count, state.progress
        finished, cost, cut_short, stopped = state.finished, state.finished_cost, state.cut_short, state.stopped
        while index < end and not stopped:
            if self._done(progress):
                cost += self.solver(len(finished))[1].cost(progress)
                finished = (*finished, self._machine(len(finished), progress))
                progress = self.solver(len(finished))[1].first()
            steps = progress.steps
            progress = self.solver(len(finished))[1].advance(progress, min(end - index, self.machine_limit - steps))
            index += progress.steps - steps
            if self._done(progress):
                cut_short = cut_short or not progress.optimal
                if len(finished) + 1 == len(self.pairs):
                    stopped = "max_iter" if cut_short else "converged"
        return SVMState(
            index=index, stopped=stopped, finished=finished, finished_cost=cost, cut_short=cut_short, progress=progress
        )

    def _done(self, progress: SolverState) -> bool:
        return progress.optimal or progress.steps == self.machine_limit

    def _machine(self, number: int, progress: SolverState) -> Machine:
        rows, solver = self.solver(number)
        betas = progress.all_betas()
        return Machine(self.pairs[number], rows[betas != 0], betas[betas != 0], solver.bias(progress), progress.steps)

    def forget_models(self) -> None:
        self._latest = None

    def model(self, state: SVMState) -> SVMModel:
        if self._latest is None or self._latest[0] is not state:
            machines = (*state.finished, self._machine(len(state.finished), state.progress))
            support = np.flatnonzero(np.bincount(np.concatenate([machine.support for machine in machines])))
            model = SVMModel(
                schema=self.schema,
                status=state.status,
                kernel=self.kernel,
                machines=machines,
                support=support,
                support_vectors=self.prepared[support],
                support_rows=self.problem.rows[support],
            )
            self._latest = state, model
        return self._latest[1]

    def bounds(self, state: SVMState) -> Bounds:
        """The primal and dual of the machine that is being trained."""
        return self.solver(len(state.finished))[1].bounds(state.progress)

    def objective(self, state: SVMState) -> float:
        """The primal cost of all machines. One that has not started scores 0, so each of its points has slack 1."""
        waiting = self.pairs[len(state.finished) + 1 :]
        slack = (
            float(np.bincount(self.problem.target, self.class_weight_by_row)[np.array(waiting)].sum()) if waiting else 0
        )
        cost = state.finished_cost + self.solver(len(state.finished))[1].cost(state.progress)
        return cost if math.isinf(self.C) else cost + self.C * slack

    def scores(self, machine: Machine, prepared: Floats) -> Floats:
        sums = partial(self.kernel.sums, points=prepared)
        return self._score_caches.get_for(prepared, lambda: ScoreCache(self.prepared, sums)).scores(machine)

    def grid_scores(self, machine: Machine, grid: Grid) -> Floats:
        sums = partial(self.kernel.grid_sums, grid=grid)
        return self._score_caches.get(grid.key, lambda: ScoreCache(self.prepared, sums)).scores(machine)

    def outputs(self, state: SVMState, prepared: Floats) -> Floats:
        model = self.model(state)
        if len(self.pairs) * len(prepared) > _CACHED_SCORES:
            return model.outputs(prepared)
        return model.combine((self.scores(machine, prepared) for machine in model.machines), len(prepared))

    def grid_outputs(self, state: SVMState, grid: Grid) -> Floats:
        model, points = self.model(state), grid.shape[0] * grid.shape[1]
        if len(self.pairs) * points > _CACHED_SCORES:
            return model.grid_outputs(grid)
        scores = (self.grid_scores(machine, grid).ravel() for machine in model.machines)
        return model.combine(scores, points).reshape(*grid.shape, -1)


@roles.begin.register
def begin(learner: SVM, problem: Problem, start: Start | None) -> SVMRun:
    if len(problem) > MOST_ROWS:
        raise InputError(f"An SVM takes up to {MOST_ROWS:,} training rows, not {len(problem):,}. Use fewer rows.")
    if problem.class_count > MOST_CLASSES:
        raise InputError(f"An SVM takes up to {MOST_CLASSES} classes, not {problem.class_count:,}.")
    run = SVMRun(learner, problem)
    if math.isinf(learner.C):
        _refuse_impossible_margin(run)
    return run


def _refuse_impossible_margin(run: SVMRun) -> None:
    """Raise `InputError` if some machine has no hard margin, or a regression no hard tube."""
    learner, problem, classes = run.learner, run.problem, run.problem.classes
    if learner.kernel == "poly" and learner.coef0 < 0:
        raise InputError("A hard margin needs a constant c of 0 or more. Raise c, or give C a number.")
    opening = "There is no hard margin" if classes is not None else "No tube can hold every point"
    if pair := clashing_pair(run.prepared, problem.target, 0 if classes is not None else 2 * run.epsilon + run.tol):
        first, second = problem.rows[list(pair)] + 1
        fault = "different classes" if classes is not None else "targets more than 2ε apart"
        raise InputError(f"{opening}: points {first} and {second} have the same inputs but {fault}. Give C a number.")
    remedy = {
        "linear": "try the RBF kernel",
        "poly": "raise the degree" if learner.coef0 else "raise the constant c",
        "rbf": "raise γ",
    }[learner.kernel]
    for number, machine_pair in enumerate(run.pairs):
        solver = run.solver(number)[1]
        if classes is None:
            if lacks_tube(run.kernel, solver.points, solver.targets, run.epsilon + run.tol / 4):
                raise InputError(
                    f"{opening}: this kernel cannot come within ε = {figure(run.epsilon)} of them all. "
                    f"Give C a number, raise ε, or {remedy}."
                )
        elif lacks_margin(run.kernel, solver.points, solver.targets):
            earlier, later = classes[list(machine_pair)]
            what = "no flat boundary parts" if learner.kernel == "linear" else "this kernel cannot part"
            raise InputError(
                f"{opening}: {what} class {earlier} from class {later} by a gap wide enough to compute. "
                f"Give C a number, or {remedy}."
            )


def _kernel_for(learner: SVM, points: Floats) -> Kernel:
    """The kernel that the settings ask for, with γ worked out from the training points if it is not a number."""
    if learner.kernel == "linear":
        return Linear.suiting(points)
    variance = float(points.var()) if learner.gamma == "scale" else 1.0
    gamma = 1 / (points.shape[1] * (variance if variance > 1e-200 else 1.0))
    gamma = gamma if isinstance(learner.gamma, str) else learner.gamma
    if learner.kernel == "rbf":
        return Radial(gamma)
    kernel = Polynomial(gamma, learner.coef0, learner.degree)
    if gamma * float((points**2).sum(axis=1).max()) + abs(learner.coef0) > kernel.largest_base:
        raise InputError("The polynomial kernel overflows on these inputs. Standardise them, or lower γ.")
    return kernel
