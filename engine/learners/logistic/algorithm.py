"""Logistic regression. For m rows:

    S = X·W        P = sigmoid(S) for two classes, softmax(S) for more
    J = mean(−ln P of the right class) + Σw²/2Cm        ∂J/∂W = Xᵀ(P − Y)/m + W/Cm

X, shaped (rows, terms + 1), ends with a column of ones, whose weight is the bias; the penalty spares it.
W is shaped (terms + 1, units) and Y (rows, units): one unit for two classes, else one a class.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...arrays import Floats
from ...core.curves import Curves
from ...core.equivalent import Equivalent, named, polynomial
from ...core.heads import head_for
from ...core.kinds import Real, Whole
from ...core.learner import Learner
from ...core.roles import Cell
from ...core.run import Start
from ...core.settings import max_iter_setting, seed_setting, setting, standardize_setting
from ...core.source import Call
from ...data.preparation import MOST_CELLS
from ...data.problem import Problem
from ...errors import InputError
from ...explain.explanation import Explanation
from ...explain.expression import Mark
from ...explain.notation import updated
from ...explain.notice import Notice
from ...optimizers.descent import SOLVERS, DescentRun, DescentState, Schedule, make_optimizer
from ...optimizers.settings import batch_size_setting, momentum_setting, solver_setting, takes_batches
from ...pausing import chunks
from . import advice as health
from . import explain as arithmetic
from .model import LogisticModel
from .terms import Terms, term_count

HIGHEST_DEGREE = 10
MOST_TERMS = 2000  # once products are added
_BOARD_WEIGHTS = 3
_SCORES_AT_ONCE = 60_000


@dataclass(frozen=True, kw_only=True)
class LogisticRegression(Learner[LogisticModel]):
    title = "Logistic"

    C: float = setting(
        1.0,
        Real(1e-12, math.inf, suggested=(0.001, 0.01, 0.1, 1.0, 10.0, 100.0, 10_000.0, math.inf)),
        "Freedom C",
        "The inverse of the penalty on large weights. Higher fits the points more sharply; ∞ is no penalty.",
    )
    degree: int = setting(
        1,
        Whole(1, HIGHEST_DEGREE, suggested=tuple(range(1, HIGHEST_DEGREE + 1))),
        "Degree",
        "The most inputs multiplied together in one term. Higher bends the boundary more.",
        restarts=True,
    )
    solver: str = solver_setting("lbfgs")
    learning_rate: float = setting(
        0.3,
        Real(0, 1e6, above=True, suggested=(0.001, 0.01, 0.1, 0.3, 1.0, 3.0, 10.0, 100.0)),
        "Learning rate",
        "The size of each step. Higher arrives sooner, until it overshoots.",
        when=takes_batches,
    )
    batch_size: int | None = batch_size_setting(None, suggested=(1, 4, 16, 64))
    standardize: bool = standardize_setting()
    momentum: float = momentum_setting(0.0, rare=True)
    max_iter: int = max_iter_setting(100, rare=True)
    tol: float | None = setting(
        0.0001,
        Real(0, 1e9, none="Run to the end", suggested=(1e-8, 1e-6, 0.0001, 0.01)),
        "Tolerance",
        "Stop once no gradient is larger than this (SGD and Adam: once the cost falls by less for ten epochs). "
        "Higher stops sooner.",
        rare=True,
    )
    random_state: int = seed_setting(
        "Picks the order of the rows.",
        rare=True,
        when=lambda learner: takes_batches(learner) and learner.batch_size is not None,
    )

    @property
    def weighs_inputs(self) -> bool:
        return self.degree == 1

    def sklearn_equivalent(self, run: "LogisticRun") -> Equivalent:
        options, notes = named(self, "C"), []
        if takes_batches(self):
            options["max_iter"] = 1000
            notes.append(
                f"There is no {SOLVERS[self.solver]} here. L-BFGS goes to the minimum that it was heading for."
            )
        else:
            options |= {"max_iter": self.max_iter, "tol": self.tol or 0.0}
        if math.isinf(self.C):
            notes.append("With no penalty, separable classes have no best weights, so the two stop at different ones.")
        estimator = Call("linear_model.LogisticRegression", **options)
        return Equivalent(estimator, polynomial(self.degree, self.standardize), notes)

    def begin(self, problem: Problem, start: Start | None = None) -> "LogisticRun":
        return LogisticRun(self, problem, start)


class LogisticRun(DescentRun[LogisticModel]):
    def __init__(self, learner: LogisticRegression, problem: Problem, start: Start | None) -> None:
        super().__init__(problem, learner.standardize)
        self.learner, self.head = learner, head_for(problem.class_count)
        width, targets = self.prepared.shape[1], np.asfortranarray(problem.unit_targets())
        if not self.allows(learner.degree):
            raise InputError(
                f"Degree {learner.degree} makes {term_count(width, learner.degree):,} terms from {width:,} inputs. "
                f"The limit is {min(MOST_TERMS, MOST_CELLS // len(problem)):,} terms for {len(problem):,} rows. "
                "Use a lower degree or fewer inputs."
            )
        self.shape = (term_count(width, learner.degree) + 1, targets.shape[1])
        self.layout = (*self.shape, learner.degree, learner.standardize)
        self.adopt(start)
        self.terms: Terms = (
            self.start.scalings[0] if self.start else Terms.fit(self.prepared, learner.degree, learner.standardize)
        )
        inputs = self.terms.design(self.prepared)
        if not learner.standardize and np.abs(self.prepared).max() > 1e100 ** (1 / learner.degree):
            raise InputError(f"The inputs are too large to raise to the power {learner.degree}. Standardise them.")
        penalised = np.ones(self.shape)
        penalised[-1] = 0
        optimizer = make_optimizer(learner.solver, learner.learning_rate, learner.momentum)
        schedule = Schedule(
            optimizer, learner.max_iter, learner.tol, learner.batch_size, learner.random_state, l2=1 / learner.C
        )
        self.plan(schedule, inputs, targets, penalised.ravel())

    def allows(self, degree: int) -> bool:
        count = term_count(self.prepared.shape[1], degree)
        return degree == 1 or (degree <= HIGHEST_DEGREE and count <= min(MOST_TERMS, MOST_CELLS // len(self.problem)))

    def initial_parameters(self) -> Floats:
        return np.zeros(len(self.penalised))

    def scores(self, parameters: Floats, inputs: Floats) -> Floats:
        """S = X·W, laid out a unit at a time: NumPy is slow along a short last axis."""
        return (parameters.reshape(self.shape).T @ inputs.T).T

    def _gradient(self, scores: Floats, inputs: Floats, targets: Floats) -> Floats:
        return (inputs.T @ (self.head.predict(scores) - targets)).ravel() / len(inputs)

    def data_loss(self, parameters: Floats, inputs: Floats, targets: Floats) -> float:
        return self.head.mean_loss(self.scores(parameters, inputs), targets)

    def data_gradient(self, parameters: Floats, inputs: Floats, targets: Floats) -> Floats:
        return self._gradient(self.scores(parameters, inputs), inputs, targets)

    def data_loss_and_gradient(self, parameters: Floats, inputs: Floats, targets: Floats) -> tuple[float, Floats]:
        scores = self.scores(parameters, inputs)
        return self.head.mean_loss(scores, targets), self._gradient(scores, inputs, targets)

    def costs(self, parameters: Floats) -> Floats:
        """Where the rows are few, many sets of weights share one pass."""
        rows, units = self.targets.shape
        together = min(_SCORES_AT_ONCE // (rows * units), 100 * _SCORES_AT_ONCE // (rows * len(self.penalised)))
        if together < 2:
            return super().costs(parameters)
        targets, costs = np.tile(self.targets.T, together).T, np.empty(len(parameters))
        for some in chunks(len(parameters), together):
            weights = parameters[some].reshape(-1, *self.shape).transpose(2, 0, 1)
            scores = (weights @ self.inputs.T).reshape(units, -1).T
            costs[some] = self.head.losses(scores, targets[: len(scores)]).reshape(-1, rows).mean(axis=1)
        return costs + parameters**2 @ self.penalised * (self.schedule.l2 / (2 * rows))

    def model_at(self, parameters: Floats) -> LogisticModel:
        matrix = parameters.reshape(self.shape)
        return LogisticModel(schema=self.schema, status="max_iter", terms=self.terms, matrix=matrix)

    def model(self, state: DescentState) -> LogisticModel:
        model = self.model_at(state.parameters)
        if not self.ended(state):
            return model
        unbounded = math.isinf(self.learner.C) and health.all_right(model, self.prepared, self.problem.target)
        return replace(model, status=state.status, unbounded=unbounded)

    def start_at(self, parameters: Floats) -> Start:
        return replace(super().start_at(parameters), scalings=(self.terms,))

    @property
    def weight_letter(self) -> str:
        return self.model_at(self.penalised).symbol("w")

    def weight_name(self, position: int) -> str:
        return self.model_at(self.penalised).weight_name(position)

    def explain(self, before: DescentState | None, after: DescentState, focus: Mark | None) -> Explanation:
        return arithmetic.explain_step(self, before, after, focus)

    def diagnose(self, state: DescentState, curves: Curves) -> Iterator[Notice]:
        return health.diagnose(self, state, curves)

    def board_titles(self) -> Sequence[str]:
        if len(self.penalised) > _BOARD_WEIGHTS:
            return [*super().board_titles(), "J"]
        names = [self.weight_name(i) for i in range(len(self.penalised))]
        return [*(f"{start}{name}" for start in ("∂J/∂", "Δ", "") for name in names), "J"]

    def board_row(self, before: DescentState, after: DescentState) -> Sequence[Cell]:
        if len(self.penalised) > _BOARD_WEIGHTS:
            return [*super().board_row(before, after), self.objective(after)]
        change, moved = after.parameters - before.parameters, updated(before.parameters, after.parameters)
        return [*self.gradient_after(before), *change, *moved, self.objective(after)]
