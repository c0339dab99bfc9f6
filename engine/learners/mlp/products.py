"""The product of two matrices, for compiled loops."""

import numpy as np

from ...arrays import Floats

# Up to this many multiplications, a loop is quicker than a call to BLAS. Only the loop is sure to give the same bits in
# plain Python, because NumPy and compiled code use different builds of BLAS.
LARGEST_LOOPED = 512


def multiply(left: Floats, right: Floats, out: Floats) -> None:
    """out = left · right."""
    rows, inner = left.shape
    columns = right.shape[1]
    if rows * inner * columns > LARGEST_LOOPED:
        np.dot(left, right, out)
        return
    for i in range(rows):
        for j in range(columns):
            total = 0.0
            for k in range(inner):
                total += left[i, k] * right[k, j]
            out[i, j] = total
