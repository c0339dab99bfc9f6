"""The Steps table of naive Bayes, as books set the model out: a row for the priors, and one for each input or word."""

from typing import Any

import numpy as np

from ....core import roles
from ....core.roles import Cell
from ....core.run import State
from ....explain.notation import counted, series
from ....picking import leading
from ..algorithm import BayesRun, WordRun
from ..generative import GenerativeRun
from ..likelihoods import Bells

MOST_CLASSES = 10
_MOST_LEVELS = 8
NOT_SHOWN = "not shown"


def table_classes(run: GenerativeRun[Any]) -> list[str]:
    assert run.problem.classes is not None
    return [str(label) for label in run.problem.classes[:MOST_CLASSES]]


def not_shown(run: GenerativeRun[Any], more: int = 0, noun: str = "") -> str:
    """What a row has no columns for: some classes, and `more` of something else."""
    classes = run.problem.class_count - MOST_CLASSES
    parts = [counted(classes, "more class", "more classes")] if classes > 0 else []
    return series([*parts, counted(more, f"more {noun}")] if more > 0 else parts)


def _most_levels(run: BayesRun) -> int:
    return max(2 if run.binary_inputs else 0, *(len(levels or ()) for levels in run.schema.preparation.levels))


def _has_numbers(run: BayesRun) -> bool:
    return run.schema.preparation.levels.count(None) > len(run.binary_inputs)


def _titles(run: BayesRun | WordRun) -> list[str]:
    """The columns after the first. A title with {} stands for one column a class."""
    if isinstance(run, WordRun):
        return ["prior {}", "count {}", "P(word | {})", *([NOT_SHOWN] if not_shown(run) else [])]
    titles = ["prior {}", "mean {}", "sd {}"] if _has_numbers(run) else ["prior {}"]
    for place in range(1, min(_most_levels(run), _MOST_LEVELS) + 1):
        titles += [f"level {place}", f"P(level {place} | {{}})"]
    return [*titles, NOT_SHOWN] if not_shown(run, _most_levels(run) - _MOST_LEVELS) else titles


@roles.table_columns.register
def table_columns(run: BayesRun | WordRun) -> list[str]:
    names = table_classes(run)
    return ["learns", *(title.format(name) for title in _titles(run) for name in (names if "{}" in title else [""]))]


@roles.table_row.register
def table_row(run: BayesRun | WordRun, before: State, state: State) -> list[Cell]:
    name, cells = _learned(run, state)
    cells.setdefault(NOT_SHOWN, not_shown(run))
    row: list[Cell] = [name]
    blank = [""] * run.problem.class_count
    for title in _titles(run):
        row += list(cells.get(title, blank)[:MOST_CLASSES]) if "{}" in title else [cells.get(title, "")]
    return row


def _learned(run: BayesRun | WordRun, state: State) -> tuple[str, dict[str, Any]]:
    """What a step learns, and its values by their titles."""
    preparation, source = run.schema.preparation, state.index - 2
    if source < 0:
        return "priors", {"prior {}": run.priors}
    if isinstance(run, WordRun):
        counts, shares = run.words.counts[:, source], run.words.shares[:, source]
        return preparation.features[source].name, {"count {}": counts, "P(word | {})": shares}
    likelihood = run.model(state).likelihoods[-1]
    if isinstance(likelihood, Bells):
        return preparation.names[source], {"mean {}": likelihood.means, "sd {}": likelihood.deviations}
    names = likelihood.level_names(preparation)
    cells: dict[str, Any] = {NOT_SHOWN: not_shown(run, len(names) - _MOST_LEVELS, "level")}
    for place, level in enumerate(np.sort(leading(likelihood.counts.sum(axis=0), _MOST_LEVELS)), 1):
        cells[f"level {place}"] = names[level]
        cells[f"P(level {place} | {{}})"] = likelihood.shares[:, level]
    return preparation.names[source], cells
