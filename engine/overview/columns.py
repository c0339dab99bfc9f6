"""The columns of a data set as the Data tab lists them: the targets, and then all the others, ticked or not."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from ..data.columns import Column, input_column, target_columns
from ..data.dataset import Dataset
from ..data.derivation import Logarithm
from ..data.matching import with_codes
from ..data.treatments import Treatment
from ..lazy import lazy
from ..pausing import chunks
from ..tables.sentences import are_sentences, words_of
from ..tables.typed_numbers import read_typed_number

Role = Literal["target", "input", "unused"]
_TEXTS_AT_ONCE = 200


@dataclass(frozen=True, eq=False)
class Listed:
    """A column, and what is done with it."""

    column: Column
    role: Role
    treatment: Treatment
    logarithm: Logarithm | None = None

    @property
    def name(self) -> str:
        return self.column.name

    @property
    def kind(self) -> str:
        if self.column.levels is None:
            return "dates" if self.column.is_date else "logarithm" if self.logarithm else "numbers"
        if self.treatment.words:
            return "word counts" if self.role == "input" else "sentences"
        return "classes" if self.role == "target" else "categories"

    @property
    def could_be_numbers(self) -> bool:
        """Whether it holds numbers, or its first labels read as numbers."""
        try:
            for label in (self.column.levels or ())[:_TEXTS_AT_ONCE]:
                read_typed_number(label)
        except ValueError:
            return False
        return True

    @lazy
    def plotted(self) -> Column:
        """What an axis shows for it: its logarithm if that is taken, and the lengths of sentences. Gaps stay gaps."""
        column, gaps = self.column, np.isnan(self.column.values)
        if self.logarithm:
            return Column(self.logarithm.name(self.name), np.where(gaps, np.nan, self.logarithm.apply(column.values)))
        if not self.treatment.words:
            return column
        texts = column.levels or ()
        lengths = [len(words_of(text)) for part in chunks(len(texts), _TEXTS_AT_ONCE) for text in texts[part]]
        return Column(f"words in {self.name}", with_codes(column.values, lengths))


def listed_targets(dataset: Dataset) -> list[Listed]:
    columns = [replace(each, values=each.values.astype(float)) for each in target_columns(dataset)]
    return [Listed(column, "target", Treatment()) for column in columns]


def listed_input(dataset: Dataset, position: int) -> Listed:
    inputs = dataset.inputs
    logarithm = Logarithm.fit(dataset.training_inputs(), position) if position in inputs.logged else None
    return Listed(input_column(inputs, position, dataset.dates), "input", inputs.treatment(position), logarithm)


def listed_unused(column: Column) -> Listed:
    rows = int((~np.isnan(column.values)).sum())
    return Listed(column, "unused", Treatment(words=are_sentences(column.name, column.levels or (), rows)))
