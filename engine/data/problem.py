"""The training rows as a learner receives them."""

from dataclasses import dataclass, replace
from typing import Any, NoReturn

import numpy as np

from ..arrays import Array, Flags, Floats, Ints
from ..errors import InputError
from .inputs import Inputs, as_inputs, check_labels, check_size, in_seconds, is_missing, unmasked
from .labels import sorted_labels, with_other_class

MOST_CLASSES = 1000


@dataclass(frozen=True, eq=False)
class Problem:
    inputs: Inputs
    target: Array  # positions in `classes`; for regression, values shaped (rows,) or (rows, targets)
    classes: Array | None  # the labels that occur, in order (of two, the later is positive); None for regression
    target_name: str
    rows: Ints  # each training row's place in the whole data set
    class_ids: Ints  # each class's place among the whole data set's classes, which decides its colour
    target_names: tuple[str, ...] = ()  # if there are several targets, and they have names

    def __post_init__(self) -> None:
        if not len(self.inputs):
            raise InputError("There are no training points yet.")
        if len(self.target) != len(self.inputs):
            raise InputError(f"There are {len(self.inputs)} rows of inputs but {len(self.target)} targets.")
        if self.classes is not None and len(self.classes) < 2:
            self.refuse_one_class()

    def refuse_one_class(self) -> NoReturn:
        assert self.classes is not None
        raise InputError(f"Every training point is in class {self.classes[self.target[0]]}. Add a second class.")

    @classmethod
    def of(cls, X: Any, y: Any, classify: bool) -> "Problem":
        inputs = as_inputs(X)
        if inputs is not X:
            check_labels(inputs)
            inputs = inputs.with_sentences_found()
        name = y.name if isinstance(getattr(y, "name", None), str) else "y"
        rows = np.arange(len(inputs))
        if not classify:
            names = tuple(map(str, getattr(y, "columns", ())))
            return cls(inputs, as_values(y), None, name, rows, np.arange(0), names if len(names) > 1 else ())
        classes, codes = as_labels(y)
        if len(codes) == 1:
            pair = with_other_class(label := classes.tolist()[0])
            classes, codes = _label_array(pair), np.array([pair.index(label)])
        measured = classes.dtype.kind == "f" and len(classes) > max(20, len(codes) / 2) and (classes % 1).any()
        if measured or len(classes) > MOST_CLASSES:
            problem = "they look like measurements" if measured else f"the limit is {MOST_CLASSES:,}"
            raise InputError(
                f"The targets make {len(classes):,} classes, and {problem}. "
                'To predict a number, use Regression or task="regression".'
            )
        return cls(inputs, codes, classes, name, rows, np.arange(len(classes)))

    def __len__(self) -> int:
        return len(self.inputs)

    def take(self, rows: Flags) -> "Problem":
        """Some of the rows, which must still hold every class."""
        return replace(self, inputs=self.inputs.take(rows), target=self.target[rows], rows=self.rows[rows])

    def with_positive(self, label: Any) -> "Problem":
        """With this one of two classes as the later, which weights and scores speak for."""
        classes = [] if self.classes is None else self.classes.tolist()
        if self.classes is None or len(classes) != 2:
            raise InputError("A positive class can be chosen only where there are two classes.")
        if label not in classes:
            raise InputError(f"The positive class must be {classes[0]!r} or {classes[1]!r}, not {label!r}.")
        if label == classes[1]:
            return self
        return replace(self, target=1 - self.target, classes=self.classes[[1, 0]], class_ids=self.class_ids[[1, 0]])

    @property
    def class_names(self) -> tuple[str, ...] | None:
        """The classes as text, as a data set holds them."""
        return None if self.classes is None else tuple(map(str, self.classes))

    @property
    def class_count(self) -> int:
        return len(self.class_ids)

    def one_hot(self) -> Floats:
        """Shaped (rows, classes): 1 for a row's class, 0 for the others."""
        return np.eye(self.class_count).take(self.target, axis=0)

    def unit_targets(self) -> Floats:
        """Targets for output units: one unit for two classes (1 is the later), else one a class."""
        return self.target[:, None].astype(float) if self.class_count == 2 else self.one_hot()


def as_values(y: Any) -> Floats:
    try:
        given = np.asarray(unmasked(y))
        values = in_seconds(given) if given.dtype.kind in "Mm" else given.astype(float)
    except (ValueError, TypeError):
        raise InputError("Regression needs a number as the target of every row.") from None
    if values.ndim not in (1, 2) or 0 in values.shape[1:]:
        raise InputError("The targets must be a list with one number, or one row of numbers, an example.")
    table = values if values.ndim == 2 else values[:, None]
    if np.isnan(table).any():
        raise InputError(f"The target is missing in row {np.argwhere(np.isnan(table))[0, 0] + 1}.")
    check_size(table, ["The target"] * table.shape[1])
    return values


def as_labels(y: Any) -> tuple[Array, Ints]:
    """The sorted distinct labels, as given, and each row's position among them."""
    labels = _label_array(unmasked(y))
    if labels.dtype.kind == "f" and not np.isfinite(labels).all():
        raise InputError(f"The class is missing or infinite in row {np.argmin(np.isfinite(labels)) + 1}.")
    if labels.dtype.kind not in "OU":
        return _distinct_numbers(labels)
    cells = labels.tolist()
    distinct = set(cells)
    if any(map(is_missing, distinct)):
        raise InputError(f"The class is missing in row {list(map(is_missing, cells)).index(True) + 1}.")
    try:
        ordered = sorted_labels(distinct) if all(isinstance(each, str) for each in distinct) else sorted(distinct)
    except TypeError:
        ordered = sorted(distinct, key=lambda label: (type(label).__name__, str(label)))
    position = {label: i for i, label in enumerate(ordered)}
    return np.fromiter(ordered, labels.dtype), np.array([position[cell] for cell in cells], dtype=int)


def _distinct_numbers(labels: Array) -> tuple[Array, Ints]:
    """Small whole numbers, the usual labels, are counted, which is several times quicker than sorting them."""
    if labels.dtype.kind == "i" and len(labels) and 0 <= labels.min() <= labels.max() <= MOST_CLASSES:
        present = np.bincount(labels) > 0
        return np.flatnonzero(present).astype(labels.dtype), (present.cumsum() - 1).take(labels)
    return np.unique(labels, return_inverse=True)


def _label_array(y: Any) -> Array:
    if isinstance(y, list | tuple):
        kinds = set(map(type, y))
        # NumPy would turn mixed labels into text, and tuples into rows.
        if (len(kinds) > 1 or kinds == {tuple}) and not any(isinstance(label, list) for label in y):
            return np.fromiter(y, object)
    try:
        labels = np.asarray(y)
    except ValueError:
        labels = np.empty(())
    if labels.ndim == 2 and labels.shape[1] == 1:
        return labels[:, 0]
    if labels.ndim != 1:
        raise InputError("The classes must be a list with one label a row.")
    return labels
