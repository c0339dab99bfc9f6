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
    return replace(workspace, pins=together)
