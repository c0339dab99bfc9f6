"""The base class of experiments. An experiment holds its options, and yields reports as its results come in."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any, ClassVar, Self

from ..core.learner import Learner
from ..core.settings import Setting
from ..data.dataset import Dataset, Recipe
from ..errors import InputError
from .report import Report
from .trainer import Trainer


@dataclass(frozen=True)
class TextbookCase:
    """A learner, data and options on which an experiment's lesson is easy to see."""

    learner: Learner[Any]
    recipe: Recipe
    options: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class Experiment(ABC):
    """An option left at None is chosen to suit the learner."""

    name: ClassVar[str]
    title: ClassVar[str]
    question: ClassVar[str]
    textbook: ClassVar[Mapping[str, TextbookCase]]  # by task

    @classmethod
    def with_options(cls, **options: Any) -> Self:
        known = [each.name for each in fields(cls)]
        if unknown := set(options) - set(known):
            raise InputError(f"“{cls.title}” has no option {min(unknown)}. It has {', '.join(known)}.")
        return cls(**options)

    def changed(self, name: str, value: Any) -> Self:
        """A copy with one option changed. Choosing another setting to vary resets the values to try."""
        stale = {"setting": "values", "second": "second_values"}.get(name)
        changes: dict[str, Any] = {name: value, **({stale: None} if stale else {})}
        return replace(self, **changes)

    def with_defaults(self, trainer: Trainer) -> Self:
        """A copy with a value for every option that is None. Raises `InputError` if the learner has nothing to vary."""
        return self

    @abstractmethod
    def controls(self, trainer: Trainer) -> Sequence[Setting]:
        """Its options, declared as a learner's settings are. Call it on the result of `with_defaults`."""

    @abstractmethod
    def reports(self, trainer: Trainer) -> Iterator[Report]:
        """First the plan, then a report for each new result. Only the last has a finding."""

    def prepared(self, trainer: Trainer) -> Self:
        """A copy with every option chosen and checked."""
        trainer.dataset.training_problem()  # refuses data with no rows, or one class, before anything else
        full = self.with_defaults(trainer)
        return replace(
            full,
            **{each.name: each.check(getattr(full, each.name)) for each in full.controls(trainer)},
        )

    def run(self, learner: Learner[Any], dataset: Dataset, others: Sequence[Learner[Any]] = ()) -> Report:
        """Carry out the whole experiment, and return its last report."""
        trainer = Trainer(learner, dataset, others)
        *_, last = self.prepared(trainer).reports(trainer)
        return last
