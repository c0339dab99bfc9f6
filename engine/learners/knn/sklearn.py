"""k-nearest neighbours in scikit-learn."""

from ...core import roles
from ...core.equivalent import Equivalent, for_task, named, scaled
from ...core.source import NUMPY, Call, Code
from ...data.tasks import CLASSIFICATION
from .algorithm import KNNRun
from .settings import KNN

BALANCED_KNN = Code(
    """class BalancedKNN(KNeighborsClassifier):
    def fit(self, X, y):
        self.class_weight_ = compute_class_weight("balanced", classes=np.unique(y), y=y)
        return super().fit(X, y)

    def predict_proba(self, X):
        votes = super().predict_proba(X) * self.class_weight_
        return votes / votes.sum(axis=1, keepdims=True)

    def predict(self, X):
        return self.classes_[self.predict_proba(X).argmax(axis=1)]""",
    (
        NUMPY,
        "from sklearn.neighbors import KNeighborsClassifier",
        "from sklearn.utils.class_weight import compute_class_weight",
    ),
)


@roles.sklearn_equivalent.register
def sklearn_equivalent(learner: KNN, run: KNNRun) -> Equivalent:
    options = {"n_neighbors": min(learner.n_neighbors, len(run.problem)), **named(learner, "weights", "metric")}
    notes = ["Of points that are equally far, scikit-learn may ask others than Fitscope."]
    if learner.task == CLASSIFICATION:
        notes.append("It gives a tied vote to the first class; Fitscope, to the class with the nearer neighbour.")
    if run.class_weights:
        notes.append("scikit-learn's kNN has no class weights, so BalancedKNN applies them to its votes.")
        return Equivalent(Call("BalancedKNN", **options), scaled(learner.standardize), notes, definition=BALANCED_KNN)
    return Equivalent(for_task("neighbors.KNeighbors", learner.task, **options), scaled(learner.standardize), notes)
