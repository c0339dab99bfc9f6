"""A run's losses, scores and weights as CSV."""

from collections.abc import Callable

import numpy as np

from ..evaluation.assessment import Assessor
from ..picking import stride
from ..playback.frames import Job
from ..playback.history import charted
from ..tables.writing import write_csv

_MOST_ROWS, _FEWEST_ROWS = 5000, 200
_MOST_PREDICTIONS = 10_000_000  # each row of the file predicts the whole data set


def row_spacing(job: Job, last: int, unit: int) -> int:
    """The steps between rows: `unit`, or a multiple of it if the file would be too long or too slow to make."""
    most = min(max(_MOST_PREDICTIONS // max(len(job.dataset), 1), _FEWEST_ROWS), _MOST_ROWS)
    return unit * stride(last, unit * most)


def history_csv(job: Job, last: int, spacing: int, report: Callable[[float], object] = lambda share: None) -> str:
    """A row every `spacing` steps from step 0, and one for step `last` or for where the run ends before it."""
    dataset = job.dataset
    run = job.begin()
    assessor = Assessor(run, dataset)
    state = run.first()
    steps, rows = [], []
    with np.errstate(all="ignore"):
        while True:
            seen = assessor.assess(state)
            rows.append(charted(seen, run.weights(state)))
            steps.append(state.index)
            if run.ended(state) or state.index >= last:
                break
            report(state.index / last)
            state = run.advance(state, min(spacing, min(last, run.limit) - state.index))
    columns = {"step": np.array(steps)}
    if run.units.epoch:
        columns[run.units.epoch] = np.array(steps) / run.steps_per_epoch
    measures = seen.loss_name, seen.train.scoring.name
    names = [f"{side} {measure}" for measure in measures for side in ("train", "test")]
    names += map(run.weight_name, range(len(rows[0]) - len(names)))
    for position, (name, values) in enumerate(zip(names, np.array(rows).T, strict=True)):
        columns[f"{name} ({position})" if name in columns else name] = values
    return write_csv(columns)
