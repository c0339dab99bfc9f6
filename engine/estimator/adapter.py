"""The scikit-learn estimator that wraps any learner. It only checks and converts, as scikit-learn expects."""

from collections.abc import Mapping
from dataclasses import fields
from functools import cache
from inspect import Parameter, Signature, signature
from typing import Any, ClassVar, Self, get_args

import numpy as np
from scipy.sparse import issparse
from sklearn import utils
from sklearn.base import BaseEstimator
from sklearn.metrics import accuracy_score, r2_score
from sklearn.utils.metaestimators import available_if
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_array, check_is_fitted, column_or_1d

from ..arrays import Array, Floats
from ..core.habits import model_hint
from ..core.learner import Learner
from ..core.model import Model, ProbabilityModel
from ..data.preparation import MOST_CELLS
from ..data.tasks import CLASSIFICATION
from ..errors import InputError

# scikit-learn 1.6 renamed this keyword.
_FINITE = "ensure_all_finite" if "ensure_all_finite" in signature(check_array).parameters else "force_all_finite"


class Estimator(BaseEstimator):
    """A Fitscope learner as a scikit-learn estimator. After `fit`, `model_` is the Fitscope model."""

    learner_class: ClassVar[type[Learner[Any]]]

    @property
    def _classifies(self) -> bool:
        return getattr(self, "task", self.learner_class.tasks[0]) == CLASSIFICATION

    @property
    def _estimator_type(self) -> str:
        return "classifier" if self._classifies else "regressor"

    @property
    def _takes_several_targets(self) -> bool:
        return self.learner_class.several_targets and not self._classifies

    def to_learner(self) -> Learner[Any]:
        """The learner that has this estimator's parameters as its settings."""
        return self.learner_class(**self.get_params(deep=False))

    def fit(self, X: Any, y: Any) -> Self:
        """Learn from `X` and `y`, keep the model as `model_`, and return the estimator."""
        learner, rows = self.to_learner(), _checked_rows(X)
        if y is None:
            raise InputError(f"{type(self).__name__} requires y to be passed, but the target y is None.")
        if not self._takes_several_targets:
            flat = column_or_1d(y, warn=True)
            y = y if getattr(y, "ndim", None) == 1 else flat  # a series keeps its name
        if self._classifies:
            with np.errstate(invalid="ignore"):  # it casts to whole numbers before it refuses infinity
                check_classification_targets(y)
            classes = np.unique(y)
            if len(classes) == 1:
                raise InputError("y has only one class. Add a second class.")
        run = learner.begin(learner.problem(rows, y))
        last = run.finish()
        self.model_: Model = run.model(last)
        self.n_iter_ = max(run.epoch_of(last.index), 1)
        inputs = run.problem.inputs
        self.n_features_in_ = len(inputs.names)
        for stale in ("classes_", "feature_names_in_"):
            self.__dict__.pop(stale, None)
        if inputs.named:
            self.feature_names_in_ = np.array(inputs.names, dtype=object)
        if self._classifies:
            self.classes_ = classes
        return self

    def predict(self, X: Any) -> Array:
        """The predicted class or number for each row."""
        rows = self._new_rows(X)
        return self.model_.predict(rows)

    @available_if(lambda self: self._classifies and _gives_probabilities(self.learner_class))  # type: ignore[untyped-decorator]
    def predict_proba(self, X: Any) -> Floats:
        """Each row's probabilities, with a column for each of `classes_`."""
        rows = self._new_rows(X)
        return self._in_sorted_order(self.model_.outputs(self.model_.prepare(rows)))

    @available_if(lambda self: self._classifies and not _gives_probabilities(self.learner_class))  # type: ignore[untyped-decorator]
    def decision_function(self, X: Any) -> Floats:
        """Each row's score for each of `classes_`. With two classes, only the second's."""
        rows = self._new_rows(X)
        if len(self.classes_) > 2 and (own := getattr(self.model_, "decision_function", None)):
            return self._in_sorted_order(own(rows))
        scores = self._in_sorted_order(self.model_.outputs(self.model_.prepare(rows)))
        return scores[:, 1] if len(self.classes_) == 2 else scores

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """Accuracy for classes, and R² for numbers."""
        measure = accuracy_score if self._classifies else r2_score
        return float(measure(y, self.predict(X), sample_weight=sample_weight))

    def _new_rows(self, X: Any) -> Any:
        check_is_fitted(self)
        rows = _checked_rows(X)
        if isinstance(rows, np.ndarray) and rows.ndim == 2 and rows.shape[1] != self.n_features_in_:
            expected = f"{type(self).__name__} is expecting {self.n_features_in_} features as input"
            raise InputError(f"X has {rows.shape[1]} features, but {expected}.")
        return rows

    def _in_sorted_order(self, outputs: Floats) -> Floats:
        """scikit-learn's scores assume that classes are sorted by their characters, with "10" before "2"."""
        assert self.model_.classes is not None
        return outputs[:, np.argsort(self.model_.classes)]

    def __getattr__(self, name: str) -> Any:
        model = vars(self).get("model_")
        if model is not None and name != "feature_names_in_" and (hint := model_hint(model, name, "estimator.model_")):
            raise AttributeError(hint)
        return object.__getattribute__(self, name)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.estimator_type = self._estimator_type
        if self._classifies:
            tags.classifier_tags = utils.ClassifierTags()
        else:
            tags.regressor_tags = utils.RegressorTags()
        tags.target_tags.required = True
        tags.target_tags.multi_output = self._takes_several_targets
        tags.input_tags.allow_nan = tags.input_tags.sparse = tags.input_tags.string = True
        return tags

    def _more_tags(self) -> dict[str, Any]:
        """The same for scikit-learn 1.5."""
        kinds = ["2darray", "sparse", "string"]
        return {"requires_y": True, "multioutput": self._takes_several_targets, "allow_nan": True, "X_types": kinds}

    def __reduce__(self) -> tuple[Any, ...]:
        """The class is made on demand, so a pickle names the learner's class instead."""
        return _unpickled, (self.learner_class,), self.__getstate__()


@cache
def estimator_class(learner_class: Any) -> type[Estimator]:
    """scikit-learn reads an estimator's parameters from the signature of `__init__`, so each learner needs a class."""
    declared = {field.name: field.default for field in fields(learner_class)}
    defaults = {each.name: declared[each.name] for each in learner_class.settings()}

    def __init__(self: Estimator, **settings: Any) -> None:
        if unknown := settings.keys() - defaults.keys():
            raise TypeError(f"{learner_class.__name__} has no setting {min(unknown)!r}.")
        self.__dict__.update(defaults | settings)

    keywords = [Parameter(name, Parameter.KEYWORD_ONLY, default=value) for name, value in defaults.items()]
    __init__.__signature__ = Signature([Parameter("self", Parameter.POSITIONAL_OR_KEYWORD), *keywords])  # type: ignore[attr-defined]
    doc = f"{Estimator.__doc__}\n\nIts parameters are listed by help(fitscope.engine.{learner_class.__name__})."
    members = {"__init__": __init__, "__doc__": doc, "__module__": __name__, "learner_class": learner_class}
    return type(learner_class.__name__, (Estimator,), members)


def _unpickled(learner_class: Any) -> Estimator:
    return estimator_class(learner_class)()


def _gives_probabilities(learner_class: type[Learner[Any]]) -> bool:
    """Known before any fit, from the model that the class declares, as in `Learner[TreeModel]`."""
    bases = (base for each in learner_class.__mro__ for base in getattr(each, "__orig_bases__", ()))
    models = (model for base in bases for model in get_args(base))
    return any(isinstance(model, type) and issubclass(model, ProbabilityModel) for model in models)


def _checked_rows(X: Any) -> Any:
    """Named columns and lists of sentences stay as they are. Anything else must be a 2-D array, as in scikit-learn."""
    if issparse(X):
        if X.shape[0] * X.shape[-1] > MOST_CELLS:
            raise InputError(f"Sparse rows are made dense, and these would have more than {MOST_CELLS:,} cells.")
        X = X.toarray()
    if isinstance(X, Mapping) or hasattr(X, "columns"):
        return X
    rows = np.asanyarray(X)
    if rows.dtype.kind in "US":  # NumPy turns the numbers in a mixed list into text
        rows = np.asarray(X, dtype=object)
    if not (rows.ndim == 1 and any(isinstance(cell, str) for cell in rows)):
        check_array(rows, dtype=None, **{_FINITE: False})
    return rows
