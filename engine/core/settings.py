"""A learner's settings. One declaration gives a setting its checks, its row in the form, and its help."""

import dataclasses
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

from ..data.tasks import CLASSIFICATION, REGRESSION
from ..errors import InputError
from ..tables.typed_numbers import AmbiguousNumberError
from .class_weights import BALANCED
from .kinds import Choice, Flag, Kind, Seed, Whole

MOST_ITERATIONS = 100_000_000

# The jobs that settings of several learners have in common. Shared code asks for a setting by its job, not its name.
Purpose = Literal[
    "run_length",
    "input_scaling",
    "target_scaling",
    "learning_rate",
    "optimizer",
    "momentum",
    "initial_weights",
    "class_weight",
]


@dataclass(frozen=True)
class Setting:
    """The declaration of one setting: the values that it allows, and what the rest of the program must know of it."""

    kind: Kind
    label: str
    help: str
    rare: bool = False  # folded away in the form
    when: Callable[[Any], bool] | None = None  # offered only if this holds for the learner
    restarts: bool = False  # changing it gives up "Continue from here"
    simpler: Literal["lower", "higher"] | None = None  # which values give a simpler model, if either
    purpose: Purpose | None = None
    name: str = ""

    def applies(self, learner: Any) -> bool:
        """Whether the form offers this setting, given the learner's other settings."""
        return self.when is None or self.when(learner)

    def values_to_try(self, most: int | None = None) -> tuple[Any, ...]:
        """Values for a sweep or a race, the simplest model first. `most` picks so many, evenly spread."""
        values = self.kind.values_to_try()
        if self.simpler == "higher":
            values = values[::-1]
        if most is None or len(values) <= most:
            return values
        return tuple(values[round(i * (len(values) - 1) / (most - 1))] for i in range(most))

    def check(self, value: Any) -> Any:
        """The value in its plain form. Raises `InputError` if it is not allowed."""
        try:
            return self.kind.check(value)
        except (ValueError, TypeError, OverflowError):
            raise self._refusal(f"{self.label} ({self.name})", value) from None

    def read(self, text: str) -> Any:
        """The value that a user means by this text. Raises `InputError` if it is not allowed."""
        try:
            return self.kind.check(self.kind.read(text))
        except AmbiguousNumberError:
            raise
        except (ValueError, TypeError, OverflowError):
            raise self._refusal(self.label, text) from None

    def _refusal(self, title: str, value: Any) -> InputError:
        return InputError(f"{title} must be {self.kind.expected()}, not {value!r:.60}.")


def never(_learner: Any) -> bool:
    """A value for `Setting.when` that keeps the setting out of the form."""
    return False


def setting(default: Any, kind: Kind, label: str, help: str, **options: Any) -> Any:
    """Declare a learner's field. `help` says what raising it does; `options` are those of `Setting`."""
    return dataclasses.field(default=default, metadata={"setting": Setting(kind, label, help, **options)})


def declared(learner: Any) -> tuple[Setting, ...]:
    """The settings of a learner or of its class, in order."""
    return tuple(
        dataclasses.replace(field.metadata["setting"], name=field.name) for field in dataclasses.fields(learner)
    )


def task_setting() -> Any:
    choice = Choice({CLASSIFICATION: "Classification", REGRESSION: "Regression"})
    return setting(CLASSIFICATION, choice, "Task", "Predict a class or a number.", when=never)


def seed_setting(help: str, **options: Any) -> Any:
    return setting(0, Seed(), "Seed", help, restarts=True, **options)


def standardize_setting(default: bool = True, **options: Any) -> Any:
    help = "Shift and scale each input to mean 0 and deviation 1, using the training rows only."
    return setting(default, Flag(), "Standardise inputs", help, restarts=True, purpose="input_scaling", **options)


def standardize_target_setting(help: str, **options: Any) -> Any:
    return setting(False, Flag(), "Standardise the target", help, restarts=True, purpose="target_scaling", **options)


def class_weight_setting(effect: str, when: Callable[[Any], bool] = lambda learner: True) -> Any:
    """`effect` says what the weights do in this learner, and `when` whether they can act with its other settings."""
    return setting(
        None,
        Choice({None: "None", BALANCED: "Balanced"}),
        "Class weights",
        f"Balanced makes every class count the same, however few rows it has, so more of a rare one is found. {effect}",
        rare=True,
        when=lambda learner: learner.current_task == CLASSIFICATION and when(learner),
        purpose="class_weight",
    )


def max_iter_setting(default: int, label: str = "Epochs", **options: Any) -> Any:
    kind = Whole(1, MOST_ITERATIONS, suggested=(10, 30, 100, 300, 1000, 3000, 10_000))
    help = "The longest that the run may go on. More trains longer."
    return setting(default, kind, label, help, purpose="run_length", **options)
