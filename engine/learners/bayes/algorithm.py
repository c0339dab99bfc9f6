"""Naive Bayes. It takes the inputs to be independent within each class, so that

    P(class | x) ∝ P(class) · Π p(xᵢ | class)

A number's likelihood is a bell with its class's mean and deviation; a category's is a smoothed share of its
class's rows. Step 1 learns the priors, and each later step one input for all classes.
"""

from collections.abc import Sequence
from itertools import takewhile

import numpy as np

from ...arrays import Floats
from ...core import roles
from ...core.heads import softmax
from ...core.run import Start, State
from ...data.problem import Problem
from ...data.scaling import CELLS_AT_ONCE
from ...errors import InputError
from ...pausing import chunks, pause_point
from .generative import GenerativeRun
from .likelihoods import Bells, Counts, Likelihood
from .model import BayesModel
from .settings import NaiveBayes

LEAST_ALPHA = 1e-10  # so that a row which every class rules out still has an answer


class BayesRun(GenerativeRun[BayesModel]):
    """The likelihoods are fitted once, in order, and shared by all steps."""

    def __init__(self, learner: NaiveBayes, problem: Problem) -> None:
        super().__init__(problem, learner.priors, learner.fit_prior)
        self.learner = learner
        self._fitted: list[Likelihood] = []
        self._sums: list[tuple[Floats, int, Floats]] = []  # prepared rows, inputs added so far, their scores
        if not learner.var_smoothing:
            self.finish()  # a bell with no width is refused at once

    def _fit_next_inputs(self) -> Sequence[Likelihood]:
        """One category, or a few numbers together."""
        preparation, source = self.schema.preparation, len(self._fitted)
        column = preparation.first_feature(source)
        if levels := preparation.levels[source]:
            indicators = self.prepared[self.order, column : column + len(levels)]
            return [Counts.fit(column, indicators, self.sizes, max(self.learner.alpha, LEAST_ALPHA))]
        following = preparation.levels[source : source + 1 + 2 * CELLS_AT_ONCE // len(self.order)]
        count = len(list(takewhile(lambda levels: levels is None, following)))
        values = self.prepared[:, column : column + count].T.copy().take(self.order, axis=1)
        fitted = Bells.fit(column, values, self.sizes, self.learner.var_smoothing)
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

    def outputs(self, state: State, prepared: Floats) -> Floats:
        """Going forwards, only the new inputs' evidence is added to the scores of these rows."""
        model = self.model(state)
        if not model.likelihoods:
            return model.outputs(prepared)
        count = len(model.likelihoods)
        earlier = [(done, scores) for rows, done, scores in self._sums if rows is prepared and done <= count]
        done, start = max(earlier, key=lambda pair: pair[0]) if earlier else (0, model.log_priors(len(prepared)))
        scores, shares = np.empty_like(start), np.empty_like(start).T
        for rows in chunks(len(prepared), model.rows_at_once):
            scores[:, rows] = start[:, rows]
            shares[rows] = softmax(model.add_evidence(scores[:, rows], prepared[rows], done).T)
        # The training and test rows, each for the charts and for the playhead.
        self._sums = [*(entry for entry in self._sums if entry[2] is not start), (prepared, count, scores)][-4:]
        return shares


@roles.begin.register
def begin(learner: NaiveBayes, problem: Problem, start: Start | None) -> BayesRun:
    return BayesRun(learner, problem)
