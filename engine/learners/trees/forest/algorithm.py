"""A random forest. For each tree:

    draw n rows from the n training rows, with replacement (a bootstrap sample)
    grow a tree on them; each node chooses among a few inputs, drawn at random

The prediction is the mean of the trees' class shares, or of their values. With every input tried, this is bagging.
A row's out-of-bag prediction uses only the trees that never drew it.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from ....arrays import Floats, Ints
from ....core.curves import Curves
from ....core.equivalent import OTHER_DRAWS, Equivalent, for_task, named
from ....core.kinds import Flag
from ....core.roles import Cell
from ....core.run import Start, State
from ....core.settings import never, seed_setting, setting
from ....data.problem import Problem
from ....errors import InputError
from ....explain.explanation import Explanation, Formula
from ....explain.expression import Mark, Number
from ....explain.notation import counted, figure, percent
from ....explain.notice import Notice, Remedy
from ....explain.sums import summed
from ....picking import leading
from .. import advice, settings
from .. import explain as arithmetic
from ..criteria import criterion_named
from ..ensemble import EnsembleModel, EnsembleRun, Member, evenly, member_mark
from ..grower import Limits, tree_seeds
from ..model import batches, descend
from ..search import CELLS_AT_ONCE


@dataclass(frozen=True, kw_only=True)
class RandomForest(settings.CriterionLearner["ForestModel"]):
    title = "Random forest"

    n_estimators: int = settings.n_estimators_setting(100, "How many trees vote. More gives a steadier answer.")
    max_depth: int | None = settings.max_depth_setting(None)
    max_features: float | str | None = settings.max_features_setting(
        "auto",
        "How many inputs, drawn at random, each node may choose from. More makes the trees more alike; all is "
        "bagging. Auto is the square root for classes and all for numbers.",
    )
    min_samples_leaf: int = settings.min_samples_leaf_setting(rare=True)
    min_samples_split: int = settings.min_samples_split_setting()
    bootstrap: bool = setting(
        True, Flag(), "Bootstrap", "Give each tree its own sample of the rows, drawn with replacement.", rare=True
    )
    oob_score: bool = setting(False, Flag(), "Out-of-bag score", "Work out the model's `oob_score`.", when=never)
    random_state: int = seed_setting("Picks each tree's sample and the inputs that each node tries.")

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.oob_score and not self.bootstrap:
            raise InputError("An out-of-bag score needs bootstrap samples: without them no row is left out of a tree.")

    def restored(self, **saved: Any) -> "RandomForest":
        """Without bootstrap samples, asking for an out-of-bag score means nothing."""
        return (
            self.changed(**saved | {"oob_score": False}) if saved.get("bootstrap") is False else self.changed(**saved)
        )

    def sklearn_equivalent(self, run: "ForestRun") -> Equivalent:
        options = named(self, "n_estimators", "criterion", "max_depth", "random_state")
        options |= named(self, min_samples_leaf=1, min_samples_split=2, max_features="auto", bootstrap=True)
        if self.oob_score:
            options["oob_score"] = True
        return Equivalent(for_task("ensemble.RandomForest", self.task, **options), notes=[OTHER_DRAWS])

    def begin(self, problem: Problem, start: Start | None = None) -> "ForestRun":
        return ForestRun(self, problem)


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class ForestModel(EnsembleModel):
    oob_score: float | None = None  # accuracy or R² out of bag, if it was asked for and is defined

    title = "Random forest"

    def conclude(self, totals: Floats) -> Floats:
        return totals.T / len(self.members) if self.members else totals.T + self.baseline

    def reason(self, prepared: Floats) -> Explanation:
        if not self.members:
            return Explanation("There is no tree yet, so every point gets the same answer.", self.baseline_formulas())
        votes, outputs, count = self.ballots(prepared)[1], self.compute(prepared[None])[0], len(self.members)
        rule = "mean of the trees' answers" if self.classes is None else "mean of the trees' shares"
        lines = tuple(
            Formula(self.output_name(k), outputs[k], rule, summed(votes[:, k], member_mark) / count)
            for k in leading(outputs, 3)
        )
        answer = arithmetic.answer(self.schema, outputs)
        if self.classes is None:
            spread = f"from {figure(votes.min())} to {figure(votes.max())}"
            return Explanation(f"The trees' answers run {spread}. Their mean is {answer}.", lines)
        backers = np.count_nonzero(votes.argmax(axis=1) == outputs.argmax())
        tied = ", as the first of the classes that tie" * bool(np.count_nonzero(outputs == outputs.max()) > 1)
        return Explanation(f"{answer} wins the vote{tied}. It leads in {backers:,} of {counted(count, 'tree')}.", lines)


class OutOfBag(NamedTuple):
    """The forest's record on the rows that at least one of its trees never drew."""

    rows: int
    errors: float  # how many are wrong, or the sum of their squared errors

    @property
    def error(self) -> float:
        return self.errors / self.rows if self.rows else math.nan


class ForestRun(EnsembleRun[ForestModel]):
    def __init__(self, learner: RandomForest, problem: Problem) -> None:
        self.learner, classes = learner, problem.class_count
        self.share_in_sample = 1 - 1 / math.e if learner.bootstrap else 1.0
        limits = Limits(learner.max_depth, learner.min_samples_split, learner.min_samples_leaf)
        super().__init__(
            problem, criterion_named(learner.criterion, classes), limits, learner.n_estimators, classes or 1
        )
        wanted = ("sqrt" if classes else None) if learner.max_features == "auto" else learner.max_features
        self.tries = settings.inputs_to_try(wanted, self.prepared.shape[1])
        self.grower.limits = replace(limits, tries=self.tries)
        self.baseline = self.prior()
        self._records: list[OutOfBag] = []
        self._unseen_votes = np.zeros((len(problem), len(self.baseline)))
        self._unseen_by = np.zeros(len(problem))

    def emphasis(self, position: int) -> Ints:
        """How many times the tree drew each row."""
        rows = len(self.problem)
        if not self.learner.bootstrap:
            return np.ones(rows, dtype=int)
        drawn = np.random.default_rng([self.learner.random_state, position]).integers(rows, size=rows)
        return np.bincount(drawn, minlength=rows)

    def extend(self) -> None:
        first = len(self.members)
        count = min(max(CELLS_AT_ONCE // len(self.problem), 1), self.limit - first)
        draws = np.array([self.emphasis(position) for position in range(first, first + count)])
        sample = self.grower.sample(self.problem.target[None], draws)
        trees = self.grower.grow(sample, tree_seeds(self.learner.random_state, first, count))
        for tree in trees if self.problem.class_count else ():
            tree.value[:] = evenly(tree.value)
        self.members += [Member(tree, tree.value) for tree in trees]

    def out_of_bag(self, count: int) -> list[OutOfBag]:
        """The record after each of the first `count` trees."""
        first, target = len(self._records), self.problem.target
        trees = [member.tree for member in self.members[first:count]]
        for batch in batches(trees, len(target)):
            for tree, leaves in zip(trees[batch], descend(trees[batch], self.prepared), strict=True):
                unseen = np.flatnonzero(self.emphasis(len(self._records)) == 0)
                self._unseen_votes[unseen] += tree.value.take(leaves.take(unseen), axis=0)
                self._unseen_by[unseen] += 1
                if self.problem.class_count:
                    errors = self._unseen_votes.argmax(axis=1) != target
                else:
                    errors = (self._unseen_votes[:, 0] / np.maximum(self._unseen_by, 1) - target) ** 2
                judged = self._unseen_by > 0
                self._records.append(OutOfBag(int(np.count_nonzero(judged)), float(errors[judged].sum())))
        return self._records[:count]

    def model(self, state: State) -> ForestModel:
        score = None
        if self.learner.oob_score and state.index:
            error = self.out_of_bag(state.index)[-1].error
            scale = 1.0 if self.problem.class_count else float(np.var(self.problem.target - self.problem.target[0]))
            score = 1 - error / scale if scale and not math.isnan(error) else None
        return ForestModel(**self.parts(state), oob_score=score)

    def explain(self, before: State | None, after: State, focus: Mark | None) -> Explanation:
        if before is None:
            return Explanation("There is no tree yet.", self.model(after).baseline_formulas())
        position, rows = self.shown_member(after, focus), len(self.problem)
        tree, mark, width = self.members[position].tree, member_mark(position), self.prepared.shape[1]
        left_out = rows - int(np.count_nonzero(self.emphasis(position)))
        sample = f"{rows:,} points drawn with replacement" if self.learner.bootstrap else "all the points"
        inputs = "every input" if self.tries == width else f"{self.tries:,} of the {width:,} inputs, drawn at random"
        grew = f"Tree {position + 1} grew {counted(len(tree.leaves), 'leaf', 'leaves')}"
        remark = "of the points: a bootstrap sample misses about 1/e = 0.3679" * self.learner.bootstrap
        lines = [Formula("left out", left_out / rows, "", Number(left_out, mark) / rows, mark, remark)]
        record = self.out_of_bag(position + 1)[-1]
        if record.rows:
            rule = "wrong / judged" if self.problem.class_count else "Σ(y − ŷ)² / judged"
            work, remark = Number(record.errors) / record.rows, "each point is judged by the trees that never drew it"
            lines.append(Formula("out-of-bag error", record.error, rule, work, Mark("curve", "out of bag"), remark))
        return Explanation(f"{grew} on {sample}. Each node tried {inputs}.", tuple(lines), (mark,))

    def board_titles(self) -> Sequence[str]:
        return ["first question", "leaves", "depth", "points drawn", "left out", "out-of-bag error"]

    def board_row(self, before: State, after: State) -> Sequence[Cell]:
        drawn = float(np.count_nonzero(self.emphasis(before.index)))
        record = self.out_of_bag(after.index)[-1]
        return [*self.tree_cells(before.index), drawn, len(self.problem) - drawn, record.error if record.rows else ""]

    def diagnose(self, state: State, curves: Curves) -> Iterator[Notice]:
        learner, width = self.learner, self.prepared.shape[1]
        if not self.ended(state):
            return
        if not learner.bootstrap and self.tries == width and state.index > 1:
            sentence = "Every tree sees the same points and the same inputs, so the trees differ only in ties."
            yield Notice("clones", sentence, (Remedy("Use bootstrap samples", {"bootstrap": True}),))
        height = max(member.tree.height for member in self.members)
        yield from advice.too_shallow(curves, self.problem.class_count, learner.max_depth, height)
        unjudged = 1 - self.out_of_bag(state.index)[-1].rows / len(self.problem)
        if learner.bootstrap and unjudged > 0.05 and state.index < 10:
            sentence = (
                f"With only {counted(state.index, 'tree')} the vote is unsteady, and {percent(unjudged)} of the points "
                "are in every sample, so they have no out-of-bag answer."
            )
            yield Notice("few trees", sentence, (Remedy("Grow 100 trees", {"n_estimators": 100}),))
