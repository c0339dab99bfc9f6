"""How a learner describes its counterpart in scikit-learn, and the parts that several descriptions share."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ..arrays import Array
from ..data.preparation import Preparation
from ..data.tasks import CLASSIFICATION
from .class_weights import BALANCED
from .run import Run
from .source import NUMPY, Call, Code

SCALER = Call("preprocessing.StandardScaler")
TIED_SPLITS = "Where two questions gain equally, scikit-learn picks one at random and Fitscope takes the first."
OTHER_DRAWS = "The same seed draws other random numbers in scikit-learn, so its model is alike but not the same."


@dataclass(frozen=True)
class Equivalent:
    """The scikit-learn estimator and preprocessing steps that come closest to a learner."""

    estimator: Call
    steps: Sequence[Call] = ()  # between the filled, encoded inputs and the estimator
    notes: Sequence[str] = ()  # where scikit-learn has no equivalent or will differ
    fit_keywords: Mapping[str, Any] = field(default_factory=dict)
    numbers_levels: bool = False  # it takes a category as one column of level numbers, with −1 for an unseen level
    number_steps: Sequence[Call] = ()  # for the numbers alone, where there are categories too
    definition: Code | None = None  # what must come before the estimator, such as a class that scikit-learn lacks
    weighs_rows: bool = False  # its `fit` gets balanced class weights, as `sample_weight`
    weighs_rows_since: tuple[int, int] | None = None  # the release of scikit-learn that this needs, if above 1.5


def for_task(stem: str, task: str, /, *arguments: Any, **keywords: Any) -> Call:
    """`tree.DecisionTree` becomes `tree.DecisionTreeClassifier` or `tree.DecisionTreeRegressor`."""
    return Call(stem + ("Classifier" if task == CLASSIFICATION else "Regressor"), *arguments, **keywords)


def named(learner: Any, *names: str, **unless: Any) -> dict[str, Any]:
    """Keywords for the settings that have the same name in scikit-learn.

    Those in `unless` are left out when they have the value given there, which is scikit-learn's default.
    """
    changed = [name for name, default in unless.items() if getattr(learner, name) != default]
    return {name: getattr(learner, name) for name in (*names, *changed)}


def class_weight_keyword(run: Run[Any, Any]) -> dict[str, str]:
    """For an estimator that has `class_weight`. Empty if the run has no class weights."""
    return {"class_weight": BALANCED} if run.class_weights else {}


def scaled(standardize: bool) -> list[Call]:
    return [SCALER] if standardize else []


def with_scaled_target(estimator: Call) -> Call:
    return Call("compose.TransformedTargetRegressor", estimator, transformer=SCALER)


def polynomial(degree: int, standardize: bool) -> list[Call]:
    """The steps that standardise the inputs, multiply them together, and standardise each product."""
    products = Call("preprocessing.PolynomialFeatures", degree, include_bias=False)
    return scaled(standardize) + ([products, *scaled(standardize)] if degree > 1 else [])


def column_order(preparation: Preparation) -> list[int]:
    """The prepared columns as the script has them: numbers, then each category's sorted levels, then words."""
    keys = [(each.is_word, each.level is not None, each.source, each.level or "") for each in preparation.features]
    return sorted(range(len(keys)), key=keys.__getitem__)


def usable_labels(classes: Array) -> Array | None:
    """The classes as scikit-learn can take them, or None if they must become text."""
    labels = [label.item() if isinstance(label, np.generic) else label for label in classes]
    kinds = set(map(type, labels))
    whole = kinds <= {bool, int, float} and all(abs(label) < 2**63 and label % 1 == 0 for label in labels)
    return np.array(labels, dtype=object) if kinds == {str} or (whole and classes.dtype.kind not in "Mm") else None


def class_order(classes: Array | None) -> list[int]:
    """The classes as the script has them: scikit-learn sorts text by its characters, whatever it means."""
    if classes is None:
        return []
    labels = usable_labels(classes)
    keys = [str(label) for label in classes] if labels is None else labels.tolist()
    return sorted(range(len(keys)), key=keys.__getitem__)


def extra_inputs(extras: Sequence[str]) -> list[Call]:
    sources = {
        "squares": "z**2",
        "product": "*(z[:, i] * z[:, j] for i, j in zip(*np.triu_indices(z.shape[1], 1)))",
        "sines": "np.sin(np.pi * z)",
    }
    columns = ", ".join(source for extra, source in sources.items() if extra in extras)
    extend = Code(f"lambda z: np.column_stack([z, {columns}])", (NUMPY,))
    return [Call("preprocessing.FunctionTransformer", extend, validate=True)] if extras else []
