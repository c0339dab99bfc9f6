"""A decision tree (CART). In each node, over every input and every threshold between two of its values:

    gain = impurity − (share yes · impurity yes + share no · impurity no)

The question that gains most is asked, and both sides are split in turn. Then the weakest branch is pruned while

    α = (its cost as a leaf − its cost as a branch) / (its leaves − 1) ≤ ccp_alpha

A leaf predicts the class shares, or the mean, of its training rows. The search is in `trees/`: it grows the whole
tree a level at a time, and the steps here reveal that tree a node at a time.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ...arrays import Floats, Ints
from ...core.curves import Curves
from ...core.diagnosis import overfitting, value_remedy
from ...core.equivalent import OTHER_DRAWS, TIED_SPLITS, Equivalent, for_task, named
from ...core.kinds import Real, Whole
from ...core.model import ProbabilityModel
from ...core.roles import Cell
from ...core.run import CountedRun, Start, State, Units
from ...core.settings import seed_setting, setting
from ...data.grid import Grid
from ...data.problem import Problem
from ...explain.explanation import Explanation, Formula, compared
from ...explain.expression import Mark, Number
from ...explain.notation import counted, digits_against, figure, in_full
from ...explain.notice import Notice, Remedy
from ...lazy import lazy
from . import advice, settings
from . import explain as arithmetic
from .criteria import criterion_named
from .explain import node_mark, points
from .grower import Grower, Limits, tree_seeds
from .model import Tree, shares_of
from .regions import paint
from .schedule import Cut, Schedule


@dataclass(frozen=True, kw_only=True)
class DecisionTree(settings.CriterionLearner["TreeModel"]):
    title = "Decision tree"

    max_depth: int | None = settings.max_depth_setting(None)
    min_samples_leaf: int = settings.min_samples_leaf_setting()
    max_leaf_nodes: int | None = setting(
        None,
        Whole(2, 2_000_000, none="No limit", suggested=(2, 3, 4, 6, 8, 16, 32)),
        "Leaves",
        "The most leaves; the most useful splits then come first. More fits finer detail.",
    )
    ccp_alpha: float = setting(
        0.0,
        Real(0, math.inf, suggested=(0.0, 0.001, 0.003, 0.01, 0.03, 0.1)),
        "Pruning α",
        "The impurity that each extra leaf must remove to be kept. Higher prunes more.",
    )
    min_samples_split: int = settings.min_samples_split_setting()
    max_features: float | str | None = settings.max_features_setting(
        None, "How many inputs, drawn at random, each node may choose from. More finds better questions.", rare=True
    )
    random_state: int = seed_setting(
        "Picks the inputs that each node tries.", rare=True, when=lambda learner: learner.max_features is not None
    )

    def sklearn_equivalent(self, run: "TreeRun") -> Equivalent:
        options = named(self, "criterion", "max_depth", "random_state")
        options |= named(
            self, min_samples_leaf=1, min_samples_split=2, max_leaf_nodes=None, ccp_alpha=0, max_features=None
        )
        notes = [TIED_SPLITS, *[OTHER_DRAWS] * (self.max_features is not None)]
        return Equivalent(for_task("tree.DecisionTree", self.task, **options), notes=notes)

    def begin(self, problem: Problem, start: Start | None = None) -> "TreeRun":
        return TreeRun(self, problem)


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class TreeModel(ProbabilityModel):
    """All steps share the grown tree. A node asks its question from step `added` until step `removed`."""

    grown: Tree
    added: Ints
    removed: Ints
    step: int

    @lazy
    def tree(self) -> Tree:
        return self.grown.keeping((self.added <= self.step) & (self.step < self.removed))

    @property
    def depth(self) -> int:
        return self.tree.height

    @property
    def leaf_count(self) -> int:
        return len(self.tree.leaves)

    @property
    def importances(self) -> Floats:
        """Each prepared input's share of all the impurity that the questions remove."""
        return shares_of(self.tree.decreases(len(self.schema.preparation.features)))

    def compute(self, prepared: Floats) -> Floats:
        return self.tree.value.take(self.tree.leaf_of(prepared), axis=0)

    def grid_outputs(self, grid: Grid) -> Floats:
        return paint(self.tree, self.tree.value, grid)

    def reason(self, prepared: Floats) -> Explanation:
        tree, schema = self.tree, self.schema
        leaf = int(tree.leaf_of(prepared[None])[0])
        path, answer = tree.path_to(leaf), arithmetic.answer(schema, tree.value[leaf])
        way = f"After {counted(len(path) - 1, 'question')}" if leaf else "With no question to ask,"
        if self.classes is None:
            verdict = f"Their mean, {answer}, is the prediction"
        elif np.count_nonzero(tree.value[leaf] == tree.value[leaf].max()) > 1:
            verdict = f"The classes tie there, so the first wins: {answer}"
        else:
            verdict = f"The commonest class there is {answer}"
        return Explanation(
            f"{way} it lands in a leaf of {points(tree, leaf)}. {verdict}.",
            arithmetic.path_formulas(schema, tree, path, prepared) + arithmetic.value_formulas(schema, tree, leaf),
            tuple(map(node_mark, path)),
        )

    def describe(self) -> str:
        return f"Decision tree of depth {self.depth} with {counted(self.leaf_count, 'leaf', 'leaves')}"


class TreeRun(CountedRun[TreeModel]):
    tells_last_digits = True  # a threshold can part 0.3 from 0.30000000000000004

    def __init__(self, learner: DecisionTree, problem: Problem) -> None:
        settings.check_rows(problem)
        super().__init__(problem)
        self.learner, self.prepared = learner, np.ascontiguousarray(self.prepared)
        width, leaves = self.prepared.shape[1], learner.max_leaf_nodes
        tries = settings.inputs_to_try(learner.max_features, width)
        depth = min(filter(None, (learner.max_depth, leaves and leaves - 1)), default=None)
        limits = Limits(depth, learner.min_samples_split, learner.min_samples_leaf, tries if tries < width else None)
        self.grower = Grower(self.prepared, criterion_named(learner.criterion, problem.class_count), limits)
        self.units = Units("step" if learner.ccp_alpha else "split")
        self._latest: TreeModel | None = None

    @lazy
    def schedule(self) -> Schedule:
        sample = self.grower.sample(self.problem.target[None], None)
        (grown,) = self.grower.grow(sample, tree_seeds(self.learner.random_state, 0, 1))
        return Schedule.of(grown, self.learner.max_leaf_nodes, self.learner.ccp_alpha)

    @property
    def limit(self) -> int:
        return len(self.schedule)

    def model(self, state: State) -> TreeModel:
        plan, model = self.schedule, self._latest
        if model is None or model.step != state.index:
            self._latest = model = TreeModel(
                schema=self.schema,
                status=state.status,
                grown=plan.grown,
                added=plan.added,
                removed=plan.removed,
                step=state.index,
            )
        return model

    def shown_node(self, state: State, focus: Mark | None) -> int:
        """The node that the user selected, if the tree has it now, or else the one that the step changed."""
        if focus and focus.kind == "node" and focus.key in self.model(state).tree.nodes:
            return int(np.asarray(focus.key))
        return self.schedule.node_of(state.index) if state.index else 0

    def explain(self, before: State | None, after: State, focus: Mark | None) -> Explanation:
        tree, node, criterion = self.model(after).tree, self.shown_node(after, focus), self.grower.criterion.name
        cut = self.schedule.cut_of(after.index)
        if cut and cut.node == node:
            return self._explain_cut(cut)
        if not tree.asks[node]:
            answer = arithmetic.answer(self.schema, tree.value[node])
            held = f"{'This' if after.index else 'No question is asked yet. One'} leaf holds {points(tree, node)}"
            lines = (
                *arithmetic.value_formulas(self.schema, tree, node),
                arithmetic.impurity_formula(tree, node, criterion),
            )
            return Explanation(
                f"{held} and predicts {answer}. {self._why_leaf(node)}".strip(), lines, (node_mark(node),)
            )
        yes, no = (f"{tree.weight[tree.left[node] + side]:,.0f}" for side in (0, 1))
        asked = f"“{arithmetic.question(self.schema, tree, node)}?”"
        among = " of the inputs drawn" * bool(self.grower.limits.tries)
        sentence = f"For these {points(tree, node)}, {asked} gains most{among}: yes for {yes}, no for {no}."
        if not tree.gain[node]:
            sentence = f"No question gains anything for these {points(tree, node)}, but later ones may: ask {asked}"
        return Explanation(sentence, arithmetic.split_formulas(tree, node, criterion), (node_mark(node),))

    def _why_leaf(self, node: int) -> str:
        plan, learner = self.schedule, self.learner
        tree = plan.grown
        if not tree.impurity[node]:
            return "They all agree, so there is nothing to split."
        if plan.added[node] <= len(plan):
            return "" if plan.removed[node] > len(plan) else "A split here does not outlast the pruning."
        if tree.depth[node] == learner.max_depth:
            return "It is at the depth limit."
        if tree.asks[node] or tree.depth[node] == self.grower.limits.depth:
            return "The tree has no more leaves to spend."
        if tree.weight[node] < max(learner.min_samples_split, 2 * learner.min_samples_leaf):
            return "It has too few points to split."
        return "No question parts them" + (
            " into leaves that are large enough." if learner.min_samples_leaf > 1 else "."
        )

    def _explain_cut(self, cut: Cut) -> Explanation:
        tree, mark = self.schedule.grown, node_mark(cut.node)
        as_leaf = Number(tree.weight[cut.node], mark) / tree.weight[0] * Number(tree.impurity[cut.node], mark)
        alpha = (Number(cut.leaf_cost, mark) - cut.branch_cost) / (Number(cut.leaves) - 1)
        share = f"share of points · {self.grower.criterion.name}"
        costs = (
            Formula("cost as a leaf", cut.leaf_cost, share, as_leaf, mark),
            Formula("cost as a branch", cut.branch_cost, remark=f"the same, added over its {cut.leaves:,} leaves"),
        )
        limit, rule = self.learner.ccp_alpha, "(leaf − branch) / (leaves − 1)"
        digits = digits_against(cut.alpha, limit)
        lines = (*compared(costs), Formula("α", cut.alpha, rule, alpha, mark, f"≤ {in_full(limit)}", digits=digits))
        asked = arithmetic.question(self.schema, tree, cut.node)
        return Explanation(f"The branch at “{asked}?” removes least impurity a leaf, so it is pruned.", lines, (mark,))

    def board_titles(self) -> Sequence[str]:
        name = self.grower.criterion.name
        return ["action", "question", "depth", "points", "yes", "no", name, f"{name} yes", f"{name} no", "gain", "α"]

    def board_row(self, before: State, after: State) -> Sequence[Cell]:
        tree, node, cut = self.schedule.grown, self.schedule.node_of(after.index), self.schedule.cut_of(after.index)
        family = [node, tree.left[node], tree.left[node] + 1]
        return [
            "prune" if cut else "split",
            arithmetic.question(self.schema, tree, node),
            float(tree.depth[node]),
            *tree.weight[family],
            *tree.impurity[family],
            tree.gain[node],
            cut.alpha if cut else "",
        ]

    def diagnose(self, state: State, curves: Curves) -> Iterator[Notice]:
        plan, learner, tree = self.schedule, self.learner, self.model(state).tree
        if not state.stopped:
            return
        if plan.cuts and plan.cuts[-1].node == 0:
            gentler = value_remedy("ccp_alpha", "α", plan.cuts[-1].alpha / 10)
            sentence = f"Pruning at α = {figure(learner.ccp_alpha)} removes every question."
            yield Notice("pruned away", sentence, (gentler,))
            return
        if len(tree) == 1 and tree.impurity[0] and len(self.problem) < 2 * learner.min_samples_leaf > 2:
            sentence = f"{points(tree, 0)} cannot fill two leaves of {learner.min_samples_leaf:,}, so nothing is asked."
            yield Notice("large leaves", sentence, (Remedy("Allow small leaves", {"min_samples_leaf": 1}),))
            return
        yield from advice.too_shallow(curves, self.problem.class_count, learner.max_depth, tree.height)
        if not plan.cuts:  # pruning raises the training loss again, so the curves' ends say nothing
            least = max(5, 2 * learner.min_samples_leaf)
            larger = Remedy(f"Keep {least} points a leaf", {"min_samples_leaf": least})
            # Deep enough to give each class a leaf or two.
            depth = max(min(tree.height // 3, 5), max(self.problem.class_count - 1, 1).bit_length() + 1)
            yield from overfitting(curves, *[advice.depth_remedy(depth)] * (depth < tree.height), larger)
        unlimited = self.grower.limits == Limits() and not plan.cuts and not learner.max_leaf_nodes
        mixed = tree.leaves[tree.impurity[tree.leaves] > 0]
        by_hand = len(self.problem) <= 50  # in a longer table such points are ordinary, and nobody expects 100%
        if unlimited and by_hand and self.problem.class_count and tree.weight[mixed].sum() > 0.05 * len(self.problem):
            count = f"{tree.weight[mixed].sum():,.0f}"
            yield Notice("twins", f"{count} points share their inputs with another class, so no question parts them.")
