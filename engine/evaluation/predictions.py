"""A model's answers for some rows, beside the true ones. Every score is worked out from these."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..arrays import Array, Floats, Ints
from ..core.model import Model, ProbabilityModel
from ..data.dataset import Dataset


@dataclass(frozen=True, eq=False)
class Predictions:
    actual: Array  # positions in `classes`, or values
    predicted: Array
    outputs: Floats  # a column for each of `class_ids`, or one of values
    class_ids: Ints  # the classes that the model knows
    classes: tuple[str, ...] | None = None
    positive: int | None = None  # the position in `classes` of the positive one of two
    are_probabilities: bool = False

    @classmethod
    def of(cls, dataset: Dataset, actual: Array, outputs: Floats, class_ids: Ints, model: Model) -> "Predictions":
        """From a model's outputs for rows of this data set."""
        if dataset.classes is None:
            return cls(actual, outputs[:, 0], outputs, class_ids)
        predicted, are_probabilities = class_ids[model.schema.decide(outputs)], isinstance(model, ProbabilityModel)
        return cls(actual, predicted, outputs, class_ids, dataset.classes, dataset.positive_class, are_probabilities)

    def __len__(self) -> int:
        return len(self.actual)

    def take(self, rows: Any) -> "Predictions":
        return replace(self, actual=self.actual[rows], predicted=self.predicted[rows], outputs=self.outputs[rows])

    @property
    def target(self) -> Ints:
        """The column of `outputs` for each row's true class, or −1 if the model never saw that class."""
        return output_columns(self.class_ids, len(self.classes or ())).take(self.actual)

    def outputs_for_every_class(self) -> Floats:
        """A column for each of `classes`. One that the model never saw gets less than any other."""
        outputs = np.full((len(self), len(self.classes or ())), 0.0 if self.are_probabilities else -np.inf)
        outputs[:, self.class_ids] = self.outputs
        return outputs


def output_columns(class_ids: Ints, class_count: int) -> Ints:
    """For each of a data set's classes: its column among the outputs of a model that knows `class_ids`, or −1."""
    columns = np.full(class_count, -1)
    columns[class_ids] = np.arange(len(class_ids))
    return columns


def joined(parts: Sequence[Predictions]) -> Predictions:
    """The predictions for several folds, as one set."""
    outputs = np.concatenate([part.outputs_for_every_class() if part.classes else part.outputs for part in parts])
    return replace(
        parts[0],
        actual=np.concatenate([part.actual for part in parts]),
        predicted=np.concatenate([part.predicted for part in parts]),
        outputs=outputs,
        class_ids=np.arange(len(parts[0].classes or ())),
    )


def baseline_predictions(dataset: Dataset, actual: Array) -> Predictions:
    """The answers of a model that ignores the inputs: the mean of the training rows, or their commonest class.

    Its probabilities are the classes' shares of the training rows.
    """
    learned = dataset.target[~dataset.is_test]
    if dataset.classes is None:
        means = np.full(len(actual), learned.mean())
        return Predictions(actual, means, means[:, None], np.arange(0))
    shares = np.bincount(learned, minlength=len(dataset.classes)) / len(learned)
    outputs, commonest = np.broadcast_to(shares, (len(actual), len(shares))), np.full(len(actual), shares.argmax())
    class_ids = np.arange(len(shares))
    return Predictions(actual, commonest, outputs, class_ids, dataset.classes, dataset.positive_class, True)


def commonest_class(dataset: Dataset) -> str:
    """Among the training rows, of which there must be some."""
    assert dataset.classes is not None
    return dataset.classes[np.bincount(dataset.target[~dataset.is_test]).argmax()]


def baseline_in_words(dataset: Dataset) -> str:
    """Such as "always answering no"."""
    return f"always answering {'the mean' if dataset.classes is None else commonest_class(dataset)}"
