"""A decision tree (CART). In each node, over every input and every threshold between two of its values:

    gain = impurity − (share yes · impurity yes + share no · impurity no)

The question that gains most is asked, and both sides are split in turn. Then the weakest branch is pruned while

    α = (its cost as a leaf − its cost as a branch) / (its leaves − 1) ≤ ccp_alpha

In a multiway tree (ID3), an input of labels has a branch for each label, and the gain takes off every branch's share.
With gain ratio (C4.5), each input's best gain is divided by −Σ share · log₂ share, and the largest ratio is asked.
With class weights, every share counts a row q times. The limits on a node's size still count rows.

A leaf predicts the class shares, or the mean, of its training rows. `search.py` finds a node's question, `growing.py`
repeats that for every node, and `step_order.py` prunes. The run grows the tree once, and each step shows one change.
"""

from ...core import roles
from ...core.run import CountedRun, Start, State, Units
from ...data.problem import Problem
from ...lazy import lazy
from .candidates import NodeSearch
from .draws import tree_seeds
from .growing import Grower, rules_for
from .model import TreeModel
from .settings import DecisionTree, check_rows, inputs_to_try
from .step_order import StepOrder


class TreeRun(CountedRun[TreeModel]):
    tells_last_digits = True  # a threshold can part 0.3 from 0.30000000000000004

    def __init__(self, learner: DecisionTree, problem: Problem) -> None:
        check_rows(problem)
        super().__init__(problem, class_weight=learner.class_weight)
        self.learner = learner
        labels = (
            [len(levels or ()) for levels in self.schema.preparation.levels] if learner.splits == "multiway" else []
        )
        width, depth = len(labels) or self.prepared.shape[1], learner.max_depth
        if learner.max_leaf_nodes:  # a tree with n leaves is at most n − 1 deep
            depth = min(depth or learner.max_leaf_nodes, learner.max_leaf_nodes - 1)
        tries = inputs_to_try(learner.max_features, width)
        rules = rules_for(
            learner.criterion, depth, learner.min_samples_split, learner.min_samples_leaf, tries if tries < width else 0
        )
        self.grower = Grower(self.prepared, problem.class_count, rules, labels)
        if self.class_weights:
            self.grower.row_weights = self.class_weight_by_row
        self.units = Units("step" if learner.ccp_alpha else "split")
        self._seed = tree_seeds(learner.random_state, 1)[0] if rules.max_features else 0
        self._latest: TreeModel | None = None

    @lazy
    def order(self) -> StepOrder:
        """The grown tree, and what each step changes in it."""
        grown = self.grower.grow(self.problem.target, seed=self._seed)
        return StepOrder.of(grown, self.learner.max_leaf_nodes, self.learner.ccp_alpha)

    def search_at(self, node: int) -> NodeSearch:
        """The questions that a node of the grown tree chose from."""
        sample = self.grower.sample(self.problem.target)
        return NodeSearch(self.grower, sample, self.prepared, self.order.grown, node, self._seed)

    @property
    def limit(self) -> int:
        return len(self.order)

    def forget_models(self) -> None:
        self._latest = None

    def model(self, state: State) -> TreeModel:
        order, model = self.order, self._latest
        if model is None or model.step != state.index:
            self._latest = model = TreeModel(
                schema=self.schema,
                status=state.status,
                grown=order.grown,
                added=order.added,
                removed=order.removed,
                step=state.index,
            )
        return model


@roles.begin.register
def _begin(learner: DecisionTree, problem: Problem, start: Start | None) -> TreeRun:
    return TreeRun(learner, problem)
