"""The scores, confusion matrices and threshold curves of the Judge pages, for any learner at any step."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from ..arrays import Ints
from ..core.model import ProbabilityModel
from ..data.dataset import Dataset
from ..data.presets import generate
from ..data.viewport import Viewport
from ..evaluation.assessment import Assessor, ScoredRows
from ..evaluation.predictions import Predictions, baseline_predictions, commonest_class
from ..evaluation.ranking import Ranking
from ..evaluation.scores import Score, confusion, value_scores
from ..evaluation.scoring import ACCURACY, F1, LOG_LOSS, PRECISION, RECALL, Scoring
from ..explain.notation import in_full
from ..playback.frames import Scene
from .contours import contours
from .surface import FULL_CELLS, Surface, canvas_outputs, class_shades

FRESH_ROWS = 4000
_REST = 7  # the class whose colour, a grey, stands for all the others


@dataclass(frozen=True)
class ScoreColumn:
    title: str
    rows: int
    model: dict[str, Score]
    baseline: dict[str, Score]


@dataclass(frozen=True)
class ScoreTable:
    columns: list[ScoreColumn]  # none for a side with no rows
    note: str


def has_source(dataset: Dataset) -> bool:
    """Whether the data is an unedited preset, so that more points like these can be made."""
    return dataset.recipe is not None and not dataset.recipe.edited and not dataset.exhaustive


def fresh_points(dataset: Dataset) -> Dataset:
    """New test points from the data set's preset. `has_source` must hold."""
    assert dataset.recipe is not None
    fresh = generate(replace(dataset.recipe, size=FRESH_ROWS, seed=dataset.recipe.seed + 2**32))
    return replace(fresh, is_test=np.ones(FRESH_ROWS, bool))


def _fresh_side(scene: Scene) -> ScoredRows | None:
    """New points from the preset's own source, which no choice has ever seen."""
    if not has_source(scene.dataset):
        return None
    dataset = scene.dataset
    assessor = scene.remember(_fresh_side, None, lambda: Assessor(scene.run, fresh_points(dataset), dataset))
    return assessor.test_side(scene.step.state)


def _scores(given: Predictions, chosen: Scoring) -> dict[str, Score]:
    """The usual scores, after the chosen one if that is another."""
    if given.classes is None:
        return value_scores(given.actual, given.predicted)
    usual = ACCURACY, PRECISION, RECALL, F1, LOG_LOSS
    return {each.name: each.measure(given) for each in (usual if chosen in usual else (chosen, *usual))}


def _baseline_scores(dataset: Dataset, side: ScoredRows) -> dict[str, Score]:
    return _scores(baseline_predictions(dataset, side.predictions.actual), side.scoring)


def score_table(scene: Scene, fresh: bool) -> ScoreTable:
    dataset = scene.dataset
    if dataset.classes is None:
        note = "The baseline always predicts the training mean."
        if dataset.other_targets:
            note += f" These scores are for {dataset.target_name}: choose another target under Up."
    else:
        positive = dataset.positive_class
        note = f"The baseline always says {commonest_class(dataset)}. Precision, recall and F1 are "
        note += "averaged over the classes." if positive is None else f"for {dataset.classes[positive]}."
        if (threshold := scene.run.schema.threshold) is not None:
            note += f" The kept threshold is {in_full(threshold)}."
    train, test = scene.assessment.train, scene.assessment.test
    columns = []
    for title, side in {"training": train, "test": test, "fresh": _fresh_side(scene) if fresh else None}.items():
        if side and len(side.rows):
            baseline = scene.remember((score_table, title), None, partial(_baseline_scores, dataset, side))
            columns.append(ScoreColumn(title, len(side.rows), _scores(side.predictions, side.scoring), baseline))
    return ScoreTable(columns, note)


@dataclass(frozen=True, eq=False)
class Confusion:
    rows: Ints
    actual: Ints  # the data set's class numbers
    predicted: Ints
    counts: Ints

    def rows_in(self, actual: int, predicted: int) -> Ints:
        return self.rows[(self.actual == actual) & (self.predicted == predicted)]


def confusions(scene: Scene) -> tuple[Confusion, ...]:
    """The confusion matrices of the training rows and of the test rows."""
    found = []
    for side in (scene.assessment.train, scene.assessment.test) if scene.dataset.classes else ():
        actual, predicted = side.predictions.actual, side.predictions.predicted
        found.append(
            Confusion(side.rows, actual, predicted, confusion(actual, predicted, len(scene.dataset.classes or ())))
        )
    return tuple(found)


@dataclass(frozen=True, eq=False)
class Thresholded:
    class_id: int
    ranking: Ranking
    threshold: float
    is_probability: bool


def _position(scene: Scene, class_id: int | None) -> int:
    """The class's position among the model's classes, or the last position if the model lacks that class."""
    class_ids = scene.run.problem.class_ids.tolist()
    return class_ids.index(class_id) if class_id in class_ids else len(class_ids) - 1


def _threshold(scene: Scene, position: int, chosen: float | None) -> float:
    if chosen is not None:
        return chosen
    if scene.run.schema.threshold is not None:
        return scene.run.schema.threshold
    if isinstance(scene.step.model, ProbabilityModel):
        return 0.5
    outputs = scene.assessment.train.outputs
    winning = outputs[outputs.argmax(axis=1) == position, position]
    return float(winning.min()) if outputs.shape[1] > 2 and len(winning) else 0.0


def thresholded(scene: Scene, class_id: int | None, on_test: bool, chosen: float | None) -> Thresholded | None:
    if scene.dataset.classes is None:
        return None
    train, test = scene.assessment.train, scene.assessment.test
    side = test if on_test and len(test.rows) else train
    position = _position(scene, class_id)
    threshold = _threshold(scene, position, chosen)
    return Thresholded(
        int(scene.run.problem.class_ids[position]),
        Ranking.of(side.outputs[:, position], side.target == position),
        threshold,
        isinstance(scene.step.model, ProbabilityModel),
    )


def thresholded_surface(scene: Scene, viewport: Viewport, class_id: int | None, chosen: float | None) -> Surface | None:
    """The canvas, shaded as the class wherever its score reaches the threshold."""
    if scene.dataset.classes is None:
        return None
    position, class_ids = _position(scene, class_id), scene.run.problem.class_ids
    cells = 96 if scene.hurried else FULL_CELLS
    xs, ys = viewport.axes(cells)
    version = scene.step.index, viewport, cells, position  # dragging the threshold needs no new predictions
    scores = scene.remember(
        thresholded_surface, version, lambda: canvas_outputs(scene, viewport, cells)[2][..., position]
    )
    scores = np.broadcast_to(scores, (cells, cells))
    level = np.nextafter(_threshold(scene, position, chosen), -np.inf)
    colours = np.array([class_ids[1 - position] if len(class_ids) == 2 else _REST, class_ids[position]])
    shades, (heights,) = class_shades(np.dstack([np.full(scores.shape, level), scores]), colours, 0.0)
    return Surface(viewport, shades, line=contours(xs, ys, heights), cells=cells)
