"""Least squares for a polynomial in one input, or a plane in many. For m rows:

    ŷ = X·w        J = Σ(y − ŷ)²/2m + α·Σw²/2m        ∂J/∂w = Xᵀ(ŷ − y)/m + α·w/m

X, shaped (rows, weights), begins with a column of ones, whose weight w₀ the penalty spares.
"""

from dataclasses import replace

import numpy as np

from ...arrays import Floats
from ...core import roles
from ...core.run import Start, Units
from ...data.problem import Problem
from ...errors import InputError
from ...explain.notation import rounded, subscript
from ...lazy import lazy
from ...optimizers.descent import DescentRun, DescentState, Schedule
from ...optimizers.sgd import SGD
from .basis import Basis
from .least_squares import Solution, exact_residuals, least_squares
from .model import RegressionModel, weight_letter
from .settings import Regression


class RegressionRun(DescentRun[RegressionModel]):
    runaway = np.inf  # `review` watches J instead, whose scale follows the data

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
        self.rate = (learner.learning_rate or self.safe_rate) if self.descends else 0.0
        schedule = Schedule(SGD(self.rate), learner.max_iter if self.descends else 1, l2=learner.alpha)
        self.plan(schedule, self.inputs, problem.target, self.penalised)
        if not self.descends:
            self.units = Units("step")

    @lazy
    def hessian(self) -> Floats:
        return (self.inputs.T @ self.inputs + np.diag(self.learner.alpha * self.penalised)) / len(self.inputs)

    @lazy
    def _curvatures(self) -> tuple[float, float]:
        """Of J, in its flattest and steepest directions."""
        curvatures = np.linalg.eigvalsh(self.hessian)
        return float(curvatures[curvatures > 1e-14 * curvatures[-1]][0]), float(curvatures[-1])

    @property
    def stable_rate(self) -> float:
        """Descent diverges at any rate above this."""
        return 2 / self._curvatures[1]

    @property
    def safe_rate(self) -> float:
        """5% of the stable rate in a round bowl, so the steps can be seen; up to 50% in a narrow one."""
        return rounded(min(0.1 / self._curvatures[0], self.stable_rate / 2), 2)

    @lazy
    def _exact(self) -> Solution:
        return least_squares(self.inputs, self.targets, self.learner.alpha)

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
        if given is not None and len(given) != size:
            raise InputError(f"This model has {size} weights, w₀ first, but {len(given)} first weights were given.")
        return np.zeros(size) if given is None else self.basis.from_user_units(np.array(given))

    def data_loss(self, parameters: Floats, inputs: Floats, targets: Floats) -> float:
        errors = inputs.dot(parameters) - targets
        return float(errors.dot(errors)) / (2 * len(inputs))

    def data_gradient(self, parameters: Floats, inputs: Floats, targets: Floats) -> Floats:
        return (inputs.dot(parameters) - targets).dot(inputs) / len(inputs)

    def costs(self, parameters: Floats) -> Floats:
        """J is a bowl around the best weights."""
        offsets = parameters - self.best_weights
        return self.cost(self.best_weights) + np.einsum("ij,ij->i", offsets @ self.hessian, offsets) / 2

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
        if self.rate > self.stable_rate:
            if not self.cost(after.parameters) < self._ceiling:
                return replace(before, index=after.index, stopped="diverged")
            if after.index == self.limit and self.cost(after.parameters) > self.cost(before.parameters):
                return replace(after, stopped="diverged")
        learner = self.learner
        arrived = learner.tol is not None and self.shortfall(after.parameters) <= learner.tol
        # A rate that the user chose is left to fall short, as that is what there is to see.
        out_of_steps = after.index == self.limit and learner.learning_rate is None
        if learner.solver == "auto" and learner.exact_finish and (arrived or out_of_steps):
            return replace(after, stopped="converged", parameters=self.best_weights)
        return replace(after, stopped="converged") if arrived else after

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
        )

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
