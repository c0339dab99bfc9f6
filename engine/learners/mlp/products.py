"""The three matrix products of backpropagation, for compiled loops.

Each matrix is a flat vector, row after row, because making a 2-D view costs more than a small product does. W has a
row for each source neuron and a column for each target. The others have a row for each neuron and n columns.
"""

import numpy as np

from ...arrays import Floats

# Up to this many multiplications, a loop is quicker than a call to BLAS. Only the loop is sure to give the same bits in
# plain Python, because NumPy and compiled code use different builds of BLAS.
LARGEST_LOOPED = 512


def weighted_sums(W: Floats, a: Floats, s: Floats, n: int) -> None:
    """s = Wᵀ·a"""
    sources, targets = len(a) // n, len(s) // n
    if len(W) * n > LARGEST_LOOPED:
        np.dot(W.reshape(sources, targets).T, a.reshape(sources, n), s.reshape(targets, n))
        return
    for j in range(targets):
        for k in range(n):
            total = 0.0
            for i in range(sources):
                total += W[i * targets + j] * a[i * n + k]
            s[j * n + k] = total


def weight_gradients(a: Floats, delta: Floats, dW: Floats, n: int) -> None:
    """dW = a·δᵀ"""
    sources, targets = len(a) // n, len(delta) // n
    if len(dW) * n > LARGEST_LOOPED:
        np.dot(a.reshape(sources, n), delta.reshape(targets, n).T, dW.reshape(sources, targets))
        return
    for i in range(sources):
        for j in range(targets):
            total = 0.0
            for k in range(n):
                total += a[i * n + k] * delta[j * n + k]
            dW[i * targets + j] = total


def weighted_errors(W: Floats, delta: Floats, errors: Floats, n: int) -> None:
    """errors = W·δ"""
    sources, targets = len(errors) // n, len(delta) // n
    if len(W) * n > LARGEST_LOOPED:
        np.dot(W.reshape(sources, targets), delta.reshape(targets, n), errors.reshape(sources, n))
        return
    for i in range(sources):
        for k in range(n):
            total = 0.0
            for j in range(targets):
                total += W[i * targets + j] * delta[j * n + k]
            errors[i * n + k] = total
