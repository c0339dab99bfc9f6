"""A model's loss and score on a data set's training and test rows."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ..arrays import Array, Flags, Floats, Ints
from ..core.model import Model
from ..core.run import Run, State
from ..core.squares import SumsOfSquares, squares
from ..data.dataset import Dataset
from ..lazy import lazy
from ..parallel import overlapping
from .predictions import Predictions, baseline_predictions, output_columns
from .scoring import Scoring, scoring_of

_MANY_ROWS = 1000  # predicting so many spends its time in large NumPy calls


@dataclass(frozen=True, eq=False)
class ScoredRows:
    """One model's outputs and scores on the training rows or on the test rows. NaN stands for undefined."""

    rows: Ints  # places in the data set
    target: Array  # positions in the model's classes (−1 for a class that it never saw), or values
    outputs: Floats
    loss: float
    wrong: Flags  # misclassified; none for regression
    predictions: Predictions
    scoring: Scoring  # the one chosen for the data set
    score: float
    baseline: float  # the score of always answering the training rows' commonest class, or their mean

    @property
    def why_no_score(self) -> str:
        return self.scoring.measure(self.predictions).reason if len(self.rows) else "there are no such points"

    @property
    def sums(self) -> SumsOfSquares:
        """The sums of squares. They need a regression and at least one row."""
        return squares(self.target, self.outputs[:, 0])

    @property
    def rmse(self) -> float:
        return (self.sums.sse / len(self.rows)) ** 0.5


@dataclass(frozen=True, eq=False)
class Assessment:
    """One model's predictions and scores on the training rows and on the test rows."""

    train: ScoredRows
    test: ScoredRows
    loss_name: str
    aside: ScoredRows | None = None  # training rows that the run keeps for validation, and does not learn from

    @property
    def sides(self) -> tuple[ScoredRows, ...]:
        """The training, test and any validation rows. Together they hold every row."""
        return (self.train, self.test, self.aside) if self.aside else (self.train, self.test)

    @property
    def wrong_rows(self) -> Ints:
        return np.concatenate([side.rows[side.wrong] for side in self.sides])

    def outputs_by_row(self) -> Floats:
        rows = np.concatenate([side.rows for side in self.sides])
        outputs = np.empty((len(rows), self.train.outputs.shape[1]))
        outputs[rows] = np.concatenate([side.outputs for side in self.sides])
        return outputs


class _Side(NamedTuple):
    """What is the same for some rows at every step."""

    rows: Ints
    prepared: Floats
    target: Array  # as the model's loss takes it
    actual: Array  # as the data set has it
    baseline: float


class Assessor:
    """Scores any step of a run on a data set. The test rows are prepared only once, for all the steps."""

    def __init__(self, run: Run[Any, Any], dataset: Dataset, learned_from: Dataset | None = None) -> None:
        """`learned_from` is the run's own data set, if that is another. It decides the score and the baseline."""
        self._run, self._dataset, self._own = run, dataset, learned_from or dataset
        self._scoring = scoring_of(self._own)
        self._test = self._prepare(dataset.is_test)
        self._aside = None
        unused = ~dataset.is_test
        if np.count_nonzero(unused) > len(run.problem):  # never so for fresh points, which are all test rows
            unused[run.problem.rows] = False
            self._aside = self._prepare(unused)

    @lazy
    def _train(self) -> _Side:
        return self._with_baseline(self._run.problem.rows, self._run.prepared, self._run.problem.target)

    def _prepare(self, wanted: Flags) -> _Side:
        run, dataset, rows = self._run, self._dataset, np.flatnonzero(wanted)
        target = dataset.all_targets[rows]
        if dataset.classes is not None:
            target = output_columns(run.problem.class_ids, len(dataset.classes))[target]
        return self._with_baseline(rows, run.schema.preparation.apply_to(dataset.inputs, wanted), target)

    def _with_baseline(self, rows: Ints, prepared: Floats, target: Array) -> _Side:
        actual = self._dataset.target[rows]
        return _Side(rows, prepared, target, actual, self._scoring.value(baseline_predictions(self._own, actual)))

    def assess(self, state: State) -> Assessment:
        model = self._run.model(state)
        train = self._scored(state, model, self._train)
        aside = self._scored(state, model, self._aside) if self._aside else None
        return Assessment(train, self._scored(state, model, self._test), model.loss.name, aside)

    def train_side(self, state: State) -> ScoredRows:
        return self._scored(state, self._run.model(state), self._train)

    def test_side(self, state: State) -> ScoredRows:
        return self._scored(state, self._run.model(state), self._test)

    def _scored(self, state: State, model: Model, side: _Side) -> ScoredRows:
        rows, target, problem = side.rows, side.target, self._run.problem
        outputs: Floats = np.empty((0, problem.class_count or 1))
        loss = np.nan
        if len(rows):
            with overlapping(len(rows) >= _MANY_ROWS):
                outputs = self._run.outputs(state, side.prepared)
            compared = model.loss_outputs(side.prepared, outputs)
            # A class that training never saw counts against the score, but has no probability to take a loss of.
            if not problem.class_count or (known := target >= 0).all():
                loss = model.loss(compared, target)
            elif known.any():
                loss = model.loss(compared[known], target[known])
            if target.ndim == 2:  # the loss covers all targets, and the rest is about the one on show
                target, outputs = side.actual, outputs[:, [self._dataset.shown_target]]
        predictions = Predictions.of(self._own, side.actual, outputs, problem.class_ids, model)
        wrong = predictions.predicted != side.actual if problem.class_count else np.zeros(len(rows), dtype=bool)
        score = self._scoring.value(predictions)
        return ScoredRows(rows, target, outputs, loss, wrong, predictions, self._scoring, score, side.baseline)
