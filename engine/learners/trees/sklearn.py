"""The decision tree in scikit-learn."""

from ...core import roles
from ...core.equivalent import OTHER_DRAWS, TIED_SPLITS, Equivalent, class_weight_keyword, for_task, named
from .algorithm import TreeRun
from .settings import DecisionTree


@roles.sklearn_equivalent.register
def sklearn_equivalent(learner: DecisionTree, run: TreeRun) -> Equivalent:
    options = named(learner, "criterion", "max_depth", "random_state") | class_weight_keyword(run)
    options |= named(
        learner, min_samples_leaf=1, min_samples_split=2, max_leaf_nodes=None, ccp_alpha=0, max_features=None
    )
    notes = [TIED_SPLITS] if learner.max_features is None else [TIED_SPLITS, OTHER_DRAWS]
    if learner.criterion == "gain_ratio":
        options["criterion"] = "entropy"
        notes.append(
            "scikit-learn has no counterpart of gain ratio. This tree uses the gain in entropy, so it may differ."
        )
    if run.grower.labels.any():
        notes.append("scikit-learn has no counterpart of a branch for each label. This tree asks about one at a time.")
    return Equivalent(for_task("tree.DecisionTree", learner.task, **options), notes=notes)
