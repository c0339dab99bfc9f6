"""A race of solvers, or of learning rates, from the same weights and on the same batches."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest
from typing import Any, ClassVar, Self

import numpy as np

from ..arrays import Floats
from ..comparison.pinning import momentum_of
from ..core.learner import Learner
from ..core.run import WeightedRun
from ..core.settings import Purpose, Setting
from ..data.dataset import Recipe
from ..data.tasks import CLASSIFICATION, REGRESSION
from ..errors import InputError
from ..explain.notation import amount, figure
from ..learners.logistic import LogisticRegression
from ..learners.regression import Regression
from ..pictures.terrain import PlotShape, Terrain, sample_terrain
from .experiment import Experiment, TextbookCase
from .report import ModelResult, Report, Trace, spread_over
from .trainer import Trainer
from .varied import VariedSetting, choose, setting_menu, variable_settings

MOST_RUNNERS = 8
_RATES, _NEARLY = 5, 0.01  # the finishing line is this share of the whole fall above the lowest cost


@dataclass(frozen=True, eq=False, kw_only=True)
class RaceReport(Report):
    terrain: Terrain | None = None  # None until the end, and for a learner with no weights
    paths: tuple[Floats | None, ...] = ()  # each result's places on it
    has_weights: bool = True


def _for_purpose(learner: Learner[Any], purpose: Purpose) -> VariedSetting | None:
    """None if the learner has no such setting, or if its other settings leave that one unused."""
    offered = variable_settings(learner, choices=True).values()
    return next((each for each in offered if each.setting.purpose == purpose), None)


def _with_rate(learner: Learner[Any]) -> Learner[Any]:
    """The learner itself if it uses a learning rate, or else with the first choice from a list that makes it do so."""
    choices = [each for each in variable_settings(learner, choices=True).values() if not each.is_numeric]
    variants = [learner, *(each.set(learner, value) for each in choices for value in each.values)]
    return next((each for each in variants if _for_purpose(each, "learning_rate")), learner)


def _runner(trainer: Trainer, varied: VariedSetting, learner: Learner[Any], value: Any) -> ModelResult:
    learner = varied.set(learner, value)
    if varied.is_numeric:
        return ModelResult(varied.write(value), learner, trainer.data, varied.phrase(value))
    name = varied.write(value)
    if momentum := momentum_of(learner):
        return ModelResult(f"{name} + momentum", learner, trainer.data, f"{name} with momentum {figure(momentum)}")
    return ModelResult(name, learner, trainer.data, name)


def _raceable(learner: Learner[Any]) -> dict[str, VariedSetting]:
    solver, rate = _for_purpose(learner, "optimizer"), _for_purpose(_with_rate(learner), "learning_rate")
    found = {solver.name: solver} if solver else {}
    if rate:
        found[rate.name] = replace(rate, values=tuple(rate.values[i] for i in spread_over(len(rate.values), _RATES)))
    if not found:
        raise InputError(f"{learner.title} has neither solvers nor a learning rate, so there is nothing to race.")
    return found


@dataclass(frozen=True, kw_only=True)
class Race(Experiment):
    name = "race"
    title = "Race solvers or rates"
    question = "Which way down is the quickest?"
    textbook: ClassVar = {
        CLASSIFICATION: TextbookCase(LogisticRegression(max_iter=300, tol=None), Recipe("moons", 300, 0.5)),
        REGRESSION: TextbookCase(
            Regression(standardize=False, max_iter=300),
            Recipe("line", 51, 0.5),
            {"values": (0.003, 0.03, 0.15, 0.32, 0.4)},
        ),
    }

    setting: str | None = None
    values: Sequence[Any] | None = None

    def _varied(self, trainer: Trainer) -> VariedSetting:
        offered = _raceable(trainer.watched)
        return choose(trainer, offered, self.setting or next(iter(offered))).over(self.values, MOST_RUNNERS)

    def with_defaults(self, trainer: Trainer) -> Self:
        varied = self._varied(trainer)
        return replace(self, setting=varied.name, values=varied.values)

    def controls(self, trainer: Trainer) -> Sequence[Setting]:
        offered = _raceable(trainer.watched)
        varied = choose(trainer, offered, self.setting)
        menu = setting_menu(offered, "setting", "Race")
        return (menu, varied.control("values", MOST_RUNNERS)) if varied.is_numeric else (menu,)

    def reports(self, trainer: Trainer) -> Iterator[Report]:
        varied = self._varied(trainer)
        learner = _with_rate(trainer.watched) if varied.is_numeric else trainer.watched
        plan = tuple(_runner(trainer, varied, learner, value) for value in varied.values)
        run = plan[0].learner.begin(trainer.dataset.training_problem())
        weighted = isinstance(run, WeightedRun)
        trainer.planned = len(plan)
        method = "All start from the same weights and see the same batches." if weighted else "All see the same rows."
        if momentum := max(momentum_of(result.learner) for result in plan):
            method += f" SGD has momentum {figure(momentum)}."
        if not varied.is_numeric:
            method += " An L-BFGS iteration counts as an epoch, though it may read the rows again."
        report = RaceReport(
            measure=trainer.measure, method=method, results=plan, across=varied.label, has_weights=weighted
        )
        yield report
        for latest in zip_longest(*(trainer.traced(result, weighted) for result in plan)):
            results = tuple(new or old for new, old in zip(latest, report.results, strict=True))
            report = replace(report, results=results)
            yield report
        traces = [result.trace for result in report.results if result.trace]
        if not traces:
            raise InputError(report.results[0].refusal)
        if isinstance(run, WeightedRun):
            routes = [(trace.weights, trace.costs) for trace in traces if trace.weights is not None]
            terrain = sample_terrain(run, routes, PlotShape(1.2))
            paths = tuple(_path(terrain, result.trace) for result in report.results)
            report = replace(report, terrain=terrain, paths=paths)
        yield _with_finding(report)


def _path(terrain: Terrain, trace: Trace | None) -> Floats | None:
    """A diverging run is followed only until it first leaves the picture."""
    if trace is None or trace.weights is None:
        return None
    places = terrain.place_of(trace.weights)
    outside = [i for i in range(len(places)) if not terrain.viewport.holds(places[i])]
    return places[: outside[0] + 1] if outside and trace.status == "diverged" else places


def _with_finding(report: RaceReport) -> RaceReport:
    runners = [(result, result.trace) for result in report.results if result.trace]
    start = runners[0][1].costs[0]
    lowest = min(float(np.nanmin(trace.costs)) for _, trace in runners)
    line = lowest + _NEARLY * (start - lowest)

    def arrival(trace: Trace) -> float:
        return float(trace.times[trace.costs <= line].min(initial=np.inf))

    runners.sort(key=lambda runner: (arrival(runner[1]), runner[1].costs[-1]))
    (winner, first), unit = runners[0], time_unit(report)
    if not lowest < start:
        return replace(report, finding=f"No run gets below the starting cost of {amount(start)}.", shows_lesson=False)
    tied = [result for result, trace in runners if arrival(trace) == arrival(first)]
    words = [
        f"{' and '.join(result.title for result in tied)} {'tie for' if tied[1:] else 'comes'} first: the cost is "
        f"down to {amount(line, 3)}, {1 - _NEARLY:.0%} of the deepest fall, by {unit} {amount(arrival(first), 3)}."
    ]
    for result, trace in runners[len(tied) :]:
        if trace.status == "diverged":
            words.append(f"{result.title} diverges.")
        elif np.isfinite(arrival(trace)):
            words.append(f"{result.title} is there by {unit} {figure(arrival(trace), 3)}.")
        else:
            words.append(f"{result.title} ends at {amount(trace.costs[-1], 3)}.")
    deepest, last = min(runners, key=lambda runner: runner[1].costs[-1])
    if last.costs[-1] < 0.9 * first.costs[-1]:
        words.append(f"{deepest.title} ends lowest, at {amount(last.costs[-1], 3)}.")
    if winner.remark != "diverged" and not tied[1:]:
        report = report.with_result(report.results.index(winner), replace(winner, remark="quickest"))
    return replace(report, finding=" ".join(words), shows_lesson=len(tied) < len(runners))


def time_unit(report: Report) -> str:
    """An iteration on all rows is an epoch too, so runs with and without batches share an axis."""
    units = {result.trace.unit for result in report.results if result.trace}
    return units.pop() if len(units) == 1 else "epoch"
