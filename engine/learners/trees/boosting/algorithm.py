"""Gradient boosting. The score F starts as the mean, or as the log-odds of the classes. In each round:

    residual r = y − F, or for a class y − p, where y is 1 or 0 and p = sigmoid(F) or softmax(F)
    grow a small regression tree on the residuals
    leaf value γ = mean r, or for a class Newton's step Σ r / Σ p·(1 − p)
    F ← F + rate · γ

F is shaped (scores, rows). Numbers and two classes need one score. K classes need K scores, so a round has K trees,
and their steps are shortened by (K − 1) / K.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ....arrays import Floats, Ints
from ....core.curves import Curves
from ....core.diagnosis import overfitting, rate_remedy
from ....core.equivalent import OTHER_DRAWS, TIED_SPLITS, Equivalent, for_task, named
from ....core.heads import head_for, probabilities, probability_surface
from ....core.kinds import Real
from ....core.learner import Learner
from ....core.losses import Loss, cross_entropy, half_squared_error
from ....core.roles import Cell
from ....core.run import Start, State, Units
from ....core.settings import seed_setting, setting, task_setting
from ....data.grid import Grid
from ....data.problem import Problem
from ....data.tasks import CLASSIFICATION, REGRESSION
from ....explain.explanation import Explanation, Formula, compared
from ....explain.expression import Expression, Mark, Number, exp, ln, total
from ....explain.notation import counted, figure
from ....explain.notice import Notice
from ....explain.sums import summed
from ....pausing import chunks
from ....picking import leading
from .. import advice, settings
from .. import explain as arithmetic
from ..criteria import SquaredError
from ..ensemble import EnsembleModel, EnsembleRun, Member, member_mark
from ..grower import Limits
from ..model import Tree
from ..search import CELLS_AT_ONCE

# Newton's step has no bound where p is near 0 or 1, so no tree may move a class's score further than this.
LONGEST_STEP = 10.0
_RUNAWAY = 1e3  # times the first residuals


@dataclass(frozen=True, kw_only=True)
class GradientBoosting(Learner["BoostingModel"]):
    title = "Gradient boosting"
    tasks = (CLASSIFICATION, REGRESSION)

    task: str = task_setting()
    n_estimators: int = settings.n_estimators_setting(
        100, "How many times the residuals are fitted. More follows the training points more closely.", "Rounds"
    )
    max_depth: int | None = settings.max_depth_setting(3)
    learning_rate: float = settings.rate_setting(
        0.1, "The share of each tree's correction that is applied. Higher learns sooner, and overfits sooner."
    )
    subsample: float = setting(
        1.0,
        Real(0, 1, above=True, suggested=(0.25, 0.5, 0.8, 1.0)),
        "Share of points",
        "The share of the points, drawn at random, that each round learns from. Higher is less noisy.",
        rare=True,
    )
    min_samples_leaf: int = settings.min_samples_leaf_setting(rare=True)
    min_samples_split: int = settings.min_samples_split_setting()
    random_state: int = seed_setting(
        "Picks each round's points.", rare=True, when=lambda learner: learner.subsample < 1
    )

    def sklearn_equivalent(self, run: "BoostingRun") -> Equivalent:
        options = named(self, "n_estimators", "max_depth", "learning_rate", "random_state")
        options |= named(self, subsample=1, min_samples_leaf=1, min_samples_split=2)
        notes = [TIED_SPLITS, *[OTHER_DRAWS] * (self.subsample < 1)]
        return Equivalent(for_task("ensemble.GradientBoosting", self.task, **options), notes=notes)

    def begin(self, problem: Problem, start: Start | None = None) -> "BoostingRun":
        return BoostingRun(self, problem)


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class BoostingModel(EnsembleModel):
    title = "Gradient boosting"

    @property
    def loss(self) -> Loss:
        return half_squared_error if self.classes is None else cross_entropy

    def conclude(self, totals: Floats) -> Floats:
        scores = (totals + self.baseline[:, None]).T
        return scores if self.classes is None else probabilities(scores)

    def surface(self, totals: Floats, grid: Grid) -> Floats:
        if self.classes is None:
            return super().surface(totals, grid)
        return probability_surface(grid, len(totals), lambda band: totals[:, band] + self.baseline[:, None, None])

    def credit(self, member: Member) -> Floats:
        """Later trees have less left to explain, and count for less."""
        return member.tree.decreases(len(self.schema.preparation.features))

    def score_name(self, column: int) -> str:
        return "ŷ" if self.classes is None else "F" if len(self.baseline) == 1 else f"F({self.class_name(column)})"

    def reason(self, prepared: Floats) -> Explanation:
        votes, totals, step = self.ballots(prepared)[1], self.totals(prepared[None]), len(self.baseline)
        scores, outputs, lines = totals[:, 0] + self.baseline, self.conclude(totals)[0], []
        for column in leading(scores, 3):
            own = np.arange(column, len(votes), step)
            added = summed(votes[own, column], lambda i, of=own: member_mark(of[i]), 5)  # type: ignore[misc]
            work = Number(self.baseline[column]) + added
            lines.append(Formula(self.score_name(column), scores[column], "start + Σ rate · leaf", work))
        lines = compared(lines)
        answer, trees = arithmetic.answer(self.schema, outputs), counted(len(votes), "tree")
        if self.classes is None:
            return Explanation(f"The mean plus the corrections of {trees} comes to {answer}.", tuple(lines))
        if step == 1:
            lines.append(Formula(self.output_name(1), outputs[1], "1 / (1 + exp(−F))", 1 / (1 + exp(-scores[0]))))
            sentence = (
                f"The corrections of {trees} add up to the log-odds of {self.class_name(1)}. The answer is {answer}."
            )
            return Explanation(sentence, tuple(lines))
        winner = int(outputs.argmax())
        work = 1 / total([exp(Number(score) - scores[winner]) for score in np.sort(scores)[::-1]], 4)
        lines.append(
            Formula(self.output_name(winner), outputs[winner], f"1 / Σ exp(F − {self.score_name(winner)})", work)
        )
        return Explanation(f"Each class adds up its own trees, and {answer} has the highest score.", tuple(lines))


def _newton_sums(tree: Tree, leaves: Ints, p: Floats, chosen: Ints | None) -> tuple[Floats, Floats]:
    """Σ r and Σ p·(1 − p) in each leaf."""
    curvature = p * (1 - p) if chosen is None else p * (1 - p) * chosen
    return tree.value[:, 0] * tree.weight, np.bincount(leaves, curvature, len(tree)).astype(float)


class BoostingRun(EnsembleRun[BoostingModel]):
    def __init__(self, learner: GradientBoosting, problem: Problem) -> None:
        self.learner, self.classes = learner, problem.class_count
        self.head = head_for(self.classes)
        self.targets = np.ascontiguousarray(problem.unit_targets().T) if self.classes else problem.target[None]
        self.steps_per_epoch = scores = len(self.targets)
        self.units = Units("tree", "round" if scores > 1 else None)
        limits = Limits(learner.max_depth, learner.min_samples_split, learner.min_samples_leaf)
        super().__init__(problem, SquaredError(), limits, learner.n_estimators * scores, 2)
        prior = self.prior()
        self.baseline = prior if not self.classes else np.log(prior if scores > 1 else prior[1:] / prior[0])
        self.shortening = (scores - 1) / scores if scores > 1 else 1.0
        self._runaway = np.inf if self.classes else _RUNAWAY * np.abs(problem.target - prior[0]).max()
        self._predicted: tuple[int, Floats] | None = None
        self._grown = np.zeros(self.targets.shape)  # `totals` of all the trees so far, noted while they grow

    def predictions(self, round_: int) -> Floats:
        """F or p before a round, shaped (scores, rows)."""
        if self._predicted is None or self._predicted[0] != round_:
            count = round_ * self.steps_per_epoch
            totals = self._grown if count == len(self.members) else self.totals(count, self.prepared)
            predictions = np.empty_like(totals)
            for rows in chunks(len(self.problem), 200_000 // len(totals)):
                scores = totals[:, rows] + self.baseline[:, None]
                predictions[:, rows] = self.head.predict(scores.T).T
            self._predicted = round_, predictions
        return self._predicted[1]

    def emphasis(self, position: int) -> Floats:
        """The residuals."""
        round_, column = divmod(position, self.steps_per_epoch)
        return self.targets[column] - self.predictions(round_)[column]

    def chosen(self, round_: int) -> Ints | None:
        """1 for each row that a round learns from and 0 for the others, or None if it takes all."""
        if self.learner.subsample == 1:
            return None
        order = np.random.default_rng([self.learner.random_state, round_]).permutation(len(self.problem))
        return (order < max(int(self.learner.subsample * len(order)), 1)).astype(int)

    def extend(self) -> None:
        round_, rate = len(self.members) // self.steps_per_epoch, self.learner.learning_rate
        predictions, chosen = self.predictions(round_), self.chosen(round_)
        together, members = max(CELLS_AT_ONCE // len(self.problem), 1), list[Member]()
        grown = self._grown.copy()
        for first in range(0, len(predictions), together):
            wanted = self.targets[first : first + together] - predictions[first : first + together]
            sample = self.grower.sample(wanted, None if chosen is None else np.tile(chosen, (len(wanted), 1)))
            for column, tree in enumerate(self.grower.grow(sample), first):
                votes, leaves = rate * tree.value, tree.leaf_of(self.prepared)
                if self.classes:
                    pull, curvature = _newton_sums(tree, leaves, predictions[column], chosen)
                    step = rate * self.shortening * pull / np.maximum(curvature, 1e-150)
                    votes = np.where(tree.asks, 0.0, step.clip(-LONGEST_STEP, LONGEST_STEP))[:, None]
                members.append(Member(tree, votes, column, rate))
                grown[column] += votes.take(leaves)
        self.members += members
        self._grown = grown
        if np.abs(members[0].votes).max() > self._runaway:
            self.end = State(index=len(self.members), stopped="diverged")

    def score_subject(self, column: int) -> str:
        """In words, what the trees of one score add to."""
        classes = self.problem.classes
        return "the prediction" if classes is None else f"the score of {classes[column + (self.classes == 2)]}"

    def model(self, state: State) -> BoostingModel:
        return BoostingModel(**self.parts(state))

    def explain(self, before: State | None, after: State, focus: Mark | None) -> Explanation:
        model = self.model(after)
        if before is None:
            start = "the log-odds of the classes" if self.classes else "the mean"
            return Explanation(f"There is no tree yet. Every point starts from {start}.", self._start_formulas(model))
        position = self.shown_member(after, focus)
        member, round_ = self.members[position], position // self.steps_per_epoch
        column, predictions, residuals = member.column, self.predictions(round_)[member.column], self.emphasis(position)
        row = self.shown_row(focus, int(np.abs(residuals).argmax()))
        leaf, mark, point = (
            int(member.tree.leaf_of(self.prepared[row, None])[0]),
            member_mark(position),
            self.row_mark(row),
        )
        old = self.totals(position, self.prepared)[column, row] + self.baseline[column]
        difference = Number(self.targets[column, row], point) - predictions[row]
        step = self._leaf_formula(position, leaf, predictions)
        update = Number(old, point) + member.say * Number(step.result, mark)
        new = self.totals(position + 1, self.prepared)[column, row] + self.baseline[column]
        lines = (
            Formula("r", residuals[row], "y − p" if self.classes else "y − ŷ", difference, point),
            step,
            Formula(model.score_name(column), new, "old + rate · leaf", update, point, assigns=True),
        )
        label = column if self.steps_per_epoch > 1 else 1
        what = f"the residuals of class {model.class_name(label)}" if self.classes else "the residuals"
        follow = f"Point {self.problem.rows[row] + 1} lands in a leaf of {arithmetic.points(member.tree, leaf)}."
        return Explanation(f"Tree {position + 1} is fitted to {what}. {follow}", lines, (mark, point))

    def _start_formulas(self, model: BoostingModel) -> tuple[Formula, ...]:
        rows = len(self.problem)
        if not self.classes:
            return (Formula("ŷ", self.baseline[0], "Σ y / n", Number(self.problem.target.sum()) / rows),)
        counts: Ints = np.bincount(self.problem.target)
        if self.classes == 2:
            rule = f"ln({model.class_name(1)} / {model.class_name(0)})"
            return (Formula("F", self.baseline[0], rule, ln(Number(counts[1]) / counts[0])),)
        return tuple(
            Formula(model.score_name(k), self.baseline[k], "ln(share)", ln(Number(counts[k]) / rows))
            for k in range(min(self.classes, 4))
        )

    def _leaf_formula(self, position: int, leaf: int, predictions: Floats) -> Formula:
        member, mark = self.members[position], member_mark(position)
        tree, value = member.tree, member.votes[leaf, 0] / member.say
        if not self.classes:
            return Formula(
                "leaf", value, "Σ r / n", Number(tree.value[leaf, 0] * tree.weight[leaf]) / tree.weight[leaf], mark
            )
        chosen = self.chosen(position // self.steps_per_epoch)
        pull, curvature = _newton_sums(tree, tree.leaf_of(self.prepared), predictions, chosen)
        if abs(member.votes[leaf, 0]) == LONGEST_STEP or curvature[leaf] < 1e-150:
            return Formula("leaf", value, mark=mark, remark=f"a score moves by {figure(LONGEST_STEP)} at most")
        rule = "Σ r / Σ p(1 − p)"
        work: Expression = Number(pull[leaf]) / curvature[leaf]
        if self.steps_per_epoch > 1:
            rule, work = f"{rule} · (K − 1) / K", work * (self.classes - 1) / self.classes
        return Formula("leaf", value, rule, work, mark)

    def board_titles(self) -> Sequence[str]:
        label = ["class"] * (self.steps_per_epoch > 1)
        return [*label, "first question", "leaves", "depth", "mean |r|", "least step", "greatest step", "loss"]

    def board_row(self, before: State, after: State) -> Sequence[Cell]:
        member = self.members[before.index]
        label = [self.model(before).class_name(member.column)] if self.steps_per_epoch > 1 else []
        steps, residual = member.votes[member.tree.leaves], np.abs(self.emphasis(before.index)).mean()
        return [*label, *self.tree_cells(before.index), residual, steps.min(), steps.max(), self.objective(after)]

    def diagnose(self, state: State, curves: Curves) -> Iterator[Notice]:
        learner, rate, losses = self.learner, self.learner.learning_rate, curves.train_loss
        if not self.ended(state):
            return
        if (
            state.stopped
            or (rate > 0.1 and losses[-1] > losses.min() + 0.2 * losses[0])
            or (rate >= 2 and not self.classes)
        ):
            limit = "" if self.classes else " Only rates below 2 shrink the residuals."
            sentence = f"Rate {figure(rate)} is too high: the trees overshoot what they correct.{limit}"
            yield Notice("divergence", sentence, (rate_remedy(0.1),))
        elif rate * learner.n_estimators < 1 and losses[-1] > 0.25 * losses[0]:
            rounds = counted(learner.n_estimators, "round")
            sentence = f"Rate {figure(rate)} is too low to arrive in {rounds}: much of each residual is left."
            yield Notice("slow", sentence, (rate_remedy(min(10 / learner.n_estimators, 1.0)),), suspected=True)
        else:
            yield from advice.too_shallow(curves, self.classes, learner.max_depth, self.members[0].tree.height)
            shallower = [advice.depth_remedy(1)] * (learner.max_depth != 1)
            yield from overfitting(curves, rate_remedy(min(rate / 3, 2 / learner.n_estimators)), *shallower)
