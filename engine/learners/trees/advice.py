"""What can go wrong with a decision tree. The ensembles share the advice on depth."""

from collections.abc import Iterator

from ...core import roles
from ...core.curves import Curves
from ...core.diagnosis import overfitting, value_remedy
from ...core.run import State
from ...explain.notation import figure, percent
from ...explain.notice import Notice, Remedy
from .algorithm import TreeRun
from .formulas import points
from .growing import rules_for

_POOR_SCORE = 0.75


def depth_remedy(depth: int) -> Remedy:
    return Remedy(f"Use depth {depth}", {"max_depth": depth})


def too_shallow(curves: Curves, classes: int, depth: int | None, reached: int) -> Iterator[Notice]:
    """Growth stopped at the depth limit while even the training rows are badly fitted."""
    score = curves.train_score[-1]
    if reached == depth and score < _POOR_SCORE:
        fit = f"only {percent(score)} of the training points are right" if classes else f"R² is only {figure(score, 2)}"
        sentence = f"Depth {depth} allows too few questions for this pattern: {fit}."
        yield Notice("shallow", sentence, (depth_remedy(min(max(2 * reached, reached + 3), 10_000)),), suspected=True)


@roles.diagnose.register
def _diagnose(run: TreeRun, state: State, curves: Curves) -> Iterator[Notice]:
    pruned, learner, tree = run.order.pruned, run.learner, run.model(state).tree
    if not state.stopped:
        return
    if pruned and pruned[-1].node == 0:
        gentler = value_remedy("ccp_alpha", "α", pruned[-1].alpha / 10)
        sentence = f"Pruning at α = {figure(learner.ccp_alpha)} removes every question."
        yield Notice("pruned away", sentence, (gentler,))
        return
    leaves_too_large = learner.min_samples_leaf > 1 and len(run.problem) < 2 * learner.min_samples_leaf
    if len(tree) == 1 and tree.impurity[0] and leaves_too_large:
        sentence = f"{points(tree, 0)} cannot fill two leaves of {learner.min_samples_leaf:,}, so nothing is asked."
        yield Notice("large leaves", sentence, (Remedy("Allow small leaves", {"min_samples_leaf": 1}),))
        return
    yield from too_shallow(curves, run.problem.class_count, learner.max_depth, tree.height)
    if not pruned:  # pruning raises the training loss again, so the curves' ends say nothing
        least = max(5, 2 * learner.min_samples_leaf)
        larger = Remedy(f"Keep {least} points a leaf", {"min_samples_leaf": least})
        # Deep enough to give each class a leaf or two.
        depth = max(min(tree.height // 3, 5), max(run.problem.class_count - 1, 1).bit_length() + 1)
        shallower = [depth_remedy(depth)] if depth < tree.height else []
        yield from overfitting(curves, *shallower, larger)
    unlimited = run.grower.rules == rules_for(learner.criterion, None, 2, 1) and not pruned
    mixed = tree.leaves[tree.impurity[tree.leaves] > 0]
    small = len(run.problem) <= 50  # in a longer table such points are ordinary, and nobody expects 100%
    if unlimited and small and run.problem.class_count and tree.sizes[mixed].sum() > 0.05 * len(run.problem):
        count = f"{tree.sizes[mixed].sum():,.0f}"
        yield Notice("twins", f"{count} points share their inputs with another class, so no question parts them.")
