"""Rows of the Steps table, computed only when they are looked at or copied."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..core import roles
from ..core.roles import Cell
from ..pausing import pause_point
from ..tables.blocks import write_block
from .frames import Scene

MOST_COPIED_ROWS = 100_000


@dataclass(frozen=True)
class StepRows:
    titles: Sequence[str]
    rows: dict[int, Sequence[Cell]]  # by step


def _rows(scene: Scene, first: int, last: int, known: dict[int, Sequence[Cell]]) -> StepRows:
    run = scene.run
    rows = {}
    state = None
    by_epoch = run.units.epoch is not None
    for index in range(max(first, 1), min(last, scene.timeline.frontier.index) + 1):
        if index in known:
            rows[index] = known[index]
            state = None
            continue
        pause_point()
        before = state or scene.timeline.state(index - 1)
        state = run.advance(before, 1)
        epoch = [run.epoch_of(index)] if by_epoch else []
        rows[index] = [index, *epoch, *roles.table_row(run, before, state)]
    numbering = ["step", "epoch"] if by_epoch else ["step"]
    return StepRows([*numbering, *roles.table_columns(run)], rows)


def step_rows(scene: Scene, first: int | None, count: int) -> StepRows:
    """`count` rows from step `first`, or else around the playhead."""
    if first is None:
        first = max(min(scene.step.index + 2, scene.timeline.frontier.index + 1) - count, 1)
    found = _rows(scene, first, first + count - 1, scene.memory.get(step_rows, {}))
    scene.memory[step_rows] = found.rows
    return found


def step_rows_text(scene: Scene, first: int, last: int) -> str:
    """These steps under their titles, tab-separated for a spreadsheet."""
    found = _rows(scene, first, last, {})
    rows = [found.titles, *found.rows.values()]
    return write_block((cell if isinstance(cell, str) else f"{cell + 0:.14g}" for cell in row) for row in rows)
