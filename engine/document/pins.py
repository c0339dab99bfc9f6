"""Pinning learners to the Compare tab."""

from collections.abc import Sequence
from dataclasses import replace

from ..comparison import pinning
from .workspace import Pin, Workspace


def with_pins(workspace: Workspace, pins: Sequence[Pin]) -> Workspace:
    """Settings that are pinned already are not pinned twice. Raises `InputError` if there would be too many."""
    new = (Pin(pin.tab, pinning.neutral(pin.learner)) for pin in pins)
    together = tuple(dict.fromkeys([*workspace.pins, *new]))
    pinning.check_count(len(together))
    return replace(workspace, pins=together, line_up=())


def compared(workspace: Workspace, task: str) -> tuple[Pin, ...]:
    """The pins, or else those of the line-up's learners that can do the task, with their tabs' present settings."""
    learners = {tab: workspace.learner(tab, task) for tab in workspace.line_up}
    return workspace.pins or tuple(
        Pin(tab, pinning.neutral(learner)) for tab, learner in learners.items() if task in learner.tasks
    )
