"""Naive Bayes. It takes the inputs to be independent within each class, so that

    P(class | x) ∝ P(class) · Π p(xᵢ | class)

A number's likelihood is a bell with its class's mean and deviation; a category's is a smoothed share of its
class's rows (`likelihoods.py`). Or else every input counts a word (`words.py`). Step 1 learns the priors, and each
later step one input for all classes.
"""

from collections.abc import Sequence
from itertools import takewhile
from typing import TypeVar

import numpy as np

from ...arrays import Flags, Floats
from ...core import roles
from ...core.run import Start, State
from ...data.problem import Problem
from ...data.scaling import CELLS_AT_ONCE
from ...errors import InputError
from ...explain.notation import figure
from ...pausing import chunks, pause_point
from .generative import GenerativeRun
from .likelihoods import Bells, Counts, Likelihood
from .model import BayesModel, NaiveModel, WordModel
from .settings import NaiveBayes
from .words import WordCounts

_FEW_WORDS = 200
N = TypeVar("N", bound=NaiveModel)


class NaiveRun(GenerativeRun[N]):
    def __init__(self, learner: NaiveBayes, problem: Problem) -> None:
        super().__init__(problem, learner.priors, learner.class_weight, learner.fit_prior)
        self.learner = learner
        self._sums: list[tuple[Floats, int, Floats]] = []  # prepared rows, inputs added so far, their scores

    def outputs(self, state: State, prepared: Floats) -> Floats:
        """Going forwards, only the new inputs' evidence is added to the scores of these rows."""
        model, count = self.model(state), state.index - 1
        if count < 1:
            return model.outputs(prepared)
        earlier = [(done, scores) for rows, done, scores in self._sums if rows is prepared and done <= count]
        done, start = max(earlier, key=lambda pair: pair[0]) if earlier else (0, model.log_priors(len(prepared)))
        scores, shares = np.empty_like(start), np.empty_like(start).T
        for rows in chunks(len(prepared), model.rows_at_once):
            scores[:, rows] = start[:, rows]
            shares[rows] = model.posteriors(model.add_evidence(scores[:, rows], prepared[rows], done))
        # The training and test rows, each for the charts and for the playhead.
        self._sums = [*(entry for entry in self._sums if entry[2] is not start), (prepared, count, scores)][-4:]
        return shares


class WordRun(NaiveRun[WordModel]):
    """All words are counted at once, and each step brings one more of them into use."""

    def __init__(self, learner: NaiveBayes, problem: Problem) -> None:
        super().__init__(learner, problem)
        bernoulli = learner.distribution == "bernoulli"
        if not bernoulli:
            self._check_counts()
        self.words = WordCounts.fit(self.prepared, problem.target, self.sizes, learner.alpha, bernoulli)
        if not (learner.alpha or self.words.totals.all()):
            name = self.model(self.first()).class_name(self.words.totals.argmin())
            raise InputError(
                f"Class {name} has no words at all, so its likelihoods are 0 / 0. Raise α (alpha) above 0."
            )

    def _check_counts(self) -> None:
        for rows in chunks(len(self.prepared), 20 * CELLS_AT_ONCE // self.prepared.shape[1]):
            if self.prepared[rows].min() < 0:
                row, column = np.argwhere(self.prepared[rows] < 0)[0] + (rows.start, 0)
                raise InputError(
                    f"The multinomial distribution takes counts, but “{self.schema.preparation.features[column].name}” "
                    f"is {figure(self.prepared[row, column])} in row {self.problem.rows[row] + 1:,}. "
                    "Use a table of counts, or another distribution."
                )

    @property
    def limit(self) -> int:
        return 1 + self.prepared.shape[1]

    def model(self, state: State) -> WordModel:
        return WordModel(**self.shared_fields(state), words=self.words, learned=max(state.index - 1, 0))

    def outputs(self, state: State, prepared: Floats) -> Floats:
        """Adding words in parts rounds differently, which could turn a tie, so it is done only to save much work."""
        if state.index <= _FEW_WORDS or self.ended(state):
            return self.model(state).outputs(prepared)
        return super().outputs(state, prepared)


class BayesRun(NaiveRun[BayesModel]):
    """The likelihoods are fitted once, in order, and shared by all steps."""

    def __init__(self, learner: NaiveBayes, problem: Problem) -> None:
        super().__init__(learner, problem)
        self.binary_inputs = _binary_inputs(self) if learner.count_binary else frozenset()
        self._fitted: list[Likelihood] = []
        if not learner.var_smoothing:
            self.finish()  # a bell with no width is refused at once

    def _is_number(self, source: int) -> bool:
        return self.schema.preparation.levels[source] is None and source not in self.binary_inputs

    def _fit_next_inputs(self) -> Sequence[Likelihood]:
        """One category, or a few numbers together."""
        preparation, learner, source = self.schema.preparation, self.learner, len(self._fitted)
        column, levels = preparation.first_feature(source), preparation.levels[source]
        if not self._is_number(source):
            return [
                Counts.fit(column, self.prepared, self.problem.target, len(levels) if levels else None, learner.alpha)
            ]
        following = range(source, len(preparation.names))[: 1 + 2 * CELLS_AT_ONCE // len(self.order)]
        count = len(list(takewhile(self._is_number, following)))
        values = self.prepared[:, column : column + count].T.copy().take(self.order, axis=1)
        fitted = Bells.fit(column, values, self.sizes, learner.var_smoothing, learner.ddof)
        for name, bells in zip(preparation.names[source:], fitted, strict=False):
            if not bells.constant and not bells.deviations.all():
                label = self.model(self.first()).class_name(bells.deviations.argmin())
                raise InputError(
                    f"“{name}” does not vary in class {label}, so its bell has no width. "
                    "Raise the bell smoothing (var_smoothing)."
                )
        return fitted

    def _likelihoods(self, state: State) -> tuple[Likelihood, ...]:
        count = max(state.index - 1, 0)
        while len(self._fitted) < count:
            pause_point()
            self._fitted += self._fit_next_inputs()
        return tuple(self._fitted[:count])

    @property
    def limit(self) -> int:
        return 1 + len(self.schema.preparation.names)

    def advance(self, state: State, count: int) -> State:
        after = super().advance(state, count)
        self._likelihoods(after)
        return after

    def model(self, state: State) -> BayesModel:
        return BayesModel(**self.shared_fields(state), likelihoods=self._likelihoods(state))


def _binary_inputs(run: BayesRun) -> frozenset[int]:
    """The sources that hold both 0 and 1, and nothing else but gaps. Any word counts as present or absent."""

    def is_binary(values: Floats) -> Flags:
        return (values == 0) | (values == 1) | np.isnan(values)

    inputs, preparation = run.problem.inputs, run.schema.preparation
    if preparation.derivation:
        inputs = preparation.derivation.other_columns(inputs)
    found = set(range(preparation.first_word, len(preparation.names)))
    # Nearly every other column shows what it is in its first rows, which spares a pass over it.
    for source in np.flatnonzero(is_binary(inputs.values[:8]).all(axis=0)).tolist():
        pause_point()
        column = inputs.values[:, source].copy()
        if inputs.levels[source] is None and is_binary(column).all() and 0 in column and 1 in column:
            found.add(source)
    return frozenset(found)


@roles.begin.register
def begin(learner: NaiveBayes, problem: Problem, start: Start | None) -> BayesRun | WordRun:
    if problem.inputs.are_word_counts:
        learner = learner.for_words()
    return WordRun(learner, problem) if learner.counts_words else BayesRun(learner, problem)
