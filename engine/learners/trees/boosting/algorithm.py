"""Gradient boosting. The score F starts as the mean, or as the log-odds of the classes. In each round:

    residual r = y − F, or for a class y − p, where y is 1 or 0 and p = sigmoid(F) or softmax(F)
    grow a small regression tree on the residuals
    leaf value γ = mean r, or for a class Newton's step Σ r / Σ p·(1 − p)
    F ← F + rate · γ

F is shaped (scores, rows). Numbers and two classes need one score. K classes need K scores, so a round has K trees,
and their steps are shortened by (K − 1) / K. With class weights, every share and sum counts a row q times.
"""

import numpy as np

from ....arrays import Array, Floats, Ints
from ....core import roles
from ....core.heads import head_for
from ....core.run import Start, State, Units
from ....data.problem import Problem
from ....pausing import chunks
from ..ensemble.algorithm import EnsembleRun
from ..ensemble.model import Member
from ..growing import rules_for
from ..tree import Tree
from .model import BoostingModel
from .settings import GradientBoosting

# Newton's step has no bound where p is near 0 or 1, so no tree may move a class's score further than this.
LONGEST_STEP = 10.0
_RUNAWAY = 1e3  # times the first residuals


def newton_sums(tree: Tree, leaves: Ints, p: Floats, weights: Array | None) -> tuple[Floats, Floats]:
    """Σ r and Σ p·(1 − p) in each leaf. `weights` are those that the tree gave the rows, unless all are 1."""
    curvature = p * (1 - p) if weights is None else p * (1 - p) * weights
    return tree.value[:, 0] * tree.weight, np.bincount(leaves, curvature, len(tree)).astype(float)


class BoostingRun(EnsembleRun[BoostingModel]):
    def __init__(self, learner: GradientBoosting, problem: Problem) -> None:
        self.learner, self.classes = learner, problem.class_count
        self.head = head_for(self.classes)
        self.targets = np.ascontiguousarray(problem.unit_targets().T) if self.classes else problem.target[None]
        self.steps_per_epoch = scores = len(self.targets)
        self.units = Units("tree", "round" if scores > 1 else None)
        rules = rules_for("squared_error", learner.max_depth, learner.min_samples_split, learner.min_samples_leaf)
        super().__init__(problem, rules, learner.n_estimators * scores, 2, learner.class_weight)
        if self.class_weights:
            self.grower.row_weights = self.class_weight_by_row
        prior = self.prior()
        self.baseline = prior if not self.classes else np.log(prior if scores > 1 else prior[1:] / prior[0])
        self.shortening = (scores - 1) / scores if scores > 1 else 1.0
        self._runaway = _RUNAWAY * np.abs(problem.target - prior[0]).max()
        self._predicted: tuple[int, Floats] | None = None
        self._latest_totals = np.zeros(self.targets.shape)  # `totals` of all the trees so far

    def predictions(self, round_: int) -> Floats:
        """F or p before a round, shaped (scores, rows)."""
        if self._predicted is None or self._predicted[0] != round_:
            count = round_ * self.steps_per_epoch
            totals = self._latest_totals if count == len(self.members) else self.totals(count, self.prepared)
            predictions = np.empty_like(totals)
            for rows in chunks(len(self.problem), 200_000 // len(totals)):
                scores = totals[:, rows] + self.baseline[:, None]
                predictions[:, rows] = self.head.predict(scores.T).T
            self._predicted = round_, predictions
        return self._predicted[1]

    def residuals(self, position: int) -> Floats:
        """The residuals that a tree was fitted to."""
        round_, column = divmod(position, self.steps_per_epoch)
        return self.targets[column] - self.predictions(round_)[column]

    def chosen(self, round_: int) -> Ints | None:
        """1 for each row that a round learns from and 0 for the others, or None if it takes all."""
        if self.learner.subsample == 1:
            return None
        order = np.random.default_rng([self.learner.random_state, round_]).permutation(len(self.problem))
        return (order < max(int(self.learner.subsample * len(order)), 1)).astype(int)

    def weights_of(self, chosen: Ints | None) -> Array | None:
        """How much each row counts in a round that has chosen these, or None if all count once."""
        if self.class_weights is None:
            return chosen
        return self.class_weight_by_row if chosen is None else self.class_weight_by_row * chosen

    def extend(self, wanted: int) -> None:
        """Grow one round of trees."""
        round_, rate = len(self.members) // self.steps_per_epoch, self.learner.learning_rate
        predictions, chosen = self.predictions(round_), self.chosen(round_)
        members, totals = [], self._latest_totals.copy()
        for column, predicted in enumerate(predictions):
            tree = self.grower.grow(self.targets[column] - predicted, chosen)
            leaves = tree.leaf_of(self.prepared)
            if self.classes:
                residual, curvature = newton_sums(tree, leaves, predicted, self.weights_of(chosen))
                step = rate * self.shortening * residual / np.maximum(curvature, 1e-150)
                votes = np.where(tree.asks, 0.0, step.clip(-LONGEST_STEP, LONGEST_STEP))[:, None]
            else:
                votes = rate * tree.value
            members.append(Member(tree, votes, column, rate))
            totals[column] += votes.take(leaves)
        self.members += members
        self._latest_totals = totals
        if not self.classes and np.abs(members[0].votes).max() > self._runaway:
            self.end = State(index=len(self.members), stopped="diverged")

    def model(self, state: State) -> BoostingModel:
        return BoostingModel(**self.model_fields(state))


@roles.begin.register
def _begin(learner: GradientBoosting, problem: Problem, start: Start | None) -> BoostingRun:
    return BoostingRun(learner, problem)
