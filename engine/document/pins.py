"""Pinning learners to the Compare tab, and keeping runs on a tab's Cost view."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from ..comparison import pinning
from ..comparison.kept_runs import way_down
from ..core.learner import Learner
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


def kept_runs(workspace: Workspace, tab: str) -> tuple[Learner[Any], ...]:
    """The ways down that are kept for the tab's present learner."""
    return tuple(way for way in workspace.kept_runs.get(tab, ()) if type(way) is type(workspace.learners[tab][0]))


def with_kept_runs(workspace: Workspace, tab: str, learners: Sequence[Learner[Any]]) -> Workspace:
    """The workspace in which the tab keeps just these runs. Only their descent settings are kept."""
    ways = tuple(dict.fromkeys(map(way_down, learners)))
    others = {other: kept for other, kept in workspace.kept_runs.items() if other != tab}
    return replace(workspace, kept_runs={**others, tab: ways} if ways else others)
