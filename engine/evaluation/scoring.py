"""The scores that a model can be judged by, each declared once, and the choice of one for a data set.

They agree with scikit-learn's. With more than two classes, precision, recall and F1 are its "macro" averages, and the
area under the ROC curve is its "ovr" one. Errors are not negated.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from ..arrays import Ints
from ..data.dataset import MOST_ROWS_BY_HAND, Dataset
from ..data.tasks import CLASSIFICATION, REGRESSION
from ..errors import InputError
from ..explain.notation import amount, decimals, percent, upper_first
from .predictions import Predictions
from .ranking import Ranking
from .scores import Score, class_ratios, classes_seen, confusion, log_loss, value_scores

_RARE = 0.25  # a class with fewer rows than this share of the commonest class's is rare
TOO_LARGE = "Its predictions are too large to score."


def _share(value: float) -> str:
    return "–" if math.isnan(value) else percent(value)


def _size(value: float) -> str:
    return amount(value, 3)


@dataclass(frozen=True)
class Scoring:
    """One way of scoring predictions. Its baseline is its value for `baseline_predictions`."""

    id: str  # in the API and in files
    name: str
    task: str
    measure: Callable[[Predictions], Score]  # of one or more rows
    write: Callable[[float], str]
    meaning: str
    higher_is_better: bool = True  # if so, 1 is perfect; otherwise 0 is
    needs_every_class: bool = False  # it loses its meaning on rows that lack a class
    abbreviation: str = ""

    @property
    def is_share(self) -> bool:
        return self.write is _share

    @property
    def title(self) -> str:
        return upper_first(self.name)

    def value(self, predictions: Predictions) -> float:
        """NaN if it is undefined."""
        found = self.measure(predictions).value if len(predictions) else None
        return math.nan if found is None else found

    def checked(self, predictions: Predictions) -> float:
        """Raises `InputError`, with the reason, if it is undefined."""
        found = self.measure(predictions)
        if found.value is None:
            raise InputError(f"There is no {self.name}: {found.reason}.")
        if not math.isfinite(found.value):
            raise InputError(TOO_LARGE)
        return found.value

    def error(self, value: float) -> float:
        """How far a score is from perfect. The same function turns an error back into its score."""
        return 1 - value if self.higher_is_better else value

    def write_spread(self, spread: float) -> str:
        """For after a score and ±, where a second per cent sign is not needed."""
        return self.write(spread).removesuffix("%")


def _accuracy(given: Predictions) -> Score:
    return Score(1 - int(np.count_nonzero(given.actual != given.predicted)) / len(given))


def _counts(given: Predictions) -> Ints:
    return confusion(given.actual, given.predicted, len(given.classes or ()))


def _balanced_accuracy(given: Predictions) -> Score:
    counts = _counts(given)
    return Score(float(class_ratios(counts)["recall"][counts.any(axis=1)].mean()))


def _of_classes(name: str, given: Predictions) -> Score:
    """Precision, recall or F1: the positive class's, or else the mean over the classes that are seen."""
    assert given.classes is not None
    counts, positive = _counts(given), given.positive
    ratios = class_ratios(counts)[name]
    if positive is None:
        return Score(float(ratios[classes_seen(counts)].mean()))
    if not counts[positive].any() and (name == "recall" or not counts[:, positive].any()):
        return Score(None, f"no point is {given.classes[positive]}")
    return Score(float(ratios[positive]))


def class_rankings(given: Predictions) -> dict[int, Ranking]:
    """The ROC curve of the positive class, or else of each class against the rest."""
    present = np.flatnonzero(np.bincount(given.actual)).tolist()
    if len(present) < 2:
        return {}
    outputs = given.outputs_for_every_class()
    judged = present if given.positive is None else [given.positive]
    return {each: Ranking.of(outputs[:, each], given.actual == each) for each in judged}


def _roc_auc(given: Predictions) -> Score:
    areas = [ranking.area for ranking in class_rankings(given).values()]
    return Score(float(np.mean(areas))) if areas else Score(None, "the points are all of one class")


def _log_loss(given: Predictions) -> Score:
    if not given.are_probabilities:
        return Score(None, "this model gives scores, not probabilities")
    return log_loss(given.outputs, given.target)


def _of_values(name: str, given: Predictions) -> Score:
    with np.errstate(all="ignore"):
        return value_scores(given.actual, given.predicted)[name]


ACCURACY = Scoring(
    "accuracy", "accuracy", CLASSIFICATION, _accuracy, _share, "The share of points given the right class."
)
BALANCED_ACCURACY = Scoring(
    "balanced_accuracy",
    "balanced accuracy",
    CLASSIFICATION,
    _balanced_accuracy,
    _share,
    "The mean of the classes' recalls, so that a rare class counts as much as a common one.",
    needs_every_class=True,
    abbreviation="bal. acc.",
)
PRECISION, RECALL, F1 = (
    Scoring(name.lower(), name, CLASSIFICATION, partial(_of_classes, name), _share, meaning, needs_every_class=True)
    for name, meaning in {
        "precision": "Of the points predicted to be a class, the share that really are.",
        "recall": "Of the points that really are a class, the share that are found.",
        "F1": "The harmonic mean of precision and recall.",
    }.items()
)
ROC_AUC = Scoring(
    "roc_auc",
    "ROC AUC",
    CLASSIFICATION,
    _roc_auc,
    decimals,
    "The area under the ROC curve: the chance that a point of a class is ranked ahead of a point that is not.",
    needs_every_class=True,
    abbreviation="AUC",
)
LOG_LOSS = Scoring(
    "log_loss",
    "log loss",
    CLASSIFICATION,
    _log_loss,
    lambda value: _size(round(value, 12)),  # the limit on probabilities leaves a perfect one a hair above 0
    "The mean of −ln(the probability given to the right class). Lower is better.",
    higher_is_better=False,
)
R2 = Scoring(
    "r2",
    "R²",
    REGRESSION,
    partial(_of_values, "R²"),
    decimals,
    "1 − SSE / SST. It is 1 for a perfect fit, and negative for one worse than the mean.",
)
RMSE, MAE = (
    Scoring(name.lower(), name, REGRESSION, partial(_of_values, name), _size, meaning, higher_is_better=False)
    for name, meaning in {
        "RMSE": "The root of the mean squared error, in the target's units. Lower is better.",
        "MAE": "The mean size of the errors, in the target's units. Lower is better.",
    }.items()
)
SCORINGS = {
    each.id: each for each in (ACCURACY, BALANCED_ACCURACY, PRECISION, RECALL, F1, ROC_AUC, LOG_LOSS, R2, RMSE, MAE)
}


def scorings_for(task: str) -> dict[str, Scoring]:
    """By id. The first is the usual one."""
    return {each.id: each for each in SCORINGS.values() if each.task == task}


def usual_scoring(task: str) -> Scoring:
    return ACCURACY if task == CLASSIFICATION else R2


def named_scoring(name: str | None, task: str) -> Scoring:
    """The score that a program asks for, or the usual one if it names none."""
    if name is None:
        return usual_scoring(task)
    known = scorings_for(task)
    if not isinstance(name, str) or name not in known:
        raise InputError(f"For {task}, scoring must be one of {', '.join(map(repr, known))}, not {name!r}.")
    return known[name]


def with_usual_scoring(dataset: Dataset) -> Dataset:
    """For a file that names no score, which means accuracy or R² even if a class is rare."""
    usual = usual_scoring(dataset.task)
    return dataset if scoring_of(dataset) is usual else replace(dataset, scoring=usual.id)


def scoring_of(dataset: Dataset) -> Scoring:
    """The user's choice. Without one it is R² or accuracy, but balanced accuracy if a class is rare in training."""
    if dataset.scoring in scorings_for(dataset.task):
        return SCORINGS[dataset.scoring]
    return BALANCED_ACCURACY if rare_classes(dataset) else usual_scoring(dataset.task)


def rare_classes(dataset: Dataset) -> list[int]:
    """The positions of the classes that are rare among the training rows. A table worked by hand has none."""
    if dataset.classes is None:
        return []
    counts = np.bincount(dataset.target[~dataset.is_test])
    if counts.sum() <= MOST_ROWS_BY_HAND:
        return []
    return np.flatnonzero((counts > 0) & (counts < _RARE * counts.max())).tolist()
