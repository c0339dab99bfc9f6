"""The table of coefficients that `model.summary()` returns."""

import math
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from ....arrays import Floats
from ....explain import markup
from ....explain.notation import amount, counted, figure
from ....lazy import lazy

NOT_IN_SKLEARN = "scikit-learn has no counterpart for the table of standard errors. For that, see statsmodels."
_SMALLEST_P = 1e-300


def p_text(p: float) -> str:
    if p < _SMALLEST_P:
        return f"<{figure(_SMALLEST_P)}"
    return figure(p, 3 if p >= 1e-4 else 2)


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Summary:
    """Each coefficient with its standard error, test and interval. Arrays begin with w₀, and are in the data's units.

    A text input has no coefficient for its reference level, and those of its other levels are differences from that.
    """

    letter: ClassVar[str]  # of the test statistic

    names: tuple[str, ...]
    coefficients: Floats
    standard_errors: Floats
    rows: int
    references: dict[str, str]  # each text input's reference level
    notes: tuple[str, ...] = ()
    level: float = 0.95  # of the intervals

    @property
    def degrees_of_freedom(self) -> int:
        """The training rows less the coefficients."""
        return self.rows - len(self.names)

    @lazy
    def statistics(self) -> Floats:
        """t or z: each coefficient over its standard error. It is NaN where that is 0."""
        return self.coefficients / np.where(self.standard_errors > 0, self.standard_errors, np.nan)

    @lazy
    def p_values(self) -> Floats:
        """The chance of a statistic at least this far from 0, on either side, if the true coefficient were 0."""
        return 2 * self._chance_below(-np.abs(self.statistics))

    @lazy
    def critical_value(self) -> float:
        """How many standard errors an interval reaches on each side."""
        return -self._quantile((1 - self.level) / 2)

    @lazy
    def intervals(self) -> Floats:
        """Confidence intervals, shaped (coefficients, 2): the low end, then the high one."""
        return self.coefficients[:, None] + np.outer(self.standard_errors, [-self.critical_value, self.critical_value])

    def _chance_below(self, values: Floats) -> Floats:
        raise NotImplementedError

    def _quantile(self, chance: float) -> float:
        raise NotImplementedError

    def overall(self) -> list[str]:
        """The figures of the whole fit, as short phrases."""
        raise NotImplementedError

    @property
    def level_text(self) -> str:
        return f"{100 * self.level:.10g}%"

    @property
    def references_text(self) -> str:
        return ", ".join(f"{name} = {level}" for name, level in self.references.items())

    def table(self) -> list[list[str]]:
        """The columns' titles, and then each coefficient's cells."""
        ends = [f"{self.level_text} {end}" for end in ("low", "high")]
        columns = self.names, self.coefficients, self.standard_errors, self.statistics, self.p_values, self.intervals
        cells = [
            [name, amount(w), amount(error), amount(statistic, 3), p_text(p), amount(low), amount(high)]
            for name, w, error, statistic, p, (low, high) in zip(*columns, strict=True)
        ]
        return [["term", "estimate", "std. error", self.letter, "p", *ends], *cells]

    def remarks(self) -> list[str]:
        """The reference levels, and then the notes."""
        return [f"Compared with: {self.references_text}.", *self.notes] if self.references else list(self.notes)

    def _repr_html_(self) -> str:
        titles, *rows = self.table()
        return markup.output(markup.plain_table(titles, rows), *map(markup.paragraph, self.overall() + self.remarks()))

    def __repr__(self) -> str:
        table = self.table()
        first, *widths = (max(map(len, column)) for column in zip(*table, strict=True))
        lines = ["  ".join([name.ljust(first), *map(str.rjust, cells, widths)]) for name, *cells in table]
        return "\n".join([*lines, "", *self.overall(), *self.remarks()])


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class LeastSquaresSummary(Summary):
    """The table of a least-squares fit. Its tests use Student's t distribution."""

    letter = "t"

    sse: float
    sst: float

    @property
    def t_values(self) -> Floats:
        return self.statistics

    @property
    def s(self) -> float:
        """The residual standard error, which estimates the deviation of the noise."""
        return math.sqrt(self.sse / self.degrees_of_freedom)

    @property
    def r_squared(self) -> float:
        return 1 - self.sse / self.sst if self.sst else math.nan

    @property
    def adjusted_r_squared(self) -> float:
        return 1 - (1 - self.r_squared) * (self.rows - 1) / self.degrees_of_freedom

    @property
    def f_statistic(self) -> float:
        """Tests all coefficients but w₀ at once. It is NaN if there are none, or if the fit is perfect."""
        slopes = len(self.names) - 1
        return (self.sst - self.sse) / slopes / self.s**2 if slopes and self.sse else math.nan

    @lazy
    def f_p_value(self) -> float:
        from scipy.special import fdtrc

        return float(fdtrc(len(self.names) - 1, self.degrees_of_freedom, self.f_statistic))

    def _chance_below(self, values: Floats) -> Floats:
        from scipy.special import stdtr

        return stdtr(self.degrees_of_freedom, values)

    def _quantile(self, chance: float) -> float:
        from scipy.special import stdtrit

        return float(stdtrit(self.degrees_of_freedom, chance))

    def overall(self) -> list[str]:
        freedom = self.degrees_of_freedom
        phrases = [
            f"s = {amount(self.s)} on {counted(freedom, 'degree')} of freedom",
            f"R² = {figure(self.r_squared)}, adjusted {figure(self.adjusted_r_squared)}",
        ]
        if math.isnan(self.f_statistic):
            return phrases
        p = f"p = {p_text(self.f_p_value)}".replace("= <", "< ")
        return [*phrases, f"F({len(self.names) - 1}, {freedom}) = {amount(self.f_statistic)}, {p}"]


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class LogisticSummary(Summary):
    """The table of a logistic regression, in log odds of the class `positive`. Its tests are Wald's."""

    letter = "z"

    positive: str
    deviance: float  # −2 times the log-likelihood
    null_deviance: float  # the same for a model of w₀ alone

    @property
    def z_values(self) -> Floats:
        return self.statistics

    def _chance_below(self, values: Floats) -> Floats:
        from scipy.special import ndtr

        return ndtr(values)

    def _quantile(self, chance: float) -> float:
        from scipy.special import ndtri

        return float(ndtri(chance))

    def overall(self) -> list[str]:
        return [
            f"Log odds of “{self.positive}”, from {counted(self.rows, 'row')}",
            f"Deviance {amount(self.deviance)}, with w₀ alone {amount(self.null_deviance)}",
        ]
