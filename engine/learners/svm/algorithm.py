"""The support vector machine, trained by sequential minimal optimisation (SMO).

    f(x) = Σ βᵢ·K(xᵢ, x) + b
    primal: minimise ½‖w‖² + C·Σ slack,  where ‖w‖² = ΣΣ βᵢ·βⱼ·K(xᵢ, xⱼ)
    dual:   maximise Σ βᵢ·yᵢ − ε·Σ |βᵢ| − ½‖w‖²,  with Σ βᵢ = 0

For two classes y is ±1, β = α·y with 0 ≤ α ≤ C, ε is 0 and slack = max(0, 1 − y·f). For regression
−C ≤ β ≤ C and slack = max(0, |y − f| − ε). A step picks two points, with residuals r = y − Σ β·K:

    δ = min((rᵢ − rⱼ) / (Kᵢᵢ + Kⱼⱼ − 2·Kᵢⱼ), room left for βᵢ, room left for βⱼ)
    βᵢ ← βᵢ + δ,  βⱼ ← βⱼ − δ

`engine/margins/smo.py` takes the steps. More classes get a machine for each pair, one after another, and vote.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import combinations
from typing import Any

import numpy as np

from ...arrays import Floats, Ints
from ...core.curves import Curves
from ...core.equivalent import Equivalent, named, scaled, with_scaled_target
from ...core.kinds import Choice, Real, Whole
from ...core.learner import Learner
from ...core.model import Status
from ...core.roles import Cell
from ...core.run import Run, Start, State, Units
from ...core.settings import MOST_ITERATIONS, setting, standardize_setting, standardize_target_setting, task_setting
from ...core.source import Call
from ...data.grid import Grid
from ...data.problem import Problem
from ...data.scaling import Scaling
from ...data.shape import Shape
from ...data.tasks import CLASSIFICATION, REGRESSION
from ...errors import InputError
from ...explain.explanation import Explanation, Formula
from ...explain.expression import Mark, Number
from ...explain.notice import Notice
from ...recent import Recent
from . import advice as health
from . import explain as arithmetic
from .kernels import Kernel, Linear, Polynomial, Radial
from .model import Machine, SVMModel
from .smo import Bounds, Move, Progress, Solver
from .tracking import Tracker

MOST_ROWS = 50_000
MOST_CLASSES = 100
_TRACKED_SCORES = 3_000_000


@dataclass(frozen=True)
class _StepLimit(Whole):
    """scikit-learn writes "no limit" as −1."""

    def check(self, value: Any) -> Any:
        return super().check(None if isinstance(value, int) and value == -1 else value)


@dataclass(frozen=True, kw_only=True)
class SVM(Learner[SVMModel]):
    title = "SVM"
    tasks = (CLASSIFICATION, REGRESSION)

    task: str = task_setting()
    kernel: str = setting(
        "rbf",
        Choice({"linear": "Linear", "poly": "Polynomial", "rbf": "RBF"}),
        "Kernel",
        "How alike two points count as. Linear gives a flat boundary; the others can bend.",
    )
    C: float = setting(
        1.0,
        Real(0, 1e9, above=True, suggested=(0.01, 0.1, 1.0, 10.0, 100.0, 1000.0)),
        "Slack cost C",
        "The price of a point inside the margin or outside the tube. Higher fits the training points more tightly.",
    )
    gamma: float | str = setting(
        "scale",
        Real(0, 1e12, above=True, words=("scale", "auto"), suggested=(0.01, 0.1, 0.3, 1.0, 3.0, 10.0, 100.0)),
        "Gamma γ",
        "Higher lets the model bend more sharply. “scale” is 1 / (inputs · variance), and “auto” is 1 / inputs.",
        when=lambda learner: learner.kernel != "linear",
    )
    degree: int = setting(
        3,
        Whole(1, 10, suggested=(2, 3, 4, 5)),
        "Degree d",
        "The power in the polynomial kernel. Higher allows more bends.",
        when=lambda learner: learner.kernel == "poly",
    )
    coef0: float = setting(
        0.0,
        Real(-1e6, 1e6, suggested=(0.0, 1.0, 10.0)),
        "Constant c",
        "Added inside the polynomial kernel. Higher gives the lower powers more say; 0 leaves them out.",
        when=lambda learner: learner.kernel == "poly",
    )
    epsilon: float = setting(
        0.1,
        Real(0, 1e100, suggested=(0.0, 0.1, 0.3, 0.5, 1.0, 2.0)),
        "Tube ε",
        "Errors up to this size cost nothing. Higher needs fewer support vectors.",
        when=lambda learner: learner.task == REGRESSION,
    )
    standardize: bool = standardize_setting()
    standardize_target: bool = standardize_target_setting(
        "Count C and ε in deviations of the target, so that its units do not matter.",
        when=lambda learner: learner.task == REGRESSION,
    )
    tol: float = setting(
        1e-3,
        Real(1e-12, 1, suggested=(1e-6, 1e-3, 0.1)),
        "Tolerance",
        "Stop when no pair's violation reaches this. Higher stops sooner, with a wider duality gap.",
        rare=True,
    )
    max_iter: int | None = setting(
        None,
        _StepLimit(1, MOST_ITERATIONS, none="Automatic", suggested=(10, 100, 1000, 10_000)),
        "Most steps",
        "For each machine. Higher lets a hard problem finish. Automatic is a million, or 500 a row if that is more.",
        rare=True,
    )

    def for_table(self, shape: Shape) -> "SVM":
        """A tube that was set in the target's own units says nothing about a standardised target."""
        learner = super().for_table(shape)
        return learner if shape.classes or self.standardize_target else learner.changed(epsilon=SVM.epsilon)

    def sklearn_equivalent(self, run: "SVMRun") -> Equivalent:
        shape = {"linear": (), "rbf": ("gamma",), "poly": ("gamma", "degree", "coef0")}[self.kernel]
        options = named(self, "kernel", "C", *shape, tol=1e-3, max_iter=None)
        if self.task == REGRESSION:
            options["epsilon"] = self.epsilon
        elif run.problem.class_count > 2:
            options["break_ties"] = True
        notes = ["Its solver takes other steps, so a run that is cut short ends elsewhere."] * ("max_iter" in options)
        machine = Call("svm.SVR" if self.task == REGRESSION else "svm.SVC", **options)
        if self.task == REGRESSION and self.standardize_target:
            machine = with_scaled_target(machine)
        return Equivalent(machine, scaled(self.standardize), notes)

    def begin(self, problem: Problem, start: Start | None = None) -> "SVMRun":
        if len(problem) > MOST_ROWS:
            raise InputError(f"An SVM takes up to {MOST_ROWS:,} training rows, not {len(problem):,}. Use fewer rows.")
        if problem.class_count > MOST_CLASSES:
            raise InputError(f"An SVM takes up to {MOST_CLASSES} classes, not {problem.class_count:,}.")
        return SVMRun(self, problem)

    def longer(self) -> None:
        """A higher limit changes the steps of every machine but the first, so no run prolongs another."""

    def kernel_for(self, points: Floats) -> Kernel:
        if self.kernel == "linear":
            return Linear.suiting(points)
        variance = float(points.var()) if self.gamma == "scale" else 1.0
        gamma = 1 / (points.shape[1] * (variance if variance > 1e-200 else 1.0))
        gamma = gamma if isinstance(self.gamma, str) else self.gamma
        if self.kernel == "rbf":
            return Radial(gamma)
        kernel = Polynomial(gamma, self.coef0, self.degree)
        if gamma * float((points**2).sum(axis=1).max()) + abs(self.coef0) > kernel.largest_base:
            raise InputError("The polynomial kernel overflows on these inputs. Standardise them, or lower γ.")
        return kernel


@dataclass(frozen=True, eq=False, kw_only=True)
class SVMState(State):
    stopped: Status | None = None  # type: ignore[assignment]  # machines can run out of steps before the run does
    finished: tuple[Machine, ...] = ()  # the machines before the current one
    finished_cost: float = 0.0  # the sum of their primal costs
    cut_short: bool = False  # one of them ran out of steps
    progress: Progress


class SVMRun(Run[SVMState, SVMModel]):
    units = Units("pair")

    def __init__(self, learner: SVM, problem: Problem) -> None:
        super().__init__(problem, learner.standardize)
        self.learner, self.kernel = learner, learner.kernel_for(self.prepared)
        # Dividing the targets by their deviation is the same as multiplying these three by it, which keeps y's units.
        scales = learner.standardize_target and problem.classes is None
        self.unit = float(Scaling.fit(problem.target[:, None]).scale[0]) if scales else 1.0
        self.C, self.epsilon, self.tol = (self.unit * value for value in (learner.C, learner.epsilon, learner.tol))
        self.pairs = list(combinations(range(problem.class_count), 2)) or [(0, 0)]
        self.machine_limit = learner.max_iter or max(1_000_000, 500 * len(problem))
        self._solvers = Recent[tuple[Ints, Solver]](2)
        self._trackers = Recent[Tracker](7)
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
        return rows, Solver(self.kernel, self.prepared[rows], targets, self.C, epsilon, self.tol)

    def first(self) -> SVMState:
        progress = self.solver(0)[1].first()
        return SVMState(progress=progress, stopped="converged" if progress.optimal else None)

    def advance(self, state: SVMState, count: int) -> SVMState:
        index, end, progress = state.index, state.index + count, state.progress
        finished, cost, cut_short, stopped = state.finished, state.finished_cost, state.cut_short, state.stopped
        while index < end and not stopped:
            if self._done(progress):
                cost += self.solver(len(finished))[1].bounds(progress).primal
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

    def _done(self, progress: Progress) -> bool:
        return progress.optimal or progress.steps == self.machine_limit

    def _machine(self, number: int, progress: Progress) -> Machine:
        rows, solver = self.solver(number)
        betas = progress.all_betas()
        return Machine(self.pairs[number], rows[betas != 0], betas[betas != 0], solver.bias(progress), progress.steps)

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
        """Of the machine at work."""
        return self.solver(len(state.finished))[1].bounds(state.progress)

    def objective(self, state: SVMState) -> float:
        """The primal cost of all machines. One that has not started scores 0, so each of its points has slack 1."""
        waiting = self.pairs[len(state.finished) + 1 :]
        slack = int(np.bincount(self.problem.target)[np.array(waiting)].sum()) if waiting else 0
        return state.finished_cost + self.bounds(state).primal + self.C * slack

    def scores(self, machine: Machine, prepared: Floats) -> Floats:
        sums = partial(self.kernel.sums, points=prepared)
        return self._trackers.get_for(prepared, lambda: Tracker(self.prepared, sums)).scores(machine)

    def grid_scores(self, machine: Machine, grid: Grid) -> Floats:
        sums = partial(self.kernel.grid_sums, grid=grid)
        return self._trackers.get(grid.key, lambda: Tracker(self.prepared, sums)).scores(machine)

    def outputs(self, state: SVMState, prepared: Floats) -> Floats:
        model = self.model(state)
        if len(self.pairs) * len(prepared) > _TRACKED_SCORES:
            return model.outputs(prepared)
        return model.combine((self.scores(machine, prepared) for machine in model.machines), len(prepared))

    def grid_outputs(self, state: SVMState, grid: Grid) -> Floats:
        model, points = self.model(state), grid.shape[0] * grid.shape[1]
        if len(self.pairs) * points > _TRACKED_SCORES:
            return model.grid_outputs(grid)
        scores = (self.grid_scores(machine, grid).ravel() for machine in model.machines)
        return model.combine(scores, points).reshape(*grid.shape, -1)

    def last_move(self, state: SVMState) -> tuple[Solver, Move, tuple[int, int]]:
        """The step that led to a state after step 0, with its two points' places in the data set."""
        (rows, solver), move = self.solver(len(state.finished)), state.progress.move
        assert move is not None
        first, second = self.problem.rows[rows[list(move.points)]].tolist()
        return solver, move, (first, second)

    def explain(self, before: SVMState | None, after: SVMState, focus: Mark | None) -> Explanation:
        model = self.model(after)
        if before is None:
            sentence = "Every multiplier starts at 0, so there are no support vectors and f is just the bias."
            if after.stopped:
                sentence = "Every point already lies inside a flat tube, so there is nothing to learn."
            scaled_settings = [
                Formula(name, value, "setting · deviation of y", Number(given) * self.unit)
                for name, given, value in (("C", self.learner.C, self.C), ("ε", self.learner.epsilon, self.epsilon))
                if self.unit != 1
            ]
            return Explanation(sentence, (Formula(model.bias_symbol, model.machines[0].bias), *scaled_settings))
        solver, move, rows = self.last_move(after)
        sentence = arithmetic.step_sentence(solver, move, rows)
        if len(self.pairs) > 1:
            sentence = f"{model.duel_name(model.machines[-1])}. {sentence}"
        if after.progress.optimal:
            sentence += f" No pair is left to mend, so {'learning stops' if after.stopped else 'this machine is done'}."
        marks = tuple(Mark("row", row) for row in rows)
        return Explanation(sentence, arithmetic.step_formulas(solver, move, rows), marks)

    def board_titles(self) -> Sequence[str]:
        titles = arithmetic.board_titles("β" if self.problem.classes is None else "α")
        return ["machine"] * (len(self.pairs) > 1) + titles

    def board_row(self, before: SVMState, after: SVMState) -> Sequence[Cell]:
        cells = arithmetic.board_row(*self.last_move(after))
        if len(self.pairs) == 1:
            return cells
        model = self.model(after)
        return [model.duel_name(model.machines[-1]), *cells]

    def diagnose(self, state: SVMState, curves: Curves) -> Iterator[Notice]:
        return health.diagnose(self, state)
