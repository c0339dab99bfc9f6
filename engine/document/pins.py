"""Pinning learners to the Compare tab, and keeping runs on a tab's Cost view."""

from collections.abc import Sequence
from dataclasses import replace

from ..comparison import pinning
from .workspace import Pin, Workspace

MOST_KEPT_RUNS = 7


def with_pins(workspace: Workspace, pins: Sequence[Pin]) -> Workspace:
    """Settings that are pinned already are not pinned twice. Raises `InputError` if there would be too many."""
    new = (Pin(pin.tab, pinning.neutral(pin.learner)) for pin in pins)
    together = tuple(dict.fromkeys([*workspace.pins, *new]))
    pinning.check_count(len(together))
    return replace(workspace, pins=together, line_up=())


def compared(workspace: Workspace, task: str) -> tuple[Pin, ...]:
    """The pins, or else the line-up's learners with their tabs' present settings: those that can do the task."""
    line_up = (Pin(tab, pinning.neutral(workspace.learner(tab, task))) for tab in workspace.line_up)
    return tuple(pin for pin in workspace.pins or line_up if task in pin.learner.tasks)
