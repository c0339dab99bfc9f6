"""Names the common slips, by working a formula out again with each of them in it."""

import math
from collections.abc import Iterator
from dataclasses import replace

from ..explain.expression import Expression, FunctionCall, Number, Operation
from .results import Result, rounding_of, same, worked_with


def slip_in(result: Result, answer: float, rate: float | None) -> str:
    """What went wrong, or nothing if it is none of the usual things."""
    work = result.formula.work
    for value, message in _slips(work, rate) if work else ():
        if math.isfinite(value) and abs(answer - value) <= result.tolerance + 2 * rounding_of(value):
            return message
    return ""


def _slips(work: Expression, rate: float | None) -> Iterator[tuple[float, str]]:
    operands = work.numbers()
    yield -worked_with(work, operands), "The size is right, but the sign is flipped."
    for at, operand in enumerate(operands):
        # An update begins with the old weight, which may equal the rate by chance.
        if rate and at and same(operand, rate):
            yield worked_with(work, [*operands[:at], 1, *operands[at + 1 :]]), "You left out the learning rate."
    for changed, message in _changes(work):
        yield worked_with(changed, changed.numbers()), message


def _changes(work: Expression) -> Iterator[tuple[Expression, str]]:
    if isinstance(work, Operation):
        if work.sign in "+−":
            yield replace(work, sign="+" if work.sign == "−" else "−"), "The sign of one term is flipped."
        yield from ((replace(work, left=left), message) for left, message in _changes(work.left))
        yield from ((replace(work, right=right), message) for right, message in _changes(work.right))
    elif isinstance(work, FunctionCall) and work.name == "√":
        yield work.arguments[0], "You left out the square root."
    elif isinstance(work, FunctionCall) and work.name == "exp":
        yield replace(work, arguments=(Number(0) - work.arguments[0],)), "The sign of the exponent is flipped."
