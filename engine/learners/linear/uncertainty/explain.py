"""The parts of a summary's working that both linear models have."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ....arrays import Floats
from ....explain.expression import Mark, Number
from ....explain.formula import Formula
from ....explain.notation import ROUNDING_ERROR, counted, subscript
from ....explain.sums import products, summed
from ....explain.working import Block, Details, Entry, Row, Rule, Section, ValueTable
from ..equations import MOST_ACROSS
from .inference import Inference
from .summary import Summary

COEFFICIENT = "coefficient"  # the kind of mark for a row of the table
SENTENCE = "A standard error says how much an estimate would vary from one sample of rows to the next."


class TableWorking:
    """The blocks of one inference's working. The coefficient `chosen` is worked out in full."""

    def __init__(self, inference: Inference[Any], focus: Mark | None) -> None:
        self.inference, self.design = inference, inference.design
        self.summary: Summary = inference.summary
        self.count = len(self.summary.names)
        self.chosen = min(1, self.count - 1)
        if focus and focus.kind == COEFFICIENT and isinstance(focus.key, int) and 0 <= focus.key < self.count:
            self.chosen = focus.key
        # With reference levels, these are not the model's own weights.
        self.letter = "β" if self.summary.references else "w"

    def symbol(self, j: int) -> str:
        return f"{self.letter}{subscript(j)}"

    def estimate(self, j: int) -> Number:
        return Number(self.summary.coefficients[j], Mark(COEFFICIENT, j))

    def row_mark(self, position: int) -> Mark:
        return Mark("row", int(self.inference.problem.rows[position]))

    def rows_table(self, columns: Sequence[str], cells: Callable[[int], Sequence[Entry]]) -> ValueTable:
        def row(at: int) -> Row:
            return Row((f"{self.inference.problem.rows[at] + 1:,}", *cells(at)), self.row_mark(at))

        return ValueTable(("row", *columns), self.summary.rows, row)

    def terms_table(self, columns: Sequence[str], cells: Callable[[int], Sequence[Entry]]) -> ValueTable:
        def row(j: int) -> Row:
            return Row((self.summary.names[j], *cells(j)), Mark(COEFFICIENT, j), j == self.chosen)

        return ValueTable(("term", *columns), self.count, row, self.chosen)

    def score(self, name: str, position: int, value: float) -> Formula:
        """A training row's ŷ or log odds."""
        work = products(self.summary.coefficients, self.design.row(position), lambda j: Mark(COEFFICIENT, j))
        # Terms that cancel, as they do far from x = 0, can leave too few digits to check it by.
        checks = abs(work.value(17) - value) <= max(1e-9 * abs(value), 1e-14 * min(work.size(), 10.0))
        return Formula(name, value, f"Σ {self.letter} · x", work if checks else None, self.row_mark(position))

    def set_up(self, *more: Block) -> Section:
        summary = self.summary
        blocks: list[Block] = [
            f"There are m = {counted(summary.rows, 'training row')} and k = {counted(self.count, 'coefficient')}. "
            "These are the estimates of the best fit, in the data's units."
        ]
        if summary.references:
            blocks.append(
                "A text input has a term for each level but its reference level. The term is 1 in rows of that "
                f"level and else 0, so its coefficient is a difference from the reference: {summary.references_text}."
            )
        table = self.terms_table(("symbol", "estimate"), lambda j: (Rule(self.symbol(j)), summary.coefficients[j]))
        return Section("Set-up", [*blocks, table, *summary.notes, *more])

    def inverse(self, root: Floats) -> Floats:
        """C, from its root on the columns of Q."""
        factor = self.design.to_user_units @ root
        return factor @ factor.T

    def matrix_blocks(self, inverse: Floats, variances: Floats | None = None) -> list[Block]:
        """A = XᵀX, or XᵀVX with these `variances` in V, and its `inverse` C."""
        design, count = self.design, self.count
        matrix = "XᵀX" if variances is None else "XᵀVX"

        def terms(j: int, k: int) -> Floats:
            return design.column(j) * design.column(k) * (1.0 if variances is None else variances)

        def entry(j: int, k: int) -> Formula:
            values = terms(j, k)
            total = values.sum() if abs(values.sum()) > ROUNDING_ERROR * np.abs(values).sum() else 0.0
            rule = f"Σ {'' if variances is None else 'v · '}x{subscript(j)} · x{subscript(k)}"
            return Formula(f"A_({j},{k})", total, rule, summed(values, self.row_mark))

        def inverse_entry(j: int, k: int) -> float:
            size = np.sqrt(inverse[j, j]) * np.sqrt(inverse[k, k])
            return inverse[j, k] if abs(inverse[j, k]) > ROUNDING_ERROR * size else 0.0

        def square(name: str, cell: Callable[[int, int], Entry]) -> ValueTable:
            rows = [Row([str(j), *(cell(j, k) for k in range(count))], Mark(COEFFICIENT, j)) for j in range(count)]
            return ValueTable.of([name, *map(str, range(count))], rows)

        def listed(place: int) -> Row:
            j, k = divmod(place, count)
            return Row((str(j), str(k), entry(j, k), inverse_entry(j, k)), Mark(COEFFICIENT, j))

        def check() -> list[Block]:
            j = self.chosen
            row = np.array([terms(j, k).sum() for k in range(count)])
            work = products(row, inverse[:, j])
            if not abs(work.value(17) - 1) < 1e-9:
                return ["The entries of A and C cancel too far to be checked on a calculator."]
            return [Formula(f"row {j} of A times column {j} of C", 1.0, work=work)]

        blocks: list[Block] = [
            "X has a row for each training row, and a column for each term: x₀ = 1, then x₁ and so on.",
            Rule(f"A = {matrix}"),
        ]
        inverting = Rule("A · C = I", "C is the inverse of A")
        if count <= MOST_ACROSS:
            blocks += [square("A", entry), inverting, square("C", inverse_entry)]
        else:
            table = ValueTable(("row", "column", "A", "C"), count**2, listed)
            blocks += [inverting, Details(f"The {count**2:,} entries of A and C", lambda: [table])]
        return [*blocks, Details("A check of the inverse", check)]

    def errors_blocks(self, inverse: Floats, error: Callable[[int], Formula]) -> list[Block]:
        table = self.terms_table(("C_jj", "SE"), lambda j: (inverse[j, j], error(j)))
        return [error(self.chosen), table]

    def error_name(self, j: int) -> str:
        return f"SE({self.symbol(j)})"

    def test_sections(self, distribution: str) -> list[Section]:
        """The statistic, the p-value and the interval of each coefficient."""
        summary, letter = self.summary, self.summary.letter
        errors, critical = summary.standard_errors, f"{letter}_crit"

        def statistic(j: int) -> Formula:
            rule = f"{self.symbol(j)} / {self.error_name(j)}"
            return Formula(letter, summary.statistics[j], rule, self.estimate(j) / errors[j], Mark(COEFFICIENT, j))

        def p_value(j: int) -> Formula:
            tail = summary.p_values[j] / 2
            rule = f"2 · P({letter.upper()} > abs({letter}))"
            return Formula("p", summary.p_values[j], rule, 2 * Number(tail), Mark(COEFFICIENT, j))

        def ends(j: int) -> tuple[Formula, Formula]:
            reach, rule = Number(summary.critical_value) * errors[j], f"{critical} · {self.error_name(j)}"
            (low, high), mark = summary.intervals[j], Mark(COEFFICIENT, j)
            return (
                Formula("low", low, f"{self.symbol(j)} − {rule}", self.estimate(j) - reach, mark),
                Formula("high", high, f"{self.symbol(j)} + {rule}", self.estimate(j) + reach, mark),
            )

        def known(j: int) -> tuple[float, float]:
            return summary.coefficients[j], errors[j]

        about = f"For “{summary.names[self.chosen]}”:"
        tests: list[Block] = [
            f"If a true coefficient is 0, its estimate over its standard error, {letter.upper()}, follows "
            f"{distribution}. p is the chance that it lies as far from 0 as this {letter}, on either side. {about}",
            statistic(self.chosen),
            p_value(self.chosen),
            self.terms_table(("estimate", "SE", letter, "p"), lambda j: (*known(j), statistic(j), p_value(j))),
        ]
        intervals: list[Block] = [
            Formula(
                critical, summary.critical_value, remark=f"{summary.level_text} of that distribution is this near 0"
            ),
            f"An interval made in this way holds the true coefficient in {summary.level_text} of samples. {about}",
            *ends(self.chosen),
            self.terms_table(("estimate", "SE", "low", "high"), lambda j: (*known(j), *ends(j))),
        ]
        return [Section("Tests", tests), Section("Confidence intervals", intervals)]
