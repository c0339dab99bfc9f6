"""The Rows picture: each row as a dot, placed by what the model says of it.

With two classes, a row's value is the positive class's probability or score. With more, it is the margin: its own
class's output minus the largest of the others. For a regression it is the prediction, which is set against the target.
"""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from ..arrays import Flags, Floats, Ints
from ..core.model import ProbabilityModel
from ..data.dataset import Dataset
from ..data.viewport import Viewport
from ..evaluation.predictions import output_columns
from ..evaluation.ranking import Ranking
from ..explain.notation import counted, figure, percent, rounded
from ..lazy import lazy
from ..picking import GOLDEN
from ..playback.frames import Scene
from .colouring import Colouring, colouring

MOST_DOTS = 2000
TRAINING, TEST, VALIDATION = range(3)  # the order of an assessment's sides
_BINS = 160
_BELL = np.exp(-0.5 * (np.arange(-9, 10) / 3.0) ** 2)  # smooths the bins
_SHARE_IN_SPAN = 0.98  # of the scores; a few far ones would squeeze all the others


@dataclass(frozen=True, eq=False)
class Lanes:
    """What is the same at every step of a run: the lanes, and which rows are drawn in them."""

    classes: Ints  # the data set's class in each lane, from the top; none for a regression
    lane_of: Ints  # for every row
    sides: Ints  # for every row: TRAINING, TEST or VALIDATION
    drawn: Ints  # rows
    tracks: Floats  # for each drawn row, its own place across its lane, from −1 to 1


@dataclass(frozen=True, eq=False)
class PlacedRows:
    """Where every row is at one step, and how many are right."""

    dataset: Dataset
    lanes: Lanes
    kind: Literal["probability", "score", "margin", "number"]
    title: str  # of the values
    values: Floats  # for every row
    span: tuple[float, float]  # of the values' axis
    line: float  # the threshold, or a margin of 0
    state: Literal["usual", "kept", "trial"]  # of the threshold
    wrong: Flags  # for every row
    counts: Ints  # shaped (sides, lanes, 2): the rows that are right, and wrong
    crowding: Floats  # about each drawn row: the dots that its lane would hold if it were all so dense
    colouring: Colouring | None

    @property
    def has_threshold(self) -> bool:
        return self.kind in ("probability", "score")

    @lazy
    def ties(self) -> Ints:
        """For each drawn row, how many dots of its lane have exactly its value, as those of a tree's leaf do."""
        drawn = self.lanes.drawn
        _, codes = np.unique(self.values[drawn], return_inverse=True)
        places = codes * len(self.lanes.classes) + self.lanes.lane_of[drawn]
        _, groups, counts = np.unique(places, return_inverse=True, return_counts=True)
        return counts[groups]

    def in_cell(self, side: int, lane: int, wrong: bool) -> Flags:
        """The rows behind one of `counts`."""
        return (self.lanes.sides == side) & (self.lanes.lane_of == lane) & (self.wrong == wrong)

    @property
    def recall(self) -> float:
        """The recall of the positive class, on the training rows."""
        hits, misses = self.counts[TRAINING, 0].tolist()
        return hits / max(hits + misses, 1)

    @property
    def finding(self) -> str:
        """What the threshold finds among the training rows."""
        (hits, misses), (_, alarms) = self.counts[TRAINING].tolist()
        precision = f", precision {percent(hits / (hits + alarms))}" if hits + alarms else ""
        return f"finds {hits:,} of {hits + misses:,} in training, with {counted(alarms, 'false alarm')}{precision}"

    def threshold_for_recall(self, recall: float) -> float:
        """The strictest threshold, in few digits, that finds this share of the positive training rows."""
        training = (self.lanes.sides == TRAINING) & np.isfinite(self.values)
        if not training.any():
            return self.line
        ranking = Ranking.of(self.values[training], self.lanes.lane_of[training] == 0)
        threshold = ranking.threshold_for(int(np.argmax(ranking.hits >= recall * ranking.hits[-1] - 1e-9)))
        return rounded(threshold, ranking.digits_for(threshold))

    def verdict(self, row: int) -> str:
        """What the model says of one row."""
        if self.kind == "number":
            return f"predicted {figure(self.values[row], 4)}"
        return f"{self.kind} {figure(self.values[row], 3)}: {'wrong' if self.wrong[row] else 'right'}"


def placed_rows(scene: Scene, trial: float | None = None, most: int = MOST_DOTS) -> PlacedRows:
    """`trial` is a threshold that is being tried in place of the model's. About `most` rows are drawn."""
    dataset, name = scene.dataset, scene.dataset.projection.colour
    lanes = scene.remember(Lanes, most, lambda: _lanes(scene, most))
    colours = scene.remember(Colouring, name, lambda: colouring(dataset, name))
    outputs, wrong = scene.assessment.outputs_by_row(), np.zeros(len(dataset), bool)
    if dataset.classes is None:
        # Framed on the truth alone, so that the axes keep still while the model learns.
        span = scene.remember(Viewport, None, lambda: Viewport.around(np.tile(dataset.target[:, None], 2), 0.1))[:2]
        title, counts = f"predicted {dataset.target_name}", np.zeros((3, 0, 2), int)
        return PlacedRows(
            dataset, lanes, "number", title, outputs[:, 0], span, 0.0, "usual", wrong, counts, np.empty(0), colours
        )
    wrong[scene.assessment.wrong_rows] = True
    is_probability, kept = isinstance(scene.step.model, ProbabilityModel), scene.run.schema.threshold
    kind: Literal["probability", "score", "margin"] = "probability" if is_probability else "score"
    state: Literal["usual", "kept", "trial"] = "usual"
    if dataset.positive_class is None:
        title = f"Margin: the true class's {kind} − the best other's"
        kind, values, line = "margin", _margins(scene, outputs), 0.0
    else:
        title = f"{kind.capitalize()} {'that' if is_probability else 'for'} {dataset.target_name} = "
        title += dataset.classes[dataset.positive_class]
        values, line = outputs[:, 1], 0.5 if is_probability else 0.0
        if trial is not None:
            state, line, wrong = "trial", trial, (values >= trial) != (lanes.lane_of == 0)
        elif kept is not None:
            state, line = "kept", kept
    reach = 1.0 if is_probability else _reach(values[lanes.drawn], kept or 0.0)
    span = 0.0 if kind == "probability" else -reach, reach
    cells = (lanes.sides * len(lanes.classes) + lanes.lane_of) * 2 + wrong
    counts = np.bincount(cells, minlength=6 * len(lanes.classes)).reshape(3, -1, 2)
    crowding = _crowding(lanes, (values[lanes.drawn] - span[0]) / (span[1] - span[0]))
    return PlacedRows(dataset, lanes, kind, title, values, span, line, state, wrong, counts, crowding, colours)


def _lanes(scene: Scene, most: int) -> Lanes:
    dataset, sides = scene.dataset, np.empty(len(scene.dataset), int)
    for number, side in enumerate(scene.assessment.sides):
        sides[side.rows] = number
    classes, lane_of = np.arange(0), np.zeros(len(dataset), int)
    if dataset.classes is not None:
        classes, lane_of = np.unique(dataset.target, return_inverse=True)
        if dataset.positive_class == classes[-1]:  # the positive class goes on top
            classes, lane_of = classes[::-1], 1 - lane_of
    sizes = np.bincount(lane_of)
    # Each lane is sampled by itself, or a rare class would vanish.
    share = len(dataset) if len(dataset) <= most else max(most // len(sizes), 1)
    shuffled = np.random.default_rng(0).permutation(len(dataset))
    members = np.split(shuffled[np.argsort(lane_of[shuffled], kind="stable")], sizes.cumsum()[:-1])
    drawn = [np.sort(rows[:share]) for rows in members]
    return Lanes(classes, lane_of, sides, np.concatenate(drawn), np.concatenate([_tracks(len(rows)) for rows in drawn]))


def _tracks(count: int) -> Floats:
    """Evenly spaced places from −1 to 1, in an order that puts neighbouring rows far apart."""
    ranks = np.argsort(np.argsort(np.arange(count) * GOLDEN % 1))
    return (2 * ranks + 1) / count - 1


def _margins(scene: Scene, outputs: Floats) -> Floats:
    """A class that training never saw has no output, so its rows are as far behind as any class is."""
    columns = output_columns(scene.run.problem.class_ids, len(scene.dataset.classes or ()))
    own, rows = columns[scene.dataset.target], np.arange(len(outputs))
    unseen = own < 0
    own[unseen] = outputs[unseen].argmin(axis=1)
    others = outputs.T.copy()
    others[own, rows] = -np.inf
    return outputs[rows, own] - others.max(axis=0)


def _reach(scores: Floats, threshold: float) -> float:
    """Half the width of an axis of scores. It follows them smoothly, so no dot jumps when they grow."""
    sizes = np.abs(scores[np.isfinite(scores)])
    reach = max(float(np.quantile(sizes, _SHARE_IN_SPAN)) if len(sizes) else 0.0, abs(threshold))
    return min(1.15 * reach, 1e300) if reach > 1e-100 else 1.0


def _crowding(lanes: Lanes, shares: Floats) -> Floats:
    """A smooth density of each lane's dots, at each dot. `shares` are their places along the axis, from 0 to 1."""
    margin = len(_BELL) // 2 + 1
    length = _BINS + 2 * margin
    # The lanes lie end to end, with room between them.
    places = np.clip(np.nan_to_num(shares), 0, 1) * _BINS + margin + lanes.lane_of[lanes.drawn] * length
    counts = np.bincount(np.rint(places).astype(int), minlength=length * len(lanes.classes))
    density = np.convolve(counts, _BELL / _BELL.sum(), "same") * _BINS
    return np.interp(places, np.arange(len(density)), density)
