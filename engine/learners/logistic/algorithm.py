"""Logistic regression. For m rows:

    S = X·W        P = sigmoid(S) for two classes, softmax(S) for more
    J = mean(−ln P of the right class) + Σw²/2Cm        ∂J/∂W = Xᵀ(P − Y)/m + W/Cm

X, shaped (rows, terms + 1), ends with a column of ones, whose weight is the bias; the penalty spares it.
W is shaped (terms + 1, units) and Y (rows, units): one unit for two classes, else one a class.
With an L1 share ρ the penalty is (ρ·Σ|w| + (1 − ρ)·Σw²/2)/Cm, for which see `lasso.py`.
With class weights, each row's loss, and so its row of P − Y, is multiplied by the weight q of its class.
"""

import math
from dataclasses import replace

import numpy as np

from ...arrays import Floats, Ints
from ...core import roles
from ...core.heads import head_for
from ...core.run import Start
from ...data.preparation import MOST_CELLS
from ...data.problem import Problem
from ...data.sharing import shared
from ...errors import InputError
from ...lazy import lazy
from ...optimizers.descent import DescentRun, DescentState, Optimizer, Schedule, make_optimizer
from ...optimizers.newton import Newton, newton_direction
from ...pausing import chunks
from ..linear.settings import check_count, split_penalty
from .inference import summary_source
from .lasso import LogisticCoordinates, centred, data_hessian, penalised_minimum
from .model import LogisticModel
from .settings import HIGHEST_DEGREE, LogisticRegression
from .terms import PolynomialTerms, term_count

MOST_TERMS = 2000  # once products are added
_SCORES_AT_ONCE = 60_000


def all_right(model: LogisticModel, prepared: Floats, target: Ints) -> bool:
    """Whether every row's own class is strictly the likeliest, which proves that the classes can be separated."""
    shares = model.outputs(prepared)
    own = shares[np.arange(len(target)), target]
    return bool(np.count_nonzero(shares >= own[:, None]) == len(target))


class LogisticRun(DescentRun[LogisticModel]):
    def __init__(self, learner: LogisticRegression, problem: Problem, start: Start | None) -> None:
        super().__init__(problem, learner.standardize, learner.class_weight)
        self.learner, self.head = learner, head_for(problem.class_count, self.class_weights)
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
        self.terms: PolynomialTerms = (
            self.start.scalings[0]
            if self.start
            else PolynomialTerms.fit(self.prepared, learner.degree, learner.standardize)
        )
        # Advice solves the same problem again, on the same terms.
        inputs = shared(problem.inputs, (self.schema.preparation, self.terms), lambda: self.terms.design(self.prepared))
        if not learner.standardize and np.abs(self.prepared).max() > 1e100 ** (1 / learner.degree):
            raise InputError(f"The inputs are too large to raise to the power {learner.degree}. Standardise them.")
        penalised = np.ones(self.shape)
        penalised[-1] = 0
        l1, l2 = split_penalty(1 / learner.C, learner.l1_ratio)
        self.l1_symbol, self.l2_symbol = ("λ₁", "λ₂") if l1 and l2 else ("λ", "λ")
        optimizer: Optimizer
        if learner.solver == "cd":
            shares = penalised[:, 0] / len(inputs)
            optimizer = LogisticCoordinates(inputs, targets, self.class_weight_by_row, l1 * shares, l2 * shares)
        elif learner.solver == "newton":
            optimizer = Newton(self._newton_direction)
        else:
            optimizer = make_optimizer(learner.solver, learner.learning_rate, learner.momentum)
        seed = learner.random_state if learner.shuffle else None
        schedule = Schedule(optimizer, learner.max_iter, learner.tol, learner.batch_size, seed, l2, l1, proximal=l1 > 0)
        self.plan(schedule, inputs, targets, penalised.ravel())

    @lazy
    def order(self) -> list[int]:
        """The parameters' positions as people list them: a class at a time, each with its bias first."""
        return np.roll(np.arange(len(self.penalised)).reshape(self.shape), 1, axis=0).T.ravel().tolist()

    def allows(self, degree: int) -> bool:
        count = term_count(self.prepared.shape[1], degree)
        return degree == 1 or (degree <= HIGHEST_DEGREE and count <= min(MOST_TERMS, MOST_CELLS // len(self.problem)))

    def initial_parameters(self) -> Floats:
        given, parameters = self.learner.initial_weights, np.zeros(len(self.penalised))
        if given is None:
            return parameters
        check_count(given, len(parameters))
        parameters[self.order] = given
        return self.terms.from_user_units(parameters.reshape(self.shape), self.schema.preparation.scaling).ravel()

    def hessian(self, parameters: Floats) -> Floats:
        """The second derivatives of J."""
        shares = self.head.predict(self.scores(parameters, self.inputs))
        terms, units = np.divmod(np.arange(len(parameters)), self.shape[1])
        return data_hessian(self.inputs, shares, self.class_weight_by_row, terms, units) + np.diag(self.l2)

    def _newton_direction(self, parameters: Floats, gradient: Floats) -> Floats:
        d = newton_direction(self.hessian(parameters), gradient)
        return centred(d.reshape(self.shape), self.l2.reshape(self.shape) == 0).ravel()

    def minimum(self, near: Floats) -> Floats:
        l1, l2 = (each.reshape(self.shape)[:, :1] for each in (self.l1, self.l2))
        return penalised_minimum(self.inputs, self.targets, self.head, l1, l2, near.reshape(self.shape)).ravel()

    def scores(self, parameters: Floats, inputs: Floats) -> Floats:
        """S = X·W, laid out a unit at a time: NumPy is slow along a short last axis."""
        return (parameters.reshape(self.shape).T @ inputs.T).T

    def _gradient(self, scores: Floats, inputs: Floats, targets: Floats) -> Floats:
        errors = self.head.weighted(self.head.predict(scores) - targets, targets)
        return (inputs.T @ errors).ravel() / len(inputs)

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
            costs[some] = self.head.weighted_losses(scores, targets[: len(scores)]).reshape(-1, rows).mean(axis=1)
        return costs + parameters**2 @ self.l2 / 2 + np.abs(parameters) @ self.l1

    def model_at(self, parameters: Floats) -> LogisticModel:
        matrix = parameters.reshape(self.shape)
        return LogisticModel(schema=self.schema, status="max_iter", terms=self.terms, matrix=matrix)

    def model(self, state: DescentState) -> LogisticModel:
        model = self.model_at(state.parameters)
        if ended := self.ended(state):
            unbounded = math.isinf(self.learner.C) and all_right(model, self.prepared, self.problem.target)
            model = replace(model, status=state.status, unbounded=unbounded)
        return model.summarised_by(summary_source(self.learner, self.problem, ended))

    def start_at(self, parameters: Floats) -> Start:
        return replace(super().start_at(parameters), scalings=(self.terms,))

    @property
    def loss_name(self) -> str:
        return self.model_at(self.penalised).loss.name

    @property
    def weight_letter(self) -> str:
        return self.model_at(self.penalised).symbol("w")

    def weight_name(self, position: int) -> str:
        return self.model_at(self.penalised).weight_name(position)


@roles.begin.register
def begin(learner: LogisticRegression, problem: Problem, start: Start | None) -> LogisticRun:
    return LogisticRun(learner, problem, start)
