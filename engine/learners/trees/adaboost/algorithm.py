"""AdaBoost for K classes (SAMME). All rows start with the same weight. For each tree:

    grow a small tree on the weighted rows
    ε = the weight of the rows that it gets wrong
    α = rate · (ln((1 − ε) / ε) + ln(K − 1))
    multiply the weight of each wrong row by exp(α), then scale the weights to add up to 1

Each tree gives its α to the class that it picks, and the largest total wins. The outputs are shares of all the α.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from ....arrays import Floats
from ....core.curves import Curves
from ....core.diagnosis import overfitting, rate_remedy
from ....core.equivalent import TIED_SPLITS, Equivalent, named
from ....core.learner import Learner
from ....core.roles import Cell
from ....core.run import Start, State
from ....core.settings import never, seed_setting
from ....core.source import Call
from ....data.problem import Problem
from ....explain.explanation import Explanation, Formula, compared
from ....explain.expression import Expression, Mark, Number, exp, ln, total
from ....explain.notation import counted, figure, percent
from ....explain.notice import Notice
from ....explain.sums import summed
from ....lazy import lazy
from ....picking import leading
from .. import advice, settings
from ..criteria import Gini
from ..ensemble import EnsembleModel, EnsembleRun, Member, evenly, member_mark
from ..grower import Limits

_WHOLE = 2.0**52  # the grower takes weights as whole numbers: this many parts make 1


@dataclass(frozen=True, kw_only=True)
class AdaBoost(Learner["AdaBoostModel"]):
    title = "AdaBoost"

    n_estimators: int = settings.n_estimators_setting(50, "The most trees. More corrects more of the mistakes.")
    max_depth: int | None = settings.max_depth_setting(1)
    learning_rate: float = settings.rate_setting(1.0, "Scales each tree's say. Higher shifts the weights faster.")
    min_samples_leaf: int = settings.min_samples_leaf_setting(rare=True)
    random_state: int = seed_setting("Changes nothing, as AdaBoost draws nothing at random.", when=never)

    def sklearn_equivalent(self, run: "AdaBoostRun") -> Equivalent:
        tree = Call("tree.DecisionTreeClassifier", **named(self, "max_depth", min_samples_leaf=1))
        boost = Call(
            "ensemble.AdaBoostClassifier", tree, **named(self, "n_estimators", "learning_rate", "random_state")
        )
        notes = [
            TIED_SPLITS,
            "Its probabilities are a softmax of the shares of the vote, which Fitscope gives as they are.",
        ]
        return Equivalent(boost, notes=notes)

    def begin(self, problem: Problem, start: Start | None = None) -> "AdaBoostRun":
        return AdaBoostRun(self, problem)


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class AdaBoostModel(EnsembleModel):
    title = "AdaBoost"
    decisive_gap: ClassVar[float] = 0.4  # weak trees disagree, so even a sure vote is far from unanimous

    @lazy
    def alphas(self) -> Floats:
        return np.array([member.say for member in self.members])

    def conclude(self, totals: Floats) -> Floats:
        return totals.T / self.alphas.sum() if self.alphas.any() else totals.T + self.baseline

    def reason(self, prepared: Floats) -> Explanation:
        if not self.alphas.any():
            return Explanation("No tree has a say yet, so every point gets the same answer.", self.baseline_formulas())
        votes, outputs = self.ballots(prepared)[1], self.compute(prepared[None])[0]
        winner, lines = outputs.argmax(), []
        for label in leading(outputs, 3):
            backers = np.flatnonzero(votes[:, label])
            work = summed(votes[backers, label], lambda i, of=backers: member_mark(of[i]))  # type: ignore[misc]
            lines.append(Formula(f"vote for {self.class_name(label)}", votes[:, label].sum(), "Σ α", work))
        lines = compared(lines)
        share = Number(votes[:, winner].sum()) / self.alphas.sum()
        lines.append(Formula(self.output_name(winner), outputs[winner], "its vote / all votes", share))
        backing = f"{np.count_nonzero(votes[:, winner]):,} of {counted(len(votes), 'tree')}"
        return Explanation(
            f"Each tree gives its α to one class. {self.class_name(winner)} gets most, from {backing}.", tuple(lines)
        )


class AdaBoostRun(EnsembleRun[AdaBoostModel]):
    def __init__(self, learner: AdaBoost, problem: Problem) -> None:
        limits, classes = Limits(learner.max_depth, in_leaf=learner.min_samples_leaf), problem.class_count
        super().__init__(problem, Gini(classes), limits, learner.n_estimators, 2 * classes)
        self.learner, self.baseline, self.chance = learner, self.prior(), 1 - 1 / classes
        self.errors: list[float] = []

    def emphasis(self, position: int) -> Floats:
        """The rows' weights. Growing by exp(α) at each wrong vote is shrinking by exp(α) at each right one."""
        right = self.totals(position, self.prepared)[self.problem.target, np.arange(len(self.problem))]
        weights = np.exp(right.min() - right)
        return np.maximum(weights / weights.sum(), 1 / _WHOLE)

    def extend(self) -> None:
        position, classes, rate = len(self.members), self.problem.class_count, self.learner.learning_rate
        weights = self.emphasis(position)
        sample = self.grower.sample(self.problem.target[None], np.rint(weights * _WHOLE).astype(np.int64)[None])
        (tree,) = self.grower.grow(sample)
        tree.weight[:] /= _WHOLE
        picks = tree.value.argmax(axis=1)
        error = float(weights.dot(picks.take(tree.leaf_of(self.prepared)) != self.problem.target))
        useless = error >= self.chance - 1e-12
        if useless:
            alpha = 0.0
        elif error:
            alpha = float(evenly(rate * (math.log((1 - error) / error) + math.log(classes - 1)), max(rate, 1e-200)))
        else:  # the formula's α is infinite; outvoting all the others has the same effect
            alpha = 1.0 + sum(member.say for member in self.members)
        self.members.append(Member(tree, alpha * np.eye(classes)[picks], say=alpha))
        self.errors.append(error)
        if useless or not error:
            self.end = State(index=position + 1, stopped="converged")

    def model(self, state: State) -> AdaBoostModel:
        return AdaBoostModel(**self.parts(state))

    def explain(self, before: State | None, after: State, focus: Mark | None) -> Explanation:
        if before is None:
            weight = Formula("weight", self.emphasis(0)[0], "1 / n", Number(1) / len(self.problem))
            sentence = "There is no tree yet, and every point has the same weight."
            return Explanation(sentence, (weight, *self.model(after).baseline_formulas()))
        position = self.shown_member(after, focus)
        member, error, mark = self.members[position], self.errors[position], member_mark(position)
        name, weights = f"Tree {position + 1}", self.emphasis(position)
        missed = member.tree.value.argmax(axis=1)[member.tree.leaf_of(self.prepared)] != self.problem.target
        wrong = np.flatnonzero(missed)[leading(weights[missed])]
        work = summed(weights[wrong], lambda i: self.row_mark(wrong[i]), most=4)
        lines = [Formula("ε", error, "Σ weight of wrong points", work, mark)]
        if not error:
            lines.append(Formula("α", member.say, mark=mark, remark="1 more than all earlier trees together"))
            return Explanation(
                f"{name} gets every point right, so it decides alone and boosting stops.", (*lines,), (mark,)
            )
        if not member.say:
            sentence = (
                f"{name} is no better than guessing (ε = {figure(self.chance)}), so it gets no say and boosting stops."
            )
            return Explanation(sentence, tuple(lines), (mark,))
        row = self.shown_row(focus, wrong[0])
        lines += self._alpha_formula(position), self._weight_formula(position, row, weights[row], bool(missed[row]))
        sentence = (
            f"{name} gets {counted(len(wrong), 'point')} wrong. They gain weight, so the next tree attends to them."
        )
        return Explanation(sentence, tuple(lines), (mark, self.row_mark(row)))

    def _alpha_formula(self, position: int) -> Formula:
        error, classes = Number(self.errors[position], member_mark(position)), self.problem.class_count
        rule, work = "ln((1 − ε) / ε)", ln((1 - error) / error)
        if classes > 2:
            rule, work = f"({rule} + ln(K − 1))", total([work, ln(classes - 1)])
        rule, work = f"rate · {rule}", self.learner.learning_rate * work
        return Formula("α", self.members[position].say, rule, work, member_mark(position))

    def _weight_formula(self, position: int, row: int, old: float, wrong: bool) -> Formula:
        name, mark, new = (
            f"weight of point {self.problem.rows[row] + 1}",
            self.row_mark(row),
            self.emphasis(position + 1)[row],
        )
        if min(old, new, self.errors[position] / 1e6) <= 1 / _WHOLE:
            return Formula(name, new, mark=mark, remark="weights are kept from vanishing", assigns=True)
        error, growth = Number(self.errors[position]), exp(Number(self.members[position].say, member_mark(position)))
        work: Expression = Number(old, mark) * growth if wrong else Number(old, mark)
        rule = f"old{' · exp(α)' * wrong} / (1 − ε + ε · exp(α))"
        return Formula(name, new, rule, work / (1 - error + error * growth), mark, assigns=True)

    def board_titles(self) -> Sequence[str]:
        return ["first question", "leaves", "depth", "ε", "α", "largest weight"]

    def board_row(self, before: State, after: State) -> Sequence[Cell]:
        at = before.index
        return [*self.tree_cells(at), self.errors[at], self.members[at].say, self.emphasis(at).max()]

    def diagnose(self, state: State, curves: Curves) -> Iterator[Notice]:
        learner, depth = self.learner, self.learner.max_depth
        if not self.ended(state) or not self.errors[-1]:
            return
        if not self.members[0].say:
            deeper = (advice.depth_remedy(depth + 1),) if depth == self.members[0].tree.height else ()
            yield Notice("chance", "The first tree is no better than guessing, so there is nothing to boost.", deeper)
        elif learner.learning_rate >= 2 and curves.train_loss[-1] > curves.train_loss.min() + 0.02:
            sentence = (
                f"Rate {figure(learner.learning_rate)} overcorrects: the weight swings from one set of points to "
                f"another, and {percent(curves.train_loss[-1])} of the training points end up wrong."
            )
            yield Notice("divergence", sentence, (rate_remedy(1.0),))
        else:
            yield from advice.too_shallow(curves, self.problem.class_count, depth, self.members[0].tree.height)
            yield from overfitting(curves, rate_remedy(learner.learning_rate / 10))
