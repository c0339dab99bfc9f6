"""The three matrix products of backpropagation, for compiled loops.

Each matrix is a flat vector, row after row, because making a 2-D view costs more than a small product does. W has a
row for each source neuron and a column for each target. The others have a row for each neuron and n columns.
"""

import numpy as np

from ...arrays import Floats
from ...compiled import allocates_nothing

# Up to this many multiplications, a loop is quicker than a call to BLAS. Only the loop is sure to give the same bits in
# plain Python, because NumPy and compiled code use different builds of BLAS.
LARGEST_LOOPED = 512
_NEITHER, _LEFT, _RIGHT = range(3)


@allocates_nothing
def weighted_sums(W: Floats, a: Floats, s: Floats, n: int) -> None:
    """s = Wᵀ·a"""
    sources, targets = len(a) // n, len(s) // n
    if len(W) * n > LARGEST_LOOPED:
        _blas(W, a, s, targets, sources, n, _LEFT)
        return
    for j in range(targets):
        for k in range(n):
            total = 0.0
            for i in range(sources):
                total += W[i * targets + j] * a[i * n + k]
            s[j * n + k] = total


@allocates_nothing
def weight_gradients(a: Floats, delta: Floats, dW: Floats, n: int) -> None:
    """dW = a·δᵀ"""
    sources, targets = len(a) // n, len(delta) // n
    if len(dW) * n > LARGEST_LOOPED:
        _blas(a, delta, dW, sources, n, targets, _RIGHT)
        return
    for i in range(sources):
        for j in range(targets):
            total = 0.0
            for k in range(n):
                total += a[i * n + k] * delta[j * n + k]
            dW[i * targets + j] = total


@allocates_nothing
def weighted_errors(W: Floats, delta: Floats, errors: Floats, n: int) -> None:
    """errors = W·δ"""
    sources, targets = len(errors) // n, len(delta) // n
    if len(W) * n > LARGEST_LOOPED:
        _blas(W, delta, errors, sources, targets, n, _NEITHER)
        return
    for i in range(sources):
        for k in range(n):
            total = 0.0
            for j in range(targets):
                total += W[i * targets + j] * delta[j * n + k]
            errors[i * n + k] = total


def _blas(left: Floats, right: Floats, out: Floats, rows: int, inner: int, columns: int, transposed: int) -> None:
    """out = left·right. `transposed` says which of the two is stored as its transpose."""
    product = out.reshape(rows, columns)
    if transposed == _LEFT:
        np.dot(left.reshape(inner, rows).T, right.reshape(inner, columns), product)
    elif transposed == _RIGHT:
        np.dot(left.reshape(rows, inner), right.reshape(columns, inner).T, product)
    else:
        np.dot(left.reshape(rows, inner), right.reshape(inner, columns), product)
