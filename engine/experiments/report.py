"""What an experiment has found so far. All of it is immutable."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Self

import numpy as np

from ..arrays import Floats
from ..core.learner import Learner
from ..data.dataset import Dataset
from ..errors import InputError
from ..evaluation.predictions import baseline_in_words, baseline_predictions
from ..evaluation.scoring import ACCURACY, R2, RMSE, SCORINGS, Scoring, scoring_of
from ..explain.notation import amount, decimals, figure
from ..lazy import lazy
from .chart_axes import ChartAxis, whole_percent
from .thumbnails import Thumbnail


@dataclass(frozen=True)
class ErrorMeasure:
    """What experiments judge by: the chosen score. They work with its error, for which lower is always better.

    Accuracy is shown as the share of rows wrong and R² as the RMSE, since these are the curves that books draw.
    """

    saved_as: ClassVar[str] = "Measure"

    counts_mistakes: bool  # the task is classification
    negligible: float  # a difference too small to draw a lesson from
    baseline: float  # the error of always giving the commonest class, or the mean
    score_id: str | None = None  # None for the share wrong or the RMSE
    guess: str = "guessing"  # what the baseline does

    @classmethod
    def of(cls, dataset: Dataset, scoring: Scoring | None = None) -> "ErrorMeasure":
        target, scoring = dataset.target[~dataset.is_test], scoring or scoring_of(dataset)
        scoring = RMSE if scoring is R2 else scoring
        baseline = scoring.error(scoring.value(baseline_predictions(dataset, target)))
        classify = dataset.classes is not None
        negligible = 0.015 if classify else 0.01 * baseline + 1e-12 * float(np.abs(target).max())
        score_id = None if scoring in (ACCURACY, RMSE) else scoring.id
        return cls(classify, negligible, baseline, score_id, baseline_in_words(dataset))

    @property
    def scoring(self) -> Scoring:
        return SCORINGS.get(self.score_id or "", ACCURACY if self.counts_mistakes else RMSE)

    @property
    def name(self) -> str:
        return "share wrong" if self.scoring is ACCURACY else self.scoring.name

    @property
    def noun(self) -> str:
        """For after "training" or "validation"."""
        return self.scoring.name if self.score_id else "error"

    @property
    def shows_score(self) -> bool:
        """Whether higher figures on show are better."""
        return self.score_id is not None and self.scoring.higher_is_better

    def shown(self, error: Any) -> Any:
        """The figure on show for an error, or for an array of them."""
        return 1 - error if self.shows_score else error

    def write(self, error: float) -> str:
        return self.scoring.write(self.shown(error))

    def chart_axis(self, errors: list[float]) -> ChartAxis:
        """An axis for these errors. It is never so short that small differences look large."""
        ticks = whole_percent if self.scoring.is_share else None
        if self.shows_score:
            return ChartAxis.linear([1.0], ticks or (lambda value: figure(value) if value <= 1 + 1e-9 else ""))
        if self.scoring is ACCURACY:
            return ChartAxis.linear([*errors, 0.1], ticks)
        return ChartAxis.fitting(errors, 0.05)

    def clearly_above(self, error: float, other: float) -> bool:
        return error - other > max(self.negligible, 0.1 * other)

    @property
    def baseline_words(self) -> str:
        return f"The baseline, {self.guess}, has {self.write(self.baseline)}."


@dataclass(frozen=True, eq=False)
class Trace:
    """One run's cost on the way, at sampled steps."""

    times: Floats  # in `unit`
    unit: str
    costs: Floats
    status: str
    descends: bool  # it follows a gradient
    weights: Floats | None = None  # (samples, parameters)


@dataclass(frozen=True, eq=False)
class ModelResult:
    """One model of an experiment. `learner` on `data()` is that model again."""

    label: str
    learner: Learner[Any]
    data: Callable[[], Dataset]  # made on demand, as a copy of a large table for every result would not fit
    title: str = ""  # the label in full
    errors: Floats = field(default_factory=lambda: np.empty((0, 2)))  # a fold a row: training, validation
    refusal: str = ""
    remark: str = ""  # shown under its thumbnail, such as "overfit"
    thumbnail: Thumbnail | None = None
    trace: Trace | None = None
    score: float | None = None  # the cross-validated score, as Judge and Compare give it; R² if the error is RMSE
    pooled_error: float | None = None  # the RMSE of all out-of-fold predictions, where the folds are pooled

    @lazy
    def training(self) -> float:
        return float(self.errors[:, 0].mean()) if len(self.errors) else np.nan

    @lazy
    def validation(self) -> float:
        if self.pooled_error is not None:
            return self.pooled_error
        return float(self.errors[:, 1].mean()) if len(self.errors) else np.nan

    @property
    def scored(self) -> bool:
        return len(self.errors) > 0


@dataclass(frozen=True, eq=False, kw_only=True)
class Report:
    measure: ErrorMeasure
    method: str  # what is being done, in a sentence or two
    results: tuple[ModelResult, ...]  # all that are planned
    across: str = ""  # what differs between them
    pictured: tuple[int, ...] | None = None  # the results that get a thumbnail, if not all
    best: int | None = None  # by cross-validation
    finding: str = ""
    shows_lesson: bool = True

    def with_result(self, position: int, result: ModelResult) -> Self:
        return replace(self, results=(*self.results[:position], result, *self.results[position + 1 :]))

    def scored(self) -> list[ModelResult]:
        """Raises `InputError`, with the learner's reason, if there is none."""
        found = [result for result in self.results if result.scored]
        if not found:
            raise InputError(self.results[-1].refusal)
        return found

    def with_best_marked(self, tie: float = 1e-12) -> Self:
        """A copy with the best result marked, and those that are clearly worse marked "underfit" or "overfit".

        The best is the first whose error is no more than a share `tie` above the least. One that follows its
        training rows about as closely as a good result does is not underfit, so it may be only "worse".
        """
        scored = self.scored()
        least = min(result.validation for result in scored)
        best = next((each for each in scored if each.validation <= least * (1 + tie)), scored[0])

        as_good = [each for each in scored if not self.measure.clearly_above(each.validation, best.validation)]
        loosest = max((each.training for each in as_good), default=best.training)

        def remark(result: ModelResult) -> str:
            if not self.measure.clearly_above(result.validation, best.validation):
                return "best" if result is best else ""
            if self.measure.clearly_above(result.training, loosest):
                return "underfit"
            return "worse" if result.training > best.training else "overfit"

        results = tuple(replace(result, remark=remark(result)) for result in self.results)
        return replace(self, results=results, best=self.results.index(best))

    def describe(self, position: int) -> str:
        """One result's figures, if it has any."""
        result, write = self.results[position], self.measure.write
        parts = [f"{result.title or result.label}.", result.refusal]
        if result.scored:
            noun, folds = self.measure.noun, sorted(result.errors[:, 1], key=self.measure.shown)
            parts.append(
                f"Training {noun} {write(result.training)}; validation {noun} {write(result.validation)}, "
                f"from {write(folds[0])} to {write(folds[-1])} over the folds."
            )
        if result.score is not None and self.measure.scoring is RMSE:
            name = "Cross-validated" if result.pooled_error is None else "Pooled"
            parts.append(f"{name} R² {decimals(result.score)}.")
        if result.trace:
            trace = result.trace
            parts.append(f"Cost {amount(trace.costs[-1])} at {trace.unit} {amount(trace.times[-1])}.")
        return " ".join(filter(None, parts)) if any(parts[1:]) else ""


def spread_over(count: int, most: int, *kept: int | None) -> list[int]:
    """Up to `most` of `count` positions, evenly from first to last. Each of `kept` replaces its nearest."""
    picked: list[int] = np.linspace(0, count - 1, min(count, most)).round().astype(int).tolist()
    for position in kept:
        if position is not None and position not in picked:
            free = [each for each in picked[1:-1] if each not in kept] or picked
            picked[picked.index(min(free, key=lambda each: abs(each - position)))] = position
    return sorted(picked)
