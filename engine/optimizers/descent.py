"""The training loop of every learner that follows a gradient."""

import math
from abc import abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..arrays import Floats, Ints
from ..core.roles import Cell
from ..core.run import M, State, Units, WeightedRun
from ..core.shuffling import Shuffler
from ..errors import InputError
from ..explain.explanation import Formula
from ..explain.expression import Expression, Mark, Number
from ..explain.notation import Precise, digits_apart
from ..pausing import chunks, pause_point
from .adam import Adam
from .lbfgs import LBFGS
from .sgd import SGD
from .update import Update

Optimizer = SGD | Adam | LBFGS

SOLVERS = {"sgd": "SGD", "adam": "Adam", "lbfgs": "L-BFGS"}
PATIENCE = 10  # epochs without progress, as in scikit-learn
WORK_AT_ONCE = 8_000_000  # rows times parameters between pause points
_MOST_ROWS_MARKED = 200
_MODEST = 1e9  # a product of ten such numbers can still be squared


def make_optimizer(solver: str, rate: float, momentum: float) -> Optimizer:
    return LBFGS() if solver == "lbfgs" else Adam(rate) if solver == "adam" else SGD(rate, momentum)


def _take(values: Floats, rows: Ints | slice) -> Floats:
    """`values[rows]`. Where the rows lie one after another, `take` is several times quicker."""
    return values.take(rows, axis=0) if values.flags.c_contiguous and not isinstance(rows, slice) else values[rows]


@dataclass(frozen=True, eq=False, kw_only=True)
class DescentState(State):
    parameters: Floats
    memory: Any  # the optimiser's own
    best_loss: float = math.inf
    stale_epochs: int = 0
    best_parameters: Floats | None = None  # kept only for early stopping


@dataclass(frozen=True)
class Schedule:
    optimizer: Optimizer
    max_iter: int
    tol: float | None = None
    batch_size: int | None = None  # None takes all rows
    shuffle_seed: int | None = None  # None keeps the rows in order
    l2: float = 0.0  # adds l2·Σw²/2m to the loss
    l1: float = 0.0  # adds l1·Σ|w|/m


class DescentRun(WeightedRun[DescentState, M]):
    """A subclass gives the loss and gradient on any rows, and calls `plan` from its constructor."""

    runaway = 1e24  # a sum of squared parameters past this has diverged

    def plan(self, schedule: Schedule, inputs: Floats, targets: Floats, penalised: Floats) -> None:
        """`penalised` is 1 for each weight and 0 for each bias."""
        rows = len(inputs)
        self.schedule, self.inputs, self.targets = schedule, inputs, targets
        self.penalised = penalised
        self._l2, self._l1 = penalised * (schedule.l2 / rows), penalised * (schedule.l1 / rows)
        self.rows_at_once = max(WORK_AT_ONCE // (len(penalised) + 200), 16)
        whole = isinstance(schedule.optimizer, LBFGS) or schedule.batch_size is None
        self.batch_size = rows if whole else min(schedule.batch_size or rows, rows)
        self.steps_per_epoch = -(-rows // self.batch_size)
        self.units = Units("batch", "epoch") if self.steps_per_epoch > 1 else Units("iteration")
        seed = schedule.shuffle_seed if self.steps_per_epoch > 1 else None
        self._shuffler = None if seed is None else Shuffler(rows, seed)

    @abstractmethod
    def initial_parameters(self) -> Floats: ...

    @abstractmethod
    def data_loss(self, parameters: Floats, inputs: Floats, targets: Floats) -> float:
        """The mean loss of these rows, without the penalty."""

    @abstractmethod
    def data_gradient(self, parameters: Floats, inputs: Floats, targets: Floats) -> Floats:
        """The gradient of `data_loss`, as a new array."""

    def data_loss_and_gradient(self, parameters: Floats, inputs: Floats, targets: Floats) -> tuple[float, Floats]:
        """Override it where the two share work."""
        return self.data_loss(parameters, inputs, targets), self.data_gradient(parameters, inputs, targets)

    @property
    def limit(self) -> int:
        return self.schedule.max_iter * self.steps_per_epoch

    def weights(self, state: DescentState) -> Floats:
        return state.parameters

    def first(self) -> DescentState:
        parameters = self.start.parameters if self.start else self.initial_parameters()
        optimizer = self.schedule.optimizer
        with np.errstate(all="ignore"):
            # The cost takes a whole pass, which modest numbers can do without.
            modest = all(np.linalg.norm(part) < _MODEST for part in (parameters, self.inputs, self.targets))
            if not (modest or math.isfinite(self.cost(parameters))):
                raise InputError("The numbers are too large to compute with. Standardise the inputs.")
            if isinstance(optimizer, LBFGS):
                return DescentState(parameters=parameters, memory=optimizer.init(parameters, self._both))
        return DescentState(parameters=parameters, memory=optimizer.init(len(parameters)))

    def advance(self, state: DescentState, count: int) -> DescentState:
        end = state.index + count
        optimizer = self.schedule.optimizer
        with np.errstate(all="ignore"):  # divergence is caught and reported instead
            while state.index < end and not state.stopped:
                if isinstance(optimizer, LBFGS):
                    state = self._search(optimizer, state)
                else:
                    state = self._descend(optimizer, state, end)
        return state

    def _descend(self, optimizer: SGD | Adam, state: DescentState, end: int) -> DescentState:
        """Batches up to `end` or the end of the epoch."""
        epoch, first = divmod(state.index, self.steps_per_epoch)
        count = min(end - state.index, self.steps_per_epoch - first)
        rows = self._rows(epoch, first, count)
        inputs, targets, size = _take(self.inputs, rows), _take(self.targets, rows), self.batch_size
        # These copies are changed in place, and then become the next state.
        parameters, descent = state.parameters.copy(), optimizer.resume(state.memory)
        for start in range(0, count * size, size):
            pause_point()
            batch = slice(start, start + size)
            parameters += descent.change(self.gradient(parameters, inputs[batch], targets[batch]))
            if not parameters.dot(parameters) < self.runaway:
                last = self._descend(optimizer, state, state.index + start // size) if start else state
                return DescentState(
                    index=last.index + 1, stopped="diverged", parameters=last.parameters, memory=last.memory
                )
        after = DescentState(
            index=state.index + count,
            parameters=parameters,
            memory=descent.memory,
            best_loss=state.best_loss,
            stale_epochs=state.stale_epochs,
            best_parameters=state.best_parameters,
        )
        return self.review(state, after) if first + count == self.steps_per_epoch else after

    def review(self, before: DescentState, after: DescentState) -> DescentState:
        """After each epoch: stop if the loss has not fallen by `tol` for a while."""
        if self.schedule.tol is None:
            return after
        loss = self.cost(after.parameters)
        stale = before.stale_epochs + 1 if loss > before.best_loss - self.schedule.tol else 0
        after = replace(after, best_loss=min(loss, before.best_loss), stale_epochs=stale)
        return replace(after, stopped="converged") if stale > PATIENCE else after

    def _search(self, optimizer: LBFGS, state: DescentState) -> DescentState:
        change, memory = optimizer.update(state.parameters, state.memory, self._both)
        flat = np.abs(memory.gradient).max() <= (self.schedule.tol or 1e-14)
        stopped: Any = "converged" if flat or not memory.length else None
        return DescentState(index=state.index + 1, stopped=stopped, parameters=state.parameters + change, memory=memory)

    def _rows(self, epoch: int, first: int, count: int) -> Ints | slice:
        span = slice(first * self.batch_size, (first + count) * self.batch_size)
        return span if self._shuffler is None else self._shuffler.order(epoch)[span]

    def batch_after(self, state: DescentState) -> Ints:
        """The training rows of the step that follows `state`."""
        rows = self._rows(*divmod(state.index, self.steps_per_epoch), 1)
        return np.arange(*rows.indices(len(self.inputs))) if isinstance(rows, slice) else rows

    def batch_marks(self, rows: Ints) -> tuple[Mark, ...]:
        """Empty for a batch of all rows: ringing every point says nothing."""
        return tuple(map(self.row_mark, rows[:_MOST_ROWS_MARKED])) if self.steps_per_epoch > 1 else ()

    def gradient(self, parameters: Floats, inputs: Floats, targets: Floats) -> Floats:
        """Of the mean loss of these rows plus the penalty."""
        if len(inputs) <= self.rows_at_once:
            gradient = self.data_gradient(parameters, inputs, targets)
        else:
            parts = self._parts(inputs, targets)
            gradient = sum((share * self.data_gradient(parameters, *part) for share, part in parts), 0.0 * parameters)
        return self._penalise(parameters, gradient)

    def _penalise(self, parameters: Floats, gradient: Floats) -> Floats:
        if self.schedule.l2:
            gradient += self._l2 * parameters
        if self.schedule.l1:
            gradient += self._l1 * np.sign(parameters)
        return gradient

    def penalty(self, parameters: Floats) -> float:
        return float(self._l2 @ (parameters * parameters) / 2 + self._l1 @ np.abs(parameters))

    def cost(self, parameters: Floats) -> float:
        return self.mean_loss(parameters, self.inputs, self.targets) + self.penalty(parameters)

    def mean_loss(self, parameters: Floats, inputs: Floats, targets: Floats) -> float:
        """`data_loss` for any number of rows."""
        return sum(share * self.data_loss(parameters, *part) for share, part in self._parts(inputs, targets))

    def _both(self, parameters: Floats) -> tuple[float, Floats]:
        loss, gradient = self.penalty(parameters), np.zeros(len(parameters))
        for share, part in self._parts(self.inputs, self.targets):
            part_loss, part_gradient = self.data_loss_and_gradient(parameters, *part)
            loss += share * part_loss
            gradient += share * part_gradient
        return loss, self._penalise(parameters, gradient)

    def _parts(self, inputs: Floats, targets: Floats) -> Iterator[tuple[float, tuple[Floats, Floats]]]:
        for rows in chunks(len(inputs), self.rows_at_once):
            yield (rows.stop - rows.start) / len(inputs), (inputs[rows], targets[rows])

    def gradient_after(self, state: DescentState) -> Floats:
        """The gradient that the step after `state` uses."""
        if isinstance(self.schedule.optimizer, LBFGS):
            return state.memory.gradient
        rows = self.batch_after(state)
        with np.errstate(all="ignore"):
            return self.gradient(state.parameters, self.inputs[rows], self.targets[rows])

    def focused_weight(self, before: DescentState, after: DescentState, focus: Mark | None) -> int:
        """The selected parameter, or else the weight that moved most."""
        if focus and focus.kind == "weight" and isinstance(focus.key, int) and focus.key < len(self.penalised):
            return focus.key
        moves = np.abs(after.parameters - before.parameters)
        return int((moves * self.penalised if moves.dot(self.penalised) else moves).argmax())

    def explain_gradient(self, before: DescentState, position: int, rule: str, work: Expression) -> Formula:
        """One parameter's gradient, given the rule and work for the data's share. Adds the penalty's."""
        weight, rows = Number(before.parameters[position], Mark("weight", position)), len(self.inputs)
        if self.penalised[position] and self.schedule.l2:
            rule, work = f"{rule} + α · {self.weight_letter} / m", work + self.schedule.l2 * weight / rows
        if self.penalised[position] and self.schedule.l1:
            sign = Number(np.sign(weight.exact))
            rule, work = f"{rule} + λ · sign({self.weight_letter}) / m", work + self.schedule.l1 * sign / rows
        return Formula("g", self.gradient_after(before)[position], rule, work, weight.mark)

    @property
    def cost_name(self) -> str:
        """What the Cost view calls the objective."""
        return "J"

    def explain_cost(self, state: DescentState, loss_name: str) -> Formula:
        """J, from the loss that the chart shows and the penalty that it leaves out."""
        cost, curve = self.objective(state), Mark("curve", "train")
        if not (self.schedule.l2 or self.schedule.l1):
            return Formula("J", cost, loss_name, mark=curve)
        penalty = self.penalty(state.parameters)
        return Formula("J", cost, f"{loss_name} + penalty", Number(cost - penalty, curve) + penalty)

    def explain_update(self, before: DescentState, after: DescentState, position: int, symbol: str) -> list[Formula]:
        old, new = before.parameters[position], after.parameters[position]
        gradient = self.gradient_after(before)[position]
        update = Update(position, symbol, old, new, gradient, before.memory, after.memory)
        return self.schedule.optimizer.explain(update)

    def board_titles(self) -> Sequence[str]:
        return "batch loss", "|gradient|", "moved most", "from", "change", "to"

    def board_row(self, before: DescentState, after: DescentState) -> Sequence[Cell]:
        rows, position = self.batch_after(before), self.focused_weight(before, after, None)
        old, new = before.parameters[position], after.parameters[position]
        with np.errstate(all="ignore"):
            loss = self.mean_loss(before.parameters, self.inputs[rows], self.targets[rows])
            size = float(np.linalg.norm(self.gradient_after(before)))
        digits = digits_apart([old, new])
        return loss, size, self.weight_name(position), Precise(old, digits), new - old, Precise(new, digits)
