"""The workings of a range of steps, with all their details open, for saving and printing."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from ..core.run import Run, Step
from ..errors import InputError
from ..explain.explanation import Explanation
from ..explain.lines import Line
from ..playback.frames import Job

MOST_STEPS, MOST_ROWS = 100, 500  # in one export; of one table


class TitledWorking(NamedTuple):
    title: str
    sentence: str
    lines: Sequence[Line]

    @classmethod
    def of(cls, title: str, explanation: Explanation, digits: int, rows: int) -> "TitledWorking":
        with np.errstate(all="ignore"):
            return cls(title, explanation.sentence, explanation.working().lines(digits, rows))


def step_title(run: Run[Any, Any], index: int) -> str:
    """Such as "Step 12 (epoch 2, batch 2 of 10)"."""
    size, units = run.steps_per_epoch, run.units
    if index == 0:
        return "Step 0 (before learning)"
    if not units.epoch or size == 1:
        return f"Step {index:,}"
    within = f"{units.step} {(index - 1) % size + 1:,} of {size:,}"
    return f"Step {index:,} ({units.epoch} {run.epoch_of(index):,}, {within})"


def step_workings(job: Job, first: int, last: int, digits: int, rows: int) -> Iterator[TitledWorking]:
    """From a run of its own, so the window's playhead stays where it is. They stop early if the run does."""
    if last < first:
        raise InputError(f"The last step, {last:,}, is before the first, {first:,}.")
    if last - first >= MOST_STEPS:
        raise InputError(f"That is {last - first + 1:,} steps. One export takes at most {MOST_STEPS}.")
    with np.errstate(all="ignore"):
        run = job.begin()
        state = run.state_at(first - 1)
    if first and run.ended(state):
        raise InputError(f"There is no step {first:,}. The run ends at step {state.index:,}.")
    for index in range(first, last + 1):
        if index and run.ended(state):
            return
        with np.errstate(all="ignore"):
            step = Step(run, run.advance(state, 1), state) if index else Step(run, state, None)
            state, explanation = step.state, step.explain()
        yield TitledWorking.of(step_title(run, index), explanation, digits, rows)
