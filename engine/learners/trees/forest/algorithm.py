"""A random forest. For each tree:

    draw n rows from the n training rows, with replacement (a bootstrap sample)
    grow a tree on them; each node chooses among a few inputs, drawn at random

The prediction is the mean of the trees' class shares, or of their values. With every input tried, this is bagging.
A row's out-of-bag prediction uses only the trees that never drew it.
With class weights, a draw picks a row with the chance q / n. Without bootstrap samples, the trees count it q times.
"""

import math
from typing import NamedTuple

import numpy as np

from ....arrays import Floats, Ints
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
from ..tree import Tree
from .model import ForestModel
from .settings import RandomForest

_CELLS_FOR_THREADS = 4000  # rows × inputs; smaller trees grow faster than threads can take turns
_ROWS_AT_ONCE = 150_000  # over all the trees that are grown together
_CELLS_IN_A_HURRY, _FEWEST_IN_A_HURRY = 200_000, 10  # trees × rows × inputs, and trees


class OutOfBag(NamedTuple):
    """The forest's errors on the rows that at least one of its trees never drew."""

    rows: int
    errors: float  # how many are wrong, or the sum of their squared errors

    @property
    def error(self) -> float:
        return self.errors / self.rows if self.rows else math.nan


class OutOfBagVotes:
    """For each training row, the votes of the trees that never drew it."""

    def __init__(self, prepared: Floats, problem: Problem) -> None:
        self._prepared, self._problem = prepared, problem
        self.votes = np.zeros((len(problem), problem.class_count or 1))  # added over those trees
        self.trees = np.zeros(len(problem))  # how many they are
        self.errors = np.zeros(len(problem))  # of their answer: 1 if it is wrong, or its squared error

    def add(self, tree: Tree, times_drawn: Ints) -> OutOfBag:
        unseen, target = np.flatnonzero(times_drawn == 0), self._problem.target
        leaves = tree.leaf_of(self._prepared.take(unseen, axis=0))
        votes = self.votes.take(unseen, axis=0) + tree.value.take(leaves, axis=0)
        self.votes[unseen] = votes
        self.trees[unseen] += 1
        if self._problem.class_count:
            self.errors[unseen] = votes.argmax(axis=1) != target[unseen]
        else:
            self.errors[unseen] = (votes[:, 0] / self.trees[unseen] - target[unseen]) ** 2
        return OutOfBag(int(np.count_nonzero(self.trees)), float(self.errors.sum()))


class ForestRun(EnsembleRun[ForestModel]):
    def __init__(self, learner: RandomForest, problem: Problem) -> None:
        self.learner, classes = learner, problem.class_count
        self.share_in_sample = 1 - 1 / math.e if learner.bootstrap else 1.0
        rules = rules_for(learner.criterion, learner.max_depth, learner.min_samples_split, learner.min_samples_leaf)
        super().__init__(problem, rules, learner.n_estimators, classes or 1, learner.class_weight)
        if self.class_weights and not learner.bootstrap:
            self.grower.row_weights = self.class_weight_by_row
        wanted = ("sqrt" if classes else None) if learner.max_features == "auto" else learner.max_features
        self.tries = inputs_to_try(wanted, self.prepared.shape[1])
        self.grower.rules = rules._replace(max_features=self.tries)
        self.baseline = self.prior()
        self.steps_in_a_hurry: int = max(_CELLS_IN_A_HURRY // self.prepared.size, _FEWEST_IN_A_HURRY)
        self.seeds = tree_seeds(learner.random_state, learner.n_estimators)
        self._records: list[OutOfBag] = []
        self._unseen = OutOfBagVotes(self.prepared, problem)

    def times_drawn(self, position: int) -> Ints:
        """How many times a tree drew each row."""
        rows = len(self.problem)
        if not self.learner.bootstrap:
            return np.ones(rows, dtype=int)
        generator = np.random.default_rng([self.learner.random_state, position])
        if self.class_weights:
            return generator.multinomial(rows, self.class_weight_by_row / rows)
        return np.bincount(generator.integers(rows, size=rows), minlength=rows)

    def _grow(self, position: int) -> Member:
        """A tree depends only on its position, so trees can grow in any order and on any thread."""
        tree = self.grower.grow(self.problem.target, self.times_drawn(position), self.seeds[position])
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
        if first < self.steps_in_a_hurry:
            ahead = min(ahead, self.steps_in_a_hurry - first)
        for member in in_parallel(self._grow, range(first, min(max(wanted, first + ahead), self.limit))):
            self.members.append(member)

    def out_of_bag(self, count: int) -> list[OutOfBag]:
        """The out-of-bag errors after each of the first `count` trees."""
        for position in range(len(self._records), min(count, len(self.members))):
            pause_point()
            self._records.append(self._unseen.add(self.members[position].tree, self.times_drawn(position)))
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
