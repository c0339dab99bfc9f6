"""The same learner on more and more of the training rows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import ClassVar

import numpy as np

from ..core.settings import Setting
from ..data.dataset import Recipe
from ..data.tasks import CLASSIFICATION, REGRESSION
from ..errors import InputError
from ..evaluation.validation import FOLDS
from ..explain.notation import counted
from ..learners.regression import Regression
from ..learners.svm import SVM
from .experiment import Experiment, TextbookCase
from .report import ModelResult, Report
from .trainer import Trainer, thinned

_SIZES = 8


@dataclass(frozen=True, kw_only=True)
class LearningCurve(Experiment):
    name = "learning curve"
    title = "More and more data"
    question = "Would more data help?"
    textbook: ClassVar = {
        CLASSIFICATION: TextbookCase(SVM(C=10, gamma=2), Recipe("spirals", 750, 0.4)),
        REGRESSION: TextbookCase(Regression(degree=5), Recipe("sine", 300, 0.7)),
    }

    folds: int = 5

    def controls(self, trainer: Trainer) -> Sequence[Setting]:
        return (FOLDS,)

    def reports(self, trainer: Trainer) -> Iterator[Report]:
        folds = trainer.folds(self.folds)
        most = min(int(np.count_nonzero(~fold.is_test)) for fold in folds)
        classes = max(trainer.dataset.training_problem().class_count, 1)
        least = max(min(max(8, most // 100), most // 3), classes, 2)
        if least >= most:
            raise InputError(f"A fold has only {counted(most, 'row')} to learn from: too few for a learning curve.")
        sizes = np.unique(np.geomspace(least, most, _SIZES).round().astype(int)).tolist()
        plan = tuple(
            ModelResult(f"{size:,}", trainer.learner, partial(thinned, trainer.dataset, size), counted(size, "row"))
            for size in sizes
        )
        trainer.planned = len(plan) * (self.folds + 1)
        method = f"Each size holds the one before, and is scored by {trainer.folds_in_words(self.folds)}."
        report = Report(measure=trainer.measure, method=method, results=plan, across="Rows to learn from")
        yield report
        size_of = dict(zip(plan, sizes, strict=True))
        validated = trainer.validated(plan, folds, lambda result, fold: thinned(fold, size_of[result]))
        for position, result in enumerate(validated):
            report = report.with_result(position, trainer.with_thumbnail(result))
            yield report
        yield _with_finding(report)


def _with_finding(report: Report) -> Report:
    scored, measure = report.scored(), report.measure
    first, earlier, last, write = scored[0], scored[max(len(scored) - 3, 0)], scored[-1], measure.write
    helped = measure.clearly_above(first.validation, last.validation)

    def change(before: float, after: float) -> str:
        if write(before) == write(after):
            return f"stays at {write(after)}"
        falls = measure.shown(after) < measure.shown(before)
        return f"{'falls' if falls else 'rises'} from {write(before)} to {write(after)}"

    words = (
        f"From {first.title} to {last.title}, the validation {measure.noun} "
        f"{change(first.validation, last.validation)}, "
        f"and the training {measure.noun} {change(first.training, last.training)}. "
    )
    if measure.clearly_above(earlier.validation, last.validation):
        words += f"Validation has still improved since {earlier.title}, so more data would probably help."
    elif measure.clearly_above(last.validation, last.training):
        words += "Both have nearly levelled off. The gap that is left between the two comes from fitting noise."
    elif last.validation <= measure.negligible:
        words += "Hardly any error is left for more data to remove."
    else:
        words += "The curves have met, so more data would add little. What is left is noise, or too simple a model."
    return replace(report, finding=f"{words} {measure.baseline_words}", shows_lesson=helped)
