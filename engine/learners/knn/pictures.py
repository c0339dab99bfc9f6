"""What the kNN's views draw."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Floats, Ints
from ...pictures.why import why
from ...playback.frames import Scene
from .algorithm import KNNRun
from .explain.vote import vote_sentence
from .leave_one_out import ErrorCurve
from .model import KNNModel
from .search import lengths

_ANGLES = np.linspace(0, 2 * np.pi, 97)  # includes the corners of a square and of a diamond


@dataclass(frozen=True, eq=False)
class Neighbourhood:
    """All k neighbours of one place, the nearest first. Only the first `len(votes)` have been asked so far."""

    place: Floats  # on a curve, its height is the prediction
    example: int | None  # the data set's row that is there, if the place is the steps' example
    rows: Ints  # in the data set
    distances: Floats
    votes: Floats
    outputs: Floats
    outline: Floats  # on the canvas, as far away as the last neighbour asked; with one input, its two ends
    sentence: str


def neighbourhood(scene: Scene, place: tuple[float, float] | None) -> Neighbourhood:
    """Without a place, it is that of the point which the steps are worked out for."""
    run, model, dataset = scene.run, scene.step.model, scene.dataset
    assert isinstance(run, KNNRun)
    index, example = run.examples.index, None
    if place is None:
        position, keys, _ = run.example
        example = int(run.problem.rows[position])
        prepared, centre = run.prepared[position], dataset.coordinates[example].copy()
    else:
        centre, prepared = np.array(place), why(scene, place).prepared
        keys = index.nearest(prepared[None], run.k)[0]
    rows, distances, asked = run.problem.rows[index.rows(keys)], index.distances(keys), keys[None, : model.k]
    if model.k:
        votes, outputs, sentence = model.weights_of(asked)[0], model.vote(asked)[0], vote_sentence(model, asked[0])
    else:
        votes, outputs, sentence = np.empty(0), model.compute(prepared[None])[0], "No neighbour has been asked yet."
    if dataset.projection.shows_curve:
        centre[1] = outputs[0]
    outline = _outline(scene, model, centre, distances[model.k - 1]) if model.k else np.empty((0, 2))
    return Neighbourhood(centre, example, rows, distances, votes, outputs, outline, sentence)


def _outline(scene: Scene, model: KNNModel, centre: Floats, radius: float) -> Floats:
    projection, metric = scene.dataset.projection, model.examples.metric
    if projection.kind == "components" and projection.is_slice(scene.dataset):
        return np.empty((0, 2))  # neighbours could be drawn outside it
    stride = np.maximum(np.abs(centre), 1.0)
    xs, ys = np.array([centre, centre + stride]).T
    grid = projection.grid(scene.dataset, model.schema.preparation, xs, ys)
    # How far the prepared inputs move for a unit across the canvas, and a unit up it.
    moves = np.array([grid.across * np.ptp(grid.xs), grid.up * np.ptp(grid.ys)]) / stride[:, None]
    if len(projection.columns) == 1:
        directions = np.array([[-1.0, 0.0], [1.0, 0.0]])
    else:
        directions = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)]) / lengths(moves, metric)
    outline = centre + directions * (radius / lengths(directions @ moves, metric))[:, None]
    return outline if np.isfinite(outline).all() else np.empty((0, 2))


def error_by_k(scene: Scene) -> ErrorCurve | None:
    run = scene.run
    assert isinstance(run, KNNRun)
    return run.curve_for(scene.dataset)
