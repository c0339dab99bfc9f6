"""Logistic regression in words and numbers: its steps, its rows in the Steps table, and its predictions."""

import math
from collections import Counter
from collections.abc import Sequence
from functools import reduce
from operator import mul

import numpy as np

from ...arrays import Floats
from ...core import roles
from ...core.losses import cross_entropy
from ...core.probabilities import explain_probabilities
from ...core.roles import Cell
from ...explain.explanation import Explanation, Formula, compared
from ...explain.expression import Mark, Number, ln
from ...explain.notation import counted, percent, subscript, updated
from ...explain.sums import products, summed
from ...optimizers import explain as descent
from ...optimizers.descent import DescentState
from ...pausing import chunks
from ...picking import leading
from .algorithm import LogisticRun
from .model import UNBOUNDED, LogisticModel

_TABLE_WEIGHTS = 3
_MOST_LINES = 12  # of terms, and of scores
_TRAINING_CURVE = Mark("curve", "train")
_FINE_TOLERANCE = 1e-8  # leaves the printed digits of the weights right


@roles.explain_step.register
def explain_step(run: LogisticRun, before: DescentState | None, after: DescentState, focus: Mark | None) -> Explanation:
    if before is None:
        return _explain_start(run, after)
    if after.stopped == "diverged":
        return Explanation("This step would make the weights run away, so they stay and the run stops.")
    rows = run.batch_after(before)
    position = descent.focused_weight(run, before, after, focus)
    mark, name = Mark("weight", position), run.weight_name(position)
    gradient = _gradient(run, before, position)
    if run.learner.solver == "lbfgs" and not after.memory.length:
        return Explanation(
            "No move lowers the cost J, so the weights stay and the run stops.", tuple(gradient), (mark,)
        )

    update = descent.explain_update(run, before, after, position, name.partition(" ")[0])
    sentence = (
        f"Each error is a probability p minus its target y. Those of {counted(len(rows), 'row')} give the slope g"
    )
    sentence += f" for {name}." if focus == mark else f" for {name}, which moved most."
    if run.model(after).unbounded:
        sentence = f"Every training point is right, so {UNBOUNDED}. The run stops here, while they are finite."
    elif after.stopped:
        sentence = f"The cost J has almost stopped falling, so the run ends after this move of {name}."
        if (run.learner.tol or 0.0) > _FINE_TOLERANCE:
            sentence += " A lower tolerance would settle more digits."

    cost = descent.explain_cost(run, after, cross_entropy.name)
    return Explanation(sentence, (*gradient, *update, cost), (mark, *descent.batch_marks(run, rows)))


def _explain_start(run: LogisticRun, state: DescentState) -> Explanation:
    cost, count = run.objective(state), run.problem.class_count
    if run.start:
        return Explanation(
            "This run starts from the given weights.", (descent.explain_cost(run, state, cross_entropy.name),)
        )
    return Explanation(
        "Nothing is learned yet: every weight is 0, so every score is 0 and the classes are equally likely.",
        (
            Formula("p", 1 / count, "1 / classes", 1 / Number(count)),
            Formula("J", cost, "ln(1 / p)", ln(count), _TRAINING_CURVE),
        ),
    )


def _gradient(run: LogisticRun, before: DescentState, position: int) -> list[Formula]:
    model, rows = run.model_at(before.parameters), run.batch_after(before)
    term, unit = divmod(position, run.shape[1])
    errors = np.empty(len(rows))
    for part in chunks(len(rows), model.rows_at_once):
        predicted = run.head.predict(run.scores(before.parameters, run.inputs[rows[part]]))
        errors[part] = predicted[:, unit] - run.targets[rows[part], unit]

    def row_mark(i: int) -> Mark:
        return run.row_mark(rows[i])

    weight = Number(before.parameters[position], Mark("weight", position))
    gradient, values = run.gradient_after(before)[position], run.inputs[rows, term]
    if term == len(run.terms):
        return [Formula("g", gradient, "mean(p − y)", summed(errors, row_mark, 3) / len(rows), weight.mark)]
    rule = f"mean((p − y) · {_term_symbol(model, term)})"
    work = products(errors, values, row_mark, row_mark, 3) / len(rows)
    if math.isinf(run.learner.C):
        return [Formula("g", gradient, rule, work, weight.mark)]
    pull = float(errors @ values) / len(rows)
    penalised = Number(pull) + weight / (Number(run.learner.C) * len(run.inputs))
    with_penalty = f"pull + {run.weight_letter} / (C · m)"
    return [Formula("pull", pull, rule, work), Formula("g", gradient, with_penalty, penalised, weight.mark)]


@roles.table_columns.register
def table_columns(run: LogisticRun) -> Sequence[str]:
    if len(run.penalised) > _TABLE_WEIGHTS:
        return [*descent.table_columns(run), "J"]
    names = [run.weight_name(i) for i in range(len(run.penalised))]
    return [*(f"{start}{name}" for start in ("∂J/∂", "Δ", "") for name in names), "J"]


@roles.table_row.register
def table_row(run: LogisticRun, before: DescentState, after: DescentState) -> Sequence[Cell]:
    if len(run.penalised) > _TABLE_WEIGHTS:
        return [*descent.table_row(run, before, after), run.objective(after)]
    change, moved = after.parameters - before.parameters, updated(before.parameters, after.parameters)
    return [*run.gradient_after(before), *change, *moved, run.objective(after)]


@roles.explain_prediction.register
def explain_prediction(model: LogisticModel, prepared: Floats) -> Explanation:
    assert model.classes is not None
    columns = model.terms.design(prepared[None])[0]
    scores, shares = columns @ model.matrix, model.compute(prepared[None])[0]
    raised = range(model.terms.width, len(model.terms))
    lines = [_term_formula(model, term, prepared, columns[term]) for term in raised[:_MOST_LINES]]
    units = np.sort(leading(scores, _MOST_LINES))
    lines += compared([_score_formula(model, columns, int(unit)) for unit in units])
    lines += explain_probabilities(scores, [str(label) for label in model.classes])
    answer = f"class {model.class_name(shares.argmax())}, with probability {percent(shares.max())}"
    if len(scores) > 1:
        sentence = f"Each class has a score s. Softmax turns them into probabilities, and gives {answer}."
    else:
        side = "above 0" if scores[0] > 0 else "below 0" if scores[0] < 0 else "exactly 0"
        sentence = f"The score s is {side}, so the sigmoid gives {answer}."
    if len(raised) > _MOST_LINES:
        sentence += f" The first {_MOST_LINES} of {len(raised):,} products are shown."
    return Explanation(sentence, tuple(lines))


def _term_symbol(model: LogisticModel, term: int) -> str:
    """What the arithmetic calls a column of the design. A product that was standardised is φ."""
    if term >= model.terms.width and not model.terms.scaling.is_identity:
        return f"φ{subscript(term + 1)}"
    return model.terms.name(term, model.schema.preparation.symbols)


def _term_formula(model: LogisticModel, term: int, prepared: Floats, value: float) -> Formula:
    terms = model.terms
    work = reduce(mul, (Number(prepared[i]) ** exponent for i, exponent in Counter(terms.factors[term]).items()))
    if terms.scaling.is_identity:
        return Formula(_term_symbol(model, term), value, work=work)
    rule = f"({terms.name(term, model.schema.preparation.symbols)} − mean) / sd"
    work = (work - terms.scaling.centre[term]) / terms.scaling.scale[term]
    return Formula(_term_symbol(model, term), value, rule, work)


def _score_formula(model: LogisticModel, columns: Floats, unit: int) -> Formula:
    """One unit's score, for one row of the design."""
    units, weights = model.matrix.shape[1], model.matrix[:, unit]
    work = products(weights[:-1], columns[:-1], lambda i: Mark("weight", i * units + unit))
    work += Number(weights[-1], Mark("weight", len(model.terms) * units + unit))
    name = "s" if units == 1 else f"s for {model.class_name(unit)}"
    return Formula(name, float(columns @ weights), f"Σ {model.symbol('w')} · term + {model.symbol('b')}", work)
