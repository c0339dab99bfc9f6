"""The parts of a perceptron's working that are not about one sample: the rule, the weights, and all the rows."""

from dataclasses import replace

import numpy as np

from ....core.class_weights_working import class_weight_blocks
from ....core.losses import misclassified
from ....core.set_up import for_unit, row_name, scaling_blocks, target_of
from ....explain.expression import TRAINING_CURVE, Number
from ....explain.formula import Formula
from ....explain.notation import in_full
from ....explain.sums import products, summed
from ....explain.working import Block, Details, Row, Rule, Section, ValueTable
from ..algorithm import PerceptronRun, PerceptronState
from ..model import PerceptronModel, weight_symbol_of
from .sample import input_name, sum_formula, weight_mark, written


def net_sum(run: PerceptronRun) -> str:
    """What the sign and delta rules work on, as it is written inside a rule."""
    return "(sum − threshold)" if run.threshold else "sum"


def error_rule(run: PerceptronRun, model: PerceptronModel) -> str:
    """For the step and delta rules. Outputs of ±1 differ by 2, so the step rule halves their difference."""
    if run.learner.rule == "delta":
        return f"target − {net_sum(run)}"
    return "(target − output) / 2" if model.low_output else "target − output"


def target_name(run: PerceptronRun) -> str:
    return "y" if run.learner.rule == "sign" else "target"


def factor_name(run: PerceptronRun) -> str:
    """What multiplies rate · input in an update."""
    return "y" if run.learner.rule == "sign" else "error"


def change_rule(run: PerceptronRun) -> str:
    """What an update adds to a weight."""
    return f"rate · {'q · ' if run.class_weights else ''}{factor_name(run)} · input"


def set_up(run: PerceptronRun) -> Section:
    model, rule = run.model(run.first()), run.learner.rule
    low, target = in_full(model.low_output), "label y" if rule == "sign" else "target"
    if run.layout[1] == 1:
        coding = f"The {target} is 1 for class {model.class_name(1)} and {low} for class {model.class_name(0)}."
    else:
        coding = f"Each class has a unit, whose {target} is 1 for that class and {low} for the others."
    blocks: list[Block] = [
        f"{coding} The rate is {in_full(run.learner.learning_rate)}."
        + ("" if run.learns_bias else f" The threshold is fixed at {in_full(run.threshold)}, and there is no bias."),
        *scaling_blocks(run),
        *class_weight_blocks(run.schema, "Each correction is multiplied by the q of its sample."),
    ]
    if rule == "step":
        blocks.append(Rule(f"output = 1 if sum ≥ {in_full(run.threshold)}, else {low}"))
    if rule != "sign":
        blocks.append(Rule(f"error = {error_rule(run, model)}"))
    update = f"weight ← weight + {change_rule(run)}"
    if rule == "sign":
        blocks += [Rule(f"y · {net_sum(run)} ≤ 0", "is a mistake"), Rule(update, "after a mistake only")]
    else:
        blocks.append(Rule(update))
    return Section("Set-up", blocks)


def weights_table(run: PerceptronRun, state: PerceptronState) -> ValueTable:
    model = run.model(state)

    def row(position: int) -> Row:
        unit, i = divmod(position, run.layout[0])
        symbol = for_unit(model, weight_symbol_of(run.schema, i), unit)
        return Row((Rule(symbol), input_name(model, i), state.weights[i, unit]), weight_mark(model, i, unit))

    return ValueTable(("weight", "of", "value"), run.layout[0] * run.layout[1], row)


def all_rows(run: PerceptronRun, state: PerceptronState, title: str) -> Details:
    """How a state's weights do on every training row, and the loss that follows."""
    return Details(title, lambda: _all_rows(run, state))


def _all_rows(run: PerceptronRun, state: PerceptronState) -> list[Block]:
    model, count = run.model(state), len(run.problem)
    outputs = run.outputs(state, run.prepared)
    predicted, one_unit = outputs.argmax(axis=1), run.layout[1] == 1
    margins = outputs[:, 1:] if one_unit else outputs
    errors = written(model, run.targets) - margins
    squares, is_delta = (errors**2).sum(axis=1), run.learner.rule == "delta"

    def row(at: int) -> Row:
        unit, mark = 0 if one_unit else int(predicted[at]), run.row_mark(at)
        value = model.margins(run.prepared[at][None])[0, unit] + run.threshold
        total = sum_formula(model, run.prepared[at], unit, value, mark)
        verdict = "right" if predicted[at] == run.problem.target[at] else "wrong"
        cells = row_name(run, at), target_of(run, at), total, model.class_name(predicted[at]), verdict
        if not is_delta:
            return Row(cells, mark)
        if one_unit:
            work = (Number(run.targets[at, 0]) - margins[at, 0]) ** 2
            return Row((*cells, Formula("error²", squares[at], f"({error_rule(run, model)})²", work)), mark)
        return Row((*cells, Formula("Σ error²", squares[at], work=summed(errors[at] ** 2))), mark)

    columns = ["row", "class", "sum" if one_unit else "largest sum", "predicted", ""]
    wrong = Number(int(np.count_nonzero(predicted != run.problem.target)))
    share = Formula("share wrong", misclassified(outputs, run.problem.target), "wrong / rows", wrong / count)
    if not is_delta:
        return [ValueTable(columns, count, row), replace(share, mark=TRAINING_CURVE)]
    rule, added = "Σ error²", summed(squares, run.row_mark)
    if run.class_weights:
        rule, added = "Σ q · error²", products(run.class_weight_by_row, squares, run.row_mark, run.row_mark)
    loss, work = model.loss(outputs, run.problem.target), added / (2 * Number(count))
    cost = Formula(model.loss.name, loss, f"({rule}) / (2 · rows)", work, TRAINING_CURVE)
    return [ValueTable([*columns, "error²" if one_unit else "Σ error²"], count, row), share, cost]
