"""The shape of a data set's training rows, which is all that decides the settings that suit it."""

from dataclasses import dataclass

import numpy as np

from .dataset import Dataset


@dataclass(frozen=True)
class Shape:
    rows: int
    width: int  # a text input counts once for each of its labels
    classes: int  # 0 for regression
    is_one_number: bool
    targets: int = 1

    @classmethod
    def of(cls, dataset: Dataset) -> "Shape":
        training, inputs = ~dataset.is_test, dataset.inputs
        width = sum(
            1 if levels is None else len(np.unique(column[training]))
            for column, levels in zip(inputs.values.T, inputs.levels, strict=True)
        )
        classes = 0 if dataset.classes is None else len(np.unique(dataset.target[training])) or len(dataset.classes)
        return cls(int(training.sum()), width, classes, inputs.is_one_number, len(dataset.target_names))
