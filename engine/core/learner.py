"""A learner: frozen settings that turn data into a run."""

from collections.abc import Iterator
from dataclasses import dataclass, fields, replace
from functools import cache
from typing import Any, ClassVar, Generic, Self

from ..data.problem import Problem
from ..data.shape import Shape
from ..data.tasks import CLASSIFICATION
from ..errors import InputError
from . import roles
from .run import M, Run, Start, Step
from .settings import Setting, declared

SCALINGS = ("standardize", "standardize_target")


@dataclass(frozen=True, kw_only=True)
class Learner(Generic[M]):
    """Every field is declared with `setting`."""

    title: ClassVar[str]
    tasks: ClassVar[tuple[str, ...]] = (CLASSIFICATION,)  # with two, there is a `task` setting
    several_targets: ClassVar[bool] = False
    # Settings that restart a run, but from the weights that the user typed or continued from.
    weights_outlast: ClassVar[tuple[str, ...]] = SCALINGS

    def __post_init__(self) -> None:
        for setting in self.settings():
            object.__setattr__(self, setting.name, setting.check(getattr(self, setting.name)))

    @classmethod
    @cache
    def settings(cls) -> tuple[Setting, ...]:
        return declared(cls)

    def begin(self, problem: Problem, start: Start | None = None) -> Run[Any, M]:
        """Only learners with parameters make use of `start`."""
        return roles.begin(self, problem, start)

    def fit(self, X: Any, y: Any, *, positive: Any = None, fill_labels: bool = False) -> M:
        """The finished model. `problem` describes the keywords."""
        run = self.begin(self.problem(X, y, positive, fill_labels))
        return run.model(run.finish())

    def steps(self, X: Any, y: Any, *, positive: Any = None, fill_labels: bool = False) -> Iterator[Step[Any, M]]:
        """Every step of the run, from step 0. Bad input is refused at once."""
        return _walk(self.begin(self.problem(X, y, positive, fill_labels)))

    @property
    def weighs_inputs(self) -> bool:
        """Whether each unit of a first layer has one weight an input. If so, its model has `input_weights`."""
        return False

    def changed(self, **changes: Any) -> Self:
        return replace(self, **changes)

    def restored(self, **saved: Any) -> Self:
        """With settings from a file. Override it where earlier releases saved what is now refused."""
        return self.changed(**saved)

    def differences(self, other: Self) -> dict[str, Any]:
        """This learner's value of each setting in which the other differs."""
        values = {each.name: getattr(self, each.name) for each in self.settings()}
        return {name: value for name, value in values.items() if value != getattr(other, name)}

    def with_defaults(self, **defaults: Any) -> Self:
        """Other values for those of these settings that are still at their declared defaults."""
        untouched = {each.name for each in fields(self) if getattr(self, each.name) == each.default}
        return self.changed(**{name: value for name, value in defaults.items() if name in untouched})

    def for_task(self, task: str) -> Self:
        """The same settings for another of `tasks`. Override it where settings depend on the task."""
        return self if task == self.current_task else self.changed(task=task)

    def for_shape(self, shape: Shape) -> Self:
        """Without settings that are left over from other data and would be refused for this."""
        return self

    def for_table(self, shape: Shape) -> Self:
        """With the settings that suit a table. Its columns have unrelated units, so they are standardised."""
        return self.changed(**{name: True for name in SCALINGS if hasattr(self, name)})

    def finished_at_once(self) -> Self:
        """The same model by the most direct way, for when nobody is watching the steps."""
        return self

    def longer(self) -> Self | None:
        """The same run with a later end, if the learner has a limit to raise."""
        limit = getattr(self, "max_iter", None)
        try:
            return self.changed(max_iter=2 * limit) if limit and limit > 0 else None
        except InputError:
            return None

    def prolongs(self, other: "Learner[Any]") -> bool:
        """Whether this learner's run begins with the whole of the other's."""
        return self == other.longer()

    @property
    def current_task(self) -> str:
        return getattr(self, "task", self.tasks[0])

    def problem(self, X: Any, y: Any, positive: Any = None, fill_labels: bool = False) -> Problem:
        """`positive` is the one of two classes that weights and scores speak for; by default, the later.

        With `fill_labels`, a gap in a text input takes the commonest label, and is no label of its own.
        """
        problem = Problem.of(X, y, classify=self.current_task == CLASSIFICATION)
        if positive is not None:
            problem = problem.with_positive(positive)
        if fill_labels:
            problem = replace(problem, inputs=replace(problem.inputs, fill_labels=True))
        if problem.target.size > len(problem) and not self.several_targets:
            raise InputError(f"{self.title} predicts one target, but {problem.target.shape[1]} were given.")
        if problem.target.ndim == 2 and not self.several_targets:
            return replace(problem, target=problem.target[:, 0])
        return problem


def _walk(run: Run[Any, M]) -> Iterator[Step[Any, M]]:
    step = Step(run, run.first(), None)
    yield step
    while not run.ended(step.state):
        step = Step(run, run.advance(step.state, 1), step.state)
        yield step
