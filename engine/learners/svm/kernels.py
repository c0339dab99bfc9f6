"""Kernels K(a, b), and the weighted sums Σ β·K(vector, x) that an SVM's score is made of."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ...arrays import Floats, Ints
from ...data.grid import Grid
from ...explain.expression import Expression, Mark, Number, exp
from ...explain.sums import products, squared_gaps
from ...pausing import chunks

CELLS_AT_ONCE = 120_000  # kernel values that stay in the processor's cache
_LEAST_EXPONENT = -345.0  # below it products are subnormal, which is very slow

Columns = Callable[[Floats], Floats]
RowWriter = Callable[[Ints | slice, Floats], object]


@dataclass(frozen=True, eq=False)
class Kernel(ABC):
    @abstractmethod
    def against(self, points: Floats) -> Columns:
        """A function from rows shaped (…, inputs) to K shaped (…, len(points))."""

    def among(self, points: Floats) -> RowWriter:
        """A function that writes some rows of the points' own kernel matrix into an array.

        Each row is a product of its own, so its last bits do not depend on which rows are computed with it.
        """
        columns = self.against(points)
        return lambda chosen, out: np.copyto(out, columns(points[chosen, None])[:, 0])

    @abstractmethod
    def diagonal(self, points: Floats) -> Floats:
        """K(x, x) for each point."""

    @abstractmethod
    def worked(self, a: Floats, b: Floats, mark: Mark | None) -> tuple[str, Expression]:
        """The rule, and K(a, b) with the numbers put in."""

    def sums(self, vectors: Floats, coefficients: Floats, points: Floats) -> Floats:
        """Σ β·K(vector, x) at each point. Coefficients shaped (machines, vectors) give a row a machine."""
        columns = self.against(vectors)
        size = CELLS_AT_ONCE // (len(vectors) * (1 + points.shape[1] // 64) + 1)
        parts = [coefficients @ columns(points[rows]).T for rows in chunks(len(points), max(size, 8))]
        return np.concatenate(parts, axis=-1)

    def grid_sums(self, vectors: Floats, coefficients: Floats, grid: Grid) -> Floats:
        """The same over a grid, for one machine."""
        bands = chunks(len(grid.ys), CELLS_AT_ONCE // (len(grid.xs) * len(grid.origin)))
        return np.concatenate([self.sums(vectors, coefficients, grid.rows(band)) for band in bands]).reshape(grid.shape)


@dataclass(frozen=True, eq=False)
class Linear(Kernel):
    """K = a·b. Where the points are measured from changes only the bias, so far ones are measured from nearby."""

    origin: Floats

    @classmethod
    def suiting(cls, points: Floats) -> "Linear":
        far = np.abs(points[0]) > 1000 * np.ptp(points, axis=0)
        return cls(np.where(far, points[0], 0.0))

    def against(self, points: Floats) -> Columns:
        columns = np.ascontiguousarray((points - self.origin).T)
        return lambda rows: (rows - self.origin) @ columns

    def diagonal(self, points: Floats) -> Floats:
        return ((points - self.origin) ** 2).sum(axis=1)

    def worked(self, a: Floats, b: Floats, mark: Mark | None) -> tuple[str, Expression]:
        rule = "(x − first point) · (x′ − first point)" if self.origin.any() else "x · x′"
        return rule, products(a - self.origin, b - self.origin, lambda _: mark, most=4)

    def normal(self, vectors: Floats, coefficients: Floats) -> Floats:
        """w = Σ β·vector."""
        return coefficients @ (vectors - self.origin)

    def sums(self, vectors: Floats, coefficients: Floats, points: Floats) -> Floats:
        return self.normal(vectors, coefficients) @ (points - self.origin).T

    def grid_sums(self, vectors: Floats, coefficients: Floats, grid: Grid) -> Floats:
        w = self.normal(vectors, coefficients)
        start = grid.origin - self.origin
        across, up = start + grid.xs[:, None] * grid.across, grid.ys[:, None] * grid.up
        # Subtracting the origin before weighting keeps the digits of far points.
        lift = self.origin * (grid.across == 0) * (grid.up != 0)
        return ((up - lift) @ w)[:, None] + (across + lift) @ w


@dataclass(frozen=True, eq=False)
class Polynomial(Kernel):
    """K = (γ·a·b + c)^degree."""

    gamma: float
    constant: float
    degree: int

    @property
    def largest_base(self) -> float:
        """Beyond it, sums of powers could overflow."""
        return 1e150 ** (1 / self.degree)

    def _raised(self, dots: Floats) -> Floats:
        base = np.minimum(np.maximum(self.gamma * dots + self.constant, -self.largest_base), self.largest_base)
        result = base
        for _ in range(self.degree - 1):  # many times quicker than `**`
            result = result * base
        return result

    def against(self, points: Floats) -> Columns:
        columns = np.ascontiguousarray(points.T)
        return lambda rows: self._raised(rows @ columns)

    def diagonal(self, points: Floats) -> Floats:
        return self._raised((points**2).sum(axis=1))

    def worked(self, a: Floats, b: Floats, mark: Mark | None) -> tuple[str, Expression]:
        base = Number(self.gamma) * products(a, b, lambda _: mark, most=4) + self.constant
        return "(γ · x · x′ + c)ᵈ", base**self.degree

    def grid_sums(self, vectors: Floats, coefficients: Floats, grid: Grid) -> Floats:
        """By the binomial theorem: (p + q·y)^d = Σ C(d, k)·p^(d − k)·q^k·y^k, where only p depends on x."""
        total = np.zeros((self.degree + 1, len(grid.xs)))
        with np.errstate(over="ignore", invalid="ignore"):
            for rows in chunks(len(vectors), CELLS_AT_ONCE // len(grid.xs)):
                scaled = self.gamma * vectors[rows]
                p = (scaled @ grid.origin + self.constant)[:, None] + np.outer(scaled @ grid.across, grid.xs)
                q, power = scaled @ grid.up, np.ones_like(p)
                for k in range(self.degree, -1, -1):
                    total[k] += math.comb(self.degree, k) * (coefficients[rows] * q**k) @ power
                    power *= p
            sums = np.vander(grid.ys, self.degree + 1, increasing=True) @ total
        return sums if np.isfinite(sums).all() else super().grid_sums(vectors, coefficients, grid)


def _exp_in_place(exponents: Floats) -> Floats:
    if exponents.size and exponents.min() < 2 * _LEAST_EXPONENT:  # looking is much quicker than raising them
        np.maximum(exponents, 2 * _LEAST_EXPONENT, out=exponents)
    return np.exp(exponents, out=exponents)


@dataclass(frozen=True, eq=False)
class Radial(Kernel):
    """K = exp(−γ·‖a − b‖²)."""

    gamma: float

    def _factors(self, points: Floats) -> tuple[Columns, Floats] | None:
        """−γ·‖a − b‖² = γ·(2a·b − ‖b‖² − ‖a‖²) as a matrix product: a function for the a's, and a matrix for the b's.

        None if the points are so far apart that their small distances would be lost among the large squares.
        """
        centre = points.mean(axis=0) if len(points) else 0.0
        centred = points - centre
        squares = (centred**2).sum(axis=1)
        if float(squares.max(initial=0.0)) * self.gamma > 1e3:
            return None

        def extend(rows: Floats) -> Floats:
            extended = np.ones((*rows.shape[:-1], rows.shape[-1] + 2))
            offsets = np.subtract(rows, centre, out=extended[..., :-2])
            extended[..., -1] = np.vecdot(offsets, offsets)
            return extended

        return extend, np.vstack([2 * self.gamma * centred.T, -self.gamma * squares, np.full(len(points), -self.gamma)])

    def against(self, points: Floats) -> Columns:
        if factors := self._factors(points):
            extend, columns = factors
            return lambda rows: _exp_in_place(extend(rows) @ columns)
        from scipy.spatial.distance import cdist

        def values(rows: Floats) -> Floats:
            squares = cdist(rows.reshape(-1, points.shape[1]), points, "sqeuclidean")
            exponents = -self.gamma * np.minimum(squares, -2 * _LEAST_EXPONENT / self.gamma)
            return np.exp(exponents).reshape(*rows.shape[:-1], len(points))

        return values

    def among(self, points: Floats) -> RowWriter:
        """The same values with less work for each row, as the solver mostly asks for one at a time."""
        if not (factors := self._factors(points)):
            return super().among(points)
        extended, columns = factors[0](points)[:, None], factors[1]
        return lambda chosen, out: _exp_in_place(np.matmul(extended[chosen], columns, out[:, None]))

    def diagonal(self, points: Floats) -> Floats:
        return np.ones(len(points))

    def worked(self, a: Floats, b: Floats, mark: Mark | None) -> tuple[str, Expression]:
        return "exp(−γ · ‖x − x′‖²)", exp(Number(-self.gamma) * squared_gaps(a, b, mark))

    def grid_sums(self, vectors: Floats, coefficients: Floats, grid: Grid) -> Floats:
        """K is a bell in x times a bell in y, so the whole surface is one matrix product."""
        if abs(grid.across @ grid.up) > 1e-12 * np.linalg.norm(grid.across) * np.linalg.norm(grid.up):
            return super().grid_sums(vectors, coefficients, grid)
        sums = np.zeros(grid.shape)
        for rows in chunks(len(vectors), 60_000_000 // (sums.size + 500 * sum(grid.shape))):
            offsets, gaps = vectors[rows] - grid.origin, []
            for direction, ticks in ((grid.across, grid.xs), (grid.up, grid.ys)):
                length = float(direction @ direction)
                along = offsets @ direction / (length or 1.0)
                offsets = offsets - np.outer(along, direction)
                gaps.append((along[:, None] - ticks) ** 2 * length)
            gaps[0] += np.vecdot(offsets, offsets)[:, None]  # what is left lies off the plane
            across, up = (np.exp(-self.gamma * np.minimum(gap, -_LEAST_EXPONENT / self.gamma)) for gap in gaps)
            sums += (up.T * coefficients[rows]) @ across
        return sums
