"""What the Logistic tab draws."""

import math
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from ...arrays import Floats, Ints
from ...core.heads import log_sum_exp, sigmoid
from ...data.viewport import Viewport
from ...pausing import chunks
from ...picking import leading, staggered
from ...pictures.cloud import MOST_IN_A_CLOUD, Cloud
from ...pictures.contours import contours
from ...pictures.surface import canvas_grid
from ...pictures.why import example_at
from ...playback.frames import Scene
from .model import LogisticModel

SURE = 0.9
_SURE_CELLS = 80
_LEAST_REACH = 6.0  # of the score axis: the sigmoid's whole bend


@dataclass(frozen=True, eq=False)
class OnSigmoid:
    cloud: Cloud  # each row at (score, probability)
    scores: Floats  # the cloud holds those beyond its axis at the edge
    targets: Floats  # 1 for a row of the class, else 0
    curve: Floats
    names: tuple[str, str]  # of target 0 and target 1
    query: Floats | None  # the place of "Why?" on the curve


@dataclass(frozen=True, eq=False)
class WeightTable:
    terms: Ints  # rows of the model's matrix, ending with the bias
    names: list[str]
    reach: float  # the size of weight that fills a bar


def log_odds(model: LogisticModel, prepared: Floats, label: int) -> Floats:
    """The score whose sigmoid is the class's probability. For softmax it is s − ln Σ exp(the other scores)."""
    scores = np.concatenate([model.scores(prepared[rows]) for rows in chunks(len(prepared), model.rows_at_once)])
    if scores.shape[1] == 1:
        return scores[:, 0]
    return scores[:, label] - log_sum_exp(np.delete(scores.T, label, axis=0))


def _final_model(scene: Scene) -> LogisticModel:
    """Scales are set by the run's end, so that they keep still while it plays."""
    return scene.run.model_at(scene.timeline.frontier.parameters)  # type: ignore[attr-defined]


def on_sigmoid(scene: Scene, class_id: int, asked: tuple[float, float] | None) -> OnSigmoid:
    """With more than two classes, the sigmoid is that of one class against the rest."""
    model, dataset, class_ids = scene.step.model, scene.dataset, scene.run.problem.class_ids
    two = len(class_ids) == 2
    label = 1 if two else int((class_ids == class_id).argmax())
    rows = staggered(len(dataset), MOST_IN_A_CLOUD)
    prepared = scene.remember("sigmoid rows", None, lambda: model.prepare(dataset.inputs.take(rows)))

    def final_reach() -> float:
        return float(np.abs(log_odds(_final_model(scene), prepared, label)).max())

    scores = log_odds(model, prepared, label)
    widest = scene.remember(on_sigmoid, (scene.timeline.frontier.index, label), final_reach)
    # In coarse jumps, so that the axis does not quiver while a point is dragged.
    reach = _LEAST_REACH * 1.25 ** math.ceil(math.log(max(1.03 * widest / _LEAST_REACH, 1), 1.25))

    def placed(values: Floats) -> Floats:
        return np.column_stack([np.clip(values, -reach, reach), sigmoid(values)])

    name, query = model.class_name(label), None
    if asked is not None:
        row = model.prepare(example_at(scene, asked))
        query = log_odds(model, row, label)
        query = np.append(query, sigmoid(query))
    titles = "score s" if two else f"log odds of {name}: s − ln Σ exp(other s)", f"P({name})"
    cloud = Cloud(dataset, rows, placed(scores), titles, Viewport(-1.03 * reach, 1.03 * reach, -0.12, 1.12))
    curve = placed(np.concatenate([[-reach], np.linspace(-8, 8, 97), [reach]]).clip(-reach, reach))
    targets = (dataset.target[rows] == class_ids[label]).astype(float)
    return OnSigmoid(cloud, scores, targets, curve, (model.class_name(0) if two else "the rest", name), query)


def weight_table(scene: Scene, most: int) -> WeightTable:
    """Up to `most` rows: the terms that end with the largest weights, and the bias.

    A category's levels are ranked together, by the largest of them, unless they would crowd out the other inputs.
    """

    def choose() -> WeightTable:
        model = _final_model(scene)
        sizes = np.abs(model.matrix).max(axis=1)
        features, room = model.schema.preparation.features, max(most - 1, 1)
        names, ranks = [feature.name for feature in features], sizes[:-1].copy()
        if len(ranks) == len(features):  # each term is one prepared column
            for _, group in groupby(range(len(features)), lambda term: features[term].source):
                if len(levels := list(group)) <= room / 2:
                    ranks[levels] = ranks[levels].max()
        terms = np.sort(leading(ranks, room))
        titles = [model.terms.name(int(term), names) for term in terms]
        return WeightTable(np.append(terms, len(sizes) - 1), [*titles, "bias"], float(sizes.max()) or 1.0)

    return scene.remember(weight_table, (scene.timeline.frontier.index, most), choose)


def sure_lines(scene: Scene, viewport: Viewport) -> dict[int, Floats]:
    """By class id, the line on the canvas where that class's probability is `SURE`."""
    xs, ys, grid = canvas_grid(scene, viewport, _SURE_CELLS)
    if len(grid.ys) < 2:
        return {}
    lines = {}
    planes = np.moveaxis(scene.step.model.grid_outputs(grid), -1, 0)
    for class_id, shares in zip(scene.run.problem.class_ids.tolist(), planes, strict=True):
        if shares.max() > SURE:
            # Log odds are nearly linear within a cell, so a coarse grid gives a smooth line.
            odds = np.log(np.maximum(shares, 1e-300) / np.maximum(1 - shares, 1e-16))
            lines[class_id] = contours(xs, ys, odds, [math.log(SURE / (1 - SURE))])
    return lines
