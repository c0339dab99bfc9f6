"""The Steps table as books print it: a row a step, with its error and then every weight and bias after it."""

from collections.abc import Sequence
from itertools import islice, pairwise

import numpy as np

from ....core import roles
from ....core.set_up import row_name
from ....explain.notation import updated
from ....optimizers import explain as descent
from ....optimizers.descent import DescentState
from ..run import MLPRun


def _listed(run: MLPRun) -> list[int]:
    """The parameters that have a column: layer by layer from the inputs, and neuron by neuron."""
    positions = (
        run.architecture.position(layer, source, target)
        for layer, (sources, targets) in enumerate(pairwise(run.layout))
        for target in range(targets)
        for source in range(sources + 1)
    )
    return list(islice(positions, descent.MOST_STEP_COLUMNS))


def _is_cut(run: MLPRun) -> bool:
    return len(run.penalised) > descent.MOST_STEP_COLUMNS


@roles.table_columns.register
def table_columns(run: MLPRun) -> Sequence[str]:
    error = ("row", "E") if run.batch_size == 1 else ("batch loss",)
    summary = (f"moved most of {len(run.penalised):,}", "to") if _is_cut(run) else ()
    return *error, *summary, *descent.parameter_columns(run, _listed(run))


@roles.table_row.register
def table_row(run: MLPRun, before: DescentState, after: DescentState) -> Sequence[roles.Cell]:
    rows = run.batch_after(before)
    cells: list[roles.Cell] = [row_name(run, rows[0])] if run.batch_size == 1 else []
    with np.errstate(all="ignore"):
        cells.append(run.mean_loss(before.parameters, run.inputs[rows], run.targets[rows]))
    if _is_cut(run):
        most = descent.focused_weight(run, before, after, None)
        cells += [run.weight_name(most), *updated([before.parameters[most]], [after.parameters[most]])]
    return [*cells, *descent.parameter_row(run, before, after, _listed(run))]
