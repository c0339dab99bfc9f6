"""An experiment: frozen options that turn a learner and data into a series of ever fuller reports."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any, ClassVar, Self

from ..core.learner import Learner
from ..core.settings import Setting
from ..data.dataset import Dataset, Recipe
from ..errors import InputError
from .lab import Lab
from .report import Report


@dataclass(frozen=True)
class TextbookCase:
    """A case in which the lesson is plain: data, and any learner that has these settings."""

    recipe: Recipe
    needs: tuple[str, ...]
    changes: Mapping[str, Any] = field(default_factory=dict)
    options: Mapping[str, Any] = field(default_factory=dict)

    def learner_among(self, learners: Sequence[Learner[Any]], task: str) -> Learner[Any] | None:
        """With its defaults, as the user's own settings might hide the lesson."""
        for learner in learners:
            if task in learner.tasks and {*self.needs, *self.changes} <= {each.name for each in learner.settings()}:
                return type(learner)().for_task(task).changed(**self.changes)
        return None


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
        """Another setting to vary brings its own values."""
        stale = {"setting": "values", "second": "second_values"}.get(name)
        changes: dict[str, Any] = {name: value, **({stale: None} if stale else {})}
        return replace(self, **changes)

    def with_defaults(self, lab: Lab) -> Self:
        """With every open option chosen. Raises `InputError` if the learner has nothing to vary."""
        return self

    @abstractmethod
    def controls(self, lab: Lab) -> Sequence[Setting]:
        """Its options, declared as a learner's settings are. Call it on the result of `with_defaults`."""

    @abstractmethod
    def reports(self, lab: Lab) -> Iterator[Report]:
        """First the plan, then a report for each new result. Only the last has a finding."""

    def prepared(self, lab: Lab) -> Self:
        """Suited and checked."""
        lab.dataset.training_problem()  # no rows, or one class, is said before anything else
        full = self.with_defaults(lab)
        return replace(
            full,
            **{each.name: each.check(getattr(full, each.name)) for each in full.controls(lab)},
        )

    def run(self, learner: Learner[Any], dataset: Dataset, others: Sequence[Learner[Any]] = ()) -> Report:
        """The last report, for when nobody is watching."""
        lab = Lab(learner, dataset, others)
        *_, last = self.prepared(lab).reports(lab)
        return last
