"""Permutation importance: how much worse a model scores when one column's values are shuffled among the rows.

A column is always one of the user's own. All its labels or words move together, however it is encoded.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from ..arrays import Array, Floats, Ints
from ..core.kinds import Whole
from ..core.learner import Learner
from ..core.model import Model
from ..core.settings import Setting
from ..data.dataset import Dataset
from ..data.inputs import as_inputs
from ..data.problem import as_labels, as_values
from ..errors import InputError
from ..lazy import lazy
from ..parallel import in_parallel, overlapping
from ..pausing import pause_point
from ..picking import leading, stride
from .predictions import Predictions, baseline_predictions, joined
from .scoring import Scoring, named_scoring, scoring_of
from .validation import SEED, finished_run, fold_datasets, needs_pooling

FOLDS, MOST_SHUFFLES = 5, 5
MOST_HELD_OUT = 4000  # rows of one fold that are scored
_MOST_PREDICTIONS = 2_000_000  # a larger table is shuffled fewer times
_FEWEST_IN_A_FOLD = 2  # or there is nothing to shuffle
_MANY_CELLS = 20_000  # predicting so many spends its time in large NumPy calls
_REPEATS = Setting(Whole(1, 10_000), "Repeats", "", name="n_repeats")


@dataclass(frozen=True, eq=False)
class HeldOut:
    """A model, and some rows of a data set that it did not learn from."""

    model: Model
    dataset: Dataset
    rows: Ints
    class_ids: Ints
    prepared: Floats

    def outputs(self, prepared: Floats) -> Floats:
        """For a regression, of the target on show only."""
        with np.errstate(all="ignore"), overlapping(prepared.size >= _MANY_CELLS):
            outputs = self.model.outputs(prepared)
        return outputs if self.dataset.classes else outputs[:, [self.dataset.shown_target]]

    def _predict(self, prepared: Floats) -> Predictions:
        actual = self.dataset.target[self.rows]
        return Predictions.of(self.dataset, actual, self.outputs(prepared), self.class_ids, self.model)

    @lazy
    def predictions(self) -> Predictions:
        return self._predict(self.prepared)

    def shuffled(self, position: int, count: int, seed: int) -> Iterator[Predictions]:
        """The predictions after each of `count` shuffles of one column. They are scikit-learn's for the same seed."""
        columns = np.flatnonzero(self.model.schema.preparation.feature_origins == position)
        block = self.prepared[:, columns]
        if (block == block[0]).all():
            yield from [self.predictions] * count
            return
        random = np.random.RandomState(np.random.RandomState(seed).randint(2**31, dtype=np.int64))
        order = np.arange(len(block))
        for _ in range(count):
            pause_point()
            random.shuffle(order)
            block, prepared = block[order], self.prepared.copy()
            prepared[:, columns] = block
            yield self._predict(prepared)


def permutation_importance(
    model: Model, X: Any, y: Any, *, scoring: str | None = None, n_repeats: int = 10, random_state: int = 0
) -> dict[str, float]:
    """For each input, in column order, the mean fall in the model's score when that column of `X` is shuffled.

    A column of labels or sentences is shuffled whole. Give rows that the model did not learn from. `scoring` is as for
    `cross_validate`; for an error, such as "rmse", the figure is its rise, so more important is always larger.
    """
    if not isinstance(model, Model):
        raise InputError("Importance needs a fitted model, such as the result of learner.fit(X, y).")
    repeats, seed = _REPEATS.check(n_repeats), SEED.check(random_state) % 2**32
    inputs, prepared = as_inputs(X, kept=False), model.prepare(X)
    target, classes = _targets(model, y)
    if len(target) != len(prepared):
        raise InputError(f"There are {len(prepared)} rows of inputs but {len(target)} targets.")
    if len(target) < _FEWEST_IN_A_FOLD:
        raise InputError("Shuffling a column needs at least two rows.")
    dataset = Dataset(inputs, target, classes, np.ones(len(target), bool), positive=1)
    class_ids = np.arange(0 if model.classes is None else len(model.classes))
    held_out = HeldOut(model, dataset, np.arange(len(target)), class_ids, prepared)
    score = named_scoring(scoring, dataset.task)
    before = score.error(score.checked(held_out.predictions))

    def fall(position: int) -> float:
        after = [score.error(score.checked(each)) for each in held_out.shuffled(position, repeats, seed)]
        return float(np.mean(np.subtract(after, before)))

    names = model.schema.preparation.given_names
    falls = dict(zip(names, in_parallel(fall, range(len(names))), strict=True))
    return {name: falls[name] for name in inputs.names if name in falls} if set(names) <= set(inputs.names) else falls


def _targets(model: Model, y: Any) -> tuple[Array, tuple[str, ...] | None]:
    """The targets as a data set holds them. The model's classes come first, and then any that it never saw."""
    if model.classes is None:
        values = as_values(y)
        if values.size > len(values):
            raise InputError("Importance scores one target at a time.")
        return values.ravel(), None
    (labels, codes), known = as_labels(y), model.classes.tolist()
    unseen = [label for label in labels.tolist() if label not in known]
    if unseen and len(unseen) == len(labels):
        raise InputError(f"y has none of the model's classes: it has {unseen[0]!r}, and the model has {known[0]!r}.")
    known += unseen
    return np.array([known.index(label) for label in labels.tolist()], int)[codes], tuple(map(str, known))


@dataclass(frozen=True, eq=False)
class Importance:
    """Each input's importance to a learner, from models that were fitted to the other folds of the training rows."""

    dataset: Dataset
    scoring: Scoring
    falls: Floats  # (inputs, shuffles of every fold)
    score: float  # before any shuffle
    baseline: float
    folds: tuple[HeldOut, ...]

    @lazy
    def means(self) -> Floats:
        return self.falls.mean(axis=1)

    @lazy
    def spreads(self) -> Floats:
        """Standard deviations."""
        return self.falls.std(axis=1)

    @lazy
    def order(self) -> list[int]:
        """The inputs' positions, the most important first."""
        order: list[int] = leading(self.means).tolist()
        return order


def held_out_importance(
    learner: Learner[Any], dataset: Dataset, report: Callable[[float], object] = lambda share: None
) -> Importance:
    """In the data set's chosen score. No test row is used. Raises `InputError` if there can be no score."""
    training_rows, width = len(dataset.training_problem()), len(dataset.inputs.names)
    count = min(FOLDS, training_rows // _FEWEST_IN_A_FOLD)
    if count < 2:
        raise InputError(f"Shuffling held-out rows needs at least {2 * _FEWEST_IN_A_FOLD} training rows.")
    scoring, parts = scoring_of(dataset), list(fold_datasets(dataset, count))
    pooled, folds = needs_pooling(scoring, parts), []

    def errors(predictions: Sequence[Predictions]) -> Floats:
        scored = [joined(predictions)] if pooled else predictions
        return np.array([scoring.error(scoring.checked(each)) for each in scored])

    for fold in in_parallel(partial(_fit, learner), parts):
        folds.append(fold)
        report(len(folds) / count / 2)
    before = errors([fold.predictions for fold in folds])
    repeats = min(max(_MOST_PREDICTIONS // (width * sum(len(fold.rows) for fold in folds)), 1), MOST_SHUFFLES)

    def falls_of(position: int) -> Floats:
        shuffles = zip(*(fold.shuffled(position, repeats, seed) for seed, fold in enumerate(folds)), strict=True)
        return np.concatenate([errors(predictions) - before for predictions in shuffles])

    falls = []
    for found in in_parallel(falls_of, range(width)):
        falls.append(found)
        report(0.5 + len(falls) / width / 2)
    # Pooled, the folds' slightly different guesses would pass for a ranking, so there is one guess for them all.
    guessed = [baseline_predictions(dataset if pooled else each.dataset, each.predictions.actual) for each in folds]
    score, baseline = (scoring.error(float(each.mean())) for each in (before, errors(guessed)))
    return Importance(dataset, scoring, np.array(falls), score, baseline, tuple(folds))


def _fit(learner: Learner[Any], fold: Dataset) -> HeldOut:
    run, state = finished_run(learner, fold)
    with np.errstate(all="ignore"):
        model = run.model(state)
    rows = np.flatnonzero(fold.is_test)
    if len(rows) > MOST_HELD_OUT:  # evenly through each class, of which none is lost
        labels = np.zeros(len(rows)) if fold.classes is None else fold.target[rows]
        step = stride(len(rows), MOST_HELD_OUT)
        rows = np.concatenate([rows[labels == label][::step] for label in np.unique(labels)])
    return HeldOut(model, fold, rows, run.problem.class_ids, model.prepare(fold.inputs.take(rows)))
