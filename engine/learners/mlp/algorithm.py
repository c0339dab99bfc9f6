"""Backpropagation. For m training rows it lowers  J = mean loss + α·Σw²/2m + λ·Σ|w|/m,  where w is any weight.

With a row for each neuron and a column for each example of the batch:

forward    s = Wᵀ·a    next a = f(s)
output     δ = a − target,  or (a − target) ∘ f′(s) for the squared error; times the class weight q, if any
backward   ∂loss/∂W = a·(next δ)ᵀ    δ = f′(s) ∘ (W·next δ)
update     g = mean ∂loss/∂w + α·w/m,  which the optimiser turns into a change of w
L1         a soft threshold then moves w towards 0, but not past it; or else λ·sign(w)/m is a part of g

A bias is the weight of one more input that is always 1, so it is the last row of W. It has no penalty. The loss is
either the squared error ½·Σ(target − a)², or cross-entropy after the logistic function or softmax, whose slope cancels.
"""

import math
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ...arrays import Floats, Ints, IntVector, Matrix, OutMatrix, OutVector, Vector
from ...compiled import allocates_nothing, compiled
from ...optimizers.adam import adam_reach, adam_update, bias_corrections
from ...optimizers.descent import has_diverged
from ...optimizers.sgd import sgd_reach, sgd_update
from ...optimizers.soft_threshold import soft_threshold
from .activations import SINE, SOFTMAX, activate, softmax
from .products import LARGEST_LOOPED, weight_gradients, weighted_errors, weighted_sums


class Wiring(NamedTuple):
    """An architecture as the numbers that compiled code needs."""

    neurons: IntVector  # where each layer begins among the rows of s, a and δ; each ends with a row for the 1
    links: IntVector  # where each W begins among the parameters
    activations: IntVector  # of each hidden layer, and of the output
    squared_error: bool  # or else cross-entropy


class UpdateRule(NamedTuple):
    """The optimiser and the penalties."""

    adam: bool  # or else SGD
    rate: float
    momentum: float
    l2: Vector  # α/m for each weight, and 0 for each bias
    l1: Vector  # the same with λ
    l1_in_gradient: bool
    proximal: bool  # a soft threshold follows the step


@allocates_nothing
def backpropagate(
    wiring: Wiring,
    parameters: Floats,
    inputs: Floats,
    targets: Floats,
    q: Floats,
    batch: Ints,
    passes: Floats,
    gradient: Floats,
) -> None:
    """Fill `gradient` with that of the batch's summed loss, and `passes` with s, a, f′(s) and δ.

    Those four are flat: with n examples, neuron i's entry for example k is at i·n + k. `q` has each row's class weight.
    """
    neurons, links, activations, squared_error = wiring
    s, a, slope, delta = passes[0], passes[1], passes[2], passes[3]
    n, layers = len(batch), len(activations)
    for k in range(n):
        for i in range(inputs.shape[1]):
            a[i * n + k] = inputs[batch[k], i]

    # Forward.
    for layer in range(layers):
        W = parameters[links[layer] : links[layer + 1]]
        source, target = _ends(neurons, layer, n)
        for k in range(source.stop - n, source.stop):
            a[k] = 1.0  # the input of the biases
        weighted_sums(W, a[source], s[target], n)
        if activations[layer] == SOFTMAX:
            softmax(s[target], a[target], n)
        else:
            activate(activations[layer], s[target], a[target], slope[target])

    # The error of the output.
    for k in range(n):
        for j in range(targets.shape[1]):
            output = (neurons[layers] + j) * n + k
            delta[output] = q[batch[k]] * (a[output] - targets[batch[k], j])
            if squared_error:
                delta[output] *= slope[output]

    # Backward.
    for layer in range(layers - 1, -1, -1):
        source, target = _ends(neurons, layer, n)
        weight_gradients(a[source], delta[target], gradient[links[layer] : links[layer + 1]], n)
        if layer > 0:
            W = parameters[links[layer] : links[layer + 1]]
            errors, slopes = delta[source], slope[source]
            weighted_errors(W, delta[target], errors, n)
            for i in range(len(errors) - n):
                errors[i] *= slopes[i]


@allocates_nothing
def _ends(neurons: Ints, layer: int, n: int) -> tuple[slice, slice]:
    """The entries of the neurons that a layer of links comes from, with the 1, and of those that it goes to."""
    first, middle, end = neurons[layer], neurons[layer + 1], neurons[layer + 2] - 1
    return slice(first * n, middle * n), slice(middle * n, end * n)


@allocates_nothing
def update(rule: UpdateRule, w: Floats, g: Floats, memory: Floats, rows: int, t: int) -> None:
    """Step t of the optimiser, in place. g comes in as the gradient of the loss summed over a batch of `rows`."""
    adam, rate, momentum, l2, l1, l1_in_gradient, proximal = rule
    share = 1 / rows
    for i in range(len(w)):
        g[i] = g[i] * share + l2[i] * w[i]
    if l1_in_gradient:
        for i in range(len(w)):
            g[i] += l1[i] * np.sign(w[i])
    if adam:
        m, v, corrections = memory[0], memory[1], bias_corrections(t)
        for i in range(len(w)):
            w[i], m[i], v[i] = adam_update(w[i], g[i], m[i], v[i], corrections, rate)
        if proximal:
            for i in range(len(w)):
                w[i] = soft_threshold(w[i], l1[i] * adam_reach(v[i], corrections, rate))
    else:
        v = memory[0]
        for i in range(len(w)):
            w[i], v[i] = sgd_update(w[i], g[i], v[i], rate, momentum)
        if proximal:
            for i in range(len(w)):
                w[i] = soft_threshold(w[i], l1[i] * sgd_reach(rate, momentum))


def _plain_work(wiring: Wiring, batch_size: int, rows: int) -> float:
    """The work for so many rows. Infinity rules out plain Python, where it might round differently."""
    largest = max(end - start for start, end in pairwise(wiring.links.tolist()))
    if largest * batch_size > LARGEST_LOOPED or SINE in wiring.activations.tolist():
        return math.inf
    return float(3 * wiring.links[-1] + 30 * wiring.neurons[-1]) * rows


@compiled(work=lambda wiring, rule, inputs, targets, q, rows, sizes, *_: _plain_work(wiring, sizes.max(), len(rows)))
def train(
    wiring: Wiring,
    rule: UpdateRule,
    inputs: Matrix,
    targets: Matrix,
    q: Vector,
    rows: IntVector,
    batch_sizes: IntVector,
    steps_before: int,
    parameters: OutVector,
    memory: OutMatrix,
    passes: OutMatrix,
    gradient: OutVector,
) -> int:
    """Take a step for each batch of `rows`, in place. Returns how many steps came before one that diverged."""
    start = 0
    for step, size in enumerate(batch_sizes):
        backpropagate(wiring, parameters, inputs, targets, q, rows[start : start + size], passes, gradient)
        update(rule, parameters, gradient, memory, size, steps_before + step + 1)
        if has_diverged(parameters):
            return step
        start += size
    return len(batch_sizes)


@compiled(work=lambda wiring, parameters, inputs, *_: _plain_work(wiring, len(inputs), len(inputs)))
def backpropagate_rows(
    wiring: Wiring,
    parameters: Vector,
    inputs: Matrix,
    targets: Matrix,
    q: Vector,
    passes: OutMatrix,
    gradient: OutVector,
) -> None:
    """`backpropagate` for callers in Python, with all these rows as the batch."""
    backpropagate(wiring, parameters, inputs, targets, q, np.arange(len(inputs)), passes, gradient)
