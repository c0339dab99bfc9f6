"""What the window asks of a run, and what it gets back. All of it is immutable."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

from ..arrays import Floats
from ..core.curves import Curves
from ..core.learner import Learner
from ..core.run import Run, Start, State, Step
from ..data.dataset import Dataset
from ..data.problem import Problem
from ..evaluation.assessment import Assessment
from ..explain.explanation import Explanation
from ..explain.expression import Mark
from ..explain.notice import Notice
from .stored import StoredModel
from .timeline import Timeline

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Origin:
    """The starting point of a continued run: its parameters, and the curves that led to them."""

    start: Start
    past: Curves | None = None
    time: float = 0.0


@dataclass(frozen=True)
class Job:
    """Everything that determines a run: the learner, the data, and any weights to continue from."""

    learner: Learner[Any]
    dataset: Dataset
    origin: Origin | None = None

    def begin(self, problem: Problem | None = None) -> Run[Any, Any]:
        """A new run. Pass the data set's training rows as `problem` if you already have them."""
        return self.learner.begin(
            problem or self.dataset.training_problem(), self.origin.start if self.origin else None
        )


class Position(NamedTuple):
    """The playhead: `step` is finished, and so are `phase` phases of the next."""

    step: int
    phase: int = 0


START = Position(0)
END = Position(2**62)


class Probe(NamedTuple):
    """A view's question, answered on the worker as `function(scene, *arguments)`.

    The answer is kept until the scene or the arguments change, so these must be hashable.
    """

    function: Callable[..., Any]
    arguments: tuple[Hashable, ...] = ()
    sees_stored: bool = False  # while a file's own model is on show, it is asked about that one


@dataclass(frozen=True, eq=False)
class Scene:
    """One place in a run, as a probe sees it."""

    job: Job
    timeline: Timeline
    step: Step[Any, Any]
    phase: int
    assessment: Assessment
    curves: Curves | None
    hurried: bool  # the picture is moving: a coarse answer will do
    settled: bool  # the run has been computed as far as it will be for now
    memory: dict[Hashable, Any]  # lasts as long as the run

    @property
    def run(self) -> Run[Any, Any]:
        return self.step.run

    @property
    def dataset(self) -> Dataset:
        return self.job.dataset

    def remember(self, name: Hashable, version: Hashable, compute: Callable[[], T]) -> T:
        """The result of `compute`, cached under `name` until `version` changes."""
        if name not in self.memory or self.memory[name][0] != version:
            self.memory[name] = version, compute()
        return self.memory[name][1]


@dataclass(frozen=True)
class Request:
    """What the window asks the worker for: a place in a run, and what to work out there."""

    job: Job
    goal: Position
    steps_per_epoch: int = 0  # of the run in which the goal was set, so that another finds the same epoch
    partial: bool = False  # show however far the run has got, rather than wait for the goal
    hurried: bool = False
    focus: Mark | None = None
    probes: tuple[Probe, ...] = ()
    seconds: float = 0.01
    stored: StoredModel | None = None  # the model that a file holds for this job and goal


@dataclass(frozen=True, eq=False)
class Picture:
    """Everything that the views draw for one place in a run."""

    job: Job
    step: Step[Any, Any]
    phase: int
    explanation: Explanation
    assessment: Assessment
    answers: Mapping[Callable[..., Any], Any]
    hurried: bool
    shows_stored: bool = False  # the surface and the assessment are those of the stored model

    @property
    def position(self) -> Position:
        return Position(self.step.index, self.phase)

    @property
    def weights(self) -> Floats:
        return self.step.run.weights(self.step.state)

    @property
    def origin(self) -> Origin | None:
        """The job's origin, if the run could use it."""
        return self.job.origin if self.step.run.start else None

    @property
    def time(self) -> float:
        """The step's position on the charts' time axis."""
        return self.step.index / self.step.run.steps_per_epoch + (self.origin.time if self.origin else 0.0)

    def answer(self, function: Callable[..., T]) -> T | None:
        """The result of the probe with this function, or None if it had not been asked for yet."""
        return self.answers.get(function)


class Ending(NamedTuple):
    """The furthest state of a run and the curves up to it: what advice is based on."""

    job: Job
    run: Run[Any, Any]
    state: State
    curves: Curves


@dataclass(frozen=True, eq=False)
class Frame:
    """The worker's answer to a `Request`: the picture, if it is ready, and how far the run has got."""

    request: Request
    refusal: str | None = None  # why there is no run
    picture: Picture | None = None  # None while the run catches up with the goal
    arrived: bool = True
    early: bool = False  # in a drag, the picture is of the run's `steps_in_a_hurry`, and not yet of the goal
    reached: int = 0  # the furthest step computed
    length: int = 0  # the last step if `finished`, else the most there can be
    finished: bool = False
    extendable: bool = False  # it ended only because of its limit
    busy: bool = False  # another request would get further
    curves: Curves | None = None
    picture_seconds: float = 0.0  # that the latest picture took to work out
    ending: Ending | None = None  # once the run has been computed as far as it will be for now
    remark: Notice | None = None  # on how the stored model and the run compare
