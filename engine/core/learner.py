"""A learner: frozen settings that turn data into a run."""

from collections.abc import Iterator
from dataclasses import Field, dataclass, fields, replace
from functools import cache
from inspect import cleandoc
from textwrap import fill
from typing import TYPE_CHECKING, Any, ClassVar, Generic, NoReturn, Self

from ..data.problem import Problem
from ..data.shape import Shape
from ..data.tasks import CLASSIFICATION
from ..errors import InputError
from ..explain import markup
from . import roles
from .habits import learner_hint, not_an_estimator
from .kinds import Real
from .run import M, Run, Start, Step
from .settings import Purpose, Setting, declared, setting

SCALINGS = ("standardize", "standardize_target")


@dataclass(frozen=True, kw_only=True)
class Learner(Generic[M]):
    """A method of learning with its settings, which cannot be changed. Every field is declared with `setting`."""

    title: ClassVar[str]
    tasks: ClassVar[tuple[str, ...]] = (CLASSIFICATION,)  # with two, there is a `task` setting
    several_targets: ClassVar[bool] = False
    made_for_words: ClassVar[bool] = False  # a table of sentences opens on it
    learns_from_one_row: ClassVar[bool] = False  # even of classes, though one row shows only one class
    # The settings that most decide how closely the model follows its data, the most important first.
    main_settings: ClassVar[tuple[str, ...]] = ()
    counts_of_rows: ClassVar[tuple[str, ...]] = ()  # settings that act the same at any value above the rows' number
    # Settings that restart a run, but keep the weights that the user typed or continued from.
    weights_outlast: ClassVar[tuple[str, ...]] = SCALINGS

    decision_threshold: float | None = setting(
        None,
        Real(-1e100, 1e100, suggested=(0.05, 0.1, 0.2, 0.3, 0.5, 0.7, 0.9), none="Usual"),
        "Kept threshold",
        "Of two classes, the positive one is predicted where its probability, or else its score, reaches this. "
        "Raising it finds fewer positive rows, with fewer false alarms. Training does not use it.",
        when=lambda learner: learner.decision_threshold is not None and learner.current_task == CLASSIFICATION,
    )

    def __init_subclass__(cls) -> None:
        """Add the list of settings to the class's docstring, for `help`."""
        super().__init_subclass__()
        cls.__repr__ = Learner.__repr__  # type: ignore[method-assign]  # or `dataclass` would write a long one
        # `dataclass` has not run yet, so the class's own fields are still plain attributes.
        own = {name: value for name, value in vars(cls).items() if isinstance(value, Field)}
        inherited = {field.name: field for field in fields(cls)}
        entries = [_help_entry(name, field) for name, field in (inherited | own).items() if cls._has(name)]
        cls.__doc__ = "\n".join([cleandoc(cls.__doc__ or ""), "", "Settings", "--------", *entries])

    def __repr__(self) -> str:
        """With only the settings that differ from the defaults."""
        values = ((each, getattr(self, each.name)) for each in fields(self))
        chosen = (f"{each.name}={value!r}" for each, value in values if value != each.default)
        return f"{type(self).__name__}({', '.join(chosen)})"

    def _repr_html_(self) -> str:
        shown = [each for each in self.settings() if each.applies(self)]
        rows = [[markup.text(cell, 80) for cell in (each.name, repr(getattr(self, each.name)))] for each in shown]
        return markup.output(markup.heading(self.title), markup.table(["setting", "value"], rows))

    def __post_init__(self) -> None:
        for each in self.settings():
            object.__setattr__(self, each.name, each.check(getattr(self, each.name)))

    if not TYPE_CHECKING:  # or every misspelt attribute would pass the type checker

        def __getattr__(self, name):
            if name == "_skl_callbacks":  # a pipeline asks for this, and would then write to the frozen learner
                raise TypeError(not_an_estimator(self))
            if hint := learner_hint(self, name):
                raise AttributeError(hint)
            return object.__getattribute__(self, name)

    def __sklearn_clone__(self) -> NoReturn:
        """scikit-learn calls this or `__sklearn_tags__` on whatever it is given as an estimator."""
        raise TypeError(not_an_estimator(self))

    __sklearn_tags__ = __sklearn_clone__

    def score(self, *arguments: Any, **keywords: Any) -> NoReturn:
        """Only a model has a score. Without this, scikit-learn would stop before it met the message above."""
        raise AttributeError(learner_hint(self, "score"))

    def predict(self, *arguments: Any, **keywords: Any) -> NoReturn:
        """Only a model predicts. This is here for the same reason as `score`."""
        raise AttributeError(learner_hint(self, "predict"))

    @classmethod
    def _has(cls, name: str) -> bool:
        """Whether this field is one of the learner's settings. Only a classifier has a threshold."""
        return name != "decision_threshold" or CLASSIFICATION in cls.tasks

    @classmethod
    @cache
    def settings(cls) -> tuple[Setting, ...]:
        """The declarations of all the learner's settings, in order."""
        threshold, *own = declared(cls)
        return tuple(each for each in (*own, threshold) if cls._has(each.name))

    @classmethod
    def setting_for(cls, purpose: Purpose) -> Setting | None:
        """The learner's setting that has this purpose, or None if it has none."""
        return next((each for each in cls.settings() if each.purpose == purpose), None)

    def value_for(self, purpose: Purpose, default: Any = None) -> Any:
        """The value of the setting that has this purpose, or `default` if the learner has none."""
        found = self.setting_for(purpose)
        return getattr(self, found.name) if found else default

    def settings_to_vary(self) -> list[Setting]:
        """The settings that apply now and have several values to try, with `main_settings` first."""
        found = [each for each in self.settings() if each.applies(self) and len(each.values_to_try()) > 1]
        return sorted(found, key=lambda each: (*self.main_settings, each.name).index(each.name))

    def begin(self, problem: Problem, start: Start | None = None) -> Run[Any, M]:
        """A new run on a problem. A learner with weights goes on from those of `start`, if that is given."""
        self._check(problem)
        run = roles.begin(self, problem, start)
        if self.decision_threshold is not None and problem.class_count:
            run.schema = replace(run.schema, threshold=self.decision_threshold)
        return run

    def trains_like(self, other: "Learner[Any]") -> bool:
        """Whether the two differ in nothing but the kept threshold, which training does not use."""
        return self.changed(decision_threshold=other.decision_threshold) == other

    def take_over(self, run: Run[Any, M]) -> Run[Any, M]:
        """This learner's own run, made without training from that of a learner that it `trains_like`."""
        self._check(run.problem)
        return run.deciding_by(self, self.decision_threshold if run.problem.class_count else None)

    def _check(self, problem: Problem) -> None:
        if problem.target.size > len(problem) and not self.several_targets:
            sentence = f"{self.title} predicts one target, but {problem.target.shape[1]} were given."
            raise InputError(f"{sentence} Choose one of them, or use the MLP, which predicts several.")
        if problem.class_count and len(problem) == 1 and not self.learns_from_one_row:
            problem.refuse_one_class()
        if self.decision_threshold is not None and problem.class_count > 2:
            raise InputError(f"A kept threshold needs two classes, but there are {problem.class_count}.")

    def takes(self, shape: Shape) -> bool:
        """Whether data of this shape has few enough targets, and enough rows, for the learner."""
        lone_row = shape.rows == 1 and shape.classes > 0
        return (shape.targets == 1 or self.several_targets) and (self.learns_from_one_row or not lone_row)

    def fit(self, X: Any, y: Any, *, positive: Any = None, fill_labels: bool = False) -> M:
        """Learn from the rows `X` and their targets `y`, and return the finished model.

        `X` is a 2-D array, a list of rows, a dict of columns or a data frame. `y` has one class or number for each row.
        A column of sentences becomes word counts.
        `positive` is the one of two classes that weights and scores refer to; by default it is the later one.
        With `fill_labels`, a missing value in a text column becomes the column's most common label.
        The learner itself does not change. Bad input raises `InputError`.
        """
        run = self.begin(self.problem(X, y, positive, fill_labels))
        return run.model(run.finish())

    def steps(self, X: Any, y: Any, *, positive: Any = None, fill_labels: bool = False) -> Iterator[Step[Any, M]]:
        """An iterator over every step of learning, from step 0, which is before any learning.

        The arguments are those of `fit`, and the last step's model is the one that `fit` returns.
        Bad input raises `InputError` at once, before the first step is asked for.
        """
        return _walk(self.begin(self.problem(X, y, positive, fill_labels)))

    @property
    def weighs_inputs(self) -> bool:
        """Whether each unit of a first layer has one weight per input. If so, the model has `input_weights`."""
        return False

    @property
    def hidden_neurons(self) -> int | None:
        """The number of neurons in hidden layers, or None if the learner is not a network."""
        return None

    def changed(self, **changes: Any) -> Self:
        """A copy of the learner with other values for some settings."""
        return replace(self, **changes)

    def restored(self, **saved: Any) -> Self:
        """A copy with settings from a file. Override it if earlier releases saved values that are now refused."""
        return self.changed(**saved)

    def differences(self, other: Self) -> dict[str, Any]:
        """This learner's value of each setting in which the other differs."""
        values = {each.name: getattr(self, each.name) for each in self.settings()}
        return {name: value for name, value in values.items() if value != getattr(other, name)}

    def with_defaults(self, **defaults: Any) -> Self:
        """A copy with these values, but only for the settings that are still at their declared defaults."""
        untouched = {each.name for each in fields(self) if getattr(self, each.name) == each.default}
        return self.changed(**{name: value for name, value in defaults.items() if name in untouched})

    def for_task(self, task: str) -> Self:
        """The same settings for another of `tasks`. Override it where settings depend on the task."""
        return self if task == self.current_task else self.changed(task=task)

    def for_shape(self, shape: Shape) -> Self:
        """A copy without any setting that was made for other data and would be refused for data of this shape."""
        return self

    def for_table(self, shape: Shape) -> Self:
        """A copy with the settings that suit a table. Its columns have unrelated units, so they are standardised."""
        scalings = self.setting_for("input_scaling"), self.setting_for("target_scaling")
        return self.changed(**{each.name: True for each in scalings if each})

    def by_hand(self) -> Self:
        """A copy that learns as the books do: on unscaled values, and without momentum.

        Override it to add the rest: rows in their given order, no penalty, one row a step, and plain descent.
        """
        plain: dict[Purpose, Any] = {"input_scaling": False, "target_scaling": False, "momentum": 0.0}
        return self.changed(**{each.name: plain[each.purpose] for each in self.settings() if each.purpose in plain})

    def finished_at_once(self) -> Self:
        """A learner that reaches the same model in the quickest way, for when the steps are not shown."""
        return self

    def longer(self) -> Self | None:
        """A copy whose run may go on for twice as long, or None if there is no limit that can be raised."""
        limit = self.setting_for("run_length")
        try:
            return self.changed(**{limit.name: 2 * getattr(self, limit.name)}) if limit else None
        except InputError:
            return None

    def prolongs(self, other: "Learner[Any]") -> bool:
        """Whether this learner's run is the other's run, continued for longer."""
        return self == other.longer()

    @property
    def current_task(self) -> str:
        """What the learner is set to do: "classification" or "regression"."""
        return getattr(self, "task", self.tasks[0])

    def problem(self, X: Any, y: Any, positive: Any = None, fill_labels: bool = False) -> Problem:
        """The data, checked and in the form that a run learns from. The arguments are those of `fit`."""
        problem = Problem.of(X, y, classify=self.current_task == CLASSIFICATION)
        if positive is not None:
            problem = problem.with_positive(positive)
        if fill_labels:
            problem = replace(problem, inputs=problem.inputs.with_labels_filled(True))
        self._check(problem)
        if problem.target.ndim == 2 and not self.several_targets:
            return replace(problem, target=problem.target[:, 0])
        return problem


def _help_entry(name: str, field: Field[Any]) -> str:
    declaration, kind = field.metadata["setting"], field.metadata["setting"].kind
    values = kind.expected() + (f", or None ({kind.none})" if kind.none else "")
    text = f"{declaration.label}. {declaration.help} It must be {values}."
    return f"{name} = {field.default!r}\n" + fill(text, 88, initial_indent="    ", subsequent_indent="    ")


def _walk(run: Run[Any, M]) -> Iterator[Step[Any, M]]:
    step = Step(run, run.first(), None)
    yield step
    while not run.ended(step.state):
        step = Step(run, run.advance(step.state, 1), step.state)
        yield step
