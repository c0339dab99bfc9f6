"""The further targets of a regression that has several."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..arrays import Floats

MOST_TARGETS = 64


@dataclass(frozen=True, eq=False)
class OtherTargets:
    """The targets that are learned beside the data set's own `target`, which is the one that is drawn and scored."""

    names: tuple[str, ...]
    values: Floats  # shaped (rows, names)
    shown: int = 0  # the place of the data set's own target among them all

    def take(self, rows: Any) -> "OtherTargets":
        return replace(self, values=self.values[rows])

    def with_rows_added(self, count: int) -> "OtherTargets":
        """The new rows have the medians, for the user to type over."""
        usual = np.median(self.values, axis=0) if len(self.values) else np.zeros(len(self.names))
        return replace(self, values=np.vstack([self.values, np.tile(usual, (count, 1))]))
