"""One sample's way through the units, as numbers and as the formulas that steps and predictions share."""

from dataclasses import dataclass

import numpy as np

from ....arrays import Flags, Floats
from ....core.set_up import for_unit
from ....explain.expression import Mark, Number
from ....explain.formula import Formula
from ....explain.notation import digits_against
from ....explain.sums import products
from ....explain.working import Row, Rule, ValueTable
from ..algorithm import PerceptronRun, PerceptronState
from ..model import PerceptronModel, weight_symbol_of


@dataclass(frozen=True)
class WorkedSample:
    """One sample with the numbers that the units make of it. Outputs and targets are as they are written."""

    row: int | None  # in the data set; None for inputs that are only asked about, which count as right
    inputs: Floats  # ending with the bias's input
    sums: Floats  # these four have one entry a unit
    outputs: Floats
    targets: Floats
    errors: Floats  # the factor in the update

    @property
    def unit(self) -> int:
        """The unit to show: the one with the largest error, or else that of the sample's class."""
        if self.row is None:
            return int(self.sums.argmax())
        return int(np.abs(self.errors).argmax() if self.errors.any() else self.targets.argmax())


def written(model: PerceptronModel, fires: Floats | Flags) -> Floats:
    """Targets or outputs as they are written: 1 where a value is above 0, and otherwise 0 or −1."""
    return np.where(fires > 0, 1.0, float(model.low_output))


def step_sample(run: PerceptronRun, state: PerceptronState) -> WorkedSample:
    """The sample of the step that led to `state`, with the sums and errors that the rule used."""
    row, model = run.row_of(state.index), run.model(state)
    inputs, targets = np.append(run.prepared[row], 1.0), written(model, run.targets[row])
    outputs = written(model, state.sums >= run.threshold)
    return WorkedSample(int(run.problem.rows[row]), inputs, state.sums, outputs, targets, state.errors)


def asked_sample(model: PerceptronModel, prepared: Floats) -> WorkedSample:
    """One prepared row that is only predicted, and not learned from."""
    margins = model.margins(prepared[None])[0]
    outputs, sums = written(model, margins >= 0), margins + model.threshold
    return WorkedSample(None, np.append(prepared, 1.0), sums, outputs, outputs, np.zeros(len(sums)))


def shown_weights(run: PerceptronRun, most_inputs: int) -> list[int]:
    """The rows of the weights for the first inputs, and that of the bias."""
    width = run.prepared.shape[1]
    inputs = list(range(min(width, most_inputs)))
    return [*inputs, width] if run.learns_bias else inputs


def weight_mark(model: PerceptronModel, row: int, unit: int) -> Mark:
    return Mark("weight", row * model.matrix.shape[1] + unit)


def input_name(model: PerceptronModel, row: int) -> str:
    symbols = model.schema.preparation.symbols
    return symbols[row] if row < len(symbols) else "always 1"


def sum_formula(model: PerceptronModel, prepared: Floats, unit: int, value: float, row: Mark | None = None) -> Formula:
    rule = "Σ input · weight"
    work = products(prepared, model.matrix[:-1, unit], lambda _: row, lambda i: weight_mark(model, i, unit))
    if model.matrix[-1, unit]:
        rule += " + bias"
        work = work + Number(model.matrix[-1, unit], weight_mark(model, len(prepared), unit))
    digits = digits_against(value, model.threshold)
    return Formula(for_unit(model, "sum", unit), value, rule, work, Mark("unit", unit), digits=digits)


def products_table(model: PerceptronModel, sample: WorkedSample, unit: int, has_bias: bool) -> ValueTable:
    """Each of a unit's weights beside its input."""

    def row(i: int) -> Row:
        mark, symbol = weight_mark(model, i, unit), for_unit(model, weight_symbol_of(model.schema, i), unit)
        given, weight = sample.inputs[i], model.matrix[i, unit]
        product = Formula("product", given * weight, "input · weight", Number(given) * Number(weight, mark))
        return Row((Rule(symbol), input_name(model, i), given, weight, product), mark)

    return ValueTable(("", "of", "input", "weight", "product"), len(sample.inputs) - 1 + has_bias, row)
