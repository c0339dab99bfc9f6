"""The formulas of the sigmoid and the softmax, with the numbers filled in."""

import numpy as np

from ..arrays import Floats
from ..explain.expression import Number, exp, total
from ..explain.formula import Formula, compared
from ..picking import leading
from .heads import probabilities

_MOST_CLASSES = 12


def explain_probabilities(sums: Floats, names: list[str]) -> list[Formula]:
    """The formulas that turn sums into probabilities. There is one sum for two classes, or else one per class."""
    shares = probabilities(sums[None])[0]
    if len(sums) == 1:
        return compared([Formula(f"P({names[1]})", shares[1], "1 / (1 + exp(−s))", 1 / (1 + exp(-sums[0])))], 0.5)
    shifted = sums - sums.max()
    powers = np.exp(shifted)
    lines = [Formula("Z", powers.sum(), "Σ exp(s − largest s)", total(exp(s) for s in shifted))]
    for k in np.sort(leading(shares, _MOST_CLASSES)):
        work = exp(Number(sums[k]) - sums.max()) / powers.sum()
        lines.append(Formula(f"P({names[k]})", shares[k], work=work))
    return [lines[0], *compared(lines[1:])]
