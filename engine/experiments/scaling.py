"""Every learner on inputs of unequal scales, with and without standardising."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import ClassVar

import numpy as np

from ..arrays import Floats
from ..core.diagnosis import UNEVEN_SCALES
from ..core.kinds import Real
from ..core.settings import Setting
from ..data.dataset import Dataset, Recipe
from ..data.inputs import Inputs, check_size
from ..data.presets import PRESETS
from ..data.scaling import Scaling, is_constant
from ..data.tasks import CLASSIFICATION, REGRESSION
from ..errors import InputError
from ..evaluation.validation import FOLDS
from ..explain.notation import amount, series
from ..learners.knn import KNN
from ..learners.mlp import MLP
from ..pausing import pause_point
from .experiment import Experiment, TextbookCase
from .report import ModelResult, Report
from .thumbnails import ThumbnailFrame
from .trainer import Trainer

_STRETCH = Setting(
    Real(1, 1e9, none="Automatic", suggested=(1.0, 10.0, 100.0, 1000.0)),
    "Stretch",
    "Multiply the widest input by this, as a change of unit would. Automatic is 1,000, "
    "or 1 if the inputs' scales differ already.",
    name="stretch",
)


@dataclass(frozen=True, kw_only=True)
class ScaledInputs(Experiment):
    """The results come in pairs, a learner each: unscaled, then standardised."""

    name = "scaling"
    title = "Scaled or unscaled"
    question = "Which learners care about the units of their inputs?"
    textbook: ClassVar = {
        CLASSIFICATION: TextbookCase(KNN(), Recipe("circles", 200, 0.3)),
        REGRESSION: TextbookCase(MLP(task=REGRESSION), Recipe("sine", 51, 0.3)),
    }

    stretch: float | None = None
    folds: int = 5

    def controls(self, trainer: Trainer) -> Sequence[Setting]:
        return _STRETCH, FOLDS

    def reports(self, trainer: Trainer) -> Iterator[Report]:
        dataset, change = _stretched(trainer.dataset, self.stretch)
        folds, frame = trainer.folds(self.folds, dataset), ThumbnailFrame(dataset)
        plan: list[ModelResult] = []
        for learner in (trainer.learner, *(each for each in trainer.others if type(each) is not type(trainer.learner))):
            # Only the inputs' units may differ between the two.
            if dataset.classes is None and (switch := learner.setting_for("target_scaling")):
                learner = learner.changed(**{switch.name: True})
            raw, scaled, data = learner, learner, partial(standardised, dataset)
            if switch := learner.setting_for("input_scaling"):
                raw, scaled = (learner.changed(**{switch.name: on}) for on in (False, True))
                data = partial(_same, dataset)
            for variant, source, how in ((raw, partial(_same, dataset), "unscaled"), (scaled, data, "scaled")):
                plan.append(ModelResult(learner.title, variant, source, f"{learner.title}, {how}", remark=how))
        trainer.planned = len(plan) * (self.folds + 1)
        method = f"{change} Scored by {trainer.folds_in_words(self.folds)}."
        report = Report(measure=trainer.measure, method=method, results=tuple(plan), pictured=(0, 1))
        yield report
        # The shortest runs go first, so that one slow learner does not hold up the rest.
        order = sorted(range(len(plan)), key=lambda i: trainer.most_steps(plan[i - i % 2].learner))
        # A learner with no setting for it is handed standardised data instead.
        handed = [result for result in plan[1::2] if not result.learner.setting_for("input_scaling")]
        validated = trainer.validated(
            [plan[i] for i in order], folds, lambda result, fold: standardised(fold) if result in handed else fold
        )
        for position, result in zip(order, validated, strict=True):
            own_frame = ThumbnailFrame(result.data()) if plan[position] in handed else frame
            report = report.with_result(position, trainer.with_thumbnail(result, own_frame))
            yield report
        yield _with_finding(report)


def _same(dataset: Dataset) -> Dataset:
    return dataset


def _scaling(dataset: Dataset) -> tuple[Scaling, Floats]:
    """The numeric inputs' scaling on the training rows, and each input's deviation (0 for text or a constant)."""
    width = len(dataset.inputs.names)
    centre, deviation = np.zeros(width), np.zeros(width)
    for i, is_plain in enumerate(dataset.inputs.plain_numbers):
        pause_point()
        column = dataset.inputs.values[~dataset.is_test, i]
        column = column[~np.isnan(column)]
        if is_plain and len(column) and not is_constant(column.min(), column.max()):
            fitted = Scaling.fit(column[:, None])
            centre[i], deviation[i] = fitted.centre[0], fitted.scale[0]
    return Scaling(centre, np.where(deviation > 0, deviation, 1.0)), deviation


def _rescaled(dataset: Dataset, rescale: Callable[[Floats], Floats], names: Sequence[str]) -> Dataset:
    def rescaled(inputs: Inputs) -> Inputs:
        renamed = zip(inputs.names, names, strict=True)
        treatments = {new: inputs.treatments[old] for old, new in renamed if old in inputs.treatments}
        return replace(inputs, values=rescale(inputs.values), names=tuple(names), treatments=treatments)

    original = dataset.original and replace(dataset.original, unlabelled=rescaled(dataset.original.unlabelled))
    source = f"{PRESETS[dataset.recipe.preset].title}, rescaled" if dataset.recipe else dataset.source
    return replace(dataset, inputs=rescaled(dataset.inputs), recipe=None, source=source, original=original)


def standardised(dataset: Dataset) -> Dataset:
    scaling, deviations = _scaling(dataset)
    names = [f"{name}, standardised" if d else name for name, d in zip(dataset.inputs.names, deviations, strict=True)]
    return _rescaled(dataset, scaling.apply, names)


def _stretched(dataset: Dataset, stretch: float | None) -> tuple[Dataset, str]:
    """The data to work on, and what was done to it."""
    _, deviations = _scaling(dataset)
    if not deviations.any():
        raise InputError("No input is a number that varies, so there is nothing to scale.")
    widest, names = int(deviations.argmax()), list(dataset.inputs.names)
    ratio = deviations[widest] / deviations[deviations > 0].min()
    factor = stretch or (1.0 if ratio >= UNEVEN_SCALES else 1000.0)
    if factor == 1:
        widths = f": {names[widest]} is {amount(ratio, 2)} times as wide as the narrowest" if ratio > 1 else ""
        return dataset, f"The inputs are as given{widths}."
    factors = np.where(np.arange(len(names)) == widest, factor, 1.0)
    check_size(dataset.inputs.values[:, [widest]] * factor, [f"Stretched, input “{names[widest]}”"])
    change = f"Here {names[widest]} is multiplied by {factor:,.10g}, as if its unit had changed."
    names[widest] += f" × {factor:.10g}"
    return _rescaled(dataset, lambda values: values * factors, names), change


def _with_finding(report: Report) -> Report:
    report.scored()
    results, measure = report.results, report.measure
    pairs = [i for i in range(0, len(results), 2) if results[i].scored and results[i + 1].scored]
    pairs.sort(key=lambda i: results[i + 1].validation - results[i].validation)
    lost = [
        i for i in pairs if not any(measure.clearly_above(measure.baseline, r.validation) for r in results[i : i + 2])
    ]
    pairs = [i for i in pairs if i not in lost]
    helped = [i for i in pairs if measure.clearly_above(results[i].validation, results[i + 1].validation)]
    harmed = [i for i in pairs if measure.clearly_above(results[i + 1].validation, results[i].validation)]
    unmoved = [i for i in pairs if i not in helped + harmed]

    def changes(some: list[int]) -> str:
        errors = ((results[i].learner.title, *(measure.write(r.validation) for r in results[i : i + 2])) for i in some)
        return series([f"{title} ({before} to {after})" for title, before, after in errors])

    words = []
    better, worse = ("raises", "cuts") if measure.shows_score else ("cuts", "raises")
    if helped:
        words.append(f"Scaling {better} the validation {measure.noun} of {changes(helped)}.")
        words.append("Distances and gradients depend on the size of the numbers.")
    if harmed:
        words.append(f"It {worse} that of {changes(harmed)}." if helped else f"Scaling harms {changes(harmed)} here.")
    if unmoved:
        names = series([results[i].learner.title for i in sorted(unmoved)])
        words.append(f"{'It' if words else 'Scaling'} makes little or no difference to {names}.")
    if lost:
        words.append(f"Either way, guessing does about as well as {series([results[i].label for i in sorted(lost)])}.")
    words += [f"{result.title}: {result.refusal}" for result in results if result.refusal][:1]
    # The chosen learner, those that gain most, and one that has no use for the setting.
    still = [i for i in sorted(unmoved) if results[i].learner is results[i + 1].learner]
    shown = list(dict.fromkeys([*list(dict.fromkeys([0, *helped]))[:3], *still, *pairs]))[:4]
    pictured = tuple(i + side for i in shown for side in (0, 1))
    return replace(report, finding=" ".join(words), shows_lesson=bool(helped and unmoved), pictured=pictured)
