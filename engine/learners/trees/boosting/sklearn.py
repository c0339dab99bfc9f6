"""Gradient boosting in scikit-learn."""

from ....core import roles
from ....core.equivalent import OTHER_DRAWS, TIED_SPLITS, Equivalent, for_task, named
from .algorithm import BoostingRun
from .settings import GradientBoosting


@roles.sklearn_equivalent.register
def sklearn_equivalent(learner: GradientBoosting, run: BoostingRun) -> Equivalent:
    options = named(learner, "n_estimators", "max_depth", "learning_rate", "random_state")
    options |= named(learner, subsample=1, min_samples_leaf=1, min_samples_split=2)
    notes = [TIED_SPLITS, OTHER_DRAWS] if learner.subsample < 1 else [TIED_SPLITS]
    estimator = for_task("ensemble.GradientBoosting", learner.task, **options)
    return Equivalent(estimator, notes=notes, weighs_rows=run.class_weights is not None)
