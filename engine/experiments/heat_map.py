"""A sweep of two settings at once, shown as a heat map of the validation error."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

import numpy as np

from ..core.settings import Setting
from ..data.dataset import Dataset
from ..data.tasks import CLASSIFICATION, REGRESSION
from ..errors import InputError
from ..evaluation.sampling import sample_of
from ..evaluation.validation import FOLDS, fit_and_test
from ..learners.svm import SVM
from ..parallel import in_parallel
from .experiment import Experiment, TextbookCase
from .report import ModelResult, Report
from .sweep import NOISY_MOONS, NOISY_SINE, with_fit_finding
from .trainer import Trainer, thinned
from .varied import VariedSetting, choose, setting_menu, variable_settings

_ROUGH_ROWS = 200  # that a cell's first estimate learns from


@dataclass(frozen=True, eq=False, kw_only=True)
class HeatReport(Report):
    """The results run along the bottom row first."""

    up: str
    columns: tuple[str, ...]
    rows: tuple[str, ...]
    estimates: tuple[float | None, ...] = ()  # rough errors from a sample, to show until the true ones are known


@dataclass(frozen=True, kw_only=True)
class HeatMap(Experiment):
    name = "heat map"
    title = "Sweep two settings"
    question = "Which pair of settings works best together?"
    textbook: ClassVar = {
        CLASSIFICATION: TextbookCase(SVM(), NOISY_MOONS),
        REGRESSION: TextbookCase(SVM(task=REGRESSION), NOISY_SINE),
    }

    setting: str | None = None
    values: Sequence[Any] | None = None
    second: str | None = None
    second_values: Sequence[Any] | None = None
    folds: int = 5

    def _varied(self, trainer: Trainer) -> tuple[VariedSetting, VariedSetting]:
        offered = variable_settings(trainer.learner, choices=True)
        across = choose(trainer, offered, self.setting).over(self.values)
        del offered[across.name]
        if self.second == across.name:  # it has just been picked for the other axis
            return across, choose(trainer, offered, None)
        return across, choose(trainer, offered, self.second).over(self.second_values)

    def with_defaults(self, trainer: Trainer) -> Self:
        across, up = self._varied(trainer)
        return replace(self, setting=across.name, values=across.values, second=up.name, second_values=up.values)

    def controls(self, trainer: Trainer) -> Sequence[Setting]:
        offered = variable_settings(trainer.learner, choices=True)
        across, up = (choose(trainer, offered, name) for name in (self.setting, self.second))
        rest = {name: varied for name, varied in offered.items() if varied is not across}
        controls = [setting_menu(offered, "setting", "Across")]
        if across.is_numeric:
            controls.append(across.control("values"))
        controls.append(setting_menu(rest, "second", "Up"))
        if up.is_numeric:
            controls.append(up.control("second_values"))
        return *controls, FOLDS

    def reports(self, trainer: Trainer) -> Iterator[Report]:
        (across, up), folds = self._varied(trainer), trainer.folds(self.folds)
        plan = tuple(
            ModelResult(
                f"{across.write(x)}, {up.write(y)}",
                up.set(across.set(trainer.learner, x), y),
                trainer.data,
                f"{across.phrase(x)} with {up.phrase(y)}",
            )
            for y in up.values
            for x in across.values
        )
        width = len(across.values)
        corners = (0, width - 1, len(plan) - width, len(plan) - 1)
        trainer.planned = len(plan) * self.folds + len(corners) + 1
        report = HeatReport(
            measure=trainer.measure,
            method=f"Each cell is a validation {trainer.measure.noun}, by {trainer.folds_in_words(self.folds)}. "
            "More purple is worse.",
            results=plan,
            across=across.label,
            up=up.label,
            columns=tuple(map(across.write, across.values)),
            rows=tuple(map(up.write, up.values)),
            pictured=corners,
        )
        yield report
        if np.count_nonzero(~folds[0].is_test) >= 3 * _ROUGH_ROWS:
            for estimate in _estimates(trainer, plan, folds[0]):
                report = replace(report, estimates=(*report.estimates, estimate))
                yield report
        for position, result in enumerate(trainer.validated(plan, folds)):
            report = report.with_result(position, trainer.with_thumbnail(result) if position in corners else result)
            yield report
        final = with_fit_finding(replace(report, estimates=()).with_best_marked())
        best = final.best
        if best is None:
            yield final
            return
        final = final.with_result(best, trainer.with_thumbnail(final.results[best]))
        yield replace(final, pictured=tuple(dict.fromkeys((*corners[:2], best, *corners[2:]))))


def _estimates(trainer: Trainer, plan: Sequence[ModelResult], fold: Dataset) -> Iterator[float | None]:
    """Each cell's error after learning from a few rows of one fold. They decide nothing, and are only shown."""
    sample = thinned(sample_of(fold, 10 * _ROUGH_ROWS) if len(fold) > 10 * _ROUGH_ROWS else fold, _ROUGH_ROWS)

    def estimate(result: ModelResult) -> float | None:
        try:
            error = trainer.error(fit_and_test(result.learner, sample))
        except InputError:
            return None
        return error if np.isfinite(error) else None

    return in_parallel(estimate, plan)
