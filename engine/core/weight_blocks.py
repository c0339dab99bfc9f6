"""A run's weights laid out as the books do: a block for each layer, a row for each unit, a column for each input."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Ints

BIAS = "bias"


@dataclass(frozen=True, eq=False)
class WeightBlock:
    """The weights that feed one layer."""

    units: Sequence[str]
    inputs: Sequence[str]  # with the bias among them, if there is one
    positions: Ints  # of each weight among the run's parameters, shaped (units, inputs)

    @classmethod
    def of_matrix(cls, units: Sequence[str], inputs: Sequence[str], offset: int = 0) -> "WeightBlock":
        """For parameters that hold a matrix shaped (inputs, units), row by row, from `offset` on."""
        positions = offset + np.arange(len(inputs) * len(units)).reshape(len(inputs), len(units))
        return cls(units, inputs, positions.T)
