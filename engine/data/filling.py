"""The value that stands in for a gap in a column."""

import numpy as np

from ..arrays import Floats
from .treatments import Gaps


def usual_value(column: Floats, kind: Gaps) -> float:
    """The median, the mean, or else the commonest value (the least, of equals). 0 if there are no values."""
    present = column[~np.isnan(column)]
    if not len(present):
        return 0.0
    if kind == "median":
        return float(medians(present[:, None])[0])
    if kind == "mean":
        return float(present.mean())
    values, counts = np.unique(present, return_counts=True)
    return float(values[counts.argmax()])


def medians(values: Floats) -> Floats:
    """The median of each column of a table with no gaps."""
    columns, middle = values.T.copy(), len(values) // 2
    columns.partition(middle)  # at one place, which is several times quicker than at two, as in `np.median`
    upper = columns[:, middle].copy()
    return upper if len(values) % 2 else (columns[:, :middle].max(axis=1) + upper) / 2
