"""A logistic training step in words and numbers, recomputed by the functions that train."""

import math
from typing import TYPE_CHECKING

import numpy as np

from ...core.losses import cross_entropy
from ...explain.explanation import Explanation, Formula
from ...explain.expression import Mark, Number, ln
from ...explain.notation import counted
from ...explain.sums import products, summed
from ...optimizers.descent import DescentState
from ...pausing import chunks
from .model import UNBOUNDED

if TYPE_CHECKING:
    from .algorithm import LogisticRun


_TRAINING_CURVE = Mark("curve", "train")
_FINE_TOLERANCE = 1e-8  # leaves the printed digits of the weights right


def explain_step(
    run: "LogisticRun", before: DescentState | None, after: DescentState, focus: Mark | None
) -> Explanation:
    if before is None:
        return _explain_start(run, after)
    if after.stopped == "diverged":
        return Explanation("This step would make the weights run away, so they stay and the run stops.")
    rows = run.batch_after(before)
    position = run.focused_weight(before, after, focus)
    mark, name = Mark("weight", position), run.weight_name(position)
    gradient = _gradient(run, before, position)
    if run.learner.solver == "lbfgs" and not after.memory.length:
        return Explanation(
            "No move lowers the cost J, so the weights stay and the run stops.", tuple(gradient), (mark,)
        )

    update = run.explain_update(before, after, position, name.partition(" ")[0])
    sentence = (
        f"Each error is a probability p minus its target y. Those of {counted(len(rows), 'row')} give the slope g"
    )
    sentence += f" for {name}." if focus == mark else f" for {name}, which moved most."
    if run.model(after).unbounded:
        sentence = f"Every training point is right, so {UNBOUNDED}. The run stops here, while they are finite."
    elif after.stopped:
        sentence = f"The cost J has all but stopped falling, so the run ends after this move of {name}."
        if (run.learner.tol or 0.0) > _FINE_TOLERANCE:
            sentence += " A lower tolerance would settle more digits."

    cost = run.explain_cost(after, cross_entropy.name)
    return Explanation(sentence, (*gradient, *update, cost), (mark, *run.batch_marks(rows)))


def _explain_start(run: "LogisticRun", state: DescentState) -> Explanation:
    cost, count = run.objective(state), run.problem.class_count
    if run.start:
        return Explanation("This run starts from the given weights.", (run.explain_cost(state, cross_entropy.name),))
    return Explanation(
        "Nothing is learned yet: every weight is 0, so every score is 0 and the classes are equally likely.",
        (
            Formula("p", 1 / count, "1 / classes", 1 / Number(count)),
            Formula("J", cost, "ln(1 / p)", ln(count), _TRAINING_CURVE),
        ),
    )


def _gradient(run: "LogisticRun", before: DescentState, position: int) -> list[Formula]:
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
    rule = f"mean((p − y) · {model.term_symbol(term)})"
    work = products(errors, values, row_mark, row_mark, 3) / len(rows)
    if math.isinf(run.learner.C):
        return [Formula("g", gradient, rule, work, weight.mark)]
    pull = float(errors @ values) / len(rows)
    penalised = Number(pull) + weight / (Number(run.learner.C) * len(run.inputs))
    with_penalty = f"pull + {run.weight_letter} / (C · m)"
    return [Formula("pull", pull, rule, work), Formula("g", gradient, with_penalty, penalised, weight.mark)]
