"""A perceptron's Steps table: a row for each sample, with every input, change and weight."""

from collections.abc import Sequence

from ....core import roles
from ....core.roles import Cell
from ....core.set_up import for_unit
from ....explain.notation import Precise, counted, digits_against, updated, without_quoting
from ..algorithm import PerceptronRun, PerceptronState
from ..decimals import add
from ..model import weight_symbol_of
from .sample import shown_weights, step_sample
from .set_up import net_sum

MOST_INPUTS = 30
MOST_WEIGHTS = 100


def _shown(run: PerceptronRun) -> tuple[list[int], range, int]:
    """The rows of the weights and the units that have columns, and the number of weights that have none."""
    rows = shown_weights(run, MOST_INPUTS)
    units = range(min(run.layout[1], MOST_WEIGHTS // len(rows)))
    return rows, units, run.layout[0] * run.layout[1] - len(rows) * len(units)


@roles.table_columns.register
def table_columns(run: PerceptronRun) -> Sequence[str]:
    model, (rows, units, left_out) = run.model(run.first()), _shown(run)
    judging = {
        "step": ["output", "target", "error"],
        "sign": ["y", f"y · {net_sum(run)}", "mistake"],
        "delta": ["target", "error", "error²"],
    }[run.learner.rule]
    weights = [weight_symbol_of(run.schema, i) for i in rows]
    names = ["sum", *judging, *(f"Δ{w}" for w in weights), *weights]
    return [
        *run.schema.preparation.symbols[:MOST_INPUTS],
        *(["q"] if run.class_weights else []),
        *(without_quoting(for_unit(model, name, unit)) for unit in units for name in names),
        *([counted(left_out, "more weight")] if left_out else []),
    ]


@roles.table_row.register
def table_row(run: PerceptronRun, before: PerceptronState, after: PerceptronState) -> Sequence[Cell]:
    sample, (rows, units, left_out) = step_sample(run, after), _shown(run)
    assert sample.row is not None
    cells: list[Cell] = [*sample.inputs[:-1][:MOST_INPUTS]]
    if run.class_weights:
        cells.append(run.class_weight_by_row[run.row_of(after.index)])
    for unit in units:
        total, target, error = sample.sums[unit], sample.targets[unit], sample.errors[unit]
        cells.append(Precise(total, digits_against(total, run.threshold)))
        if run.learner.rule == "step":
            cells += [sample.outputs[unit], target, error]
        elif run.learner.rule == "sign":
            cells += [target, target * (total - run.threshold) + 0.0, f"point {sample.row + 1}" if error else "none"]
        else:
            cells += [target, error, error * error]
        old, new = before.weights[rows, unit], after.weights[rows, unit]
        cells += [*add(new, -old, run.scale), *updated(old, new)]
    return [*cells, "…"] if left_out else cells
