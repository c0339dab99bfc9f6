"""Logistic regression with an L1 penalty. Coordinate descent moves one weight at a time:

    g = mean((p − y)·x)        h = mean(x²)/4        w ← S(h·w − g, λ₁/m) / (h + λ₂/m)

As p·(1 − p) is never above ¼, J bends by no more than h along that weight, and so every step lowers it.
With class weights, each row counts q times in both means.
"""

import math
from dataclasses import dataclass

import numpy as np

from ...arrays import Flags, Floats, Ints, Matrix, OutVector, Vector
from ...compiled import compiled
from ...core.heads import Head, log_sum_exp
from ...lazy import lazy
from ...optimizers.coordinates import CoordinateDescent, lasso_minimum
from ...optimizers.soft_threshold import soft_threshold
from ...pausing import chunks, pause_point

_CELLS_AT_ONCE = 400_000
_MOST_NEWTON_STEPS = 100
_FEWEST_JOINING = 25  # weights that may leave 0 in one Newton step


@compiled(work=lambda columns, *_: 4 * columns.size)
def _move_weights(
    columns: Matrix,
    y: Vector,
    q: Vector,
    others: Vector,
    scores: OutVector,
    w: OutVector,
    h: Vector,
    l1: Vector,
    l2: Vector,
) -> None:
    """Move some of one unit's weights, and its scores with them. Its probability is sigmoid(score − others)."""
    errors, moved = np.empty(len(y)), True
    for j in range(len(w)):
        if moved:
            for i in range(len(y)):
                errors[i] = q[i] * (1 / (1 + math.exp(min(others[i] - scores[i], 700.0))) - y[i])
        g = 0.0
        for i in range(len(y)):
            g += errors[i] * columns[j, i]
        g /= len(y)
        new = soft_threshold(h[j] * w[j] - g, l1[j]) / (h[j] + l2[j]) if h[j] + l2[j] > 0 else 0.0
        moved = new != w[j]
        if moved:
            for i in range(len(y)):
                scores[i] += (new - w[j]) * columns[j, i]
            w[j] = new


@dataclass(frozen=True, eq=False)
class LogisticCoordinates(CoordinateDescent):
    """A sweep takes a unit at a time. Its memory is (scores,), shaped (units, rows)."""

    inputs: Floats
    targets: Floats
    q: Floats  # each row's class weight
    l1: Floats  # λ₁/m for each term, and 0 for the bias
    l2: Floats

    @lazy
    def order(self) -> list[int]:  # type: ignore[override]
        return np.arange(len(self.l1) * self.targets.shape[1]).reshape(len(self.l1), -1).T.ravel().tolist()

    @lazy
    def curvatures(self) -> Floats:
        """Each term's h."""
        weighted = self.inputs if (self.q == 1).all() else self.q[:, None] * self.inputs
        return np.einsum("ij,ij->j", weighted, self.inputs) / (4 * len(self.inputs))

    def init(self, parameters: Floats) -> tuple[Floats]:
        return (parameters.reshape(len(self.l1), -1).T @ self.inputs.T,)

    def update(self, parameters: Floats, memory: tuple[Floats], first: int, count: int) -> tuple[Floats, tuple[Floats]]:
        terms, end = len(self.l1), first + count
        weights, scores = parameters.reshape(terms, -1).T.copy(), memory[0].copy()
        for unit in range(first // terms, -(-end // terms)):
            others: Floats = np.zeros(len(self.inputs))
            if len(scores) > 1:
                others = log_sum_exp(np.delete(scores, unit, axis=0))
            start, stop = max(first - unit * terms, 0), min(end - unit * terms, terms)
            for part in chunks(stop - start, _CELLS_AT_ONCE // len(self.inputs)):
                some = slice(start + part.start, start + part.stop)
                rule = self.curvatures[some], self.l1[some], self.l2[some]
                columns, y = self.inputs.T[some], self.targets[:, unit]
                _move_weights(columns, y, self.q, others, scores[unit], weights[unit, some], *rule)
            pause_point()
        return weights.T.ravel(), (scores,)


def data_hessian(inputs: Floats, shares: Floats, q: Floats, terms: Ints, units: Ints) -> Floats:
    """The second derivatives of the cross-entropy among some weights, each given by its term and its unit.

    An entry is mean(q·p·(1 − p)·x·x′) within a unit, and mean(−q·p·p′·x·x′) between two, for class weights q.
    """
    hessian, same_unit = np.zeros((len(terms), len(terms))), units == units[:, None]
    for rows in chunks(len(inputs), max(20_000_000 // (len(terms) ** 2 + 100), 16)):
        x, p = inputs[rows].T[terms], shares[rows].T
        if len(p) == 1:
            x *= np.sqrt(q[rows] * p * (1 - p))
            hessian += x @ x.T
        else:
            x *= np.sqrt(q[rows])
            weighted = x * p[units]
            hessian += np.where(same_unit, (weighted * (1 - p[units])) @ x.T, -(weighted @ weighted.T))
    return hessian / len(inputs)


def penalised_minimum(
    inputs: Floats, targets: Floats, head: Head, l1: Floats, l2: Floats, start: Floats, tol: float = 1e-9
) -> Floats:
    """The matrix of weights with the lowest J, by Newton's method with a lasso solved at each step.

    `l1` and `l2` are columns of each term's λ/m. `tol` is the last move's size, in scores.
    """

    def cost(weights: Floats) -> tuple[float, Floats]:
        scores = (weights.T @ inputs.T).T
        return head.mean_loss(scores, targets) + float((l1 * np.abs(weights) + l2 * weights**2 / 2).sum()), scores

    w, (lowest, scores) = start, cost(start)
    q = head.weighted(np.ones(len(inputs)), targets)
    for _ in range(_MOST_NEWTON_STEPS):
        pause_point()
        shares = head.predict(scores)
        g = inputs.T @ head.weighted(shares - targets, targets) / len(inputs) + l2 * w
        # Weights that are 0, and whose slope the penalty outweighs, stay out of the step.
        on = (w != 0) | (l1 == 0)
        excess = np.where(on, 0.0, np.abs(g) - l1)
        joining = min(max(int(on.sum()), _FEWEST_JOINING), excess.size)
        terms, units = np.nonzero(on | ((excess > 0) & (excess >= np.sort(excess, axis=None)[-joining])))
        hessian = data_hessian(inputs, shares, q, terms, units)
        hessian += np.diag(l2[terms, 0] + 1e-10 * hessian.diagonal() + 1e-30)
        old, d = w[terms, units], np.zeros(w.shape)
        d[terms, units] = lasso_minimum(hessian, hessian @ old - g[terms, units], l1[terms, 0], old) - old
        for _ in range(60):
            loss, new_scores = cost(w + d)
            if loss <= lowest * (1 + 1e-14):
                break
            d /= 2
        else:
            break
        moved = new_scores - scores
        if moved.shape[1] > 1:
            moved -= moved[:, :1]  # softmax ignores what all scores share
        w, lowest, scores = w + d, loss, new_scores
        if np.abs(moved).max() ** 2 <= tol or lowest < 1e-12:  # each step squares the error
            break
    return centred(w, (l1 == 0) & (l2 == 0))


def centred(weights: Floats, free: Flags) -> Floats:
    """Softmax ignores a number added to a term's weight in every class. Make those of `free` terms add up to 0."""
    return weights - free * weights.mean(axis=1, keepdims=True) if weights.shape[1] > 1 else weights
