"""The working of a step of Newton's method: the curvatures, and the equations that give the step."""

from collections.abc import Callable, Sequence

import numpy as np

from ...arrays import Floats
from ...explain.expression import Expression, Mark
from ...explain.formula import Formula
from ...explain.notation import ROUNDING_ERROR, subscript
from ...explain.working import Block, Rule, Section
from ...optimizers.descent import DescentState
from .equations import Equations


def newton_sections(
    before: DescentState,
    after: DescentState,
    hessian: Floats,
    order: Sequence[int],
    rules: Sequence[Block],
    entry: Callable[[int, int], tuple[str, Expression]],
) -> list[Section]:
    """`rules` say what the entries of H are, and `entry` gives the rule and work of one, from two positions."""
    if not after.memory.solved:
        return [Section("Direction", ["J is too flat here for its curvature to say how far to go, so d is along −g."])]
    places, sizes = list(order), np.sqrt(hessian.diagonal())
    hessian = np.where(np.abs(hessian) <= ROUNDING_ERROR * sizes * sizes[:, None], 0.0, hessian)  # 0 by hand

    def worked(j: int, k: int) -> Formula:
        return Formula(f"H_({j},{k})", hessian[places[j], places[k]], *entry(places[j], places[k]))

    equations = Equations(
        [f"d{subscript(j)}" for j in range(len(places))],
        after.memory.direction[places],
        lambda j: hessian[places[j], places],
        worked,
        lambda j: Formula("−g", -before.memory.gradient[places[j]]),
        "−g",
        lambda j: Mark("weight", places[j]),
    )
    step = Rule("H · d = −g", "gives the step d to the bottom of a bowl with these slopes and curvatures")
    return [Section("Curvatures", [*rules, step, *equations.table()]), Section("Solving for d", equations.solving())]
