"""An SVM's Steps table: a row for each pair, with its step and then all of the machine's parameters."""

from ....core import roles
from ....core.roles import Cell
from ....explain.notation import counted, subscript
from ..algorithm import SVMRun, SVMState
from ..kernels import Linear
from .machine import WorkedMachine
from .symbols import bias_symbol, letter, shown, w_symbol

MOST_MULTIPLIERS = 30  # with more training rows, only the pair's own have columns
MOST_WEIGHTS = 30


def _weights(run: SVMRun) -> tuple[int, int]:
    """How many weights have a column, and how many have none."""
    count = run.prepared.shape[1] if isinstance(run.kernel, Linear) else 0
    return min(count, MOST_WEIGHTS), max(count - MOST_WEIGHTS, 0)


@roles.table_columns.register
def table_columns(run: SVMRun) -> list[str]:
    model, (weights, left_out) = run.model(run.first()), _weights(run)
    titles = ["machine"] if len(run.pairs) > 1 else []
    prices = ["gain of i", "cost of j"] if model.classes is None else ["r of i", "r of j"]
    titles += ["point i", "point j", *prices, "violation", "η", "δ"]
    if len(run.problem) <= MOST_MULTIPLIERS:
        titles += [letter(model) + subscript(row + 1) for row in run.problem.rows.tolist()]
    else:
        titles += [f"{letter(model)} of i", f"{letter(model)} of j"]
    titles += [*(w_symbol(model) + subscript(i + 1) for i in range(weights)), bias_symbol(model)]
    return [*titles, counted(left_out, "more weight")] if left_out else titles


@roles.table_row.register
def table_row(run: SVMRun, before: SVMState, after: SVMState) -> list[Cell]:
    worked, move, (weights, left_out) = WorkedMachine(run, after), after.progress.move, _weights(run)
    model, machine = worked.model, worked.machine
    assert move is not None
    cells: list[Cell] = [model.machine_name(machine)] if len(run.pairs) > 1 else []
    cells += [str(worked.number(point)) for point in move.points]
    cells += [*move.residuals, move.residuals[0] - move.residuals[1], move.curvature, move.size]
    if len(run.problem) <= MOST_MULTIPLIERS:
        own = dict(zip(worked.rows.tolist(), worked.betas.tolist(), strict=True))
        cells += [shown(model, own[at]) if at in own else "" for at in range(len(run.problem))]
    else:
        cells += [shown(model, beta) for beta in move.new]
    if isinstance(run.kernel, Linear):
        cells += run.kernel.normal(run.prepared[machine.support], machine.betas)[:weights].tolist()
    cells.append(machine.bias)
    return [*cells, "…"] if left_out else cells
