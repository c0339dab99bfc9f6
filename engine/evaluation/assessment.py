"""A model's loss and score on a data set's training and test rows."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..arrays import Array, Flags, Floats, Ints
from ..core.losses import Loss
from ..core.run import Run, State
from ..data.dataset import Dataset
from ..parallel import overlapping
from .squares import SumsOfSquares, squares

_MANY_ROWS = 1000  # predicting so many spends its time in large NumPy calls


@dataclass(frozen=True, eq=False)
class ScoredRows:
    """One model's outputs and scores on the training rows or on the test rows. NaN stands for undefined."""

    rows: Ints  # places in the data set
    target: Array  # positions in the model's classes (−1 for a class that it never saw), or values
    outputs: Floats
    loss: float
    score: float  # accuracy or R²
    wrong: Flags  # misclassified; none for regression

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


class Assessor:
    """Scores any step of a run on a data set. The test rows are prepared only once, for all the steps."""

    def __init__(self, run: Run[Any, Any], dataset: Dataset) -> None:
        self._run, self._shown = run, dataset.shown_target
        self._test = self._prepare(dataset, dataset.is_test)
        self._aside = None
        unused = ~dataset.is_test
        if np.count_nonzero(unused) > len(run.problem):  # never so for fresh points, which are all test rows
            unused[run.problem.rows] = False
            self._aside = self._prepare(dataset, unused)

    def _prepare(self, dataset: Dataset, wanted: Flags) -> tuple[Ints, Floats, Array]:
        run, rows = self._run, np.flatnonzero(wanted)
        target = dataset.all_targets[rows]
        if dataset.classes is not None:
            position = np.full(len(dataset.classes), -1)
            position[run.problem.class_ids] = np.arange(run.problem.class_count)
            target = position[target]
        return rows, run.schema.preparation.apply_to(dataset.inputs, wanted), target

    def assess(self, state: State) -> Assessment:
        run, loss = self._run, self._run.model(state).loss
        train = self._side(state, loss, run.problem.rows, run.prepared, run.problem.target)
        aside = self._side(state, loss, *self._aside) if self._aside else None
        return Assessment(train, self.test_side(state), loss.name, aside)

    def test_side(self, state: State) -> ScoredRows:
        return self._side(state, self._run.model(state).loss, *self._test)

    def _side(self, state: State, loss: Loss, rows: Ints, prepared: Floats, target: Array) -> ScoredRows:
        wrong = np.zeros(len(rows), dtype=bool)
        if not len(rows):
            return ScoredRows(rows, target, np.empty((0, self._run.problem.class_count or 1)), np.nan, np.nan, wrong)
        with overlapping(len(rows) >= _MANY_ROWS):
            outputs = self._run.outputs(state, prepared)
        if not self._run.problem.class_count:
            value = loss(outputs, target)
            if target.ndim == 2:  # the loss covers all targets, and the rest is about the one on show
                target, outputs = target[:, self._shown], outputs[:, [self._shown]]
            r2 = squares(target, outputs[:, 0]).r2
            return ScoredRows(rows, target, outputs, value, np.nan if r2 is None else r2, wrong)
        wrong = outputs.argmax(axis=1) != target
        known = target >= 0
        # A class that training never saw counts against the score, but has no probability to take a loss of.
        value = loss(outputs, target) if known.all() else loss(outputs[known], target[known]) if known.any() else np.nan
        return ScoredRows(rows, target, outputs, value, 1 - int(np.count_nonzero(wrong)) / len(rows), wrong)
