"""A step of gradient descent as formulas and as a row of the Steps table, for every learner that follows a gradient."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ..arrays import Ints
from ..core import roles
from ..explain.explanation import Formula
from ..explain.expression import Expression, Mark, Number, sqrt
from ..explain.notation import Precise, counted, digits_apart, figure
from .adam import BETA_1, BETA_2, EPSILON, Adam, bias_corrections
from .descent import DescentRun, DescentState
from .lbfgs import Curvature
from .sgd import SGD

_MOST_ROWS_MARKED = 200

# An optimiser's own formulas, and then the weight's change: in symbols, and worked out.
_Update = tuple[list[Formula], str, Expression]


def batch_marks(run: DescentRun[Any], rows: Ints) -> tuple[Mark, ...]:
    """The marks that ring a batch's points. A batch of all rows has none."""
    return tuple(map(run.row_mark, rows[:_MOST_ROWS_MARKED])) if run.steps_per_epoch > 1 else ()


def focused_weight(run: DescentRun[Any], before: DescentState, after: DescentState, focus: Mark | None) -> int:
    """The position of the selected parameter, or else of the weight that moved most."""
    if focus and focus.kind == "weight" and isinstance(focus.key, int) and focus.key < len(run.penalised):
        return focus.key
    moves = np.abs(after.parameters - before.parameters)
    return int((moves * run.penalised if moves.dot(run.penalised) else moves).argmax())


def explain_gradient(run: DescentRun[Any], before: DescentState, position: int, rule: str, work: Expression) -> Formula:
    """One parameter's gradient. `rule` and `work` give the part that comes from the data; this adds the penalty's."""
    weight, rows = Number(before.parameters[position], Mark("weight", position)), len(run.inputs)
    if run.penalised[position] and run.schedule.l2:
        rule += f" + α · {run.weight_letter} / m"
        work += run.schedule.l2 * weight / rows
    if run.penalised[position] and run.schedule.l1:
        rule += f" + λ · sign({run.weight_letter}) / m"
        work += run.schedule.l1 * Number(np.sign(weight.exact)) / rows
    return Formula("g", run.gradient_after(before)[position], rule, work, weight.mark)


def explain_cost(run: DescentRun[Any], state: DescentState, loss_name: str) -> Formula:
    """J, from the loss that the chart shows and the penalty that it leaves out."""
    cost, curve = run.objective(state), Mark("curve", "train")
    if not (run.schedule.l2 or run.schedule.l1):
        return Formula("J", cost, loss_name, mark=curve)
    penalty = run.penalty(state.parameters)
    return Formula("J", cost, f"{loss_name} + penalty", Number(cost - penalty, curve) + penalty)


def explain_update(
    run: DescentRun[Any], before: DescentState, after: DescentState, position: int, symbol: str
) -> list[Formula]:
    """How the optimiser moved one parameter, which is written as `symbol`. The last formula gives its new value."""
    optimizer = run.schedule.optimizer
    w = Number(before.parameters[position], Mark("weight", position))
    g = Number(run.gradient_after(before)[position])
    if isinstance(optimizer, SGD):
        lines, change, work = _sgd(optimizer, w, g, before.memory[0][position], after.memory[0][position])
    elif isinstance(optimizer, Adam):
        old, new = ([moment[position] for moment in state.memory] for state in (before, after))
        lines, change, work = _adam(optimizer, w, g, old, new, after.index)
    else:
        lines, change, work = _lbfgs(w, before.memory, after.memory, position)
    return [*lines, Formula(symbol, after.parameters[position], f"{symbol} {change}", work, w.mark, assigns=True)]


def _sgd(sgd: SGD, w: Number, g: Number, old_v: float, v: float) -> _Update:
    if not sgd.momentum:
        return [], "− η · g", w - sgd.rate * g
    return [Formula("v", v, "μ · v − η · g", sgd.momentum * Number(old_v) - sgd.rate * g, assigns=True)], "+ v", w + v


def _adam(adam: Adam, w: Number, g: Number, old: list[float], new: list[float], t: int) -> _Update:
    (old_m, old_v), (m, v) = old, new
    m_hat, v_hat = np.multiply(new, bias_corrections(t))
    beta_1, beta_2 = Number(BETA_1), Number(BETA_2)
    lines = [
        Formula("m", m, "β₁ · m + (1 − β₁) · g", beta_1 * old_m + (1 - BETA_1) * g, assigns=True),
        Formula("v", v, "β₂ · v + (1 − β₂) · g²", beta_2 * old_v + (1 - BETA_2) * g**2, assigns=True),
        Formula("m̂", m_hat, "m / (1 − β₁ᵗ)", m / (1 - beta_1**t)),
        Formula("v̂", v_hat, "v / (1 − β₂ᵗ)", v / (1 - beta_2**t)),
    ]
    return lines, "− η · m̂ / (√v̂ + ε)", w - adam.rate * Number(m_hat) / (sqrt(v_hat) + EPSILON)


def _lbfgs(w: Number, before: Curvature, after: Curvature, position: int) -> _Update:
    assert after.direction is not None
    d = after.direction[position]
    source = f"−g bent by {counted(len(before.pairs), 'earlier move')}" if before.pairs else "along −g"
    trials = after.trials[-3:]
    digits = digits_apart([before.loss, *(loss for _, loss in trials)])
    tried = "; ".join(f"t = {figure(t)} gave {figure(loss, digits)}" for t, loss in trials)
    lines = [
        Formula("d", d, remark=f"direction: {source}"),
        Formula("t", after.length, remark=f"line search from J = {figure(before.loss, digits)}: {tried}"),
    ]
    return lines, "+ t · d", w + after.length * replace(w, exact=d)


def table_columns(run: DescentRun[Any]) -> Sequence[str]:
    """The Steps table for a model with too many weights to list them all."""
    return "batch loss", "|gradient|", "moved most", "from", "change", "to"


def table_row(run: DescentRun[Any], before: DescentState, after: DescentState) -> Sequence[roles.Cell]:
    rows, position = run.batch_after(before), focused_weight(run, before, after, None)
    old, new = before.parameters[position], after.parameters[position]
    with np.errstate(all="ignore"):
        loss = run.mean_loss(before.parameters, run.inputs[rows], run.targets[rows])
        size = float(np.linalg.norm(run.gradient_after(before)))
    digits = digits_apart([old, new])
    return loss, size, run.weight_name(position), Precise(old, digits), new - old, Precise(new, digits)
