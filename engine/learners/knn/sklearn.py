"""k-nearest neighbours in scikit-learn."""

from ...core import roles
from ...core.equivalent import Equivalent, for_task, named, scaled
from ...data.tasks import CLASSIFICATION
from .algorithm import KNNRun
from .settings import KNN


@roles.sklearn_equivalent.register
def equivalent(learner: KNN, run: KNNRun) -> Equivalent:
    options = {"n_neighbors": min(learner.n_neighbors, len(run.problem)), **named(learner, "weights", "metric")}
    notes = ["Of points that are equally far, scikit-learn may ask others than Fitscope."]
    if learner.task == CLASSIFICATION:
        notes.append("It gives a tied vote to the first class; Fitscope, to the class with the nearer neighbour.")
    return Equivalent(for_task("neighbors.KNeighbors", learner.task, **options), scaled(learner.standardize), notes)
