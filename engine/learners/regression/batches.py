"""Stochastic and mini-batch descent for least squares, as a plain compiled loop."""

from typing import NamedTuple

import numpy as np

from ...arrays import IntVector, Matrix, OutVector, Vector
from ...compiled import compiled
from ...optimizers.sgd import sgd_update
from ...optimizers.soft_threshold import soft_threshold


class BatchRule(NamedTuple):
    rate: float
    momentum: float
    l2: Vector  # for each weight, the slope of its penalty over its value
    thresholds: Vector  # for each weight, how far the L1 penalty pulls it towards 0 in a step
    runaway: float  # a sum of squared weights past this has diverged


@compiled(work=lambda inputs, targets, rows, *_: 2 * len(rows) * inputs.shape[1])
def descend(
    inputs: Matrix, targets: Vector, rows: IntVector, sizes: IntVector, w: OutVector, v: OutVector, rule: BatchRule
) -> int:
    """Take a step for each batch, whose `rows` come one after another. Returns how many it took before diverging."""
    g, new_w, new_v = np.empty(len(w)), np.empty(len(w)), np.empty(len(w))
    start = 0
    for step, size in enumerate(sizes):
        g[:] = 0.0
        for i in range(start, start + size):
            row, predicted = rows[i], 0.0
            for j in range(len(w)):
                predicted += inputs[row, j] * w[j]
            for j in range(len(w)):
                g[j] += (predicted - targets[row]) * inputs[row, j]
        start += size
        squares = 0.0
        for j in range(len(w)):
            moved, new_v[j] = sgd_update(w[j], g[j] / size + rule.l2[j] * w[j], v[j], rule.rate, rule.momentum)
            new_w[j] = soft_threshold(moved, rule.thresholds[j])
            squares += new_w[j] * new_w[j]
        if not squares < rule.runaway:
            return step
        for j in range(len(w)):
            w[j], v[j] = new_w[j], new_v[j]
    return len(sizes)
