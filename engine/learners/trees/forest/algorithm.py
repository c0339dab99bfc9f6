"""A random forest. For each tree:

    draw n rows from the n training rows, with replacement (a bootstrap sample)
    grow a tree on them; each node chooses among a few inputs, drawn at random

The prediction is the mean of the trees' class shares, or of their values. With every input tried, this is bagging.
A row's out-of-bag prediction uses only the trees that never drew it.
"""

import math
from typing import NamedTuple

import numpy as np

from ....arrays import Ints
from ....core import roles
from ....core.run import Start, State
from ....data.problem import Problem
from ....parallel import in_parallel, thread_count
from ....pausing import pause_point
from ..draws import tree_seeds
from ..ensemble.algorithm import EnsembleRun, rounded_for_sums
from ..ensemble.model import Member
from ..growing import rules_for
from ..settings import (
    inputs_to_try,
)
from .model import ForestModel
from .settings import RandomForest

_CELLS_FOR_THREADS = 4000  # rows × inputs; smaller trees grow faster than threads can take turns
_ROWS_AT_ONCE = 150_000  # over all the trees that are grown together


class OutOfBag(NamedTuple):
    """The forest's errors on the rows that at least one of its trees never drew."""

    rows: int
    errors: float  # how many are wrong, or the sum of their squared errors

    @property
    def error(self) -> float:
        return self.errors / self.rows if self.rows else math.nan


class ForestRun(EnsembleRun[ForestModel]):
    def __init__(self, learner: RandomForest, problem: Problem) -> None:
        self.learner, classes = learner, problem.class_count
        self.share_in_sample = 1 - 1 / math.e if learner.bootstrap else 1.0
        rules = rules_for(learner.criterion, learner.max_depth, learner.min_samples_split, learner.min_samples_leaf)
        super().__init__(problem, rules, learner.n_estimators, classes or 1)
        wanted = ("sqrt" if classes else None) if learner.max_features == "auto" else learner.max_features
        self.tries = inputs_to_try(wanted, self.prepared.shape[1])
        self.grower.rules = rules._replace(max_features=self.tries)
        self.baseline = self.prior()
        self._seeds = tree_seeds(learner.random_state, learner.n_estimators)
        self._records: list[OutOfBag] = []
        self._unseen_votes = np.zeros((len(problem), len(self.baseline)))
        self._unseen_by = np.zeros(len(problem))  # how many trees have not seen each row
        self._errors = np.zeros(len(problem))  # of those trees' answer for each row

    def times_drawn(self, position: int) -> Ints:
        """How many times a tree drew each row."""
        rows = len(self.problem)
        if not self.learner.bootstrap:
            return np.ones(rows, dtype=int)
        drawn = np.random.default_rng([self.learner.random_state, position]).integers(rows, size=rows)
        return np.bincount(drawn, minlength=rows)

    def _grow(self, position: int) -> Member:
        """A tree depends only on its position, so trees can grow in any order and on any thread."""
        tree = self.grower.grow(self.problem.target, self.times_drawn(position), self._seeds[position])
        if self.problem.class_count:
            tree.value[:] = rounded_for_sums(tree.value)
        return Member(tree, tree.value)

    def extend(self, wanted: int) -> None:
        first = len(self.members)
        if self.prepared.size < _CELLS_FOR_THREADS:
            self.members.append(self._grow(first))
            return
        # Growing ahead keeps every core busy when the steps are asked for one at a time.
        ahead = max(_ROWS_AT_ONCE // len(self.problem), thread_count())
        for member in in_parallel(self._grow, range(first, min(max(wanted, first + ahead), self.limit))):
            self.members.append(member)

    def out_of_bag(self, count: int) -> list[OutOfBag]:
        """The out-of-bag errors after each of the first `count` trees."""
        target = self.problem.target
        for position in range(len(self._records), min(count, len(self.members))):
            pause_point()
            tree, unseen = self.members[position].tree, np.flatnonzero(self.times_drawn(position) == 0)
            leaves = tree.leaf_of(self.prepared.take(unseen, axis=0))
            votes = self._unseen_votes.take(unseen, axis=0) + tree.value.take(leaves, axis=0)
            self._unseen_votes[unseen] = votes
            self._unseen_by[unseen] += 1
            if self.problem.class_count:
                self._errors[unseen] = votes.argmax(axis=1) != target[unseen]
            else:
                self._errors[unseen] = (votes[:, 0] / self._unseen_by[unseen] - target[unseen]) ** 2
            self._records.append(OutOfBag(int(np.count_nonzero(self._unseen_by)), float(self._errors.sum())))
        return self._records[:count]

    def model(self, state: State) -> ForestModel:
        score = None
        if self.learner.oob_score and state.index:
            error = self.out_of_bag(state.index)[-1].error
            scale = 1.0 if self.problem.class_count else float(np.var(self.problem.target - self.problem.target[0]))
            score = 1 - error / scale if scale and not math.isnan(error) else None
        return ForestModel(**self.model_fields(state), oob_score=score)


@roles.begin.register
def _begin(learner: RandomForest, problem: Problem, start: Start | None) -> ForestRun:
    return ForestRun(learner, problem)
