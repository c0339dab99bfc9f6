"""How each kind of ensemble is shown: what its members give, what they saw, and its record."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from typing import Any, Generic, TypeVar

import numpy as np

from ...arrays import Floats, Ints
from ...data.grid import Grid
from ...data.viewport import Viewport
from ...explain.notation import figure
from ...playback.frames import Scene
from .adaboost.algorithm import AdaBoostRun
from .boosting.algorithm import BoostingRun
from .ensemble import EnsembleRun
from .forest.algorithm import ForestRun
from .regions import paint

R = TypeVar("R", bound=EnsembleRun[Any])


@dataclass(frozen=True, eq=False)
class Emphasis:
    """What one member saw of the training rows, which are given by their places in the data set."""

    rows: Ints
    areas: Floats  # of a halo for each; that of an ordinary point's marker is about 1
    legend: str
    signs: Floats | None = None
    left_out: Ints | None = None
    feet: Floats | None = None  # on a curve: the prediction that each residual is measured from


class Portrait(ABC, Generic[R]):
    """Unless a subclass says otherwise, each member is a model in its own right."""

    weighs_rows = False

    def __init__(self, scene: Scene, run: R) -> None:
        self.scene, self.run, self.shows_curve = scene, run, scene.dataset.projection.shows_curve
        self.signed = not run.problem.class_count  # members give numbers, not classes
        self.neutral = float(run.baseline[0])

    @abstractmethod
    def emphasis(self, position: int, chosen: bool) -> Emphasis | None:
        """`chosen` is false for a member that is only the newest."""

    def heights(self, values: Floats, viewport: Viewport) -> Floats:
        """Of a member's curve in its thumbnail, from 0 to 1."""
        return ((values - viewport.bottom) / viewport.size[1]).clip(0, 1)

    def curve(self, position: int, grid: Grid) -> Floats:
        member = self.run.members[position]
        return paint(member.tree, member.votes, grid)[0, :, 0]

    def caption(self, position: int) -> str:
        return f"Tree {position + 1} alone"

    def remark(self, position: int) -> str:
        """Goes on from a member's leaves and depth."""
        return ""

    def says(self) -> Floats | None:
        """Each member's weight in the vote as a share of the largest, if they differ."""
        return None

    def record(self, count: int) -> tuple[str, dict[str, Floats]] | None:
        """A title, and curves shaped (points, 2) over the first `count` trees."""
        return None


def _by_tree(figures: list[float]) -> Floats:
    return np.column_stack([np.arange(1, len(figures) + 1), figures])


class _Forest(Portrait[ForestRun]):
    def emphasis(self, position: int, chosen: bool) -> Emphasis | None:
        run, step = self.run, self.scene.step
        # No one sample says anything about the finished forest.
        if not step.index or not run.learner.bootstrap or (run.ended(step.state) and not chosen and step.index > 1):
            return None
        seen, rows = run.emphasis(position), run.problem.rows
        return Emphasis(rows, seen * 1.6 * (seen > 1), "halo: drawn again; pale: left out", left_out=rows[seen == 0])

    def record(self, count: int) -> tuple[str, dict[str, Floats]]:
        charted, classify = self.scene.curves, bool(self.run.problem.class_count)
        curves = {"out of bag": _by_tree([each.error for each in self.run.out_of_bag(count)])}
        if charted is not None:  # the charted cost of a regression is half its mean squared error
            curves["test"] = np.column_stack([charted.steps, charted.test_loss * (2 - classify)])[1:]
        return "share wrong" if classify else "mean squared error", curves


class _AdaBoost(Portrait[AdaBoostRun]):
    weighs_rows = True

    def emphasis(self, position: int, chosen: bool) -> Emphasis:
        weights = self.run.emphasis(position)
        return Emphasis(self.run.problem.rows, weights * len(weights) * 2.2, f"halo: weight for tree {position + 1}")

    def remark(self, position: int) -> str:
        return f", ε = {figure(self.run.errors[position])}, α = {figure(self.run.members[position].say)}"

    def says(self) -> Floats:
        alphas = self.scene.step.model.alphas
        return alphas / (alphas.max(initial=0.0) or 1.0)

    def record(self, count: int) -> tuple[str, dict[str, Floats]]:
        alphas = [member.say for member in self.run.members[:count]]
        return "α and ε", {"α": _by_tree(alphas), "ε": _by_tree(self.run.errors[:count])}


class _Boosting(Portrait[BoostingRun]):
    """Its members are corrections."""

    def __init__(self, scene: Scene, run: BoostingRun) -> None:
        super().__init__(scene, run)
        self.signed, self.neutral = True, 0.0

    def emphasis(self, position: int, chosen: bool) -> Emphasis:
        run, name = self.run, f"tree {position + 1}"
        seen, rows, used = run.emphasis(position), run.problem.rows, run.chosen(position // run.steps_per_epoch)
        left_out = None if used is None else rows[used == 0]
        if self.shows_curve:
            return Emphasis(rows, 0 * seen, f"lines: residuals for {name}", None, left_out, run.problem.target - seen)
        scale = 1.0 if run.classes else float(np.abs(run.emphasis(0)).max()) or 1.0
        return Emphasis(rows, 1 + 9 * np.abs(seen) / scale, f"halo: residual for {name}", np.sign(seen), left_out)

    def heights(self, values: Floats, viewport: Viewport) -> Floats:
        """Corrections soon become too small to see at the data's scale."""
        return 0.5 + 0.4 * values / (np.abs(values).max() or 1.0)

    def curve(self, position: int, grid: Grid) -> Floats:
        return self.run.grid_outputs(replace(self.scene.step.state, index=position + 1), grid)[0, :, 0]

    def caption(self, position: int) -> str:
        name = f"tree {position + 1}"
        return f"The sum up to {name}" if self.shows_curve else f"What {name} adds to {self._subject(position)}"

    def remark(self, position: int) -> str:
        return f". Leaves add to {self._subject(position)}."

    def _subject(self, position: int) -> str:
        return self.run.score_subject(self.run.members[position].column)


_PORTRAITS: dict[type, Any] = {ForestRun: _Forest, AdaBoostRun: _AdaBoost, BoostingRun: _Boosting}


def portrait_of(scene: Scene) -> Portrait[EnsembleRun[Any]]:
    return _PORTRAITS[type(scene.run)](scene, scene.run)
