"""The design matrix X of a table of coefficients, and its factors X = Q·R.

X has a column of ones, and then the model's terms without the reference level of each text input. Q has orthonormal
columns that span the same fits, so that no digits are lost to inputs that are alike or far from 0.
"""

import math
from collections.abc import Iterator
from itertools import combinations_with_replacement, groupby, islice

import numpy as np

from ....arrays import Floats
from ....data.inputs import Inputs
from ....data.preparation import Preparation
from ....data.scaling import Scaling
from ....explain.notation import YEAR, counted, power, series
from ....explain.notice import Notice
from ....pausing import chunks
from .refusal import NoSummary

MOST_COEFFICIENTS = 500
_COLLINEAR = 1e-9  # the share of a column's length that is left once the earlier columns are taken from it
_MOST_NAMED = 4

Term = tuple[int, ...]  # the prepared columns that it multiplies; none for the intercept


class Design:
    """Raises `NoSummary` if the rows cannot fix every coefficient and leave a degree of freedom.

    With `per_year`, dates are counted in years and not in seconds.
    """

    def __init__(self, preparation: Preparation, inputs: Inputs, degree: int, per_year: bool = False) -> None:
        self._preparation, self._inputs, self.degree = preparation, inputs, degree
        features = preparation.features
        self._units = np.array([YEAR if per_year and degree == 1 and each.is_date else 1.0 for each in features])
        self._encoded = self.encode(inputs)
        self.references: dict[str, str] = {}
        self.terms = list(islice(self._terms(self._kept_columns()), MOST_COEFFICIENTS + 1))
        self._check_size()
        self.names = tuple(map(self._name, self.terms))
        self._scaling = Scaling.fit(self._encoded)
        self.q = self._products(self._scaling.apply(self._encoded))
        triangle = triangle_of(self.q)
        self._check_rank(triangle)
        self._r_inverse = np.linalg.inv(triangle)
        for rows in chunks(len(self.q), self.rows_at_once):
            self.q[rows] = self.q[rows] @ self._r_inverse
        with np.errstate(all="ignore"):
            self.to_user_units = self._multiplied_out() @ self._r_inverse  # from weights on Q to coefficients

    @property
    def rows_at_once(self) -> int:
        return _rows_at_once(len(self.terms))

    def encode(self, inputs: Inputs) -> Floats:
        return self._preparation.encode(inputs) / self._units

    def q_of(self, inputs: Inputs) -> Floats:
        """The rows that Q would have for other examples."""
        return self._products(self._scaling.apply(self.encode(inputs))) @ self._r_inverse

    def column(self, position: int) -> Floats:
        """One column of X, in the data's units."""
        return self._encoded[:, list(self.terms[position])].prod(axis=1)

    def row(self, position: int) -> Floats:
        """One row of X, in the data's units."""
        return self._products(self._encoded[position : position + 1])[0]

    def notes(self) -> tuple[str, ...]:
        inputs = self._inputs
        if not (inputs.has_gaps and self.degree):
            return ()
        gaps = np.isnan(inputs.values).sum(axis=0)
        filled = [name for i, name in enumerate(inputs.names) if gaps[i] and inputs.gap_code(i) is None]
        return (f"Gaps in {_listed(filled)} were filled in, and count as known.",) if filled else ()

    def _kept_columns(self) -> list[int]:
        """A text input's columns add up to the column of ones, so its first level goes, and is its reference."""
        features, kept = self._preparation.features, []
        for source, group in groupby(range(len(features)), lambda i: features[i].source):
            columns = list(group)
            if features[columns[0]].level is not None:
                columns = [i for i in columns if self._encoded[:, i].any()]
                if self._encoded[:, columns].any(axis=1).all():
                    level = str(features[columns.pop(0)].level)
                    self.references |= {self._preparation.names[source]: level} if self.degree else {}
            kept += columns
        return kept

    def _terms(self, columns: list[int]) -> Iterator[Term]:
        """Two levels of one text input are never multiplied: that gives 0, or the level again."""
        features = self._preparation.features
        for degree in range(self.degree + 1):
            for term in combinations_with_replacement(columns, degree):
                texts = [features[i].source for i in term if features[i].level is not None]
                if len(texts) == len(set(texts)):
                    yield term

    def _name(self, term: Term) -> str:
        features = self._preparation.features
        if len(term) == 1:
            feature = features[term[0]]
            if feature.is_date:
                return f"{feature.name}, per {'year' if self._units[term[0]] == YEAR else 'second'}"
            return feature.name
        return "·".join(power(features[i].term, len(list(same))) for i, same in groupby(term)) or "intercept"

    def _products(self, values: Floats) -> Floats:
        products = np.ones((len(values), len(self.terms)), order="F")
        position = {term: j for j, term in enumerate(self.terms)}
        for rows in chunks(len(values), 400_000 // len(self.terms)):
            for j, term in enumerate(self.terms[1:], 1):
                products[rows, j] = products[rows, position[term[:-1]]] * values[rows, term[-1]]
        return products

    def _multiplied_out(self) -> Floats:
        """Column j has the jth product of standardised inputs, Π (x − mean) / sd, as coefficients of the terms."""
        position = {term: j for j, term in enumerate(self.terms)}
        matrix = np.zeros((len(position), len(position)))
        matrix[0, 0] = 1.0
        for j, term in enumerate(self.terms[1:], 1):
            lower = matrix[:, position[term[:-1]]] / self._scaling.scale[term[-1]]
            matrix[:, j] = -self._scaling.centre[term[-1]] * lower
            for k in np.flatnonzero(lower):
                matrix[position[(*self.terms[k], term[-1])], j] += lower[k]
        return matrix

    def _check_size(self) -> None:
        rows, count = len(self._encoded), len(self.terms)
        if count > MOST_COEFFICIENTS:
            raise NoSummary(Notice("size", f"Standard errors are given for up to {MOST_COEFFICIENTS} coefficients."))
        if rows <= count:
            sentence = (
                f"With {counted(rows, 'training row')} for {counted(count, 'coefficient')}, no degrees of freedom "
                f"are left to measure the noise. At least {count + 1:,} rows are needed."
            )
            raise NoSummary(Notice("freedom", sentence))

    def _check_rank(self, triangle: Floats) -> None:
        """The columns are products of standardised inputs, so one far shorter than the ones is rounding error."""
        lengths = np.maximum(np.linalg.norm(triangle, axis=0), math.sqrt(len(self.q)))
        repeats = np.abs(triangle.diagonal()) <= _COLLINEAR * lengths
        if not repeats.any():
            return
        j = int(repeats.argmax())
        shares = np.linalg.solve(triangle[:j, :j], triangle[:j, j]) * lengths[:j] / lengths[j]
        others = [self.names[k] for k in range(1, j) if abs(shares[k]) > 1e-6]
        if not others and np.ptp(self.column(j)):  # as x² where x has two values
            others = [self.names[k] for k in range(1, j) if set(self.terms[k]) <= set(self.terms[j])]
        cause = f"can be worked out from {_listed(others)}" if others else "never varies, like the intercept"
        sentence = f"The terms are collinear: “{self.names[j]}” {cause}, so their effects cannot be told apart."
        raise NoSummary(Notice("collinear", f"{sentence} Leave {'one of them' if others else 'it'} out."))


def triangle_of(columns: Floats, row_factors: Floats | None = None) -> Floats:
    """R of the QR decomposition, built a block of rows at a time. Each row may first be multiplied by a factor."""
    triangle = np.empty((0, columns.shape[1]))
    for rows in chunks(len(columns), _rows_at_once(columns.shape[1])):
        block = columns[rows] if row_factors is None else columns[rows] * row_factors[rows, None]
        triangle = np.asarray(np.linalg.qr(np.vstack([triangle, block]), mode="r"))
    return triangle


def _rows_at_once(width: int) -> int:
    return max(2_000_000 // (width * width + 100), width)


def _listed(names: list[str]) -> str:
    quoted = [f"“{name}”" for name in names[:_MOST_NAMED]]
    return series([*quoted, f"{len(names) - _MOST_NAMED:,} more"] if len(names) > _MOST_NAMED else quoted)
