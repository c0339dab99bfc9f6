"""New examples to predict, as the document holds them, and edits to them."""

from dataclasses import dataclass, replace
from math import isnan

import numpy as np

from ..tables import Options, Spelling, read_pasted, write_csv
from ..tables.cells import as_text
from .columns import input_columns, with_cell
from .dataset import Dataset
from .inputs import Inputs
from .original import Original


@dataclass(frozen=True, eq=False)
class Examples:
    inputs: Inputs
    original: Original | None = None  # the table that they came from, with its ids and other columns
    notes: tuple[str, ...] = ()
    set_aside: tuple["Examples", ...] = ()  # for data with other inputs, until that data comes back

    @classmethod
    def none_for(cls, dataset: Dataset) -> "Examples":
        return cls(dataset.inputs.take(np.arange(0)))

    def suit(self, dataset: Dataset) -> bool:
        return _same_columns(self.inputs, dataset.inputs)

    def kept_for(self, dataset: Dataset) -> "Examples | None":
        """These, or those set aside, if any have the data's inputs."""
        return next((each for each in (self, *self.set_aside) if each.suit(dataset)), None)

    def in_place_of(self, old: "Examples") -> "Examples":
        """Only the old rows with the same inputs are replaced. The others are set aside."""
        earlier = (replace(old, set_aside=()), *old.set_aside)
        return replace(self, set_aside=tuple(each for each in earlier if not _same_columns(each.inputs, self.inputs)))

    def with_usual_row(self, dataset: Dataset) -> "Examples":
        usual, known = dataset.usual_row.copy(), list(self.inputs.levels)
        for position, column in enumerate(input_columns(dataset.inputs, dataset.dates)):
            if column.levels:
                usual[position], known[position] = replace(column, levels=known[position]).read(
                    column.spell(usual[position])
                )
        inputs = replace(self.inputs, values=np.vstack([self.inputs.values, usual]), levels=tuple(known))
        return Examples(inputs, self.original and self.original.with_rows_added(1))

    def with_typed(self, row: int, position: int, text: str, dataset: Dataset, answers: Options) -> "Examples":
        """Raises `AmbiguityError` if the text conflicts with the training table's unit. Try again with `answers`."""
        name = self.inputs.names[position]
        if (unit := dataset.unit(name)) and text.strip():
            text = _in_unit(name, text, unit, answers)
        inputs = with_cell(self.inputs, row, position, text, dataset.dates)
        return replace(self, inputs=inputs, original=self.original and self.original.with_cells_edited(row, name))


def _same_columns(one: Inputs, other: Inputs) -> bool:
    return one.names == other.names and list(map(bool, one.levels)) == list(map(bool, other.levels))


def _in_unit(name: str, text: str, unit: str, answers: Options) -> str:
    """The text as a bare number in the training table's unit, or unchanged if it is not a number."""
    like = {name: Spelling(kind="number", unit=unit)}
    options: Options = {"header": True, "footer": False, "separator": ",", "like": like}
    table = read_pasted(write_csv({name: [text, "0"], f"not {name}": [1, 2]}), **(options | answers))
    value = float(next(iter(table.columns.values()))[0])
    return text if isnan(value) else as_text(value)
