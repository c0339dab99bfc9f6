"""The same learner from many random starts."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np

from ..core.kinds import Seed, Whole
from ..core.settings import Setting
from ..data.dataset import Recipe
from ..data.tasks import CLASSIFICATION, REGRESSION
from ..errors import InputError
from ..evaluation.validation import FOLDS
from ..explain.notation import amount
from ..learners.mlp import MLP
from .experiment import Experiment, TextbookCase
from .report import ErrorMeasure, ModelResult, Report
from .trainer import Trainer

_COUNT = Setting(Whole(2, 100, suggested=(4, 8, 16, 32)), "Seeds", "How many seeds to try.", name="count")
_SMALL_NETWORK = MLP(hidden_layer_sizes=(4,), solver="lbfgs", max_iter=150, alpha=0.01)


@dataclass(frozen=True, kw_only=True)
class ManySeeds(Experiment):
    name = "seeds"
    title = "Many seeds"
    question = "How much of the result is luck?"
    textbook: ClassVar = {
        CLASSIFICATION: TextbookCase(_SMALL_NETWORK, Recipe("spirals", 300, 0.2)),
        REGRESSION: TextbookCase(_SMALL_NETWORK.changed(task=REGRESSION, activation="relu"), Recipe("sine", 100, 0.3)),
    }

    count: int = 8
    folds: int = 5

    def controls(self, trainer: Trainer) -> Sequence[Setting]:
        return _COUNT, FOLDS

    def reports(self, trainer: Trainer) -> Iterator[Report]:
        learner = trainer.learner
        seeded = [each.name for each in learner.settings() if isinstance(each.kind, Seed) and each.applies(learner)]
        if not seeded:
            raise InputError(f"With these settings, {learner.title} leaves nothing to chance: it has no seed to vary.")
        folds = trainer.folds(self.folds)
        plan = tuple(
            ModelResult(f"Seed {seed}", learner.changed(**dict.fromkeys(seeded, seed)), trainer.data)
            for seed in range(self.count)
        )
        trainer.planned = self.count * (self.folds + 1)
        method = f"Each seed is trained on all training rows, and scored by {trainer.folds_in_words(self.folds)}."
        report = Report(measure=trainer.measure, method=method, results=plan, across="Seed")
        yield report
        for position, planned in enumerate(plan):
            for result in trainer.traced(planned):
                report = report.with_result(position, result)
                yield report
            (result,) = trainer.validated([report.results[position]], folds)
            report = report.with_result(position, result)
            yield report
        yield _with_finding(report)


def validation_score(measure: ErrorMeasure, result: ModelResult) -> float:
    return measure.scoring.error(result.validation)


def validation_score_name(measure: ErrorMeasure) -> str:
    return f"validation {measure.scoring.name}"


def _with_finding(report: Report) -> Report:
    scored, measure = report.scored(), report.measure
    costs = np.array([result.trace.costs[[0, -1]] for result in scored if result.trace]).reshape(-1, 2)
    if not len(costs):
        raise InputError(scored[0].refusal)
    low, high = costs[:, 1].min(), costs[:, 1].max()
    apart = high - low > max(0.2 * low, 0.005 * costs[:, 0].mean())
    scores = np.array([validation_score(measure, result) for result in scored])
    errors = [result.validation for result in scored]
    lucky = measure.clearly_above(max(errors), min(errors))
    span = amount(low, 3) if amount(low, 3) == amount(high, 3) else f"{amount(low, 3)} to {amount(high, 3)}"
    if apart:
        words = f"The {len(scored)} seeds end in different places, at training costs from {span}."
        if any(result.trace and result.trace.descends for result in scored):
            words += " These are different local minima, or runs cut short on the way to one."
    else:
        words = f"All {len(scored)} seeds end at about the same training cost, {span}."
    write = measure.scoring.write
    if np.ptp(scores) > 1e-12:
        words += (
            f" The {validation_score_name(measure)} runs from {write(scores.min())} to {write(scores.max())}: "
            f"mean {write(scores.mean())}, deviation {write(scores.std())}."
        )
    else:
        words += f" Each has a {validation_score_name(measure)} of {write(scores[0])}."
    words += f" The baseline is {write(measure.scoring.error(measure.baseline))}."
    words += " One run alone could mislead you." if lucky else " Luck hardly changes the score here."
    return replace(report, finding=words, shows_lesson=bool(apart and lucky))
