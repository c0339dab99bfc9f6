"""AdaBoost in scikit-learn."""

from ....core import roles
from ....core.equivalent import TIED_SPLITS, Equivalent, named
from ....core.source import ByRelease, Call
from .algorithm import AdaBoostRun
from .settings import AdaBoost


@roles.sklearn_equivalent.register
def sklearn_equivalent(learner: AdaBoost, run: AdaBoostRun) -> Equivalent:
    tree = Call("tree.DecisionTreeClassifier", **named(learner, "max_depth", min_samples_leaf=1))
    samme = ByRelease((1, 6), before={"algorithm": "SAMME"})  # the only one since
    options = named(learner, "n_estimators", "learning_rate", "random_state")
    boost = Call("ensemble.AdaBoostClassifier", tree, samme, **options)
    notes = [
        TIED_SPLITS,
        "Its probabilities are a softmax of the shares of the vote, which Fitscope gives as they are.",
    ]
    if run.discrete:
        notes.append(
            "scikit-learn has only SAMME. It grows the same trees, and each α is twice that of the discrete form."
        )
    if learner.criterion == "error":
        notes.append("scikit-learn has no counterpart of trees that lower the weighted error. These use Gini instead.")
    return Equivalent(boost, notes=notes, weighs_rows=run.class_weights is not None)
