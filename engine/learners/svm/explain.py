"""An SVM's steps and predictions, in words and numbers."""

import numpy as np

from ...arrays import Floats
from ...core import roles
from ...core.roles import Cell
from ...explain.explanation import Explanation, Formula
from ...explain.expression import Mark, Number, smallest
from ...explain.notation import ROUNDING_ERROR, counted, figure, subscript, weight_symbol
from ...explain.sums import products, summed
from ...picking import leading
from .algorithm import SVMRun, SVMState
from .kernels import Linear
from .model import Machine, SVMModel
from .solver import Move, Solver

_WORKED_SHARES = 2


def _last_move(run: SVMRun, state: SVMState) -> tuple[Solver, Move, tuple[int, int]]:
    """The step that led to a state after step 0, with its two points' places in the data set."""
    (rows, solver), move = run.solver(len(state.finished)), state.progress.move
    assert move is not None
    first, second = run.problem.rows[rows[list(move.points)]].tolist()
    return solver, move, (first, second)


@roles.explain_step.register
def explain_step(run: SVMRun, before: SVMState | None, after: SVMState, focus: Mark | None) -> Explanation:
    model = run.model(after)
    if before is None:
        sentence = "Every multiplier starts at 0, so there are no support vectors and f is just the bias."
        if after.stopped:
            sentence = "Every point already lies inside a flat tube, so there is nothing to learn."
        scaled_settings = [
            Formula(name, value, "setting · deviation of y", Number(given) * run.unit)
            for name, given, value in (("C", run.learner.C, run.C), ("ε", run.learner.epsilon, run.epsilon))
            if run.unit != 1
        ]
        return Explanation(sentence, (Formula(_bias_symbol(model), model.machines[0].bias), *scaled_settings))
    solver, move, rows = _last_move(run, after)
    sentence = _step_sentence(solver, move, rows)
    if len(run.pairs) > 1:
        sentence = f"{model.machine_name(model.machines[-1])}. {sentence}"
    if after.progress.optimal:
        sentence += f" No pair can improve it, so {'learning stops' if after.stopped else 'this machine is done'}."
    marks = tuple(Mark("row", row) for row in rows)
    return Explanation(sentence, _step_formulas(solver, move, rows), marks)


def _symbol(classifies: bool) -> str:
    """Textbooks write α ≥ 0 for classes, and its signed form β for regression."""
    return "α" if classifies else "β"


def _shown(solver: Solver, beta: float) -> float:
    return abs(beta) if solver.classifies else beta


def _step_formulas(solver: Solver, move: Move, rows: tuple[int, int]) -> tuple[Formula, ...]:
    """`rows` are the pair's places in the data set."""
    marks = [Mark("row", row) for row in rows]
    i, j = (subscript(row + 1) for row in rows)
    a: Floats = solver.points[move.points[0]]
    rule, work = solver.kernel.worked(a, solver.points[move.points[1]], marks[0])
    violation = move.residuals[0] - move.residuals[1]
    residual = "r = y − Σ α·y·K" if solver.classifies else "r = y − Σ β·K ± ε"
    difference = Number(move.residuals[0], marks[0]) - Number(move.residuals[1], marks[1])
    curvature = Number(move.diagonal[0], marks[0]) + Number(move.diagonal[1], marks[1]) - 2 * Number(move.between)
    rooms = [Number(room, mark) for room, mark in zip(move.rooms, marks, strict=True)]
    if move.curvature > 0:
        size_rule, size = f"min(v / η, room{i}, room{j})", smallest(Number(violation) / move.curvature, *rooms)
    else:
        size_rule, size = f"min(room{i}, room{j})", smallest(*rooms)
    lines = [
        Formula("v", violation, f"r{i} − r{j}", difference, remark=f"the violation, with {residual}"),
        Formula("K(i, j)", move.between, rule, work),
        Formula("η", move.curvature, "K(i, i) + K(j, j) − 2·K(i, j)", curvature, remark="the curvature"),
        Formula("δ", move.size, size_rule, size),
    ]
    for index, old, new, mark in zip((i, j), move.old, move.new, marks, strict=True):
        old, new = _shown(solver, old), _shown(solver, new)
        work = Number(old, mark) + move.size if new >= old else Number(old, mark) - move.size
        lines.append(Formula(_symbol(solver.classifies) + index, new, "", work, mark, assigns=True))
    return tuple(lines)


def _step_sentence(solver: Solver, move: Move, rows: tuple[int, int]) -> str:
    edge = "margin" if solver.classifies else "tube"
    sentence = f"Points i = {rows[0] + 1} and j = {rows[1] + 1} disagree on where the {edge} lies."
    for row, new in zip(rows, move.new, strict=True):
        if new == 0:
            sentence += f" Point {row + 1} stops being a support vector."
        elif abs(new) == solver.C:
            sentence += f" Point {row + 1} reaches the limit C."
    return sentence


@roles.table_columns.register
def table_columns(run: SVMRun) -> list[str]:
    letter = _symbol(run.problem.classes is not None)
    titles = ["point i", "point j", "r of i", "r of j", "violation", "η", "δ", f"{letter} of i", f"{letter} of j"]
    return ["machine", *titles] if len(run.pairs) > 1 else titles


@roles.table_row.register
def table_row(run: SVMRun, before: SVMState, after: SVMState) -> list[Cell]:
    solver, move, rows = _last_move(run, after)
    cells: list[Cell] = [str(row + 1) for row in rows]
    cells += [*move.residuals, move.residuals[0] - move.residuals[1], move.curvature, move.size]
    cells += [_shown(solver, beta) for beta in move.new]
    if len(run.pairs) == 1:
        return cells
    model = run.model(after)
    return [model.machine_name(model.machines[-1]), *cells]


@roles.explain_prediction.register
def explain_prediction(model: SVMModel, prepared: Floats) -> Explanation:
    machine = model.deciding_machine(prepared)
    places, kernel_values = model.places(machine), model.kernel_values(machine, prepared)
    shares = machine.betas * kernel_values
    order = leading(np.abs(shares))
    rows = model.support_rows[places[order]].tolist()
    marks = [Mark("row", row) for row in rows[:6]]
    lines = []
    for i, row, mark in zip(order[:_WORKED_SHARES], rows, marks, strict=False):
        rule, work = model.kernel.worked(model.support_vectors[places[i]], prepared, mark)
        lines.append(Formula(f"K(point {row + 1}, here)", kernel_values[i], rule, work, mark))
        rule, work = "β · K" if model.classes is None else "α·y · K", Number(machine.betas[i], mark) * kernel_values[i]
        lines.append(Formula(f"share of point {row + 1}", shares[i], rule, work, mark))
    score = float(shares.sum()) + machine.bias
    work = summed(shares[order], lambda i: marks[i]) + machine.bias
    lines.append(Formula("f", score, f"Σ shares + {_bias_symbol(model)}", work))
    if isinstance(model.kernel, Linear) and _bias_symbol(model) != "b":
        lines.append(_in_user_units(model, model.kernel, machine, prepared, score))
    return Explanation(
        _prediction_sentence(model, machine, score, prepared), tuple(lines), tuple(marks[:_WORKED_SHARES])
    )


def _bias_symbol(model: SVMModel) -> str:
    """b, with a tilde if the machine's inputs are standardised or measured from another origin."""
    moved = isinstance(model.kernel, Linear) and bool(model.kernel.origin.any())
    return weight_symbol("b", moved or not model.schema.preparation.scaling.is_identity)


def _in_user_units(model: SVMModel, kernel: Linear, machine: Machine, prepared: Floats, score: float) -> Formula:
    """A linear machine's score, as a weighted sum of the inputs as they were given."""
    scaling = model.schema.preparation.scaling
    weights = kernel.normal(model.support_vectors[model.places(machine)], machine.betas) / scaling.scale
    bias = machine.bias - weights @ scaling.undo(kernel.origin)
    inputs = scaling.undo(prepared)
    inputs[np.abs(inputs) <= ROUNDING_ERROR * np.abs(scaling.centre)] = 0.0
    return Formula("f", score, "Σ w · x + b", products(weights, inputs) + float(bias))


def _prediction_sentence(model: SVMModel, machine: Machine, score: float, prepared: Floats) -> str:
    vectors = counted(len(machine.support), "support vector")
    if model.classes is None:
        return f"The bias and the shares of {vectors} add up to {figure(score)}."
    winner = int(model.compute(prepared[None]).argmax())
    name = model.class_name(winner)
    if not model.has_many_classes:
        side = "above 0" if winner else "not above 0"
        return f"The bias and the shares of {vectors} make a score {side}: class {name}. It is not a probability."
    votes = model.votes(model.scores(prepared[None]), 1).votes[:, 0]
    tie = ", and the summed scores settle the tie" if (votes == votes[winner]).sum() > 1 else ""
    return (
        f"{name} gets {counted(int(votes[winner]), 'vote')} of {len(model.classes) - 1}{tie}. "
        f"Its lowest score is in "
        f"{model.machine_name(machine)}, where a score above 0 means {model.class_name(machine.pair[1])}."
    )
