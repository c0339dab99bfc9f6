"""Scores at fixed places, kept up to date as a run plays."""

from collections.abc import Callable

import numpy as np

from ...arrays import Floats
from .model import Machine


class ScoreCache:
    """A step moves two multipliers, so the scores of a nearby step need only the few that differ."""

    def __init__(self, points: Floats, sums: Callable[[Floats, Floats], Floats]) -> None:
        """`sums` gives Σ β·K at the places, from vectors and their β."""
        self._points, self._sums = points, sums
        self._latest: dict[tuple[int, int], tuple[Machine, Floats]] = {}

    def scores(self, machine: Machine) -> Floats:
        known, sums = self._latest.get(machine.pair, (None, np.empty(0)))
        if known is not machine:
            changes = np.zeros(len(self._points))
            changes[machine.support] = machine.betas
            if known is not None:
                changes[known.support] -= known.betas
            moved = np.flatnonzero(changes)
            if known is not None and 2 * len(moved) < len(machine.support):
                sums = sums + self._sums(self._points[moved], changes[moved])
            else:
                sums = self._sums(self._points[machine.support], machine.betas)
            self._latest[machine.pair] = machine, sums
        return sums + machine.bias
