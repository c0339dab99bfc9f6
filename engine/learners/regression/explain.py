"""A regression in words and numbers: its steps, its rows in the Steps table, and its predictions."""

from collections.abc import Sequence
from dataclasses import replace

from ...arrays import Floats
from ...core import roles
from ...core.losses import half_squared_error
from ...core.roles import Cell
from ...explain.explanation import Explanation, Formula
from ...explain.expression import Mark, Number
from ...explain.notation import counted, digits_apart, figure, power, subscript, updated
from ...explain.sums import products, summed
from ...optimizers import explain as descent
from ...optimizers.descent import DescentState
from .algorithm import RegressionRun
from .model import RegressionModel, weight_letter

_EXPLAINED_WEIGHTS = 4
_TABLE_WEIGHTS = 4


def _cost(run: RegressionRun, state: DescentState) -> tuple[Formula, ...]:
    """J. With a penalty, the error that the chart shows comes first, under its own name."""
    errors, rows = run.targets - run.inputs @ state.parameters, len(run.targets)
    rule, work = "Σ(y − ŷ)² / 2m", Number(float(errors @ errors), Mark("squares", "sse")) / (2 * Number(rows))
    curve = Mark("curve", "train")
    if not run.learner.alpha:
        return (Formula("J", run.objective(state), rule, work, curve),)
    error = Formula(
        half_squared_error.name, run.mean_loss(state.parameters, run.inputs, run.targets), rule, work, curve
    )
    size = float(state.parameters[1:] @ state.parameters[1:])
    work = Number(error.result, curve) + run.learner.alpha * Number(size) / (2 * Number(rows))
    return error, Formula("J", run.objective(state), f"{error.name} + α · Σ{run.weight_letter}² / 2m", work)


def _explain_exact_finish(run: RegressionRun, before: DescentState, after: DescentState) -> Explanation:
    descent = "has almost arrived" if after.index < run.limit else f"has had its {counted(run.limit, 'iteration')}"
    sentence = f"Descent {descent}, so this last step solves for the bottom of J: the least-squares fit."
    digits = digits_apart([run.objective(before), run.objective(after)])
    *error, cost = _cost(run, after)
    earlier = f"it was {figure(run.objective(before), digits)}"
    return Explanation(sentence, (*error, replace(cost, remark=earlier, digits=digits)))


@roles.explain_step.register
def explain_step(
    run: RegressionRun, before: DescentState | None, after: DescentState, focus: Mark | None
) -> Explanation:
    if before is None:
        sentence = "Nothing is learned in this run yet. J measures how far this first guess misses the points."
        return Explanation(sentence, _cost(run, after))
    if not run.descends:
        sentence = "Least squares solves for the weights at which every slope of J is 0, in one step."
        return Explanation(sentence, _cost(run, after))
    if after.stopped and after.parameters is run.best_weights:
        return _explain_exact_finish(run, before, after)
    if after.parameters is before.parameters:
        return Explanation(
            f"At rate {figure(run.rate)} this step would make J enormous, so the weights stay and the run stops."
        )

    errors = run.inputs @ before.parameters - run.targets
    columns = run.model(before).column_names
    selected = descent.focused_weight(run, before, after, focus)
    many = len(columns) >= _EXPLAINED_WEIGHTS
    lines = []
    for j in (0, selected or 1) if many else range(len(columns) + 1):
        if j:
            rule, work = (
                f"mean((ŷ − y) · {columns[j - 1]})",
                products(errors, run.inputs[:, j], run.row_mark, run.row_mark, 3),
            )
        else:
            rule, work = "mean(ŷ − y)", summed(errors, run.row_mark, 3)
        weight, slope = run.weight_name(j), f"g{subscript(j)}"
        (update,) = descent.explain_update(run, before, after, j, weight)
        lines.append(replace(descent.explain_gradient(run, before, j, rule, work / len(errors)), name=slope))
        lines.append(replace(update, rule=f"{weight} − η · {slope}"))
    if after.stopped == "converged" and run.model(after).reads_like(run.model_at(run.best_weights)):
        sentence = "After this step the slopes of J are almost 0: descent has reached the bottom."
    elif after.stopped == "converged":
        sentence = "The curve is within the tolerance of the best one, so descent stops a little short of the bottom."
    else:
        sentence = f"Each weight steps against its slope g of J, at rate η = {figure(run.rate)}."
    if columns and not run.basis.inputs.is_identity:
        sentence += f" The weights {run.weight_letter} act on standardised inputs, such as {columns[0]}."
    return Explanation(sentence, (*lines, *_cost(run, after)))


@roles.table_columns.register
def table_columns(run: RegressionRun) -> Sequence[str]:
    names = [run.weight_name(i) for i in range(min(len(run.penalised), _TABLE_WEIGHTS))]
    return [*(f"∂J/∂{name}" for name in names), *(f"Δ{name}" for name in names), *names, "J"]


@roles.table_row.register
def table_row(run: RegressionRun, before: DescentState, after: DescentState) -> Sequence[Cell]:
    old, new = before.parameters[:_TABLE_WEIGHTS], after.parameters[:_TABLE_WEIGHTS]
    return [*run.gradient_after(before)[:_TABLE_WEIGHTS], *(new - old), *updated(old, new), run.objective(after)]


@roles.explain_prediction.register
def explain_prediction(model: RegressionModel, prepared: Floats) -> Explanation:
    columns, scaling = model.basis.design(prepared[None])[0, 1:], model.basis.columns
    lines = []
    if model.basis.degree > 1:
        symbol = model.schema.preparation.symbols[0]
        for k, (name, value) in enumerate(zip(model.column_names, columns, strict=True)):
            raised = Number(prepared[0]) ** (k + 1)
            if not scaling.is_identity:
                rule = f"({power(symbol, k + 1)} − mean) / sd"
                lines.append(Formula(name, value, rule, (raised - scaling.centre[k]) / scaling.scale[k]))
            elif k:
                lines.append(Formula(name, value, work=raised))
    intercept = Number(model.weights[0], Mark("weight", 0))
    terms = products(model.weights[1:], columns, lambda i: Mark("weight", i + 1), most=16)
    value = float(model.compute(prepared[None])[0, 0])
    w = weight_letter(model.basis)
    rule = " + ".join([f"{w}₀", *(f"{w}{subscript(k + 1)} · {n}" for k, n in enumerate(model.column_names[:3]))])
    work = intercept + terms if len(columns) else None
    lines.append(Formula("ŷ", value, f"{rule} + …" if len(columns) > 3 else rule, work))
    return Explanation(f"The weighted sum gives {model.schema.target_name} = {figure(value)}.", tuple(lines))
