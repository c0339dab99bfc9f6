"""L-BFGS (Nocedal and Wright, chapter 7).

The last few moves s and the changes y that they made to the gradient estimate the curvature. That turns
the gradient into a direction d, and a line search finds how far to go:  w ← w + t·d.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

from ..arrays import Floats
from ..pausing import pause_point

Objective = Callable[[Floats], tuple[float, Floats]]
Pair = tuple[Floats, Floats, float]  # s, y, 1 / (s·y)

REMEMBERED = 10
MOST_TRIALS = 40
ENOUGH_DECREASE = 1e-4
ENOUGH_FLATTENING = 0.9


@dataclass(frozen=True, eq=False)
class Curvature:
    """The memory of L-BFGS: the loss and gradient at the present weights, and the latest moves."""

    loss: float
    gradient: Floats
    pairs: tuple[Pair, ...] = ()
    # The search that led here.
    direction: Floats | None = None
    length: float = 0.0
    trials: tuple[tuple[float, float], ...] = ()  # (t, loss)


class LBFGS:
    """L-BFGS. It uses all rows at each step, and has no learning rate."""

    def init(self, parameters: Floats, objective: Objective) -> Curvature:
        return Curvature(*objective(parameters))

    def update(self, parameters: Floats, memory: Curvature, objective: Objective) -> tuple[Floats, Curvature]:
        """The change to the parameters and the new memory. Its `length` is 0 if nothing lower was found."""
        found = _search(parameters, memory, _direction(memory.gradient, memory.pairs), objective)
        if not found.length and memory.pairs:
            return self.update(parameters, replace(memory, pairs=()), objective)
        assert found.direction is not None
        s, y = found.length * found.direction, found.gradient - memory.gradient
        curvature = float(s.dot(y))
        if curvature > 1e-10 * float(y.dot(y)) and curvature > 1e-300:
            pairs = (*memory.pairs, (s, y, 1 / curvature))[-REMEMBERED:]
            found = Curvature(found.loss, found.gradient, pairs, found.direction, found.length, found.trials)
        return s, found


def _direction(gradient: Floats, pairs: tuple[Pair, ...]) -> Floats:
    """The two-loop recursion: −(inverse curvature) · gradient."""
    if not pairs:
        return -gradient / (math.sqrt(gradient @ gradient) or 1.0)
    direction = -gradient
    shares = []
    for s, y, rho in reversed(pairs):
        shares.append(rho * float(s.dot(direction)))
        direction -= shares[-1] * y
    _, y, rho = pairs[-1]
    direction /= rho * y.dot(y)
    for (s, y, rho), share in zip(pairs, reversed(shares), strict=True):
        direction += (share - rho * float(y.dot(direction))) * s
    return direction


def _search(parameters: Floats, here: Curvature, direction: Floats, objective: Objective) -> Curvature:
    """Double or halve t until the loss has fallen enough and the slope has flattened (Wolfe's conditions)."""
    slope = float(here.gradient.dot(direction))
    best = 0.0, here.loss, here.gradient
    trials: list[tuple[float, float]] = []
    low, high, t = 0.0, math.inf, 1.0
    while slope < 0 and len(trials) < MOST_TRIALS:
        pause_point()
        loss, gradient = objective(parameters + t * direction)
        trials.append((t, loss if math.isfinite(loss) else math.inf))
        if not loss < here.loss + ENOUGH_DECREASE * t * slope:
            high = t
        else:
            best = t, loss, gradient
            if gradient.dot(direction) >= ENOUGH_FLATTENING * slope:
                break
            low = t
        t = 2 * t if high == math.inf else (low + high) / 2 if low else high / 3
    length, loss, gradient = best
    return Curvature(loss, gradient, here.pairs, direction, length, tuple(trials))
