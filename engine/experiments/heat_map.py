"""Two settings at once."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

from ..core.settings import Setting
from ..data.tasks import CLASSIFICATION, REGRESSION
from ..evaluation.validation import FOLDS
from .dials import Dial, choose, dials, menu
from .experiment import Experiment, TextbookCase
from .lab import Lab
from .report import Report, Result
from .sweep import NOISY_MOONS, NOISY_SINE, with_fit_finding


@dataclass(frozen=True, eq=False, kw_only=True)
class HeatReport(Report):
    """The results run along the bottom row first."""

    up: str
    columns: tuple[str, ...]
    rows: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class HeatMap(Experiment):
    name = "heat map"
    title = "Sweep two settings"
    question = "Which pair of settings works best together?"
    textbook: ClassVar = {
        CLASSIFICATION: TextbookCase(NOISY_MOONS, ("C", "gamma")),
        REGRESSION: TextbookCase(NOISY_SINE, ("C", "gamma")),
    }

    setting: str | None = None
    values: Sequence[Any] | None = None
    second: str | None = None
    second_values: Sequence[Any] | None = None
    folds: int = 5

    def _dials(self, lab: Lab) -> tuple[Dial, Dial]:
        offered = dials(lab.learner, choices=True)
        across = choose(lab, offered, self.setting).over(self.values)
        del offered[across.name]
        if self.second == across.name:  # it has just been picked for the other axis
            return across, choose(lab, offered, None)
        return across, choose(lab, offered, self.second).over(self.second_values)

    def with_defaults(self, lab: Lab) -> Self:
        across, up = self._dials(lab)
        return replace(self, setting=across.name, values=across.values, second=up.name, second_values=up.values)

    def controls(self, lab: Lab) -> Sequence[Setting]:
        offered = dials(lab.learner, choices=True)
        across, up = (choose(lab, offered, name) for name in (self.setting, self.second))
        rest = {name: dial for name, dial in offered.items() if dial is not across}
        return (
            *(menu(offered, "setting", "Across"), *[across.control("values")] * across.is_numeric),
            *(menu(rest, "second", "Up"), *[up.control("second_values")] * up.is_numeric),
            FOLDS,
        )

    def reports(self, lab: Lab) -> Iterator[Report]:
        (across, up), folds = self._dials(lab), lab.folds(self.folds)
        plan = tuple(
            Result(
                f"{across.write(x)}, {up.write(y)}",
                up.set(across.set(lab.learner, x), y),
                lab.data,
                f"{across.phrase(x)} with {up.phrase(y)}",
            )
            for y in up.values
            for x in across.values
        )
        width = len(across.values)
        corners = (0, width - 1, len(plan) - width, len(plan) - 1)
        lab.planned = len(plan) * self.folds + len(corners) + 1
        report: Report = HeatReport(
            measure=lab.measure,
            method=f"Each cell is a validation error, by {lab.folds_in_words(self.folds)}. More purple is worse.",
            results=plan,
            across=across.label,
            up=up.label,
            columns=tuple(map(across.write, across.values)),
            rows=tuple(map(up.write, up.values)),
            pictured=corners,
        )
        yield report
        for position, result in enumerate(plan):
            result = lab.validated(result, folds)
            report = report.with_result(position, lab.with_thumbnail(result) if position in corners else result)
            yield report
        report = with_fit_finding(report.with_best_marked())
        assert report.best is not None
        report = report.with_result(report.best, lab.with_thumbnail(report.results[report.best]))
        yield replace(report, pictured=tuple(dict.fromkeys((*corners[:2], report.best or 0, *corners[2:]))))
