"""Names for the kinds of array that the engine passes around."""

from typing import Annotated, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.integer[Any]]
Flags = NDArray[np.bool_]
Array = NDArray[Any]


class Layout(NamedTuple):
    """What a compiled function needs to know of an array. Its rows always lie one after another in memory."""

    dtype: type
    dimensions: int
    written: bool = False


# The arrays that a compiled function only reads. Other layouts and types of number are converted for it.
Vector = Annotated[Floats, Layout(np.float64, 1)]
Matrix = Annotated[Floats, Layout(np.float64, 2)]
IntVector = Annotated[Ints, Layout(np.int64, 1)]
IntMatrix = Annotated[Ints, Layout(np.int64, 2)]
# The arrays that it writes. They must have exactly this layout.
OutVector = Annotated[Floats, Layout(np.float64, 1, written=True)]
OutMatrix = Annotated[Floats, Layout(np.float64, 2, written=True)]
OutIntVector = Annotated[Ints, Layout(np.int64, 1, written=True)]
OutIntMatrix = Annotated[Ints, Layout(np.int64, 2, written=True)]
OutFlagVector = Annotated[Flags, Layout(np.bool_, 1, written=True)]
