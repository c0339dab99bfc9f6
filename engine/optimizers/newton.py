"""Newton's method. With the gradient g and the matrix H of second derivatives:

    H·d = −g        w ← w + t·d

The length t is 1, and is halved only while the step would raise the cost.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from ..pausing import pause_point
from .lbfgs import Objective

MOST_PARAMETERS = 500  # solving for d has no pause points
_MOST_HALVINGS = 30
_ROUNDING_ERROR = 1e-14  # of a cost


@dataclass(frozen=True, eq=False)
class NewtonMemory:
    """The cost and gradient at the present weights, and the step that led to them."""

    loss: float
    gradient: Floats
    direction: Floats | None = None
    length: float = 0.0  # 0 if nothing lower was found
    trials: tuple[tuple[float, float], ...] = ()  # (t, cost)
    solved: bool = True  # False where the cost had no curvature to go by, so that d is along −g


@dataclass(frozen=True)
class Newton:
    """Newton's method. It uses all rows at each step, and has no learning rate."""

    direction: Callable[[Floats, Floats], Floats]  # d, from the parameters and g

    def init(self, parameters: Floats, objective: Objective) -> NewtonMemory:
        return NewtonMemory(*objective(parameters))

    def update(self, parameters: Floats, memory: NewtonMemory, objective: Objective) -> tuple[Floats, NewtonMemory]:
        """The change to the parameters and the new memory."""
        g = memory.gradient
        downhill = -g * (1 + np.linalg.norm(parameters)) / (np.linalg.norm(g) or 1.0)
        for d, solved in (self.direction(parameters, g), True), (downhill, False):
            t, trials = 1.0, list[tuple[float, float]]()
            while np.isfinite(d).all() and len(trials) < _MOST_HALVINGS:
                pause_point()
                loss, gradient = objective(parameters + t * d)
                trials.append((t, loss if np.isfinite(loss) else np.inf))
                if loss <= memory.loss * (1 + _ROUNDING_ERROR):
                    return t * d, NewtonMemory(loss, gradient, d, t, tuple(trials), solved)
                t /= 2
        return 0 * g, NewtonMemory(memory.loss, g, 0 * g)


def newton_direction(hessian: Floats, gradient: Floats) -> Floats:
    """The d of H·d = −g, and the shortest if there are many. If there is none, its entries are not numbers."""
    sizes = np.sqrt(hessian.diagonal())
    sizes[sizes < 1e-150] = 1.0
    d = np.linalg.lstsq(hessian / sizes / sizes[:, None], -gradient / sizes, rcond=1e-14)[0] / sizes
    missed = np.linalg.norm((hessian @ d + gradient) / sizes)
    return d if missed <= np.linalg.norm(gradient / sizes) / 2 + 1e-15 else np.full(len(d), np.nan)
