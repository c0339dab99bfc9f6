"""Fits to many samples of the training rows: bias and variance.

Each row is predicted by the fits that did not learn from it. For its target y, their answers ŷ and their mean ȳ,

    mean (ŷ − y)² = (ȳ − y)² + mean (ŷ − ȳ)²        error = (bias² + noise) + variance

A class counts as a one-hot row divided by √2, which makes the left side the share wrong.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, ClassVar, Self

import numpy as np

from ..arrays import Floats, Ints
from ..core.kinds import Whole
from ..core.settings import Setting
from ..core.threshold import against_threshold
from ..data.dataset import Dataset, Recipe
from ..data.tasks import CLASSIFICATION, REGRESSION
from ..errors import InputError
from ..evaluation.scoring import TOO_LARGE, usual_scoring
from ..explain.notation import counted
from ..learners.regression import Regression
from ..learners.svm import SVM
from ..parallel import in_parallel
from .experiment import Experiment, TextbookCase
from .report import ErrorMeasure, ModelResult, Report
from .sweep import NOISY_MOONS
from .thumbnails import Thumbnail
from .trainer import Trainer, shuffled_rows, thinned
from .varied import VariedSetting, choose, setting_menu, variable_settings

MOST_FANS, _SHARE, _PICTURED = 4, 0.6, 8
_COUNT = Setting(Whole(2, 200, suggested=(10, 20, 50)), "Samples", "How many fits make a fan.", name="count")


@dataclass(frozen=True, eq=False)
class Fan:
    """The fits with one value of the setting, drawn over one another."""

    lines: tuple[Floats, ...]  # each fit's curve or boundary
    mean: Thumbnail  # of their answers
    bias: float  # squared, with the noise, which cannot be told from it
    variance: float

    @property
    def error(self) -> float:
        return self.bias + self.variance


@dataclass(frozen=True, eq=False, kw_only=True)
class FanReport(Report):
    """The first results go with the fans. The rest are single fits of one of them."""

    fans: tuple[Fan | None, ...]

    @property
    def bar_reach(self) -> float:
        """The error that a full bar stands for. One very large error may pass it, so that the others stay visible."""
        parts = sorted(max(fan.bias, fan.variance) for fan in self.fans if fan)
        return min(parts[-1], 5 * parts[-2:][0]) or parts[-1] or 1.0


class _HeldOutAnswers:
    """Each training row's answers from the fits that left it out, as running means and sums of squares."""

    def __init__(self, dataset: Dataset) -> None:
        self._classes = len(dataset.classes or ())
        self._truth = self._vectors(dataset.target)
        self._count, self._squares = np.zeros(len(dataset)), np.zeros(len(dataset))
        self._mean = np.zeros(self._truth.shape)

    def _vectors(self, answers: Any) -> Floats:
        return np.eye(self._classes)[answers] / np.sqrt(2) if self._classes else answers[:, None]

    def add(self, rows: Any, answers: Any) -> None:
        vectors = self._vectors(answers)
        self._count[rows] += 1
        before = vectors - self._mean[rows]
        self._mean[rows] += before / self._count[rows, None]
        self._squares[rows] += (before * (vectors - self._mean[rows])).sum(axis=1)

    def split(self) -> tuple[float, float]:
        seen = self._count > 0
        bias = ((self._mean[seen] - self._truth[seen]) ** 2).sum(axis=1).mean()
        return float(bias), float((self._squares[seen] / self._count[seen]).mean())


@dataclass(frozen=True, kw_only=True)
class Resampling(Experiment):
    name = "resampling"
    title = "Resample and refit"
    question = "Is the error bias, or variance?"
    textbook: ClassVar = {
        CLASSIFICATION: TextbookCase(SVM(), NOISY_MOONS, {"values": (0.01, 1.0, 100.0)}),
        REGRESSION: TextbookCase(Regression(), Recipe("sine", 51, 0.7), {"values": (1, 5, 11)}),
    }

    setting: str | None = None
    values: Sequence[Any] | None = None
    count: int = 20

    def _usual(self, trainer: Trainer) -> VariedSetting:
        """The simplest value, the learner's own (or else a middling one), and the most flexible."""
        varied = choose(trainer, variable_settings(trainer.learner), self.setting)
        simple, *between, flexible = varied.values
        own = varied.present(trainer.learner)
        middle = [own] if own in between or isinstance(own, str) else between[len(between) // 2 :][:1]
        return replace(varied, values=(simple, *middle, flexible))

    def with_defaults(self, trainer: Trainer) -> Self:
        varied = self._usual(trainer).over(self.values, MOST_FANS)
        return replace(self, setting=varied.name, values=varied.values)

    def controls(self, trainer: Trainer) -> Sequence[Setting]:
        return (
            setting_menu(variable_settings(trainer.learner), "setting", "Setting"),
            self._usual(trainer).control("values", MOST_FANS),
            _COUNT,
        )

    def reports(self, trainer: Trainer) -> Iterator[Report]:
        varied, problem = self._usual(trainer).over(self.values, MOST_FANS), trainer.dataset.training_problem()
        size = max(int(_SHARE * len(problem)), problem.class_count, 1)
        if size >= len(problem):
            raise InputError(f"With {counted(len(problem), 'training row')}, a sample would leave none out.")
        heads = [
            ModelResult(varied.phrase(value), varied.set(trainer.learner, value), trainer.data)
            for value in varied.values
        ]
        middle = heads[len(heads) // 2]
        singles = [
            ModelResult(
                f"Sample {i + 1}", middle.learner, partial(thinned, trainer.dataset, size, i), remark=middle.label
            )
            for i in range(min(self.count, _PICTURED))
        ]
        summary = "The shade is their vote" if problem.class_count else "The bold line is their mean"
        trainer.planned = len(heads) * self.count
        report = FanReport(
            measure=ErrorMeasure.of(trainer.dataset, usual_scoring(trainer.dataset.task)),  # no other error splits so
            method=f"Each line is a fit to a random {size:,} of the {len(problem):,} training rows, "
            f"scored on the rest. {summary}.",
            results=(*heads, *singles),
            fans=(None,) * len(heads),
            pictured=tuple(range(len(heads), len(heads) + len(singles))),
        )
        yield report
        for position, head in enumerate(heads):
            try:
                for i, (fan, thumbnail) in enumerate(self._fans(trainer, head, size)):
                    report = replace(report, fans=(*report.fans[:position], fan, *report.fans[position + 1 :]))
                    if head is middle and i < len(singles):
                        report = report.with_result(len(heads) + i, replace(singles[i], thumbnail=thumbnail))
                    yield report
            except InputError as error:
                report = report.with_result(position, replace(head, refusal=str(error)))
                report = replace(report, fans=(*report.fans[:position], None, *report.fans[position + 1 :]))
        yield _with_finding(report)

    def _fans(self, trainer: Trainer, head: ModelResult, size: int) -> Iterator[tuple[Fan, Thumbnail]]:
        """The fan after each further fit, and that fit's picture."""
        dataset, frame, answers = trainer.dataset, trainer.frame, _HeldOutAnswers(trainer.dataset)

        def refit(i: int) -> tuple[Ints, Floats, Floats, Ints, Thumbnail]:
            sample, left_out = thinned(dataset, size, i), shuffled_rows(dataset, i)[size:]
            run, state = trainer.fit(head.learner, sample)
            model, class_ids = run.model(state), run.problem.class_ids  # every sample has every class
            with np.errstate(all="ignore"):
                outputs = model.outputs(run.schema.preparation.apply(dataset.inputs.take(left_out)))
            outputs, plane = against_threshold(outputs, run.schema.threshold), frame.outputs(run, state)
            thumbnail = Thumbnail(frame.surface(plane, class_ids, model.decisive_gap), *frame.points(sample))
            return left_out, outputs, plane, class_ids, thumbnail

        lines: list[Floats] = []
        total: Any = 0.0
        for i, (left_out, outputs, plane, class_ids, thumbnail) in enumerate(in_parallel(refit, range(self.count))):
            trainer.fitted += 1
            with np.errstate(all="ignore"):
                answers.add(left_out, class_ids[outputs.argmax(axis=1)] if len(class_ids) else outputs[:, 0])
                bias, variance = answers.split()
            if not np.isfinite(bias + variance):
                raise InputError(TOO_LARGE)
            total = total + (np.eye(len(class_ids))[plane.argmax(axis=-1)] if len(class_ids) else plane)
            mean = frame.surface(total / (i + 1), class_ids, 1.0)
            lines.append(thumbnail.surface.line)
            fan = Fan(tuple(lines), Thumbnail(mean, *frame.points(dataset)), bias, variance)
            yield fan, thumbnail


def _with_finding(report: FanReport) -> FanReport:
    fans = [(result, fan) for result, fan in zip(report.results, report.fans, strict=False) if fan]
    if not fans:
        raise InputError(report.results[0].refusal)
    write = report.measure.write
    narrowest, widest = (pick(fans, key=lambda each: each[1].variance) for pick in (min, max))
    least = min(fans, key=lambda each: each[1].error)
    # For regression the parts are squares, and the measure's threshold is not.
    size = (lambda part: part) if report.measure.counts_mistakes else np.sqrt
    varies = report.measure.clearly_above(size(widest[1].variance), size(narrowest[1].variance))
    biased = max(fans, key=lambda each: each[1].bias - each[1].variance)
    misses = report.measure.clearly_above(size(biased[1].bias), size(least[1].bias)) and biased is not widest
    words = []
    if misses:
        words.append(
            f"With {biased[0].label} the fits miss in the same way: bias and noise make up "
            f"{write(biased[1].bias)} of an error of {write(biased[1].error)}."
        )
    if varies:
        words.append(
            f"With {widest[0].label} the fits change most from sample to sample: "
            f"the variance is {write(widest[1].variance)}, "
            f"against {write(narrowest[1].variance)} with {narrowest[0].label}."
        )
    else:
        words.append(f"The variance is much the same for every value, and at most {write(widest[1].variance)}.")
    words.append(f"{least[0].label} has the least error in all, {write(least[1].error)}.")
    return replace(report, finding=" ".join(words), shows_lesson=bool(misses and varies))
