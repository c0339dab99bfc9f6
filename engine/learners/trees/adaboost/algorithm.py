"""AdaBoost for K classes (SAMME). All rows start with the same weight, or with their class weights q. For each tree:

    grow a small tree on the weighted rows
    ε = the weight of the rows that it gets wrong
    α = rate · (ln((1 − ε) / ε) + ln(K − 1))
    multiply the weight of each wrong row by exp(α), then scale the weights to add up to 1

The discrete form is for two classes, y = ±1, and a tree's answer is h = ±1:

    α = rate · ½ ln((1 − ε) / ε)        w ← w · exp(−α · y · h) / Z,  where Z makes the weights add up to 1

Each tree gives its α to the class that it picks, and the largest total wins. The outputs are shares of all the α.
"""

import math

import numpy as np

from ....arrays import Flags, Floats
from ....core import roles
from ....core.run import Start, State
from ....data.problem import Problem
from ....errors import InputError
from ..ensemble.algorithm import EnsembleRun, rounded_for_sums
from ..ensemble.model import Member
from ..growing import rules_for
from ..tree import Tree
from .model import AdaBoostModel
from .settings import AdaBoost

# The grower's sums are exact for whole numbers, so it gets the weights as multiples of this.
LEAST_WEIGHT = 2.0**-52


def _weights_from(right: Floats, q: Floats) -> Floats:
    """The rows' weights, from each row's class weight and its Σ α of the trees that got it right.

    After scaling, to multiply the wrong rows by exp(α) is the same as to divide the right rows by it.
    """
    weights = q * np.exp(right.min() - right)
    return np.maximum(weights / weights.sum(), LEAST_WEIGHT)


def in_whole_numbers(weights: Floats) -> Floats:
    """The weights as the grower gets them: in units of `LEAST_WEIGHT`."""
    return np.rint(weights / LEAST_WEIGHT)


class AdaBoostRun(EnsembleRun[AdaBoostModel]):
    def __init__(self, learner: AdaBoost, problem: Problem) -> None:
        self.discrete = learner.algorithm == "discrete"
        if self.discrete and problem.class_count > 2:
            raise InputError(
                f"Discrete AdaBoost is for two classes, but there are {problem.class_count:,}. "
                "Use the form SAMME, which takes any number."
            )
        # Against a right row, a wrong one gains exp(α) in SAMME, and exp(α) / exp(−α) in the discrete form.
        self._swing = 2.0 if self.discrete else 1.0
        rules = rules_for(learner.criterion, learner.max_depth, 2, learner.min_samples_leaf)
        super().__init__(problem, rules, learner.n_estimators, 2 * problem.class_count, learner.class_weight)
        self.learner, self.baseline = learner, self.prior()
        self.chance = 1 - 1 / problem.class_count  # the error of guessing
        self.errors: list[float] = []  # each tree's ε
        self._right = np.zeros(len(problem))  # for `_weights_from`, over all the trees so far

    def row_weights(self, position: int) -> Floats:
        """The weights that a tree learned from."""
        right = self.totals(position, self.prepared)[self.problem.target, np.arange(len(self.problem))]
        return _weights_from(self._swing * right, self.class_weight_by_row)

    def normaliser(self, position: int) -> float:
        """Z: what the weights add up to after a tree has changed them, and before they are scaled."""
        error, alpha = self.errors[position], min(self.members[position].alpha, 700)
        return (1 - error) * (math.exp(-alpha) if self.discrete else 1.0) + error * math.exp(alpha)

    def gets_wrong(self, tree: Tree) -> Flags:
        """Whether a tree gets each training row wrong."""
        return tree.value.argmax(axis=1).take(tree.leaf_of(self.prepared)) != self.problem.target

    def extend(self, wanted: int) -> None:
        classes, rate = self.problem.class_count, self.learner.learning_rate
        weights = _weights_from(self._swing * self._right, self.class_weight_by_row)
        tree = self.grower.grow(self.problem.target, in_whole_numbers(weights))
        tree.weight[:] *= LEAST_WEIGHT
        wrong = self.gets_wrong(tree)
        error = float(weights.dot(wrong))
        useless = error >= self.chance - 1e-12
        if useless:
            alpha = 0.0
        elif error:
            alpha = rate * (math.log((1 - error) / error) + math.log(classes - 1))
            alpha = float(rounded_for_sums(alpha, max(rate, 1e-200))) / self._swing
        else:  # the formula's α is infinite; outvoting all the others has the same effect
            alpha = 1.0 + sum(member.alpha for member in self.members)
        self.members.append(Member(tree, alpha * np.eye(classes)[tree.value.argmax(axis=1)], alpha=alpha))
        self.errors.append(error)
        self._right += alpha * ~wrong
        if useless or not error:
            self.end = State(index=len(self.members), stopped="converged")

    def model(self, state: State) -> AdaBoostModel:
        return AdaBoostModel(**self.model_fields(state), discrete=self.discrete)


@roles.begin.register
def _begin(learner: AdaBoost, problem: Problem, start: Start | None) -> AdaBoostRun:
    return AdaBoostRun(learner, problem)
