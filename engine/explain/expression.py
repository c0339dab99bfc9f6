"""Sums with the numbers put in. Build them with Python's operators: `Number(w) - rate * Number(g)`."""

import math
import operator
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import reduce
from typing import Literal, NamedTuple

from .notation import figure, rounded, superscript

MOST_TERMS = 6


class Mark(NamedTuple):
    """What a number stands for, so that pointing at one can light up the other.

    Shared kinds: "row" (its place in the data set), "weight" (its place in the parameters) and "curve"
    ("train" or "test"). A learner and its view may agree on others.
    """

    kind: str
    key: Hashable


TRAINING_CURVE = Mark("curve", "train")


class Token(NamedTuple):
    text: str
    role: Literal["symbol", "number", "operator", "result", "remark"]
    mark: Mark | None = None


class Terms(NamedTuple):
    """All the terms of a long sum, each made only when it is looked at."""

    count: int  # type: ignore[assignment]
    term: Callable[[int], "Expression"]


class Expression(ABC):
    binding = 4  # how tightly it holds together; looser parts need brackets
    __array_ufunc__ = None  # so that NumPy's numbers leave the arithmetic to us

    @abstractmethod
    def value(self, digits: int) -> float:
        """The result that a calculator gives from operands of this many digits."""

    @abstractmethod
    def tokens(self, digits: int, leading: bool = True) -> Iterator[Token]:
        """`leading` is false after an operator, where a negative number needs brackets."""

    @abstractmethod
    def size(self) -> float:
        """The scale of the numbers involved, against which rounding error is judged."""

    @abstractmethod
    def operands(self) -> list["Number"]:
        """From left to right."""

    def numbers(self) -> list[float]:
        return [float(operand.exact) for operand in self.operands()]

    def long_sums(self) -> list[Terms]:
        """The sums that are written with only their first few terms."""
        return [operand.terms for operand in self.operands() if operand.terms]

    def __add__(self, other: "Operand") -> "Expression":
        return Operation("+", self, _lift(other))

    def __radd__(self, other: float) -> "Expression":
        return _lift(other) + self

    def __sub__(self, other: "Operand") -> "Expression":
        return Operation("−", self, _lift(other))

    def __rsub__(self, other: float) -> "Expression":
        return _lift(other) - self

    def __mul__(self, other: "Operand") -> "Expression":
        return Operation("·", self, _lift(other))

    def __rmul__(self, other: float) -> "Expression":
        return _lift(other) * self

    def __truediv__(self, other: "Operand") -> "Expression":
        return Operation("/", self, _lift(other))

    def __rtruediv__(self, other: float) -> "Expression":
        return _lift(other) / self

    def __pow__(self, exponent: int) -> "Expression":
        return self if exponent == 1 else Power(self, exponent)


Operand = Expression | float


def _lift(operand: Operand) -> Expression:
    return operand if isinstance(operand, Expression) else Number(operand)


def _bracketed(part: Expression, digits: int, needed: bool, leading: bool) -> Iterator[Token]:
    if needed:
        yield Token("(", "operator")
    yield from part.tokens(digits, leading or needed)
    if needed:
        yield Token(")", "operator")


@dataclass(frozen=True)
class Number(Expression):
    exact: float
    mark: Mark | None = None
    remark: str = ""
    terms: Terms | None = field(default=None, compare=False, repr=False)  # of the sum whose end it stands for

    def value(self, digits: int) -> float:
        return rounded(float(self.exact), digits)

    def tokens(self, digits: int, leading: bool = True) -> Iterator[Token]:
        text = figure(self.exact, digits)
        yield Token(f"({text})" if self.exact < 0 and not leading else text, "number", self.mark)
        if self.remark:
            yield Token(f" [{self.remark}]", "remark")

    def size(self) -> float:
        return abs(float(self.exact))

    def operands(self) -> list["Number"]:
        return [self]


_OPERATIONS = {"+": operator.add, "−": operator.sub, "·": operator.mul, "/": operator.truediv}


@dataclass(frozen=True)
class Operation(Expression):
    sign: str
    left: Expression
    right: Expression

    @property
    def binding(self) -> int:  # type: ignore[override]
        return 1 if self.sign in "+−" else 2

    def value(self, digits: int) -> float:
        return self.apply(self.left.value(digits), self.right.value(digits))

    def apply(self, left: float, right: float) -> float:
        return _OPERATIONS[self.sign](left, right)

    def tokens(self, digits: int, leading: bool = True) -> Iterator[Token]:
        yield from _bracketed(self.left, digits, self.left.binding < self.binding, leading)
        yield Token(f" {self.sign} ", "operator")
        yield from _bracketed(self.right, digits, self.right.binding <= self.binding, False)

    def size(self) -> float:
        if self.sign == "/":
            return self.left.size() / (abs(self.right.value(17)) or 1.0)
        left, right = self.left.size(), self.right.size()
        return left * right if self.sign == "·" else left + right

    def operands(self) -> list[Number]:
        return self.left.operands() + self.right.operands()


@dataclass(frozen=True)
class Power(Expression):
    base: Expression
    exponent: int
    binding = 3

    def value(self, digits: int) -> float:
        return self.base.value(digits) ** self.exponent

    def tokens(self, digits: int, leading: bool = True) -> Iterator[Token]:
        yield from _bracketed(self.base, digits, self.base.binding <= self.binding, False)
        yield Token(superscript(self.exponent), "operator")

    def size(self) -> float:
        base = abs(self.base.value(17))
        return self.base.size() * base ** (self.exponent - 1) if self.exponent else 1.0

    def operands(self) -> list[Number]:
        return self.base.operands()


@dataclass(frozen=True)
class FunctionCall(Expression):
    name: str
    function: Callable[..., float]
    arguments: tuple[Expression, ...]

    def value(self, digits: int) -> float:
        return float(self.function(*(argument.value(digits) for argument in self.arguments)))

    def tokens(self, digits: int, leading: bool = True) -> Iterator[Token]:
        yield Token(f"{self.name}(", "operator")
        for position, argument in enumerate(self.arguments):
            if position:
                yield Token(", ", "operator")
            yield from argument.tokens(digits)
        yield Token(")", "operator")

    def size(self) -> float:
        if self.function is math.sqrt and (root := self.value(17)):  # it does not magnify its argument's error
            return self.arguments[0].size() / root
        return abs(self.value(17)) * max(1.0, *(argument.size() for argument in self.arguments))

    def operands(self) -> list[Number]:
        return [operand for argument in self.arguments for operand in argument.operands()]


def _function(name: str, function: Callable[..., float]) -> Callable[..., Expression]:
    return lambda *arguments: FunctionCall(name, function, tuple(map(_lift, arguments)))


log2 = _function("log₂", math.log2)
sqrt = _function("√", math.sqrt)
exp = _function("exp", lambda x: math.exp(min(x, 709.0)))
ln = _function("ln", math.log)
tanh = _function("tanh", math.tanh)
sin = _function("sin", math.sin)
cos = _function("cos", math.cos)
absolute = _function("abs", abs)
largest = _function("max", lambda *values: max(values))
smallest = _function("min", lambda *values: min(values))


def sum_of_rest(value: float, count: int, terms: Terms | None = None) -> Number:
    """One number that stands for the last `count` terms of a long sum. With all its `terms`, the reader can open it."""
    return Number(value, remark=f"sum of {count:,} more", terms=terms)


def total(terms: Iterable[Operand], most: int = MOST_TERMS) -> Expression:
    """The terms added up. Past `most`, the rest stand as one number."""
    parts = [_lift(term) for term in terms] or [Number(0.0)]
    if len(parts) > most:
        rest, whole = parts[most - 1 :], Terms(len(parts), parts.__getitem__)
        parts = [*parts[: most - 1], sum_of_rest(math.fsum(part.value(17) for part in rest), len(rest), whole)]
    return reduce(operator.add, parts)
