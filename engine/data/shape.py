"""The shape of a data set's training rows, which is all that decides the settings that suit it."""

from dataclasses import dataclass

import numpy as np

from .dataset import Dataset


@dataclass(frozen=True)
class Shape:
    rows: int
    width: int  # a text input counts once for each of its labels, or for each word of its vocabulary
    classes: int  # 0 for regression
    is_one_number: bool
    targets: int = 1
    are_word_counts: bool = False

    @classmethod
    def of(cls, dataset: Dataset) -> "Shape":
        training, inputs = ~dataset.is_test, dataset.inputs
        width = sum(
            1 if levels is None else len(np.unique(inputs.values[training, position]))
            for position, levels in enumerate(inputs.levels)
            if position not in inputs.sentences
        )
        if inputs.sentences:
            width += len(dataset.word_components.derivation.word_names)
        classes = 0 if dataset.classes is None else len(np.unique(dataset.target[training])) or len(dataset.classes)
        rows, targets = int(training.sum()), len(dataset.target_names)
        return cls(rows, width, classes, inputs.is_one_number, targets, inputs.are_word_counts)
