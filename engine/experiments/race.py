"""Solvers, or learning rates, from the same weights and on the same batches."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest
from typing import Any, ClassVar, Self

import numpy as np

from ..arrays import Floats
from ..core.learner import Learner
from ..core.run import WeightedRun
from ..core.settings import Setting
from ..data.dataset import Recipe
from ..data.tasks import CLASSIFICATION, REGRESSION
from ..errors import InputError
from ..explain.notation import amount, figure
from ..optimizers.descent import SOLVERS
from ..pictures.landscape import Terrain, survey
from .dials import Dial, choose, dials, menu, setting_named
from .experiment import Experiment, TextbookCase
from .lab import Lab
from .report import Report, Result, Trace, spread_over

MOST_RUNNERS = 8
_RATES, _NEARLY = 5, 0.01  # the finishing line is this share of the whole fall above the lowest cost


@dataclass(frozen=True, eq=False, kw_only=True)
class RaceReport(Report):
    terrain: Terrain | None = None  # None until the end, and for a learner with no weights
    paths: tuple[Floats | None, ...] = ()  # each result's places on it
    has_weights: bool = True


def _with_rate(learner: Learner[Any]) -> Learner[Any]:
    """The learner itself if it heeds a learning rate, or else with the first solver that does."""
    solver = dials(learner, choices=True).get("solver")
    variants = [learner, *(solver.set(learner, value) for value in solver.values)] if solver else [learner]
    return next((each for each in variants if "learning_rate" in dials(each)), learner)


def _momentum(learner: Learner[Any]) -> float:
    """0 for a learner or solver that has none."""
    setting = setting_named(learner, "momentum")
    return getattr(learner, setting.name) if setting and setting.applies(learner) else 0.0


def _runner(lab: Lab, dial: Dial, learner: Learner[Any], value: Any) -> Result:
    learner = dial.set(learner, value)
    if dial.is_numeric:
        return Result(dial.write(value), learner, lab.data, dial.phrase(value))
    name = dial.write(value)
    if momentum := _momentum(learner):
        return Result(f"{name} + momentum", learner, lab.data, f"{name} with momentum {figure(momentum)}")
    return Result(name, learner, lab.data, name)


def _raceable(learner: Learner[Any]) -> dict[str, Dial]:
    solver, rate = dials(learner, choices=True).get("solver"), dials(_with_rate(learner)).get("learning_rate")
    found = {"solver": solver} if solver and set(solver.values) <= set(SOLVERS) else {}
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
        CLASSIFICATION: TextbookCase(Recipe("moons", 300, 0.5), ("solver", "C"), {"max_iter": 300, "tol": None}),
        REGRESSION: TextbookCase(
            Recipe("line", 51, 0.5),
            ("degree", "learning_rate"),
            {"standardize": False, "max_iter": 300},
            {"values": (0.003, 0.03, 0.15, 0.32, 0.4)},
        ),
    }

    setting: str | None = None
    values: Sequence[Any] | None = None

    def _dial(self, lab: Lab) -> Dial:
        offered = _raceable(lab.watched)
        return choose(lab, offered, self.setting or next(iter(offered))).over(self.values, MOST_RUNNERS)

    def with_defaults(self, lab: Lab) -> Self:
        dial = self._dial(lab)
        return replace(self, setting=dial.name, values=dial.values)

    def controls(self, lab: Lab) -> Sequence[Setting]:
        offered = _raceable(lab.watched)
        dial = choose(lab, offered, self.setting)
        return menu(offered, "setting", "Race"), *[dial.control("values", MOST_RUNNERS)] * dial.is_numeric

    def reports(self, lab: Lab) -> Iterator[Report]:
        dial = self._dial(lab)
        learner = _with_rate(lab.watched) if dial.is_numeric else lab.watched
        plan = tuple(_runner(lab, dial, learner, value) for value in dial.values)
        run = plan[0].learner.begin(lab.dataset.training_problem())
        weighted = isinstance(run, WeightedRun)
        lab.planned = len(plan)
        method = "All start from the same weights and see the same batches." if weighted else "All see the same rows."
        if momentum := max(_momentum(result.learner) for result in plan):
            method += f" SGD has momentum {figure(momentum)}."
        if not dial.is_numeric:
            method += " An L-BFGS iteration counts as an epoch, though it may read the rows again."
        report = RaceReport(measure=lab.measure, method=method, results=plan, across=dial.label, has_weights=weighted)
        yield report
        for latest in zip_longest(*(lab.traced(result, weighted) for result in plan)):
            results = tuple(new or old for new, old in zip(latest, report.results, strict=True))
            report = replace(report, results=results)
            yield report
        traces = [result.trace for result in report.results if result.trace]
        if not traces:
            raise InputError(report.results[0].refusal)
        if isinstance(run, WeightedRun):
            routes = [(trace.weights, trace.costs) for trace in traces if trace.weights is not None]
            terrain = survey(run, routes, aspect=1.2)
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
