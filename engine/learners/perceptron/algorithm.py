"""Rosenblatt's perceptron. For each sample in turn:

    output = 1 if Σ input·weight + bias ≥ threshold, else 0
    error  = target − output
    weight ← weight + rate · error · input
    bias   ← bias + rate · error

Learning stops after an epoch with no mistake. Two classes need one unit; more get a unit each. The weights are shaped
(inputs + 1, units), and their last row is the bias.
"""

from dataclasses import dataclass, replace

import numpy as np

from ...arrays import Floats, Ints, IntVector, Matrix, OutIntVector, OutMatrix, OutVector
from ...compiled import compiled
from ...core import roles
from ...core.run import Start, State, Units, WeightedRun
from ...core.shuffling import Shuffler
from ...data.problem import Problem
from ...errors import InputError
from ...explain.notation import subscript, weight_symbol
from ...pausing import chunks, pause_point
from .decimals import add, decimal_scale, is_tie, rounding_error
from .model import PerceptronModel
from .settings import Perceptron

_PRODUCTS_AT_ONCE = 2_000_000  # between pause points
_FIRST_STEPS = 5000
_CELLS_AT_ONCE = 60_000


@compiled(work=lambda inputs, targets, order, weights, step, last_step, *_: (last_step - step) * weights.size)
def train(
    inputs: Matrix,
    targets: Matrix,
    order: IntVector,
    weights: OutMatrix,
    step: int,
    last_step: int,
    rate: float,
    threshold: float,
    learns_bias: bool,
    scale: float,
    doubt: float,
    sums: OutVector,
    outputs: OutVector,
    last_mistakes: OutIntVector,
) -> tuple[int, bool]:
    """Take the steps after `step`, up to `last_step`. Returns the step reached, and whether learning has stopped.

    `scale` is that of `decimals.add`, and no sum can have a rounding error above `doubt`. `PerceptronState` describes
    the last three arrays.
    """
    rows, width = inputs.shape
    while step < last_step:
        first = step % rows
        last = min(rows, first + last_step - step)
        # The units never affect each other, so each goes through the epoch's samples on its own.
        for unit in range(weights.shape[1]):
            for place in range(first, last):
                row = np.uint64(order[place])  # unsigned, which spares the checks for an index from the end
                total = weights[width, unit]  # the bias
                for i in range(width):
                    total += inputs[row, i] * weights[i, unit]
                if abs(total - threshold) <= doubt and is_tie(total, threshold, inputs[row], weights[:, unit]):
                    total = threshold

                output = 1.0 if total >= threshold else 0.0
                error = targets[row, unit] - output
                if error != 0:
                    for i in range(width):
                        weights[i, unit] = add(weights[i, unit], rate * error * inputs[row, i], scale)
                    if learns_bias:
                        weights[width, unit] = add(weights[width, unit], rate * error, scale)
                    last_mistakes[unit] = step + place - first + 1
            sums[unit], outputs[unit] = total, output
        step += last - first
        if step % rows == 0 and last_mistakes.max() <= step - rows:
            return step, True
    return step, False


@dataclass(frozen=True, eq=False, kw_only=True)
class PerceptronState(State):
    weights: Floats
    sums: Floats  # each unit's sum and output for the step's sample
    outputs: Floats
    last_mistakes: Ints  # the step of each unit's latest mistake, or 0


class PerceptronRun(WeightedRun[PerceptronState, PerceptronModel]):
    """A perceptron learning from one problem. A step is one sample."""

    units = Units("sample", "epoch")

    def __init__(self, learner: Perceptron, problem: Problem, start: Start | None) -> None:
        super().__init__(problem, learner.standardize)
        self.learner = learner
        self.steps_per_epoch = len(problem)
        self.learns_bias = learner.threshold is None
        self.threshold = learner.threshold or 0.0
        self.targets = problem.unit_targets()
        self.layout = (self.prepared.shape[1] + self.learns_bias, self.targets.shape[1])
        self.adopt(start)
        self._inputs = np.ascontiguousarray(self.prepared)
        self._largest_input = max(self._inputs.max(), -self._inputs.min(), 1.0)
        self._shuffler = Shuffler(len(problem), learner.random_state) if learner.shuffle else None
        self._in_order = np.arange(len(problem))
        weights, zeros = self._first_weights(), np.zeros(self.layout[1])
        self._first = PerceptronState(weights=weights, sums=zeros, outputs=zeros, last_mistakes=zeros.astype(np.int64))
        self.scale = self._decimal_scale()

    def _decimal_scale(self) -> float:
        """The power of ten that makes the first weights and every possible change whole, or 0 if there is none."""
        rate, scales = self.learner.learning_rate, []
        for rows in chunks(len(self._inputs), _CELLS_AT_ONCE // self._inputs.shape[1]):
            scales.append(decimal_scale(rate * self._inputs[rows].ravel()))
            if not scales[-1]:
                return 0.0
        scales.append(decimal_scale(np.append(self._first.weights, rate if self.learns_bias else 0.0)))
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
        elif len(given) == width:
            weights[:-1] = np.array(given)[:, None]
        else:
            raise InputError(
                f"“First weights” needs one value an input: {width}, not {len(given)}. Set it to Random, or retype it."
            )
        weights[-1] = self.learner.initial_bias
        return weights

    def advance(self, state: PerceptronState, count: int) -> PerceptronState:
        weights, last_mistakes = state.weights.copy(), state.last_mistakes.copy()
        sums, outputs = np.empty_like(state.sums), np.empty_like(state.outputs)
        largest_weight = np.abs(weights).max() + count * self.learner.learning_rate * self._largest_input
        doubt = 2 * rounding_error(largest_weight * self._largest_input * len(weights), len(weights))
        step, end, converged = state.index, state.index + count, False
        while step < end and not converged:
            pause_point()
            # The first calls are short, so that a run which soon converges never waits for compiled code.
            last = min(end, 8 * step + _FIRST_STEPS, step + _PRODUCTS_AT_ONCE // weights.size + 1)
            if self._shuffler:  # the next epoch has another order
                last = min(last, self.epoch_of(step + 1) * self.steps_per_epoch)
            step, converged = train(
                self._inputs,
                self.targets,
                self._order(step + 1),
                weights,
                step,
                last,
                self.learner.learning_rate,
                self.threshold,
                self.learns_bias,
                self.scale,
                doubt,
                sums,
                outputs,
                last_mistakes,
            )
        return PerceptronState(
            index=step,
            stopped="converged" if converged else None,
            weights=weights + 0.0,  # which turns −0 into 0
            sums=sums,
            outputs=outputs,
            last_mistakes=last_mistakes,
        )

    def _order(self, step: int) -> Ints:
        """The training rows, in the order of the epoch that a step belongs to."""
        return self._shuffler.order(self.epoch_of(step) - 1) if self._shuffler else self._in_order

    def row_of(self, step: int) -> int:
        """The training row that a step learns from."""
        return int(self._order(step)[(step - 1) % self.steps_per_epoch])

    def model(self, state: PerceptronState) -> PerceptronModel:
        return PerceptronModel(schema=self.schema, status=state.status, matrix=state.weights, threshold=self.threshold)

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
        scaled = not self.schema.preparation.scaling.is_identity
        is_bias = row == self.prepared.shape[1]
        name = weight_symbol("b", scaled) if is_bias else weight_symbol("w", scaled) + subscript(row + 1)
        return name if self.layout[1] == 1 else f"{name} for {self.problem.classes[unit]}"  # type: ignore[index]


@roles.begin.register
def begin(learner: Perceptron, problem: Problem, start: Start | None) -> PerceptronRun:
    return PerceptronRun(learner, problem, start)
