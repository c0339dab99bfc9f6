"""The perceptron. For each sample in turn, sum = Σ input·weight + bias, and one of three rules gives the error:

    step    target 0 or 1    error = target − output, where output = 1 if sum ≥ threshold, else 0
    sign    target ±1        error = target if target·(sum − threshold) ≤ 0, else 0
    delta   target ±1        error = target − (sum − threshold)

    weight ← weight + rate · error · input
    bias   ← bias + rate · error

With class weights, a sample's rate is the learning rate times the weight q of its class.
Learning stops after an epoch with no error. Two classes need one unit; more get a unit each. A state's weights are
shaped (inputs + 1, units), and their last row is the bias. The loops take them transposed, with a row for each unit.
"""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from ...arrays import Floats, Ints, IntVector, Matrix, OutIntVector, OutMatrix, OutVector, Vector
from ...compiled import allocates_nothing, compiled
from ...core import roles
from ...core.run import Start, State, Units, WeightedRun
from ...core.shuffling import Shuffler
from ...data.problem import Problem
from ...errors import InputError
from ...optimizers.descent import has_diverged
from ...pausing import chunks, pause_point
from .decimals import add, decimal_scale, is_tie, rounding_error
from .model import PerceptronModel, weight_symbol_of
from .settings import Perceptron

_PRODUCTS_AT_ONCE = 2_000_000  # between pause points
_FIRST_STEPS = 5000
_CELLS_AT_ONCE = 60_000
STEP, SIGN, DELTA = range(3)
_RULES = {"step": STEP, "sign": SIGN, "delta": DELTA}


def _work(inputs: Floats, targets: Floats, order: Ints, weights: Floats, step: int, last_step: int, *_: object) -> int:
    return (last_step - step) * weights.size


@compiled(work=_work)
def train(
    inputs: Matrix,
    targets: Matrix,
    order: IntVector,
    weights: OutMatrix,
    step: int,
    last_step: int,
    rates: Vector,
    threshold: float,
    learns_bias: bool,
    sums: OutVector,
    errors: OutVector,
    last_mistakes: OutIntVector,
    rule: int,
    scale: float,
    doubt: float,
) -> int:
    """The steps after `step` up to `last_step`, or until the weights converge or run away. Returns the step reached.

    `scale` is that of `decimals.add`, and no sum can have a rounding error above `doubt`. `PerceptronState` describes
    the three arrays that follow `learns_bias`.
    """
    rows, width = inputs.shape
    all_weights = weights.ravel()
    while step < last_step:
        first = step % rows
        # Only the delta rule's weights can run away, so they are looked at after every sample.
        last = first + 1 if rule == DELTA else min(rows, first + last_step - step)
        # The units never affect each other, so each goes through the epoch's samples on its own.
        for unit in range(len(weights)):
            for place in range(first, last):
                row = np.uint64(order[place])  # unsigned, which spares the checks for an index from the end
                total, target = weighted_sum(inputs, row, weights, unit), targets[row, unit]
                if abs(total - threshold) <= doubt and is_tie(total, threshold, inputs[row], weights[unit]):
                    total = threshold

                if rule == STEP:
                    output = 1.0 if total >= threshold else 0.0
                    error = target - output
                elif rule == SIGN:
                    error = target if target * (total - threshold) <= 0 else 0.0
                else:
                    error = target - (total - threshold)
                if error != 0:
                    rate = rates[row]
                    for i in range(width):
                        weights[unit, i] = add(weights[unit, i], rate * error * inputs[row, i], scale)
                    if learns_bias:
                        weights[unit, width] = add(weights[unit, width], rate * error, scale)
                    last_mistakes[unit] = step + place - first + 1
            sums[unit], errors[unit] = total, error
        step += last - first
        if has_converged(step, rows, last_mistakes) or (rule == DELTA and has_diverged(all_weights)):
            break
    return step


@allocates_nothing
def weighted_sum(inputs: Floats, row: np.uint64, weights: Floats, unit: int) -> float:
    """Σ input·weight + bias."""
    width = inputs.shape[1]
    total: float = weights[unit, width]
    for i in range(width):
        total += inputs[row, i] * weights[unit, i]
    return total


def has_converged(step: int, rows: int, last_mistakes: Ints) -> bool:
    """Whether this step ends an epoch in which no unit had an error."""
    return step % rows == 0 and int(last_mistakes.max()) <= step - rows


@dataclass(frozen=True, eq=False, kw_only=True)
class PerceptronState(State):
    weights: Floats
    sums: Floats  # each unit's sum and error for the step's sample
    errors: Floats
    last_mistakes: Ints  # the step of each unit's latest error that was not 0; or 0 if it has had none


class PerceptronRun(WeightedRun[PerceptronState, PerceptronModel]):
    """A perceptron learning from one problem. A step is one sample."""

    units = Units("sample", "epoch")

    def __init__(self, learner: Perceptron, problem: Problem, start: Start | None) -> None:
        super().__init__(problem, learner.standardize, learner.class_weight)
        self.learner = learner
        self.rates = learner.learning_rate * self.class_weight_by_row
        self._largest_rate = float(self.rates.max())
        self.steps_per_epoch = len(problem)
        self.learns_bias = learner.threshold is None
        self.threshold = learner.threshold or 0.0
        self.targets = problem.unit_targets() if learner.rule == "step" else 2 * problem.unit_targets() - 1
        self.layout = (self.prepared.shape[1] + self.learns_bias, self.targets.shape[1])
        self.adopt(start)
        self._inputs = np.ascontiguousarray(self.prepared)
        self._largest_input = float(max(self._inputs.max(), -self._inputs.min(), 1.0))
        self._shuffler = Shuffler(len(problem), learner.random_state) if learner.shuffle else None
        self._in_order = np.arange(len(problem))
        weights, zeros = self._first_weights(), np.zeros(self.layout[1])
        self._first = PerceptronState(weights=weights, sums=zeros, errors=zeros, last_mistakes=zeros.astype(np.int64))
        # The delta rule's errors are not whole, so its weights soon have too many decimals to keep exact.
        self.scale = 0.0 if learner.rule == "delta" else self._decimal_scale()

    def _decimal_scale(self) -> float:
        """The power of ten that makes the first weights and every possible change whole, or 0 if there is none."""
        scales = []
        for rows in chunks(len(self._inputs), _CELLS_AT_ONCE // self._inputs.shape[1]):
            scales.append(decimal_scale((self.rates[rows, None] * self._inputs[rows]).ravel()))
            if not scales[-1]:
                return 0.0
        rates = np.unique(self.rates) if self.class_weights else self.learner.learning_rate
        scales.append(decimal_scale(np.append(self._first.weights, rates if self.learns_bias else 0.0)))
        return max(scales) if all(scales) else 0.0

    @property
    def limit(self) -> int:
        return self.learner.max_iter * self.steps_per_epoch

    def first(self) -> PerceptronState:
        return self._first

    def _first_weights(self) -> Floats:
        if self.start:
            return self._matrix(self.start.parameters)
        given, width = self.learner.initial_weights, self.prepared.shape[1]
        weights = np.zeros((width + 1, self.layout[1]))
        if given is None:
            # Two decimals keep the sums easy to check.
            generator = np.random.default_rng(self.learner.random_state)
            weights[:-1] = generator.integers(-50, 51, weights[:-1].shape) / 100
        elif len(given) in (1, width):
            weights[:-1] = np.array(given)[:, None]
        else:
            raise InputError(
                f"“First weights” needs one value an input: {width}, not {len(given)}. Set it to Random, or retype it."
            )
        weights[-1] = self.learner.initial_bias
        return weights

    def advance(self, state: PerceptronState, count: int) -> PerceptronState:
        weights, last_mistakes = state.weights.T.copy(), state.last_mistakes.copy()
        sums, errors = np.empty_like(state.sums), np.empty_like(state.errors)
        rule, rates, terms = _RULES[self.learner.rule], self.rates, len(state.weights)
        largest_weight = float(np.abs(weights).max()) + count * self._largest_rate * self._largest_input
        # The delta rule has no comparison with the threshold, and so no ties to settle.
        doubt = -1.0 if rule == DELTA else 2 * rounding_error(largest_weight * self._largest_input * terms, terms)
        step, end, scale = state.index, state.index + count, self.scale
        stopped: Literal["converged", "diverged"] | None = None
        while step < end and not stopped:
            pause_point()
            # The first calls are short, so that a run which soon converges never waits for compiled code.
            last = min(end, 8 * step + _FIRST_STEPS, step + _PRODUCTS_AT_ONCE // weights.size + 1)
            if self._shuffler:  # the next epoch has another order
                last = min(last, self.epoch_of(step + 1) * self.steps_per_epoch)
            samples = self._inputs, self.targets, self._order(step + 1)
            unit = self.threshold, self.learns_bias
            step = train(*samples, weights, step, last, rates, *unit, sums, errors, last_mistakes, rule, scale, doubt)
            if has_converged(step, self.steps_per_epoch, last_mistakes):
                stopped = "converged"
            elif rule == DELTA and has_diverged(weights.ravel()):
                stopped = "diverged"
        return PerceptronState(
            index=step,
            stopped=stopped,
            weights=weights.T.copy() + 0.0,  # adding turns −0 into 0
            sums=sums,
            errors=errors,
            last_mistakes=last_mistakes,
        )

    def _order(self, step: int) -> Ints:
        """The training rows, in the order of the epoch that a step belongs to."""
        return self._shuffler.order(self.epoch_of(step) - 1) if self._shuffler else self._in_order

    def row_of(self, step: int) -> int:
        """The training row that a step learns from."""
        return int(self._order(step)[(step - 1) % self.steps_per_epoch])

    def model(self, state: PerceptronState) -> PerceptronModel:
        return PerceptronModel(
            schema=self.schema,
            status=state.status,
            matrix=state.weights,
            threshold=self.threshold,
            rule=self.learner.rule,
        )

    def weights(self, state: PerceptronState) -> Floats:
        return state.weights[: self.layout[0]].ravel()

    def _matrix(self, parameters: Floats) -> Floats:
        matrix = np.zeros((self.prepared.shape[1] + 1, self.layout[1]))
        matrix[: self.layout[0]] = parameters.reshape(self.layout)
        return matrix

    def cost(self, parameters: Floats) -> float:
        model = replace(self.model(self._first), matrix=self._matrix(parameters))
        return model.loss(model.outputs(self.prepared), self.problem.target)

    def weight_name(self, position: int) -> str:
        row, unit = divmod(position, self.layout[1])
        name = weight_symbol_of(self.schema, row)
        return name if self.layout[1] == 1 else f"{name} for {self.problem.classes[unit]}"  # type: ignore[index]


@roles.begin.register
def begin(learner: Perceptron, problem: Problem, start: Start | None) -> PerceptronRun:
    return PerceptronRun(learner, problem, start)
