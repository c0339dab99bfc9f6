"""The columns that a regression weighs, and their weights in the user's units."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Floats
from ...data.scaling import CELLS_AT_ONCE, Scaling
from ...pausing import chunks

_ROUNDING_ERROR = 1e-9  # in a power of a standardised input


def powers(prepared: Floats, degree: int) -> Floats:
    """z, z², … for one input; the inputs themselves at degree 1; nothing at degree 0."""
    if degree <= 1:
        return prepared if degree else prepared[:, :0]
    raised = np.empty((degree, len(prepared)))
    raised[0] = prepared[:, 0]
    with np.errstate(over="ignore"):
        for k in range(1, degree):
            np.multiply(raised[k - 1], raised[0], out=raised[k])
    return np.clip(raised, -1e140, 1e140, out=raised).T


@dataclass(frozen=True, eq=False)
class Basis:
    degree: int
    inputs: Scaling  # x to z
    columns: Scaling  # each power of z to its column
    constants: tuple[int, ...] = ()  # the powers that varied only by rounding, as z² does where x has two values

    @classmethod
    def fit(cls, prepared: Floats, degree: int, inputs: Scaling, standardize: bool) -> "Basis":
        raised = powers(prepared, degree)
        if not standardize or degree <= 1:
            return cls(degree, inputs, Scaling.identity(raised.shape[1]))
        fitted = Scaling.fit(raised)
        constant = np.ptp(raised, axis=0) < _ROUNDING_ERROR
        columns = Scaling(fitted.centre, np.where(constant, 1.0, fitted.scale))
        return cls(degree, inputs, columns, tuple(np.flatnonzero(constant).tolist()))

    def design(self, prepared: Floats) -> Floats:
        """Shaped (rows, weights), with a first column of ones."""
        design = np.empty((len(prepared), len(self.columns.scale) + 1), order="F")
        design[:, 0] = 1.0
        for rows in chunks(len(design), CELLS_AT_ONCE // design.shape[1]):
            part = design[rows, 1:]
            part[:] = powers(prepared[rows], self.degree)
            if self.degree > 1:
                self.columns.apply(part, out=part)
            for power in self.constants:
                part[np.abs(part[:, power]) < _ROUNDING_ERROR, power] = 0.0
        return design

    def to_user_units(self, weights: Floats) -> Floats:
        """The same function as coefficients of 1, x, x², … or of 1, x₁, x₂, …"""
        return self._substitute(_unscale(weights, self.columns), self.inputs)

    def from_user_units(self, coefficients: Floats) -> Floats:
        return _unscale(self._substitute(coefficients, _inverse(self.inputs)), _inverse(self.columns))

    def _substitute(self, coefficients: Floats, scaling: Scaling) -> Floats:
        """Coefficients for (x − centre) / scale become coefficients for x."""
        if self.degree <= 1:
            return _unscale(coefficients, scaling) if self.degree else coefficients
        line = np.array([-scaling.centre[0], 1.0]) / scaling.scale[0]
        result = coefficients[-1:]
        with np.errstate(all="ignore"):
            for coefficient in coefficients[-2::-1]:  # Horner's rule, on polynomials
                result = np.convolve(result, line)
                result[0] += coefficient
        return result


def _unscale(weights: Floats, scaling: Scaling) -> Floats:
    slopes = weights[1:] / scaling.scale
    return np.concatenate([[weights[0] - slopes @ scaling.centre], slopes])


def _inverse(scaling: Scaling) -> Scaling:
    return Scaling(-scaling.centre / scaling.scale, 1 / scaling.scale)
