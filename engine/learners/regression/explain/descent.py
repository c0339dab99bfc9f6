"""The working of a step that follows the slopes of J: every error, every slope and every update."""

from dataclasses import replace

import numpy as np

from ....explain.expression import Expression, Mark, Number
from ....explain.formula import Formula
from ....explain.notation import ROUNDING_ERROR, subscript
from ....explain.sums import products, summed
from ....explain.working import Section
from ....optimizers import explain as descent
from ....optimizers.descent import DescentState
from ...linear.newton import newton_sections
from ...linear.working import lines_or_table, slopes_sentence, terms_written
from ..algorithm import RegressionRun
from . import parts

_MOST_PRODUCT_COLUMNS = 2


class SquaredErrorSlopes:
    """The errors and the gradient of the step that follows a state."""

    def __init__(self, run: RegressionRun, before: DescentState) -> None:
        self.run, self.before, self.model = run, before, run.model_at(before.parameters)
        self.rows, self.names = run.batch_after(before), self.model.column_names
        self.inputs = run.inputs if len(self.rows) == len(run.inputs) else run.inputs[self.rows]
        self.errors = self.inputs @ before.parameters - run.targets[self.rows]

    def row_mark(self, place: int) -> Mark:
        return self.run.row_mark(self.rows[place])

    def slope(self, j: int) -> Formula:
        if j:
            rule = f"mean((ŷ − y) · {self.names[j - 1]})"
            work = products(self.errors, self.inputs[:, j], self.row_mark, self.row_mark, terms_written(len(self.rows)))
        else:
            rule, work = "mean(ŷ − y)", summed(self.errors, self.row_mark, 4)
        if len(self.rows) > 1:
            work /= len(self.rows)
        elif j:
            rule = f"(ŷ − y) · {self.names[j - 1]}"
        else:
            y = self.run.targets[self.rows[0]]
            rule, work = "ŷ − y", Number(self.errors[0] + y) - Number(y, self.row_mark(0))
        return descent.explain_gradient(self.run, self.before, j, rule, work, f"g{subscript(j)}")

    def update(self, after: DescentState, j: int) -> list[Formula]:
        """One weight's update, for the card."""
        lines = descent.explain_update(self.run, self.before, after, j, self.run.weight_name(j))
        return [replace(line, rule=line.rule.replace("· g", f"· g{subscript(j)}")) for line in lines]

    def newton_sections(self, after: DescentState) -> list[Section]:
        run, names = self.run, ["1", *self.names]

        def entry(j: int, k: int) -> tuple[str, Expression]:
            work = products(
                run.inputs[:, j], run.inputs[:, k], run.row_mark, run.row_mark, terms_written(len(self.rows))
            )
            if j == k and run.l2[j]:
                return f"(Σ {names[j]} · {names[k]} + α) / m", (work + run.schedule.l2) / len(self.rows)
            return f"Σ {names[j]} · {names[k]} / m", work / len(self.rows)

        rules = ["H holds the second derivatives of J: for each pair of terms, the mean of their product."]
        return newton_sections(self.before, after, run.hessian, range(len(names)), rules, entry)

    def errors_section(self) -> Section:
        names = self.names if len(self.names) <= _MOST_PRODUCT_COLUMNS else []

        def cells(place: int, y: Number, predicted: Number) -> list[Formula]:
            error, values = predicted.exact - y.exact, self.inputs[place, 1:]
            weighted = (
                Formula(f"(ŷ − y) · {name}", error * value, work=Number(error) * value, mark=y.mark)
                for name, value in zip(names, values, strict=False)
            )
            return [Formula("ŷ − y", error, work=predicted - y, mark=y.mark), *weighted]

        more = "ŷ − y", *(f"(ŷ − y) · {name}" for name in names)
        columns = self.inputs[:, : len(more)]
        sums = self.errors @ columns
        sums[np.abs(sums) <= ROUNDING_ERROR * (np.abs(self.errors) @ np.abs(columns))] = 0.0
        table = parts.prediction_table(self.run, self.model, self.run.inputs, self.rows, more, cells, sums.tolist())
        return Section("Predictions and errors", [table])

    def sections(self, chosen: int) -> list[Section]:
        """From the set-up to the slopes."""
        slopes = lines_or_table(self.slope, len(self.names) + 1, chosen)
        return [
            parts.set_up(self.run, self.before.parameters, len(self.rows)),
            self.errors_section(),
            Section("Slopes", [slopes_sentence(self.run), *slopes]),
        ]
