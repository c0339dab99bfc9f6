"""A run: one learner on one problem, as a sequence of immutable states."""

from abc import ABC, abstractmethod
from copy import copy
from dataclasses import dataclass, replace
from typing import Any, Generic, Literal, NamedTuple, Self, TypeVar

import numpy as np

from ..arrays import Floats
from ..data.grid import Grid
from ..data.preparation import Preparation
from ..data.problem import Problem
from ..data.scaling import Scaling
from ..explain import markup
from ..explain.explanation import Explanation, Working
from ..explain.expression import Mark
from ..lazy import lazy
from ..pausing import pause_point
from . import roles
from .class_weights import ClassWeights
from .model import Model, Schema, Status


@dataclass(frozen=True, eq=False, kw_only=True)
class State:
    """Everything that a run needs to go on from one step. Its arrays are never written again."""

    index: int = 0
    stopped: Literal["converged", "diverged"] | None = None

    @property
    def status(self) -> Status:
        return self.stopped or "max_iter"


class Units(NamedTuple):
    """The words on screen for a step, for a group of steps, and for a part of a step."""

    step: str
    epoch: str | None = None
    phase: str | None = None
    step_is_epoch: bool = False  # each step reads every row once, though it has another name

    @property
    def largest(self) -> str:
        """What a run's length is counted in."""
        return self.epoch or self.step

    @property
    def common(self) -> str:
        """The same, but a pass over all rows is always "epoch". Runs that agree in this can share a time axis."""
        return "epoch" if self.step_is_epoch else self.largest


class HasScaling:
    """A part of a model that holds a `Scaling`, and so may be among a `Start`'s `scalings`."""

    scaling: Scaling


@dataclass(frozen=True, eq=False)
class Start:
    """Parameters to go on from, with the scaling that they were learned under."""

    parameters: Floats
    layout: tuple[int, ...]
    schema: Schema
    scalings: tuple[Any, ...] = ()  # any others that the learner keeps, each a `Scaling` or a `HasScaling`

    def suits(self, problem: Problem, layout: tuple[int, ...]) -> bool:
        old, new = self.schema.classes, problem.classes
        same_classes = old is new if old is None or new is None else np.array_equal(old, new)
        return self.layout == layout and same_classes and self.schema.preparation.is_for(problem.inputs)


S = TypeVar("S", bound=State)
M = TypeVar("M", bound=Model)


class Run(ABC, Generic[S, M]):
    """The training of one learner on one problem, step by step.

    The same data and settings always give the same states. A run may cache work, but it never changes a state that it
    has returned.
    """

    units = Units("step")
    steps_per_epoch = 1
    phase_count = 1  # the last phase of a step is the finished step
    tells_last_digits = False  # whether it may learn from an input that varies only by rounding, if no other varies
    # If so many steps give nearly the finished model, a drag shows that step, and the run goes on when the drag rests.
    steps_in_a_hurry: int | None = None
    start: Start | None = None  # set if the run really began from given parameters
    class_weights: ClassWeights | None = None

    def __init__(self, problem: Problem, standardize: bool = False, class_weight: str | None = None) -> None:
        self.problem, self.class_weights = problem, ClassWeights.of(problem, class_weight)
        self._use(Preparation.fit(problem.inputs, standardize, self.tells_last_digits))

    def _use(self, preparation: Preparation) -> None:
        problem = self.problem
        is_column = problem.target.shape[1:] == (1,)
        self.schema = Schema(
            preparation, problem.classes, problem.target_name, is_column, class_weights=self.class_weights
        )
        self.prepared = preparation.apply(problem.inputs)

    def deciding_by(self, learner: Any, threshold: float | None) -> Self:
        """A copy with all the work so far, whose models decide by this threshold. Only the copy may go on."""
        run = copy(self)
        vars(run).update(learner=learner, schema=replace(self.schema, threshold=threshold))
        run.forget_models()
        return run

    def forget_models(self) -> None:
        """Drop any model that the run has cached. Override it if there is one."""
        return

    @lazy
    def class_weight_by_row(self) -> Floats:
        """q for each training row: the weight of its class, or 1 if there are no class weights."""
        weights = self.class_weights
        return np.ones(len(self.problem)) if weights is None else weights.by_class.take(self.problem.target)

    @property
    @abstractmethod
    def limit(self) -> int:
        """The most steps that the run can take."""

    @abstractmethod
    def first(self) -> S:
        """The state at step 0, before any learning."""

    @abstractmethod
    def advance(self, state: S, count: int) -> S:
        """Take `count` ≥ 1 steps, or fewer if one of them stops the run.

        How the steps are grouped into calls must not change the result. Reach pause points often.
        """

    @abstractmethod
    def model(self, state: S) -> M: ...

    def objective(self, state: S) -> float:
        """What the learner minimises, on all training rows."""
        return self.model(state).loss(self.outputs(state, self.prepared), self.problem.target)

    def outputs(self, state: S, prepared: Floats) -> Floats:
        """The model's outputs for prepared rows. An override may cache, as each step asks about the same arrays."""
        return self.model(state).outputs(prepared)

    def grid_outputs(self, state: S, grid: Grid) -> Floats:
        return self.model(state).grid_outputs(grid)

    def weights(self, state: S) -> Floats:
        """The numbers to chart over time. Empty for a learner with none."""
        return np.empty(0)

    def weight_name(self, position: int) -> str:
        return f"w{position}"

    def row_mark(self, position: Any) -> Mark:
        """The mark that highlights a training row, given its position among the training rows."""
        return Mark("row", int(self.problem.rows[position]))

    def epoch_of(self, step: int) -> int:
        """The epoch that a step belongs to, from 1. Step 0 is in none."""
        return -(-step // self.steps_per_epoch)

    def ended(self, state: S) -> bool:
        return state.stopped is not None or state.index >= self.limit

    def state_at(self, index: int) -> S:
        """The state at this step, or at the end of the run if that comes sooner."""
        state = self.first()
        return state if index <= 0 or self.ended(state) else self.advance(state, min(index, self.limit))

    def finish(self) -> S:
        """The state at the end of the run."""
        return self.state_at(self.limit)


class CountedRun(Run[State, M]):
    """A run whose state is only a step number. The work is kept in the run, and each step shows more of it."""

    def first(self) -> State:
        return self.advance(State(), 0)

    def advance(self, state: State, count: int) -> State:
        index = min(state.index + count, self.limit)
        return State(index=index, stopped="converged" if index == self.limit else None)


class WeightedRun(Run[S, M]):
    """A run that moves a vector of parameters, `weights(state)`, and so can start from any such vector."""

    layout: tuple[int, ...]  # equal between runs whose parameters mean the same

    @property
    def weight_letter(self) -> str:
        """What the arithmetic calls a weight."""
        return "w"

    def adopt(self, start: Start | None) -> None:
        """Use `start` if it still suits the data and the layout. Call this after `layout` is set."""
        if start is not None and start.suits(self.problem, self.layout):
            self.start = start
            self._use(start.schema.preparation)

    def start_at(self, parameters: Floats) -> Start:
        return Start(parameters, self.layout, self.schema)

    @abstractmethod
    def cost(self, parameters: Floats) -> float:
        """The objective at any parameters."""

    def costs(self, parameters: Floats) -> Floats:
        """`cost` for each row of parameters."""
        costs = np.empty(len(parameters))
        for i, row in enumerate(parameters):
            pause_point()
            costs[i] = self.cost(row)
        return costs

    def objective(self, state: S) -> float:
        return self.cost(self.weights(state))


@dataclass(frozen=True, eq=False, repr=False)
class Step(Generic[S, M]):
    """One step of learning: the model after it, its loss, and an explanation of what happened."""

    run: Run[S, M]
    state: S
    before: S | None

    @property
    def index(self) -> int:
        """The step's number. Step 0 is before any learning."""
        return self.state.index

    @property
    def epoch(self) -> int:
        """The epoch that the step belongs to, counted from 1. Step 0 is in epoch 0."""
        return self.run.epoch_of(self.index)

    @lazy
    def model(self) -> M:
        """The model after this step."""
        return self.run.model(self.state)

    @lazy
    def loss(self) -> float:
        """The value that the learner minimises, on all training rows and with any penalty."""
        return self.run.objective(self.state)

    def explain(self, focus: Mark | None = None) -> Explanation:
        """A sentence and formulas that say what this step did. `focus` picks a weight or row to concentrate on."""
        return roles.explain_step(self.run, self.before, self.state, focus)

    def working(self, focus: Mark | None = None) -> Working:
        """The whole working of this step, in numbered sections. `str` gives it as text."""
        return self.explain(focus).working()

    def phases(self, focus: Mark | None = None) -> list[Explanation]:
        """One explanation for each part of the step, such as the forward pass. The last is that of `explain`."""
        before, phases = self.before, range(1, self.run.phase_count)
        parts = [] if before is None else [roles.explain_phase(self.run, before, phase, focus) for phase in phases]
        return [*parts, self.explain(focus)]

    def __repr__(self) -> str:
        return f"Step {self.index}"

    def _repr_html_(self) -> str:
        return markup.output(markup.heading(repr(self)), self.explain()._repr_html_())
