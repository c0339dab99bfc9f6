"""The working of a least-squares summary: s, the standard errors, the tests, the whole fit, and each row's pull."""

import math

import numpy as np

from ....explain.explanation import Explanation
from ....explain.expression import Mark, Number, sqrt
from ....explain.formula import Formula
from ....explain.notation import counted
from ....explain.sums import products, summed
from ....explain.working import Block, Details, Entry, Rule, Section
from ...linear.uncertainty.explain import COEFFICIENT, SENTENCE, TableWorking
from ...linear.working import terms_written
from ..inference import LeastSquaresInference

_X_BAR = "x\N{COMBINING MACRON}"


def explain_summary(inference: LeastSquaresInference, focus: Mark | None = None) -> Explanation:
    return Explanation(SENTENCE, sections=lambda: _Working(inference, focus).sections())


class _Working(TableWorking):
    def __init__(self, inference: LeastSquaresInference, focus: Mark | None) -> None:
        super().__init__(inference, focus)
        self.fit, self.table = inference, inference.summary
        self.is_line = self.count == 2
        if self.is_line:
            self.x = self.design.column(1)
            self.squares = (self.x - self.x.mean()) ** 2

    def sections(self) -> list[Section]:
        freedom = self.table.degrees_of_freedom
        work = Number(self.table.rows) - self.count
        set_up = self.set_up(Formula("df", freedom, "m − k", work, remark="degrees of freedom"))
        opening = [set_up, self._line(), self._noise()] if self.is_line else [set_up, self._noise()]
        if not self.table.sse:
            return opening
        return [
            *opening,
            Section("Standard errors", self._line_errors() if self.is_line else self._errors()),
            *self.test_sections(f"Student's t distribution with {counted(freedom, 'degree')} of freedom"),
            self._whole_fit(),
            self._influence(),
            self._bands(),
        ]

    def _line(self) -> Section:
        """Where the two estimates of a straight line come from."""
        y, m, mark = self.fit.problem.target, self.table.rows, self.row_mark
        across, up = self.x - self.x.mean(), y - y.mean()
        x_mean = Formula(_X_BAR, self.x.mean(), "Σx / m", summed(self.x, mark) / m)
        y_mean = Formula("ȳ", y.mean(), "Σy / m", summed(y, mark) / m)
        sxy = Formula(
            "S_xy", float(across @ up), f"Σ(x − {_X_BAR})(y − ȳ)", products(across, up, mark, mark, terms_written(m))
        )
        sxx = Formula("S_xx", self.squares.sum(), f"Σ(x − {_X_BAR})²", summed(self.squares, mark))
        intercept, slope = self.estimate(0), self.estimate(1)
        rule, work = f"ȳ − {self.symbol(1)} · {_X_BAR}", y_mean.result - slope * x_mean.result
        columns = "x", "y", f"x − {_X_BAR}", "y − ȳ"
        blocks: list[Block] = [
            x_mean,
            y_mean,
            self.rows_table(columns, lambda at: (self.x[at], y[at], across[at], up[at])),
            sxy,
            sxx,
            Formula(self.symbol(1), slope.exact, "S_xy / S_xx", Number(sxy.result) / sxx.result, slope.mark),
            Formula(self.symbol(0), intercept.exact, rule, work, intercept.mark),
        ]
        return Section("The line", blocks)

    def _noise(self) -> Section:
        y, residuals, table = self.fit.problem.target, self.fit.residuals, self.table

        def cells(at: int) -> list[Entry]:
            predicted = self.score("ŷ", at, y[at] - residuals[at])
            e = Formula("e", residuals[at], "y − ŷ", Number(y[at], self.row_mark(at)) - predicted.result)
            return [y[at], predicted, e, Formula("e²", e.result**2, work=Number(e.result) ** 2)]

        return Section(
            "The size of the noise",
            [
                Rule("e = y − ŷ", "a row's residual"),
                self.rows_table(("y", "ŷ", "e", "e²"), cells),
                Formula("SSE", table.sse, "Σe²", summed(residuals**2, self.row_mark)),
                Formula("s", table.s, "√(SSE / df)", sqrt(Number(table.sse) / table.degrees_of_freedom)),
            ],
        )

    def _line_errors(self) -> list[Block]:
        m, s, errors = self.table.rows, Number(self.table.s), self.table.standard_errors
        mean, sxx = self.x.mean(), self.squares.sum()
        rule, work = f"s · √(1 / m + {_X_BAR}² / S_xx)", s * sqrt(1 / Number(m) + Number(mean) ** 2 / sxx)
        return [
            Formula(self.error_name(1), errors[1], "s / √S_xx", s / sqrt(sxx), Mark(COEFFICIENT, 1)),
            Formula(self.error_name(0), errors[0], rule, work, Mark(COEFFICIENT, 0)),
        ]

    def _errors(self) -> list[Block]:
        inverse = self.inverse(np.eye(self.count))

        def error(j: int) -> Formula:
            work, rule = self.table.s * sqrt(inverse[j, j]), f"s · √(C_({j},{j}))"
            return Formula(self.error_name(j), self.table.standard_errors[j], rule, work, Mark(COEFFICIENT, j))

        return [*self.matrix_blocks(inverse), *self.errors_blocks(inverse, error)]

    def _whole_fit(self) -> Section:
        table, y = self.table, self.fit.problem.target
        m, freedom, sse = Number(table.rows), table.degrees_of_freedom, Number(table.sse)
        adjusted = 1 - (sse / freedom) / (Number(table.sst) / (m - 1))
        blocks: list[Block] = [
            Formula("ȳ", y.mean(), "Σy / m", summed(y, self.row_mark) / m),
            Formula("SST", table.sst, "Σ(y − ȳ)²", summed((y - y.mean()) ** 2, self.row_mark)),
            Formula("R²", table.r_squared, "1 − SSE / SST", 1 - sse / table.sst),
            Formula("adjusted R²", table.adjusted_r_squared, "1 − (SSE / df) / (SST / (m − 1))", adjusted),
        ]
        if not math.isnan(table.f_statistic):
            work = ((table.sst - sse) / (Number(self.count) - 1)) / (sse / freedom)
            tail = f"the F distribution's tail beyond it, on {self.count - 1:,} and {freedom:,} degrees of freedom"
            blocks += [
                "F tests whether all the coefficients but the intercept could be 0 at once.",
                Formula("F", table.f_statistic, "((SST − SSE) / (k − 1)) / (SSE / df)", work),
                Formula("p", table.f_p_value, remark=tail),
            ]
        return Section("The whole fit", blocks)

    @property
    def _leverage_rule(self) -> str:
        return f"1 / m + (x − {_X_BAR})² / S_xx" if self.is_line else "x · C · xᵀ"

    def _influence(self) -> Section:
        fit = self.fit

        def cells(at: int) -> list[Entry]:
            h, r, mark = fit.leverages[at], fit.standardised_residuals[at], self.row_mark(at)
            work = None
            if self.is_line:
                work = (
                    1 / Number(self.table.rows) + (Number(self.x[at], mark) - self.x.mean()) ** 2 / self.squares.sum()
                )
            leverage = Formula("h", h, self._leverage_rule, work, mark)
            if h == 1:
                return [fit.residuals[at], leverage, "–", "–"]
            return [
                fit.residuals[at],
                leverage,
                Formula("r", r, work=fit.residuals[at] / (self.table.s * sqrt(1 - Number(h)))),
                Formula("D", fit.cooks_distances[at], work=Number(r) ** 2 * h / (self.count * (1 - Number(h)))),
            ]

        return Section(
            "Each row's pull",
            [
                Rule(f"h = {self._leverage_rule}", "leverage: the share of a row's own y in its ŷ"),
                Rule("r = e / (s · √(1 − h))", "the standardised residual"),
                Rule("D = r² · h / (k · (1 − h))", "Cook's distance: how far the fit would move without the row"),
                Details("Every row", lambda: [self.rows_table(("e", "h", "r", "D"), cells)]),
            ],
        )

    def _bands(self) -> Section:
        return Section(
            "The bands",
            [
                "The formula for h holds at any x, and gives the two bands there.",
                Rule("ŷ ± t_crit · s · √h", "confidence: for the true mean of y"),
                Rule("ŷ ± t_crit · s · √(1 + h)", "prediction: for one new y, which has its own noise too"),
            ],
        )
