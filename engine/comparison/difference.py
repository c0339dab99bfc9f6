"""Where a student's own run of a learning rule first parts from Fitscope's.

A list of weights does not say in which order its numbers are, or which steps it holds. Every usual reading is
followed until it differs, and the one that agrees for longest is reported.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, count, islice, pairwise
from typing import Any, NamedTuple

import numpy as np

from ..arrays import Floats
from ..core import roles
from ..core.kinds import Real, Whole
from ..core.learner import Learner
from ..core.run import Run, Step, WeightedRun
from ..core.settings import Setting
from ..errors import InputError
from ..explain import markup
from ..explain.explanation import Working
from ..explain.expression import Mark
from ..explain.notation import counted, digits_apart, figure, without_quoting
from .listings import Order, read_listing, tolerances

_TOLERANCE = Setting(Real(0, 1e9), "The tolerance", "", name="tolerance")
_STEP = Setting(Whole(0, 2**53), "Each step", "", name="steps")


@dataclass(frozen=True, repr=False)
class Difference:
    """The first weight that differs from Fitscope's. If none does, it is false, and has only a `summary`."""

    summary: str
    step: int | None = None
    parameter: str | None = None
    yours: float | None = None
    ours: float | None = None
    working: Working | None = None  # Fitscope's, for that step

    def __bool__(self) -> bool:
        return self.step is not None

    def _repr_html_(self) -> str:
        working = self.working._repr_html_() if self.working else ""
        return markup.output(*map(markup.paragraph, self.summary.splitlines()), working)

    def __repr__(self) -> str:
        return self.summary.partition("\n")[0]

    def __str__(self) -> str:
        return f"{self.summary}\n\nFitscope's step {self.step}:\n{self.working}" if self.working else self.summary


class _Timing(NamedTuple):
    """Which steps a list may hold."""

    description: str
    steps: Iterable[Step[Any, Any]]
    likelihood: int  # settles the matter between readings that agree equally


@dataclass
class _Reading:
    """One order and timing, and how far the list agrees when it is read so."""

    order: Order
    timing: _Timing
    agreed: int = 0  # entries
    learned: int = 0  # those of them in which the weights had left their first values
    last: Step[Any, Any] | None = None  # the last step that was compared
    wrong: Sequence[int] = ()  # the places in that step's entry that differ
    distance: float = 0.0


def first_difference(
    learner: Learner[Any],
    X: Any,
    y: Any,
    weights: Any,
    *,
    steps: Iterable[int] | None = None,
    tolerance: float | None = None,
    positive: Any = None,
) -> Difference:
    """The first step and parameter at which your own implementation differs from the learner, with its working.

    `weights` has an entry for each step, with or without step 0. An entry holds all weights and biases: flat, as
    `(w, b)`, or as a network's matrices and biases from the first layer on. The result says how they were read.
    `steps` gives each entry's step number, and `tolerance` the largest gap that is no difference; by default both are
    worked out from the list. `positive` is as for `fit`.
    """
    if not isinstance(learner, Learner):
        raise InputError(f"first_difference needs a learner, such as Perceptron(), not {learner!r:.60}.")
    run = learner.begin(learner.problem(X, y, positive))
    if not isinstance(run, WeightedRun):
        raise InputError(f"{learner.title} does not learn weights step by step. Use a perceptron, descent or network.")
    first = run.first()
    numbers, orders = read_listing(weights, roles.weight_blocks(run.model(first), len(run.weights(first))))
    allowed = tolerances(numbers) if tolerance is None else np.full(numbers.shape, _TOLERANCE.check(tolerance))
    timings = _usual_timings(run, len(numbers)) if steps is None else [_given_timing(run, steps, len(numbers))]
    readings = [each for timing in timings for each in _follow(run, timing, orders, numbers, allowed)]
    best = max(
        readings,
        key=lambda each: (
            each.agreed == len(numbers),
            each.learned,
            each.timing.likelihood,
            each.agreed,
            -each.distance,
        ),
    )
    return _report(learner, run, best, numbers)


def _at(run: Run[Any, Any], indices: Iterable[int]) -> Iterator[Step[Any, Any]]:
    """The steps with these rising numbers. If the run ends sooner, its last step stands for the next of them."""
    before, state = None, run.first()
    for index in indices:
        if index > state.index and run.ended(state):
            return
        while state.index < index and not run.ended(state):
            before, state = state, run.advance(state, 1)
        yield Step(run, state, before)


def _updates(run: Run[Any, Any]) -> Iterator[Step[Any, Any]]:
    steps = _at(run, count(1))
    return (step for step in steps if not np.array_equal(run.weights(step.state), run.weights(step.before)))


def _usual_timings(run: Run[Any, Any], entries: int) -> Iterator[_Timing]:
    epoch = run.steps_per_epoch
    for start, opening in enumerate(("the first weights and then ", "")):
        last = start + entries - 1
        ends_well = last == run.limit or (epoch > 1 and last % epoch == 0)
        yield _Timing(f"{opening}the weights after each step", _at(run, count(start)), 3 if ends_well else 2)
        if epoch > 1:
            epochs = _at(run, count(start * epoch, epoch))
            yield _Timing(f"{opening}the weights after each epoch", epochs, 3 if last * epoch == run.limit else 0)
            updates = chain(_at(run, range(1 - start)), _updates(run))
            yield _Timing(f"{opening}the weights after each step that changed them", updates, 0)


def _given_timing(run: Run[Any, Any], steps: Iterable[int], entries: int) -> _Timing:
    indices = [_STEP.check(each) for each in islice(steps, entries + 1)] if isinstance(steps, Iterable) else []
    if len(indices) != entries or any(a >= b for a, b in pairwise(indices)):
        raise InputError(f"steps must be {counted(entries, 'rising step number')}: one for each entry of weights.")
    return _Timing("the weights after the given steps", _at(run, indices), 0)


def _follow(
    run: Run[Any, Any], timing: _Timing, orders: Sequence[Order], numbers: Floats, allowed: Floats
) -> list[_Reading]:
    """Go through the run once, until the list differs in every order or either of them ends."""
    readings = [_Reading(order, timing) for order in orders]
    agreeing, first = readings, run.weights(run.first())
    for yours, gaps_allowed, step in zip(numbers, allowed, timing.steps, strict=False):
        ours = run.weights(step.state)
        for reading in agreeing:
            positions = reading.order.positions
            gaps = np.abs(yours - ours[positions])
            reading.last, reading.wrong = step, np.flatnonzero(~(gaps <= gaps_allowed)).tolist()
            if reading.wrong:
                reading.distance = float(np.nan_to_num(gaps.sum(), nan=np.inf))
            else:
                reading.agreed += 1
                reading.learned += bool((np.abs(ours - first)[positions] > gaps_allowed).any())
        agreeing = [reading for reading in agreeing if not reading.wrong]
        if not agreeing:
            break
    return readings


def _report(learner: Learner[Any], run: Run[Any, Any], reading: _Reading, numbers: Floats) -> Difference:
    step = reading.last
    assert step is not None
    lines = [f"Your list was read as {reading.timing.description}, {reading.order.description}."]
    if not reading.wrong:
        if left := len(numbers) - reading.agreed:
            lines.append(f"Fitscope's run ends there, which leaves {counted(left, 'entry', 'entries')} not compared.")
        elif not run.ended(step.state):
            lines.append("Fitscope's run goes on from there.")
        return Difference(
            "\n".join([f"No difference: your weights agree with Fitscope's up to step {step.index}.", *lines])
        )
    place = reading.wrong[0]
    position = int(reading.order.positions[place])
    name = without_quoting(run.weight_name(position))
    yours, ours = float(numbers[reading.agreed, place]), float(run.weights(step.state)[position])
    digits = digits_apart([yours, ours])
    written = "not a number" if np.isnan(yours) else figure(yours, digits)
    values = f"{written} in yours, and {figure(ours, digits)} in Fitscope's"
    headline = f"First difference at step {step.index}: {name} is {values}."
    where = f"That is in weights[{reading.agreed}], where {len(reading.wrong):,} of {numbers.shape[1]:,}"
    where += " differs." if len(reading.wrong) == 1 else " differ."
    hints = [] if reading.learned else _hints(learner, step, numbers)
    summary = "\n".join([headline, where, *lines, *hints])
    return Difference(summary, step.index, name, yours, ours, step.working(Mark("weight", position)))


def _hints(learner: Learner[Any], step: Step[Any, Any], numbers: Floats) -> list[str]:
    """The usual reasons why two runs differ from the very start."""
    hints = []
    if len(numbers) > 1 and (numbers == numbers[0]).all():
        hints.append("All your entries are the same. If you change an array in place, append a copy: w.copy().")
    initial = learner.setting_for("initial_weights")
    if initial and (step.index == 0 or getattr(learner, initial.name) is None):
        hints.append(f"Both runs must start from the same weights. Give yours to the learner as {initial.name}.")
    if unusual := learner.differences(learner.by_hand()):
        settings = ", ".join(f"{name}={value!r}" for name, value in unusual.items())
        hints.append(f"Check that your program also has {settings}, or use learner.by_hand().")
    return hints
