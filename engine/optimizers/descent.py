"""The training loop of every learner that follows a gradient."""

import math
from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..arrays import Floats, Ints
from ..compiled import allocates_nothing
from ..core.run import M, State, Units, WeightedRun
from ..core.shuffling import Shuffler
from ..errors import InputError
from ..pausing import chunks, pause_point
from .adam import Adam
from .coordinates import MOST_SWEEPS, CoordinateDescent
from .lbfgs import LBFGS
from .newton import MOST_PARAMETERS, Newton
from .sgd import SGD
from .soft_threshold import soft_threshold

Optimizer = SGD | Adam | LBFGS | Newton | CoordinateDescent

SOLVERS = {"sgd": "SGD", "adam": "Adam", "lbfgs": "L-BFGS"}
PATIENCE = 10  # epochs without progress, as in scikit-learn
WORK_AT_ONCE = 8_000_000  # rows times parameters between pause points
RUNAWAY = 1e24  # a sum of squared parameters past this has diverged
_SAFE_SIZE = 1e9  # a product of ten such numbers can still be squared


def make_optimizer(solver: str, rate: float, momentum: float) -> Optimizer:
    return LBFGS() if solver == "lbfgs" else Adam(rate) if solver == "adam" else SGD(rate, momentum)


@allocates_nothing
def has_diverged(parameters: Floats) -> bool:
    """For compiled loops: whether the sum of squares has reached `RUNAWAY`, or is not a number."""
    # The first loop can be vectorised, and nearly always spares the second.
    all_small = True
    for i in range(len(parameters)):
        all_small &= parameters[i] * parameters[i] * len(parameters) < RUNAWAY
    if all_small:
        return False
    squares = 0.0
    for w in parameters:
        squares += w * w
    return not squares < RUNAWAY


def _take(values: Floats, rows: Ints | slice) -> Floats:
    """`values[rows]`. Where the rows lie one after another, `take` is several times quicker."""
    return values.take(rows, axis=0) if values.flags.c_contiguous and not isinstance(rows, slice) else values[rows]


@dataclass(frozen=True, eq=False, kw_only=True)
class DescentState(State):
    """The weights and biases as one flat vector, and what the optimiser and the stopping rule remember."""

    parameters: Floats
    memory: Any  # the optimiser's own
    best_loss: float = math.inf
    stale_epochs: int = 0
    best_parameters: Floats | None = None  # kept only for early stopping


@dataclass(frozen=True)
class Schedule:
    """How a run descends: its optimiser, batches, penalties and end."""

    optimizer: Optimizer
    max_iter: int
    tol: float | None = None
    batch_size: int | None = None  # None takes all rows
    shuffle_seed: int | None = None  # None keeps the rows in order
    l2: float = 0.0  # adds l2·Σw²/2m to the loss
    l1: float = 0.0  # adds l1·Σ|w|/m
    proximal: bool = False  # the L1 penalty is not in the gradient, but is applied by a soft threshold


class DescentRun(WeightedRun[DescentState, M]):
    """A run that follows a gradient. A subclass gives the loss and its gradient, and calls `plan` when it is made."""

    runaway = RUNAWAY
    reviews_epochs = True  # if not, `take_steps` may be asked to go past the end of an epoch
    l2_symbol, l1_symbol = "α", "λ"  # what the arithmetic calls the strengths of the penalties
    _last_gradient: tuple[DescentState, Floats] | None = None

    def plan(self, schedule: Schedule, inputs: Floats, targets: Floats, penalised: Floats) -> None:
        """`penalised` is 1 for each weight and 0 for each bias."""
        rows = len(inputs)
        self.schedule, self.inputs, self.targets = schedule, inputs, targets
        self.penalised = penalised
        self.l2, self.l1 = penalised * (schedule.l2 / rows), penalised * (schedule.l1 / rows)
        self.rows_at_once = max(WORK_AT_ONCE // (len(penalised) + 200), 16)
        whole = not isinstance(schedule.optimizer, SGD | Adam) or schedule.batch_size is None
        self.batch_size = rows if whole else min(schedule.batch_size or rows, rows)
        self.steps_per_epoch = -(-rows // self.batch_size)
        self.units = Units("batch", "epoch") if self.steps_per_epoch > 1 else Units("iteration", step_is_epoch=True)
        seed = schedule.shuffle_seed if self.steps_per_epoch > 1 else None
        self._shuffler = None if seed is None else Shuffler(rows, seed)
        if isinstance(schedule.optimizer, CoordinateDescent):
            self.steps_per_epoch = len(schedule.optimizer.order)
            self.units = Units("weight", "sweep") if self.steps_per_epoch > 1 else Units("sweep")
        if isinstance(schedule.optimizer, Newton):
            if schedule.l1:
                raise InputError(
                    "Newton's method needs a smooth cost, and an L1 penalty has corners. Use another solver."
                )
            if len(penalised) > MOST_PARAMETERS:
                raise InputError(
                    f"Newton's method takes at most {MOST_PARAMETERS} weights, and this model has {len(penalised):,}. "
                    "Use another solver."
                )

    @property
    def takes_batches(self) -> bool:
        """Whether a step reads only some of the rows."""
        return self.batch_size < len(self.inputs)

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
            # The cost takes a whole pass, so it is checked only if some numbers are large.
            safe = all(np.linalg.norm(part) < _SAFE_SIZE for part in (parameters, self.inputs, self.targets))
            if not (safe or math.isfinite(self.cost(parameters))):
                raise InputError("The numbers are too large to compute with. Standardise the inputs.")
            if isinstance(optimizer, CoordinateDescent):
                return DescentState(parameters=parameters, memory=optimizer.init(parameters))
            if isinstance(optimizer, LBFGS | Newton):
                return DescentState(parameters=parameters, memory=optimizer.init(parameters, self._cost_and_gradient))
        return DescentState(parameters=parameters, memory=optimizer.init(len(parameters)))

    def advance(self, state: DescentState, count: int) -> DescentState:
        end = state.index + count
        optimizer = self.schedule.optimizer
        with np.errstate(all="ignore"):  # divergence is caught and reported instead
            while state.index < end and not state.stopped:
                if isinstance(optimizer, LBFGS | Newton):
                    state = self._search(optimizer, state)
                elif isinstance(optimizer, CoordinateDescent):
                    state = self._sweep(optimizer, state, end)
                else:
                    state = self._descend(state, end)
        return state

    def _descend(self, state: DescentState, end: int) -> DescentState:
        """Some of the steps up to `end`."""
        count = end - state.index
        if self.reviews_epochs:
            count = min(count, self.steps_per_epoch - state.index % self.steps_per_epoch)
        parameters, memory, taken = self.take_steps(state, count)
        if taken < count:
            return DescentState(index=state.index + taken + 1, stopped="diverged", parameters=parameters, memory=memory)
        after = DescentState(
            index=state.index + count,
            parameters=parameters,
            memory=memory,
            best_loss=state.best_loss,
            stale_epochs=state.stale_epochs,
            best_parameters=state.best_parameters,
        )
        return self.review(state, after) if after.index % self.steps_per_epoch == 0 else after

    def take_steps(self, state: DescentState, count: int) -> tuple[Floats, Any, int]:
        """The parameters and the optimiser's memory after `count` batches, and how many steps were taken.

        It stops before a step that would diverge.
        """
        optimizer = self.schedule.optimizer
        assert isinstance(optimizer, SGD | Adam)
        parameters, memory = state.parameters, state.memory
        for step, (inputs, targets) in enumerate(self._batch_data(state.index, count)):
            pause_point()
            gradient = self.gradient(parameters, inputs, targets)
            moved, new_memory = optimizer.update(parameters, gradient, memory, state.index + step + 1)
            if self.schedule.proximal:
                moved = soft_threshold(moved, self.l1 * optimizer.reach(new_memory, state.index + step + 1))
            if not moved.dot(moved) < self.runaway:
                return parameters, memory, step
            parameters, memory = moved, new_memory
        return parameters, memory, count

    def review(self, before: DescentState, after: DescentState) -> DescentState:
        """After each epoch: stop if the loss has not fallen by `tol` for a while."""
        if self.schedule.tol is None:
            return after
        loss = self.cost(after.parameters)
        stale = before.stale_epochs + 1 if loss > before.best_loss - self.schedule.tol else 0
        after = replace(after, best_loss=min(loss, before.best_loss), stale_epochs=stale)
        return replace(after, stopped="converged") if stale > PATIENCE else after

    def _search(self, optimizer: LBFGS | Newton, state: DescentState) -> DescentState:
        change, memory = optimizer.update(state.parameters, state.memory, self._cost_and_gradient)
        after = DescentState(index=state.index + 1, parameters=state.parameters + change, memory=memory)
        return replace(after, stopped="converged") if self.has_arrived(after) or not memory.length else after

    def _sweep(self, optimizer: CoordinateDescent, state: DescentState, end: int) -> DescentState:
        """Some of the steps up to `end`. A last step that goes straight to the minimum leaves no memory."""
        first = state.index % self.steps_per_epoch
        count = min(end - state.index, self.steps_per_epoch - first)
        parameters, memory = optimizer.update(state.parameters, state.memory, first, count)
        after = DescentState(index=state.index + count, parameters=parameters, memory=memory)
        if after.index % self.steps_per_epoch or self.schedule.tol is None:
            return after
        if self.has_arrived(after) or (optimizer.ends_exactly and self.epoch_of(after.index) == MOST_SWEEPS):
            best = self.minimum(parameters) if optimizer.ends_exactly else parameters
            if np.allclose(parameters, best, rtol=1e-11, atol=0):
                return replace(after, stopped="converged")
            return DescentState(index=after.index, stopped="converged", parameters=best, memory=None)
        return after

    def has_arrived(self, state: DescentState) -> bool:
        """For optimisers that read all rows: whether no slope of the cost is larger than `tol`."""
        slopes, w = self.gradient_after(state), state.parameters
        if self.schedule.proximal:
            slopes = np.where(w == 0, soft_threshold(slopes, self.l1), slopes + self.l1 * np.sign(w))
        return bool(np.abs(slopes).max() <= (self.schedule.tol or 1e-14))

    def minimum(self, near: Floats) -> Floats:
        """The parameters with the lowest cost, for a run of coordinate descent to end on."""
        raise NotImplementedError

    def _rows(self, epoch: int, first: int, count: int) -> Ints | slice:
        span = slice(first * self.batch_size, (first + count) * self.batch_size)
        return span if self._shuffler is None else self._shuffler.order(epoch)[span]

    def _batch_data(self, index: int, count: int) -> Iterator[tuple[Floats, Floats]]:
        """The inputs and targets of the `count` steps after step `index`. They are gathered an epoch at a time."""
        end = index + count
        while index < end:
            rows = self._rows(*divmod(index, self.steps_per_epoch), end - index)
            inputs, targets = _take(self.inputs, rows), _take(self.targets, rows)
            for start in range(0, len(inputs), self.batch_size):
                yield inputs[start : start + self.batch_size], targets[start : start + self.batch_size]
                index += 1

    def batches(self, index: int, count: int) -> tuple[Ints, Ints]:
        """The training rows of the `count` steps after step `index`, one batch after another, and each batch's size."""
        rows, sizes, end = [], np.full(count, self.batch_size), index + count
        epoch, first = divmod(index, self.steps_per_epoch)
        sizes[self.steps_per_epoch - first - 1 :: self.steps_per_epoch] -= -len(self.inputs) % self.batch_size
        while index < end:
            part = self._rows(epoch, first, end - index)
            rows.append(np.arange(*part.indices(len(self.inputs))) if isinstance(part, slice) else part)
            index += self.steps_per_epoch - first
            epoch, first = epoch + 1, 0
        return np.concatenate(rows), sizes

    def batch_after(self, state: DescentState) -> Ints:
        """The training rows of the step that follows `state`."""
        return self.batches(state.index, 1)[0] if self.takes_batches else np.arange(len(self.inputs))

    def gradient(self, parameters: Floats, inputs: Floats, targets: Floats) -> Floats:
        """The gradient of the mean loss of these rows plus the penalty."""
        if len(inputs) <= self.rows_at_once:
            gradient = self.data_gradient(parameters, inputs, targets)
        else:
            parts = self._parts(inputs, targets)
            gradient = sum((share * self.data_gradient(parameters, *part) for share, part in parts), 0.0 * parameters)
        return self._penalise(parameters, gradient)

    def _penalise(self, parameters: Floats, gradient: Floats) -> Floats:
        if self.schedule.l2:
            gradient += self.l2 * parameters
        if self.schedule.l1 and not self.schedule.proximal:
            gradient += self.l1 * np.sign(parameters)
        return gradient

    def penalty(self, parameters: Floats) -> float:
        penalty = float(self.l2.dot(parameters * parameters)) / 2
        return penalty + float(self.l1.dot(np.abs(parameters))) if self.schedule.l1 else penalty

    def cost(self, parameters: Floats) -> float:
        return self.mean_loss(parameters, self.inputs, self.targets) + self.penalty(parameters)

    def mean_loss(self, parameters: Floats, inputs: Floats, targets: Floats) -> float:
        """`data_loss` for any number of rows."""
        return sum(share * self.data_loss(parameters, *part) for share, part in self._parts(inputs, targets))

    def _cost_and_gradient(self, parameters: Floats) -> tuple[float, Floats]:
        if len(self.inputs) <= self.rows_at_once:
            loss, gradient = self.data_loss_and_gradient(parameters, self.inputs, self.targets)
            return self.penalty(parameters) + loss, self._penalise(parameters, gradient)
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
        if isinstance(self.schedule.optimizer, LBFGS | Newton):
            return state.memory.gradient
        last = self._last_gradient  # a working asks again for each of its rows
        if last is None or last[0] is not state:
            rows = self.batch_after(state) if self.takes_batches else slice(None)
            with np.errstate(all="ignore"):
                last = state, self.gradient(state.parameters, self.inputs[rows], self.targets[rows])
            self._last_gradient = last
        return last[1]

    @property
    def cost_name(self) -> str:
        """What the Cost view calls the objective."""
        return "J"
