"""What an experiment has found so far. All of it is immutable."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np

from ..arrays import Floats
from ..core.learner import Learner
from ..data.dataset import Dataset
from ..errors import InputError
from ..explain.notation import amount, decimals, percent
from ..lazy import lazy
from .chart_axes import ChartAxis, whole_percent
from .thumbnails import Thumbnail


@dataclass(frozen=True)
class Measure:
    """The error that experiments report: the share of rows wrong, or the RMSE."""

    counts_mistakes: bool
    negligible: float  # a difference too small to draw a lesson from
    baseline: float  # of always giving the commonest class, or the mean

    @classmethod
    def of(cls, dataset: Dataset) -> "Measure":
        target = dataset.target[~dataset.is_test]
        if dataset.classes is not None:
            return cls(True, 0.015, 1 - int(np.bincount(target).max()) / len(target))
        spread = float(target.std())
        return cls(False, 0.01 * spread + 1e-12 * float(np.abs(target).max()), spread)

    @property
    def name(self) -> str:
        return "share wrong" if self.counts_mistakes else "RMSE"

    def write(self, error: float) -> str:
        return percent(error) if self.counts_mistakes and not np.isnan(error) else amount(error, 3)

    def chart_axis(self, errors: list[float]) -> ChartAxis:
        """An axis for these errors. A share wrong always reaches 10%, so that small differences look small."""
        return (
            ChartAxis.linear([*errors, 0.1], whole_percent) if self.counts_mistakes else ChartAxis.fitting(errors, 0.05)
        )

    def clearly_above(self, error: float, other: float) -> bool:
        return error - other > max(self.negligible, 0.1 * other)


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
class Result:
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
    score: float | None = None  # the cross-validated accuracy or R², as Judge and Compare give it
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
    measure: Measure
    method: str  # what is being done, in a sentence or two
    results: tuple[Result, ...]  # all that are planned
    across: str = ""  # what differs between them
    pictured: tuple[int, ...] | None = None  # the results that get a thumbnail, if not all
    best: int | None = None  # by cross-validation
    finding: str = ""
    shows_lesson: bool = True

    def with_result(self, position: int, result: Result) -> Self:
        return replace(self, results=(*self.results[:position], result, *self.results[position + 1 :]))

    def scored(self) -> list[Result]:
        """Raises `InputError`, with the learner's reason, if there is none."""
        found = [result for result in self.results if result.scored]
        if not found:
            raise InputError(self.results[-1].refusal)
        return found

    def with_best_marked(self, tie: float = 1e-12) -> Self:
        """A copy with the best result marked, and those that are clearly worse marked "underfit" or "overfit".

        The best is the first whose error is no more than a share `tie` above the least.
        """
        scored = self.scored()
        least = min(result.validation for result in scored)
        best = next((each for each in scored if each.validation <= least * (1 + tie)), scored[0])

        def remark(result: Result) -> str:
            if not self.measure.clearly_above(result.validation, best.validation):
                return "best" if result is best else ""
            return "underfit" if result.training > best.training else "overfit"

        results = tuple(replace(result, remark=remark(result)) for result in self.results)
        return replace(self, results=results, best=self.results.index(best))

    def describe(self, position: int) -> str:
        """One result's figures, if it has any."""
        result, write = self.results[position], self.measure.write
        parts = [f"{result.title or result.label}.", result.refusal]
        if result.scored:
            folds = result.errors[:, 1]
            parts.append(
                f"Training error {write(result.training)}; validation error {write(result.validation)}, "
                f"from {write(folds.min())} to {write(folds.max())} over the folds."
            )
        if result.score is not None and not self.measure.counts_mistakes:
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
