"""How each activation f and its slope f′ are written, in symbols and with the numbers put in."""

import math
from collections.abc import Callable
from typing import NamedTuple

from ....explain.expression import Expression, FunctionCall, Number, cos, exp, largest, sin, tanh
from ..activations import GELU_CUBIC, GELU_GAIN, LEAK, gelu


class Written(NamedTuple):
    """In the rules, {s} stands for the net input's symbol and {a} for the value's."""

    rule: str
    work: Callable[[Number], Expression]
    slope_rule: str  # empty if the slope is always 1
    # The factors of the slope, from s, a and the slope itself.
    slope_factors: Callable[[Number, Number, float], list[Expression]]
    slope_remark: str = ""

    def slope_of(self, s: str, a: str) -> str:
        squared = f"({a})²" if a.endswith("⁾") else f"{a}²"
        return self.slope_rule.replace("{a}²", "{squared}").format(s=s, a=a, squared=squared)


def _gelu_slope(s: Number, a: Number, slope: float) -> list[Expression]:
    u = tanh(GELU_GAIN * (s + GELU_CUBIC * s**3))
    return [0.5 * (1 + u + s * (1 - u**2) * GELU_GAIN * (1 + 3 * Number(GELU_CUBIC) * s**2))]


WRITTEN = {
    "tanh": Written("tanh({s})", tanh, "(1 − {a}²)", lambda s, a, slope: [1 - a**2]),
    "logistic": Written(
        "1 / (1 + exp(−{s}))",
        lambda s: 1 / (1 + exp(Number(0 - s.exact, s.mark))),
        "{a} · (1 − {a})",
        lambda s, a, slope: [a, 1 - a],
    ),
    "relu": Written(
        "max(0, {s})",
        lambda s: largest(0, s),
        "f′({s})",
        lambda s, a, slope: [Number(slope)],
        "f′(s) is 1 if s is above 0, and else 0",
    ),
    "leaky_relu": Written(
        f"max({{s}}, {LEAK} · {{s}})",
        lambda s: largest(s, LEAK * s),
        "f′({s})",
        lambda s, a, slope: [Number(slope)],
        f"f′(s) is 1 if s is above 0, and else {LEAK}",
    ),
    "identity": Written("{s}", lambda s: s, "", lambda s, a, slope: []),
    "sine": Written("sin({s})", sin, "cos({s})", lambda s, a, slope: [cos(s)]),
    "gelu": Written(
        f"0.5 · {{s}} · (1 + tanh(√(2 / π) · ({{s}} + {GELU_CUBIC} · ({{s}})³)))",
        lambda s: FunctionCall("gelu", gelu, (s,)),
        "f′({s})",
        _gelu_slope,
        "f′ is the derivative of gelu",
    ),
}


def minus_ln(argument: Expression) -> Expression:
    return FunctionCall("−ln", lambda x: -math.log(x), (argument,))
