"""The Steps table of the discriminants: a row each for the priors, the means and the covariances."""

from .....core import roles
from .....core.roles import Cell
from .....core.run import State
from ...explain.table import NOT_SHOWN, not_shown, table_classes
from ..algorithm import DiscriminantRun
from .scores import input_pairs

_MOST_INPUTS = 4


def _titles(run: DiscriminantRun) -> list[list[str]]:
    """For each step."""
    classes, names = table_classes(run), [each.name for each in run.schema.preparation.features[:_MOST_INPUTS]]
    pairs = [f"Σ({names[i]}, {names[j]})" for i, j in input_pairs(len(names))]
    return [
        [f"prior {label}" for label in classes],
        [f"μ({name}) {label}" for label in classes for name in names],
        pairs if run.learner.pools else [f"{pair} {label}" for label in classes for pair in pairs],
    ]


def _not_shown(run: DiscriminantRun) -> str:
    return not_shown(run, run.prepared.shape[1] - _MOST_INPUTS, "input")


@roles.table_columns.register
def table_columns(run: DiscriminantRun) -> list[str]:
    titles = ["learns", *(title for step in _titles(run) for title in step)]
    return [*titles, NOT_SHOWN] if _not_shown(run) else titles


@roles.table_row.register
def table_row(run: DiscriminantRun, before: State, state: State) -> list[Cell]:
    classes, inputs = len(table_classes(run)), min(run.prepared.shape[1], _MOST_INPUTS)
    pairs = input_pairs(inputs)
    values = {
        "priors": run.priors[:classes].tolist(),
        "means": run.means[:classes, :inputs].ravel().tolist(),
        "covariances": [float(matrix[pair]) for matrix in run.covariances.final[:classes] for pair in pairs],
    }
    row: list[Cell] = [list(values)[state.index - 1]]
    for step, cells in enumerate(values.values(), 1):
        row += cells if step <= state.index else [""] * len(cells)
    return [*row, _not_shown(run)] if _not_shown(run) else row
