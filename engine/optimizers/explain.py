"""A step of gradient descent as formulas and as a row of the Steps table, for every learner that follows a gradient."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ..arrays import Floats, Ints
from ..core import roles
from ..explain.expression import TRAINING_CURVE, Expression, Mark, Number, absolute, sqrt, total
from ..explain.formula import Formula
from ..explain.notation import Precise, counted, digits_apart, figure, in_full, updated
from ..explain.notice import Remedy
from ..explain.sums import shortened
from ..explain.working import Block, Details, Entry, Row, Rule, ValueTable
from .adam import BETA_1, BETA_2, EPSILON, Adam, bias_corrections
from .descent import DescentRun, DescentState
from .lbfgs import Curvature
from .newton import Newton, NewtonMemory
from .sgd import SGD
from .soft_threshold import written_soft_threshold

MOST_STEP_COLUMNS = 64  # parameters in the Steps table
SOFT_THRESHOLD = Rule("S(u, τ) = sign(u) · max(abs(u) − τ, 0)", "the soft threshold")
_MOST_ROWS_MARKED = 200
_FEW_PARAMETERS = 4  # their slopes and changes fit in the Steps table too
_PLAIN_DESCENT = Remedy("Use plain descent", {"solver": "sgd", "momentum": 0.0})

# An optimiser's own formulas, and then the weight's change: in symbols, and worked out.
_Update = tuple[list[Formula], str, Expression]


def batch_marks(run: DescentRun[Any], rows: Ints) -> tuple[Mark, ...]:
    """The marks that ring a batch's points. A batch of all rows has none."""
    return tuple(map(run.row_mark, rows[:_MOST_ROWS_MARKED])) if run.takes_batches else ()


def focused_weight(run: DescentRun[Any], before: DescentState, after: DescentState, focus: Mark | None) -> int:
    """The position of the selected parameter, or else of the weight that moved most."""
    if focus and focus.kind == "weight" and isinstance(focus.key, int) and focus.key < len(run.penalised):
        return focus.key
    moves = np.abs(after.parameters - before.parameters)
    return int((moves * run.penalised if moves.dot(run.penalised) else moves).argmax())


def explain_gradient(
    run: DescentRun[Any], before: DescentState, position: int, rule: str, work: Expression, name: str = "g"
) -> Formula:
    """One parameter's gradient. `rule` and `work` give the part that comes from the data; this adds the penalty's."""
    weight, rows = Number(before.parameters[position], Mark("weight", position)), len(run.inputs)
    if run.penalised[position] and run.schedule.l2:
        rule += f" + {run.l2_symbol} · {run.weight_letter} / m"
        work += run.schedule.l2 * weight / rows
    if run.penalised[position] and run.schedule.l1 and not run.schedule.proximal:
        rule += f" + {run.l1_symbol} · sign({run.weight_letter}) / m"
        work += run.schedule.l1 * Number(np.sign(weight.exact)) / rows
    return Formula(name, run.gradient_after(before)[position], rule, work, weight.mark)


def penalty_formulas(run: DescentRun[Any], parameters: Floats) -> list[Formula]:
    """The penalty of these parameters, after the sums that it is made of. Empty if there is none."""
    schedule, w, rows = run.schedule, run.weight_letter, len(run.inputs)
    positions = np.flatnonzero(run.penalised)
    weights = parameters[positions]

    def sum_of(name: str, values: Floats, term: Callable[[Number], Expression]) -> Formula:
        def written(i: int) -> Expression:
            return term(Number(weights[i], Mark("weight", int(positions[i]))))

        return Formula(name, values.sum(), work=total(shortened(len(values), 6, written, lambda i: values[i:].sum())))

    sums, rules, works = [], [], []
    if schedule.l1:
        sums.append(sum_of(f"Σ|{w}|", np.abs(weights), absolute))
        rules.append(f"{run.l1_symbol} · Σ|{w}| / m")
        works.append(schedule.l1 * Number(sums[-1].result) / rows)
    if schedule.l2:
        sums.append(sum_of(f"Σ{w}²", weights**2, lambda weight: weight**2))
        rules.append(f"{run.l2_symbol} · Σ{w}² / 2m")
        works.append(schedule.l2 * Number(sums[-1].result) / (2 * Number(rows)))
    return [*sums, Formula("penalty", run.penalty(parameters), " + ".join(rules), total(works))] if sums else []


def explain_cost(run: DescentRun[Any], state: DescentState, loss_name: str) -> Formula:
    """J, from the loss that the chart shows and the penalty that it leaves out."""
    cost = run.objective(state)
    if not (run.schedule.l2 or run.schedule.l1):
        return Formula("J", cost, loss_name, mark=TRAINING_CURVE)
    penalty = run.penalty(state.parameters)
    return Formula("J", cost, f"{loss_name} + penalty", Number(cost - penalty, TRAINING_CURVE) + penalty)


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
    elif isinstance(optimizer, Newton):
        lines, change, work = _newton(w, after.memory, position)
    else:
        lines, change, work = _lbfgs(w, before.memory, after.memory, position)
    rule = f"{symbol} {change}"
    if run.schedule.proximal and run.penalised[position]:
        u, threshold = Formula("u", work.value(17), rule, work), _threshold(run, after, position)
        lines += [u, threshold]
        rule, work = "S(u, τ)", written_soft_threshold(Number(u.result), Number(threshold.result))
    return [*lines, Formula(symbol, after.parameters[position], rule, work, w.mark, assigns=True)]


def _threshold(run: DescentRun[Any], after: DescentState, position: int) -> Formula:
    """How far the L1 penalty pulls a weight towards 0 in one step."""
    optimizer = run.schedule.optimizer
    assert isinstance(optimizer, SGD | Adam)
    memory, rows = tuple(part[position] for part in after.memory), Number(len(run.inputs))
    if isinstance(optimizer, Adam):
        divisor, work = "(rows · (√v̂ + ε))", rows * (sqrt(memory[1] * bias_corrections(after.index)[1]) + EPSILON)
    elif optimizer.momentum:
        divisor, work = "(m · (1 − μ))", rows * (1 - Number(optimizer.momentum))
    else:
        divisor, work = "m", rows
    result = run.l1[position] * optimizer.reach(memory, after.index)
    return Formula("τ", result, f"η · {run.l1_symbol} / {divisor}", optimizer.rate * Number(run.schedule.l1) / work)


def update_blocks(
    run: DescentRun[Any],
    before: DescentState,
    after: DescentState,
    symbol: Callable[[int], str],
    chosen: int | None = None,
    more: Mapping[str, Callable[[int], Entry]] | None = None,
    positions: Sequence[int] | None = None,
) -> list[Block]:
    """The optimiser's rule and a table of every update, or of those at `positions`, in that order.

    `symbol` writes the parameter at a position, and the row of the position `chosen` stands out. `more` adds columns
    after the old value, each a symbol with a function of the position. A column "g" replaces the plain gradient.
    """
    optimizer = run.schedule.optimizer
    places = range(len(before.parameters)) if positions is None else positions
    columns = dict(more or {})
    columns.setdefault("g", lambda position: run.gradient_after(before)[position])
    remembered: tuple[str, ...]
    if isinstance(optimizer, SGD):
        rules, remembered = _sgd_rules(optimizer, run.weight_letter), ("v",) if optimizer.momentum else ()
    elif isinstance(optimizer, Adam):
        rules, remembered = _adam_rules(optimizer, run.weight_letter, after.index), ("mₜ", "vₜ", "m̂", "v̂")
    elif isinstance(optimizer, Newton):
        rules, remembered = _newton_rules(before.memory, after.memory, run.weight_letter), ("d",)
    else:
        rules, remembered = _lbfgs_rules(before.memory, after.memory, run.weight_letter), ("d",)
    thresholded = ("u", "τ") if run.schedule.proximal else ()
    if thresholded:
        rules += ["Call that result u. The L1 penalty then moves it towards 0 by τ, but not past 0.", SOFT_THRESHOLD]

    def row(place: int) -> Row:
        at = places[place]
        *lines, new = explain_update(run, before, after, at, symbol(at))
        old = before.parameters[at]
        steps: list[Entry] = [*lines[: len(remembered)]]
        if thresholded:
            steps += lines[-2:] if run.penalised[at] else ["", ""]
        cells = Rule(symbol(at)), old, *(cell(at) for cell in columns.values()), *(steps or [new.result - old]), new
        return Row(cells, Mark("weight", at), at == chosen)

    titles = "weight", "old", *columns, *(remembered + thresholded or ("change",)), "new"
    around = places.index(chosen) if chosen is not None and chosen in places else 0
    table = ValueTable(titles, len(places), row, around)
    if isinstance(optimizer, Adam) or (isinstance(optimizer, SGD) and optimizer.momentum):
        rules.append(_carried_over(before, symbol, places, [name.replace("ₜ", "ₜ₋₁") for name in remembered[:2]]))
    return [*rules, table]


def _carried_over(
    before: DescentState, symbol: Callable[[int], str], places: Sequence[int], names: Sequence[str]
) -> Block:
    """What the optimiser remembers from the step before."""
    what = " and ".join(names)
    if not any(part.any() for part in before.memory):
        return f"Before this step, every {what} is 0."

    def row(place: int) -> Row:
        at = places[place]
        return Row((Rule(symbol(at)), *(part[at] for part in before.memory)), Mark("weight", at))

    return Details(f"Each {what} before this step", lambda: [ValueTable(("weight", *names), len(places), row)])


def _sgd_rules(sgd: SGD, w: str) -> list[Block]:
    rate = f"with the learning rate η = {in_full(sgd.rate)}"
    if not sgd.momentum:
        return [Rule(f"{w} ← {w} − η · g", rate)]
    return [Rule("v ← μ · v − η · g", f"{rate} and the momentum μ = {in_full(sgd.momentum)}"), Rule(f"{w} ← {w} + v")]


def _adam_rules(adam: Adam, w: str, t: int) -> list[Block]:
    return [
        Rule("mₜ = β₁ · mₜ₋₁ + (1 − β₁) · g", f"a running mean of g at step t, with β₁ = {BETA_1}"),
        Rule("vₜ = β₂ · vₜ₋₁ + (1 − β₂) · g²", f"a running mean of g², with β₂ = {BETA_2}"),
        Rule("m̂ = mₜ / (1 − β₁ᵗ),  v̂ = vₜ / (1 − β₂ᵗ)", f"at step t = {t:,}"),
        Rule(f"{w} ← {w} − η · m̂ / (√v̂ + ε)", f"with η = {in_full(adam.rate)} and ε = {figure(EPSILON)}"),
    ]


def _lbfgs_rules(before: Curvature, after: Curvature, w: str) -> list[Block]:
    bent = f"−g, bent by {counted(len(before.pairs), 'earlier move')}" if before.pairs else "−g, scaled to length 1"
    return [
        "Nobody can check a step of L-BFGS on a calculator. Plain descent makes steps that can be checked.",
        _PLAIN_DESCENT,
        f"The direction d is {bent}. A line search tries lengths t along it until J has fallen enough.",
        _trials_table(before.loss, after),
        Rule(f"{w} ← {w} + t · d", f"with t = {figure(after.length)}"),
    ]


def _newton_rules(before: NewtonMemory, after: NewtonMemory, w: str) -> list[Block]:
    if after.length == 1:
        return [Rule(f"{w} ← {w} + d")]
    return [
        "The whole step would raise J, so its length t is halved until J falls.",
        _trials_table(before.loss, after),
        Rule(f"{w} ← {w} + t · d", f"with t = {figure(after.length)}"),
    ]


def _trials_table(start: float, search: Curvature | NewtonMemory) -> ValueTable:
    """J at each length that a search tried, from its value at the `start`."""
    trials = (0.0, start), *search.trials
    digits = digits_apart(loss for _, loss in trials)
    return ValueTable.of(("t", "J"), [Row((t, Precise(loss, digits)), chosen=t == search.length) for t, loss in trials])


def _newton(w: Number, after: NewtonMemory, position: int) -> _Update:
    assert after.direction is not None
    d = replace(w, exact=after.direction[position])
    lines = [Formula("d", d.exact, remark="from the equations H · d = −g" if after.solved else "along −g")]
    return (lines, "+ d", w + d) if after.length == 1 else (lines, "+ t · d", w + after.length * d)


def _sgd(sgd: SGD, w: Number, g: Number, old_v: float, v: float) -> _Update:
    if not sgd.momentum:
        return [], "− η · g", w - sgd.rate * g
    return [Formula("v", v, "μ · v − η · g", sgd.momentum * Number(old_v) - sgd.rate * g, assigns=True)], "+ v", w + v


def _adam(adam: Adam, w: Number, g: Number, old: list[float], new: list[float], t: int) -> _Update:
    (old_m, old_v), (m, v) = old, new
    m_hat, v_hat = np.multiply(new, bias_corrections(t))
    beta_1, beta_2 = Number(BETA_1), Number(BETA_2)
    lines = [
        Formula("mₜ", m, "β₁ · mₜ₋₁ + (1 − β₁) · g", beta_1 * old_m + (1 - BETA_1) * g),
        Formula("vₜ", v, "β₂ · vₜ₋₁ + (1 − β₂) · g²", beta_2 * old_v + (1 - BETA_2) * g**2),
        Formula("m̂", m_hat, "mₜ / (1 − β₁ᵗ)", m / (1 - beta_1**t)),
        Formula("v̂", v_hat, "vₜ / (1 − β₂ᵗ)", v / (1 - beta_2**t)),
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


def parameter_columns(run: DescentRun[Any], order: Sequence[int] | None = None) -> list[str]:
    """The Steps table as books print it: the first `MOST_STEP_COLUMNS` parameters, in `order` if that is given.

    A model with few also has their slopes and changes.
    """
    names = [run.weight_name(position) for position in _listed(run, order)]
    starts = ("∂J/∂", "Δ", "") if len(names) <= _FEW_PARAMETERS else ("",)
    return [start + name for start in starts for name in names]


def parameter_row(
    run: DescentRun[Any], before: DescentState, after: DescentState, order: Sequence[int] | None = None
) -> list[roles.Cell]:
    """One step's cells under `parameter_columns`."""
    listed = _listed(run, order)
    old, new = before.parameters[listed], after.parameters[listed]
    if len(listed) > _FEW_PARAMETERS:
        return [*updated(old, new)]
    return [*run.gradient_after(before)[listed], *(new - old), *updated(old, new)]


def _listed(run: DescentRun[Any], order: Sequence[int] | None) -> list[int]:
    return list((range(len(run.penalised)) if order is None else order)[:MOST_STEP_COLUMNS])
