"""A sweep of one setting, from values that underfit to values that overfit."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

from ..core.settings import Setting
from ..data.dataset import Recipe
from ..data.tasks import CLASSIFICATION, REGRESSION
from ..evaluation.validation import FOLDS
from ..learners.regression import Regression
from ..learners.svm import SVM
from .experiment import Experiment, TextbookCase
from .report import ModelResult, Report
from .trainer import Trainer
from .varied import VariedSetting, choose, setting_menu, variable_settings

NOISY_MOONS, NOISY_SINE = Recipe("moons", 300, 0.8), Recipe("sine", 51, 0.7)


@dataclass(frozen=True, kw_only=True)
class Sweep(Experiment):
    name = "sweep"
    title = "Sweep a setting"
    question = "Where does underfitting end and overfitting begin?"
    textbook: ClassVar = {
        CLASSIFICATION: TextbookCase(SVM(), NOISY_MOONS),
        REGRESSION: TextbookCase(Regression(), Recipe("cubic", 51, 0.7)),
    }

    setting: str | None = None
    values: Sequence[Any] | None = None
    folds: int = 5

    def _varied(self, trainer: Trainer) -> VariedSetting:
        return choose(trainer, variable_settings(trainer.learner), self.setting).over(self.values)

    def with_defaults(self, trainer: Trainer) -> Self:
        varied = self._varied(trainer)
        return replace(self, setting=varied.name, values=varied.values)

    def controls(self, trainer: Trainer) -> Sequence[Setting]:
        offered = variable_settings(trainer.learner)
        return (
            setting_menu(offered, "setting", "Setting"),
            choose(trainer, offered, self.setting).control("values"),
            FOLDS,
        )

    def reports(self, trainer: Trainer) -> Iterator[Report]:
        varied, folds = self._varied(trainer), trainer.folds(self.folds)
        plan = tuple(
            ModelResult(varied.write(v), varied.set(trainer.learner, v), trainer.data, varied.phrase(v))
            for v in varied.values
        )
        trainer.planned = len(plan) * (self.folds + 1)
        method = f"Each value is scored by {trainer.folds_in_words(self.folds)}. The band spans the folds."
        report = Report(measure=trainer.measure, method=method, results=plan, across=varied.label)
        yield report
        for position, result in enumerate(trainer.validated(plan, folds)):
            report = report.with_result(position, trainer.with_thumbnail(result))
            yield report
        yield with_fit_finding(report.with_best_marked(tie=0.01))  # the simplest comes first, and wins a near tie


def with_fit_finding(report: Report) -> Report:
    """Once the best is marked: names the best result, and the worst underfit and overfit if there are any."""
    assert report.best is not None
    measure = report.measure
    best, write, noun = report.results[report.best], measure.write, measure.noun
    under, over = (
        max((r for r in report.results if r.remark == remark), key=lambda r: r.validation, default=None)
        for remark in ("underfit", "overfit")
    )
    rivals = [result.validation for result in report.scored() if result is not best]
    tied = any(error < best.validation or write(error) == write(best.validation) for error in rivals)
    beaten = min(rivals, default=best.validation) < 0.999999 * best.validation
    nearly = f", within 1% of the {'best' if measure.shows_score else 'least'}" if beaten else ""
    rank = "ties for" if tied else "does"
    words = [f"{best.title} {rank} best, with a validation {noun} of {write(best.validation)}{nearly}."]
    if measure.baseline - best.validation <= measure.negligible:
        words = [f"Nothing tried here clearly beats {measure.guess}, whose {noun} is {write(measure.baseline)}."]
        words.append(f"The best validation {noun} is {write(best.validation)}, with {best.title}.")
        words += _refusals(report)
        results = tuple(replace(result, remark="") for result in report.results)
        return replace(report, results=results, best=None, finding=" ".join(words), shows_lesson=False)
    first = next(result for result in report.scored() if result.remark in ("", "best"))
    if first is not best and not tied:
        words.append(f"{first.title} is already about as good, at {write(first.validation)}.")
    if under:
        words.append(f"{under.title} underfits: even its training {noun} is {write(under.training)}.")
    if over:
        only = "" if measure.shows_score else "only "
        words.append(
            f"{over.title} overfits: its training {noun} is {only}{write(over.training)}, "
            f"but its validation {noun} is {write(over.validation)}."
        )
    if not (under and over):
        missing = "overfits" if under else "underfits" if over else "clearly underfits or overfits"
        words.append(f"Nothing tried here {missing} on this data.")
    words += [measure.baseline_words, *_refusals(report)]
    return replace(report, finding=" ".join(words), shows_lesson=bool(under and over))


def _refusals(report: Report) -> list[str]:
    refused = [result for result in report.results if result.refusal]
    return [f"{len(refused)} of {len(report.results)} could not be fitted. {refused[0].refusal}"] if refused else []
