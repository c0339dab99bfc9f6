"""Long sums, written with their first few terms."""

from collections.abc import Callable, Sequence
from functools import reduce
from operator import mul
from typing import SupportsFloat

from ..arrays import Floats
from .expression import MOST_TERMS, Expression, Mark, Number, Terms, sum_of_rest, total

Marker = Callable[[int], Mark | None]
MOST_GAPS = 4  # terms of a distance


def _unmarked(_position: int) -> None:
    return None


def shortened(
    count: int, most: int, term: Callable[[int], Expression], rest: Callable[[int], SupportsFloat]
) -> list[Expression]:
    """`count` terms. Past `most`, the last is one number, `rest(i)`, for all those from position i on."""
    if count <= most:
        return [term(i) for i in range(count)]
    return [*map(term, range(most - 1)), sum_of_rest(float(rest(most - 1)), count - most + 1, Terms(count, term))]


def summed(values: Floats, mark: Marker = _unmarked, most: int = MOST_TERMS) -> Expression:
    """Σ values."""
    return total(shortened(len(values), most, lambda i: Number(values[i], mark(i)), lambda i: values[i:].sum()), most)


def products(
    left: Floats, right: Floats, mark_left: Marker = _unmarked, mark_right: Marker = _unmarked, most: int = MOST_TERMS
) -> Expression:
    """Σ left·right."""

    def product(i: int) -> Expression:
        return Number(left[i], mark_left(i)) * Number(right[i], mark_right(i))

    return total(shortened(len(left), most, product, lambda i: left[i:] @ right[i:]), most)


def products_of(factors: Sequence[Floats], mark: Marker = _unmarked, most: int = MOST_TERMS) -> Expression:
    """Σ of the product of any number of factors. All the factors of a term have its mark."""

    def product(i: int) -> Expression:
        return reduce(mul, [Number(factor[i], mark(i)) for factor in factors])

    def rest(i: int) -> float:
        return float(reduce(mul, [factor[i:] for factor in factors]).sum())

    return total(shortened(len(factors[0]), most, product, rest), most)


def squared_gaps(a: Floats, b: Floats, mark: Mark | None) -> Expression:
    """Σ (a − b)²."""
    gaps = a - b
    return total(
        shortened(len(a), MOST_GAPS, lambda i: (Number(a[i], mark) - b[i]) ** 2, lambda i: gaps[i:] @ gaps[i:])
    )
