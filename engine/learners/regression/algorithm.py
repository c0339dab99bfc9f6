"""Least squares for a polynomial in one input, or a plane in many. For m rows:

    ŷ = X·w        J = Σ(y − ŷ)²/2m + α·Σw²/2m        ∂J/∂w = Xᵀ(ŷ − y)/m + α·w/m

X, shaped (rows, weights), begins with a column of ones, whose weight w₀ the penalty spares. That penalty is
ridge. With an L1 share ρ it is α·(ρ·Σ|w| + (1 − ρ)·Σw²/2)/m, for which see `lasso.py`.
"""

from dataclasses import replace
from typing import Any

import numpy as np

from ...arrays import Floats
from ...core import roles
from ...core.run import Start, Units
from ...data.problem import Problem
from ...errors import InputError
from ...explain.notation import rounded, subscript
from ...lazy import lazy
from ...optimizers.descent import DescentRun, DescentState, Optimizer, Schedule, make_optimizer
from ...optimizers.newton import Newton, newton_direction
from ...optimizers.sgd import SGD
from ...pausing import chunks
from ..linear.settings import check_count, split_penalty
from .basis import Basis
from .batches import BatchRule, descend
from .inference import summary_source
from .lasso import LeastSquaresCoordinates, Moments, elastic_net
from .least_squares import Solution, exact_residuals, least_squares
from .model import RegressionModel, weight_letter
from .settings import Regression


class RegressionRun(DescentRun[RegressionModel]):
    def __init__(self, learner: Regression, problem: Problem, start: Start | None) -> None:
        self.learner, self.descends, degree = learner, learner.descends, learner.degree
        # Raw powers lose digits, and without descent or a penalty the answer is the same either way.
        standardize = learner.standardize or (degree > 1 and not self.descends and not learner.alpha)
        super().__init__(problem, standardize)
        self.standardize = standardize
        width = self.prepared.shape[1]
        if degree > 1 and width > 1:
            raise InputError(f"Degree {degree} needs a single input that is a number. Use degree 1.")
        self.layout = (degree, width, standardize)
        self.adopt(start)
        self.basis = Basis.fit(self.prepared, degree, self.schema.preparation.scaling, standardize)
        if self.start:
            self.basis = replace(self.basis, columns=self.start.scalings[0])
        self.inputs = self.basis.design(self.prepared)
        if degree > 1 and np.abs(self.inputs).max() >= 1e140:
            raise InputError(f"The inputs are too large to raise to the power {degree}. Standardise them.")
        self.penalised = np.minimum(np.arange(self.inputs.shape[1]), 1.0)
        self.targets, self._l1, self._l2 = problem.target, *split_penalty(learner.alpha, learner.l1_ratio)
        self.l1_symbol, self.l2_symbol = ("α₁", "α₂") if self._l1 and self._l2 else ("α", "α")
        self.momentum = learner.momentum if learner.solver in ("gd", "sgd") else 0.0
        self._batch = (learner.batch_size if learner.method in ("sgd", "adam") else None) or len(problem)
        self.rate = (learner.learning_rate or self.safe_rate) if learner.method in ("gd", "sgd", "adam") else 0.0
        self.plan(self._schedule(), self.inputs, problem.target, self.penalised)
        # J's scale follows the data, so `review` watches that. Within an epoch, this keeps the numbers finite.
        self.runaway = np.inf
        if self.takes_batches:
            self.runaway = 1e12 * max(self._spread, *np.abs(self.best_weights), *np.abs(self._first_parameters)) ** 2
        if not self.descends:
            self.units = Units("step")

    def _schedule(self) -> Schedule:
        learner, tol = self.learner, self.learner.tol
        optimizer: Optimizer
        if learner.method == "cd":
            optimizer = LeastSquaresCoordinates(self.moments, self._l1, self._l2, learner.exact_finish)
        elif learner.method == "newton":
            optimizer = Newton(lambda _parameters, gradient: newton_direction(self.hessian, gradient))
        else:
            optimizer = make_optimizer(learner.method, self.rate, self.momentum)
        if tol and self._batch < len(self.inputs):
            tol *= self._spread**2
        length, seed = learner.max_iter if self.descends else 1, learner.random_state if learner.shuffle else None
        return Schedule(optimizer, length, tol, self._batch, seed, self._l2, self._l1, proximal=self._l1 > 0)

    @lazy
    def hessian(self) -> Floats:
        return (self.inputs.T @ self.inputs + np.diag(self._l2 * self.penalised)) / len(self.inputs)

    @lazy
    def _curvatures(self) -> tuple[float, float]:
        """The curvatures of J in its flattest and steepest directions."""
        curvatures = np.linalg.eigvalsh(self.hessian)
        return float(curvatures[curvatures > 1e-14 * curvatures[-1]][0]), float(curvatures[-1])

    @property
    def stable_rate(self) -> float:
        """Descent on all rows diverges at any rate above this."""
        return 2 * (1 + self.momentum) / self._curvatures[1]

    @property
    def safe_rate(self) -> float:
        """5% of the stable rate in a round bowl, so the steps can be seen; up to 50% in a narrow one."""
        learner = self.learner
        if learner.method == "adam":  # its steps are about as long as its rate
            return rounded(0.05 * np.abs(self.best_weights - self._first_parameters).max(), 2) or 0.05
        rate = min(0.1 / self._curvatures[0], 1 / self._curvatures[1])
        if self._batch < len(self.inputs):  # a few rows bend J more sharply than all of them do, and shake it
            sizes = np.einsum("ij,ij->i", self.inputs, self.inputs)
            rate = (1 - self.momentum) * min(rate, self._batch / max(sizes.max(), 10 * sizes.mean()))
        return rounded(rate, 2)

    @property
    def _first_parameters(self) -> Floats:
        return self.start.parameters if self.start else self.initial_parameters()

    @lazy
    def moments(self) -> Moments:
        return Moments.of(self.inputs[:, 1:], self.problem.target)

    @lazy
    def _exact(self) -> Solution:
        if self._l1 and self.learner.degree:
            return elastic_net(self.moments, self._l1, self._l2)
        return least_squares(self.inputs, self.targets, self._l2)

    def minimum(self, near: Floats) -> Floats:
        return self.best_weights

    @property
    def best_weights(self) -> Floats:
        return self._exact.weights

    @property
    def is_underdetermined(self) -> bool:
        """Beyond what encoding brings: a text input's columns add up to 1, so one of them is always spare."""
        return self._exact.spare > sum(levels is not None for levels in self.schema.preparation.levels)

    @lazy
    def _best_coefficients(self) -> Floats:
        """Converting to the user's units loses digits; fitting what is left over wins them back."""
        coefficients = self.basis.to_user_units(self.best_weights)
        if self.learner.alpha or not self._exact.unique or self.prepared.shape[1] > 1:
            return coefficients
        x = self.schema.preparation.encode(self.problem.inputs)[:, 0]
        with np.errstate(all="ignore"):
            correction = self.basis.to_user_units(
                least_squares(self.inputs, exact_residuals(coefficients, x, self.targets)).weights
            )
            return (
                coefficients + correction
                if (np.abs(correction) <= 1e-6 * np.abs(coefficients).max()).all()
                else coefficients
            )

    def initial_parameters(self) -> Floats:
        given, size = self.learner.initial_weights, len(self.penalised)
        if given is None:
            return np.zeros(size)
        check_count(given, size)
        return self.basis.from_user_units(np.array(given))

    def data_loss(self, parameters: Floats, inputs: Floats, targets: Floats) -> float:
        errors = inputs.dot(parameters) - targets
        return float(errors.dot(errors)) / (2 * len(inputs))

    def data_gradient(self, parameters: Floats, inputs: Floats, targets: Floats) -> Floats:
        return (inputs.dot(parameters) - targets).dot(inputs) / len(inputs)

    def costs(self, parameters: Floats) -> Floats:
        """J is a bowl around the best weights. An L1 penalty tilts it, and adds creases."""
        best = self.best_weights
        offsets = parameters - best
        costs = self.cost(best) + np.einsum("ij,ij->i", offsets @ self.hessian, offsets) / 2
        if self._l1:
            costs += offsets @ self.gradient(best, self.inputs, self.targets)
            costs += (np.abs(parameters) - np.abs(best)) @ self.l1
        return costs

    @lazy
    def _rows_in_memory(self) -> Floats:
        return np.ascontiguousarray(self.inputs)

    def take_steps(self, state: DescentState, count: int) -> tuple[Floats, Any, int]:
        sgd = self.schedule.optimizer
        if not (self.takes_batches and isinstance(sgd, SGD)):
            return super().take_steps(state, count)
        w, v = state.parameters.copy(), state.memory[0].copy()
        rule = BatchRule(sgd.rate, sgd.momentum, self.l2, self.l1 * sgd.reach(state.memory, 0), self.runaway)
        for steps in chunks(count, self.rows_at_once * 20 // self.batch_size):
            rows, sizes = self.batches(state.index + steps.start, steps.stop - steps.start)
            taken = descend(self._rows_in_memory, self.targets, rows, sizes, w, v, rule)
            if taken < len(sizes):
                return w, (v,), steps.start + taken
        return w, (v,), count

    def advance(self, state: DescentState, count: int) -> DescentState:
        if not self.descends:
            return DescentState(index=1, stopped="converged", parameters=self.best_weights, memory=None)
        return super().advance(state, count)

    @lazy
    def _spread(self) -> float:
        return float(np.std(self.targets - self.targets[0]) or abs(self.targets[0]) or 1.0)

    @lazy
    def _extent(self) -> Floats:
        # NumPy is slow down the columns of `prepared`, but those of a plane's design lie in one piece.
        columns = self.inputs[:, 1:] if self.learner.degree == 1 else self.prepared
        return np.abs(self.basis.inputs.undo(np.stack([columns.min(0), columns.max(0)]))).max(axis=0)

    @lazy
    def _ceiling(self) -> float:
        return 1e6 * max(self.cost(self.first().parameters), self._spread**2)

    def review(self, before: DescentState, after: DescentState) -> DescentState:
        if self.takes_batches:  # it never settles on the bottom, so it stops once J no longer falls
            if not self.cost(after.parameters) < self._ceiling:
                return replace(after, stopped="diverged")
            return super().review(before, after)
        if self.overshoots:
            if not self.cost(after.parameters) < self._ceiling:
                return replace(before, index=after.index, stopped="diverged")
            if after.index == self.limit and self.cost(after.parameters) > self.cost(before.parameters):
                return replace(after, stopped="diverged")
        learner = self.learner
        arrived = learner.tol is not None and self.has_arrived(after)
        # A rate that the user chose is left to fall short, as that is what there is to see.
        out_of_steps = after.index == self.limit and learner.learning_rate is None
        if learner.solver == "auto" and learner.exact_finish and (arrived or out_of_steps):
            return replace(after, stopped="converged", parameters=self.best_weights)
        return replace(after, stopped="converged") if arrived else after

    @property
    def overshoots(self) -> bool:
        """Whether the rate is one at which descent is sure to diverge."""
        return self.learner.method in ("gd", "sgd") and self.rate > self.stable_rate

    def has_arrived(self, state: DescentState) -> bool:
        return self.shortfall(state.parameters) <= (
            self.learner.tol or (1e-13 if self.learner.method == "newton" else 0)
        )

    def shortfall(self, parameters: Floats) -> float:
        """How far the curve is from the best one (root mean square), as a share of y's deviation."""
        offset = parameters - self.best_weights
        return float(np.sqrt(abs(offset @ self.hessian @ offset))) / self._spread

    def model_at(self, parameters: Floats) -> RegressionModel:
        return self.model(DescentState(parameters=parameters, memory=None))

    def model(self, state: DescentState) -> RegressionModel:
        return RegressionModel(
            schema=self.schema,
            status=state.status,
            basis=self.basis,
            weights=state.parameters,
            unique=self._exact.unique,
            extent=self._extent,
            spread=self._spread,
            refined=self._best_coefficients if state.parameters is self.best_weights else None,
        ).summarised_by(summary_source(self.learner, self.problem, self.ended(state)))

    def start_at(self, parameters: Floats) -> Start:
        return replace(super().start_at(parameters), scalings=(self.basis.columns,))

    def through(self, xs: Floats, ys: Floats) -> Floats:
        """The weights of the curve through these points, for a model of one input."""
        design = self.basis.design(self.basis.inputs.apply(xs[:, None]))
        return least_squares(design, ys).weights

    @property
    def weight_letter(self) -> str:
        return weight_letter(self.basis)

    def weight_name(self, position: int) -> str:
        return f"{self.weight_letter}{subscript(position)}"


@roles.begin.register
def begin(learner: Regression, problem: Problem, start: Start | None) -> RegressionRun:
    return RegressionRun(learner, problem, start)
