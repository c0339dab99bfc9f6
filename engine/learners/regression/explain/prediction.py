"""A regression's prediction for one example."""

from ....arrays import Floats
from ....core import roles
from ....explain.explanation import Explanation
from ....explain.expression import Number
from ....explain.formula import Formula
from ....explain.notation import figure, subscript
from ....explain.working import Row, Section, ValueTable
from ...linear.working import WEIGHTED_TERM_COLUMNS, weighted_term_row
from ..model import RegressionModel, weight_letter
from .parts import model_rule, power_formulas, weight_mark, weighted_sum


@roles.explain_prediction.register
def explain_prediction(model: RegressionModel, prepared: Floats) -> Explanation:
    columns, value = model.basis.design(prepared[None])[0], float(model.compute(prepared[None])[0, 0])
    powers = power_formulas(model, prepared[0], columns[1:])
    answer = Formula("ŷ", value, model_rule(model), weighted_sum(model.weights, columns))

    def sections() -> list[Section]:
        w, names = weight_letter(model.basis), ["1", *model.column_names]

        def row(j: int) -> Row:
            weight = Number(model.weights[j], weight_mark(j))
            return weighted_term_row(f"{w}{subscript(j)}", weight, names[j], columns[j])

        footer = "sum", "", "", "", value
        table = ValueTable(WEIGHTED_TERM_COLUMNS, len(columns), row, footer=footer)
        return [Section("Powers", powers), Section("Each term times its weight", [table]), Section("Sum", [answer])]

    sentence = f"The weighted sum predicts {model.schema.target_name} = {figure(value)}."
    return Explanation(sentence, (*powers, answer), sections=sections)
