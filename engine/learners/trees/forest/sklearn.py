"""A random forest in scikit-learn."""

from ....core import roles
from ....core.equivalent import OTHER_DRAWS, Equivalent, class_weight_keyword, for_task, named
from .algorithm import ForestRun
from .settings import RandomForest


@roles.sklearn_equivalent.register
def sklearn_equivalent(learner: RandomForest, run: ForestRun) -> Equivalent:
    options = named(learner, "n_estimators", "criterion", "max_depth", "random_state") | class_weight_keyword(run)
    options |= named(learner, min_samples_leaf=1, min_samples_split=2, max_features="auto", bootstrap=True)
    if learner.oob_score:
        options["oob_score"] = True
    return Equivalent(for_task("ensemble.RandomForest", learner.task, **options), notes=[OTHER_DRAWS])
