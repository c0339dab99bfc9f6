"""The sections that the workings of all a regression's steps have: the set-up, the cost, and the equation."""

from collections.abc import Callable, Sequence

import numpy as np

from ....arrays import Floats, Ints
from ....core.losses import half_squared_error
from ....core.set_up import row_name, rows_table, scaling_blocks
from ....explain.expression import TRAINING_CURVE, Expression, Mark, Number, total
from ....explain.formula import Formula
from ....explain.notation import in_full, power, subscript
from ....explain.sums import products, shortened, summed
from ....explain.working import Block, Details, Entry, Row, Rule, Section, ValueTable
from ....optimizers.descent import DescentState
from ....optimizers.explain import penalty_formulas
from ...linear.working import lines_or_table, penalty_rule, penalty_shares, rows_sentence, weights_table
from ..algorithm import RegressionRun
from ..model import RegressionModel, weight_letter

SSE = Mark("squares", "sse")
_MOST_TERMS_WRITTEN = 3


def weight_mark(position: int) -> Mark:
    return Mark("weight", position)


def model_rule(model: RegressionModel) -> str:
    """The right side of ŷ = …"""
    w, names = weight_letter(model.basis), model.column_names
    terms = [f"{w}{subscript(k + 1)} · {name}" for k, name in enumerate(names[:_MOST_TERMS_WRITTEN])]
    if len(names) > _MOST_TERMS_WRITTEN:
        terms.append("…")
    return " + ".join([f"{w}₀", *terms])


def weighted_sum(weights: Floats, columns: Floats) -> Expression | None:
    """ŷ for one row of the design, which begins with a 1. None at degree 0, where there is nothing to add."""
    if len(columns) == 1:
        return None

    def term(j: int) -> Expression:
        weight = Number(weights[j], weight_mark(j))
        return weight * columns[j] if j else weight

    return total(shortened(len(columns), 17, term, lambda j: weights[j:] @ columns[j:]), 17)


def power_formulas(model: RegressionModel, z: float, columns: Floats) -> list[Formula]:
    """A polynomial's columns after the ones, from the prepared input `z`."""
    if model.basis.degree <= 1:
        return []
    symbol, scaling, lines = model.schema.preparation.quoted_symbols[0], model.basis.columns, []
    for k, (name, value) in enumerate(zip(model.column_names, columns, strict=True)):
        raised = Number(z) ** (k + 1)
        if not scaling.is_identity:
            rule = f"({power(symbol, k + 1)} − mean) / sd"
            lines.append(Formula(name, value, rule, (raised - scaling.centre[k]) / scaling.scale[k]))
        elif k:
            lines.append(Formula(name, value, work=raised))
    return lines


def cost_rules(run: RegressionRun, w: str) -> list[Block]:
    alpha, rule = run.learner.alpha, f"J = Σ(y − ŷ)² / 2m{penalty_rule(run, w)}"
    remark = f"with α = {in_full(alpha)}; the penalty spares {w}₀" if alpha else "the cost to be lowered"
    return [Rule(rule, remark), *penalty_shares(run, "α", alpha, run.learner.l1_ratio)]


def set_up(
    run: RegressionRun, parameters: Floats | None, used: int | None = None, weights_are: str = "The weights so far:"
) -> Section:
    """The rows, the columns that are made of them, the model, the cost, and the weights that a step starts from."""
    model = run.model_at(run.penalised)  # only its terms are used, so any weights will do
    blocks: list[Block] = [rows_sentence(run, used), *scaling_blocks(run), *_power_blocks(run, model)]
    if run.prepared.shape[1] > 1 or (used is not None and used < len(run.inputs)):
        blocks.append(Details("The training rows", lambda: [rows_table(run)]))
    blocks += [Rule(f"ŷ = {model_rule(model)}", "the model"), *cost_rules(run, run.weight_letter)]
    if parameters is not None:
        blocks += [weights_are, weights_table(parameters, run.weight_name, range(len(parameters)))]
    return Section("Set-up", blocks)


def _power_blocks(run: RegressionRun, model: RegressionModel) -> list[Block]:
    scaling, z = run.basis.columns, run.schema.preparation.quoted_symbols[0]
    if scaling.is_identity:
        return []
    rows = [
        Row((Rule(name), Rule(power(z, k + 1)), scaling.centre[k], scaling.scale[k]))
        for k, name in enumerate(model.column_names)
    ]
    rule = Rule(f"pₖ = ({z}ᵏ − mean) / sd", "each power is standardised in its turn")
    return [rule, ValueTable.of(("p", "power", "mean", "sd"), rows)]


def prediction_table(
    run: RegressionRun,
    model: RegressionModel,
    design: Floats,
    rows: Ints,
    more: Sequence[str],
    cells: Callable[[int, Number, Number], Sequence[Entry]],
    sums: Sequence[Entry],
) -> ValueTable:
    """Each of these rows of the design with its y and ŷ. `cells` makes the `more` columns from its place, y and ŷ."""
    names, rule = model.column_names, model_rule(model)
    shown = names if len(names) + len(more) <= 5 else []

    def row(place: int) -> Row:
        at = int(rows[place])
        mark, columns = run.row_mark(at), design[at]
        predicted = Formula("ŷ", columns @ model.weights, rule, weighted_sum(model.weights, columns), mark)
        worked = cells(place, Number(run.targets[at], mark), Number(predicted.result, mark))
        return Row((row_name(run, at), *columns[1 : len(shown) + 1], run.targets[at], predicted, *worked), mark)

    footer = ("sum", *[""] * (len(shown) + 2), *sums) if len(rows) > 1 else ()
    return ValueTable(("row", *shown, "y", "ŷ", *more), len(rows), row, footer=footer)


def cost_formulas(run: RegressionRun, state: DescentState) -> tuple[Formula, ...]:
    """J. With a penalty, the error that the chart shows comes first, under its own name."""
    errors, rows = run.targets - run.inputs @ state.parameters, len(run.targets)
    rule, work = "Σ(y − ŷ)² / 2m", Number(float(errors @ errors), SSE) / (2 * Number(rows))
    if not run.learner.alpha:
        return (Formula("J", run.objective(state), rule, work, TRAINING_CURVE),)
    loss = run.mean_loss(state.parameters, run.inputs, run.targets)
    error = Formula(half_squared_error.name, loss, rule, work, TRAINING_CURVE)
    work = Number(loss, TRAINING_CURVE) + run.penalty(state.parameters)
    return error, Formula("J", run.objective(state), f"{error.name} + penalty", work)


def residual_blocks(run: RegressionRun, model: RegressionModel, design: Floats) -> list[Block]:
    """Every residual of a model whose columns are `design`, and the sum of their squares."""
    squares = np.square(run.targets - design @ model.weights)

    def cells(_place: int, y: Number, predicted: Number) -> list[Formula]:
        residual = Formula("y − ŷ", y.exact - predicted.exact, work=y - predicted, mark=y.mark)
        return [residual, Formula("(y − ŷ)²", residual.result**2, work=Number(residual.result) ** 2, mark=y.mark)]

    sse = Formula("Σ(y − ŷ)²", squares.sum(), work=summed(squares, run.row_mark), mark=SSE)
    rows = np.arange(len(design))
    return [prediction_table(run, model, design, rows, ("y − ŷ", "(y − ŷ)²"), cells, ("", sse.result)), sse]


def cost_section(run: RegressionRun, state: DescentState, cost: Sequence[Formula], folded: bool = True) -> Section:
    """How the formulas of `cost` come about. `folded` puts the table of residuals away, as that of a step's end."""
    table, sse = residual_blocks(run, run.model_at(state.parameters), run.inputs)
    if folded:
        return Section(
            "The new cost",
            [Details("The residuals of the new weights", lambda: [table]), sse, *with_penalty(run, state, cost)],
        )
    return Section("Residuals and cost", [table, sse, *with_penalty(run, state, cost)])


def with_penalty(run: RegressionRun, state: DescentState, cost: Sequence[Formula]) -> list[Formula]:
    return [*cost[:-1], *penalty_formulas(run, state.parameters), cost[-1]]


def equation_section(run: RegressionRun, state: DescentState) -> Section:
    """From weights on standardised columns to the equation in the data's units."""
    model, scaling, w = run.model(state), run.basis.inputs, run.weight_letter
    blocks: list[Block] = []
    if w != "w" and run.basis.degree == 1:
        weights, coefficients = model.weights, model.coefficients

        def slope(i: int) -> Formula:
            work = Number(weights[i + 1], weight_mark(i + 1)) / scaling.scale[i]
            return Formula(f"w{subscript(i + 1)}", coefficients[i + 1], f"{run.weight_name(i + 1)} / sd", work)

        shift = Number(weights[0], weight_mark(0)) - products(coefficients[1:], scaling.centre)
        intercept = Formula("w₀", shift.value(17), f"{w}₀ − Σ w · mean", shift)
        blocks = [*lines_or_table(slope, len(weights) - 1), intercept]
    elif w != "w":
        blocks = ["Putting x back into each column and multiplying out gives the polynomial in the data's units."]
    if len(model.weights) <= 16:
        blocks.append(model.equation())
    return Section("The equation", blocks)
