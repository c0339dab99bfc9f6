"""Propose what to predict, and from what."""

import re
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np

from ..arrays import Array
from ..errors import InputError
from .profiles import Profile, profile
from .roles import FREE_TEXT
from .table import Table
from .targets import ranked_targets
from .wording import quoted

Task = Literal["classification", "regression"]

SIDES = ("training", "test")
_MOST_CANDIDATES = 4
_MOST_UNIQUE_LABELS = 4  # in more rows than this, a label for each row is a name
_NUMBERED_TARGET = re.compile(r"(t|y|o|d|target|output|out)[ _]?[0-9₀-₉]+", re.IGNORECASE)


@dataclass(frozen=True)
class Proposal:
    """What to learn from a table. `left_out` has a sentence for each column that is neither target nor input.

    `candidates` are the likeliest targets, the best first, whichever one was asked for.
    `doubts` gives a sentence for each input that was kept although it may only name or number the rows.
    `sentences` are the columns that are best learned from by counting their words.
    """

    target: str
    task: Task
    inputs: tuple[str, ...]
    left_out: dict[str, str]
    candidates: tuple[str, ...] = ()
    doubts: dict[str, str] = field(default_factory=dict)
    sentences: tuple[str, ...] = ()


def propose(table: Table, target: str | None = None, *, as_given: bool = False) -> Proposal:
    """A task and inputs for `target`, or for the likeliest target.

    With `as_given`, a column may be constant or count up, as a book's x may, unless it plainly names the rows.
    """
    if len(table.columns) < 2:
        raise InputError("The table has only one column. Learning needs a target and at least one input.")
    profiles = {name: profile(table, name, place == 0) for place, name in enumerate(table.columns)}
    exported_target, results = _exported(table)
    for name, flaw in {**results, **table.declared.left_out}.items():
        if name in profiles:
            profiles[name] = replace(profiles[name], flaw=flaw, is_counter=False)
    stated = [name for name in (table.declared.target, exported_target) if name is not None and name in profiles]
    candidates = tuple(dict.fromkeys([*stated, *ranked_targets(table, profiles)]))[:_MOST_CANDIDATES]
    if target is None:
        target = candidates[0]
    table.column(target)
    others = {name: each for name, each in profiles.items() if name != target}
    sentences = tuple(name for name, each in others.items() if each.has_sentences and name not in results)
    counted = {name for name in sentences if table.declared.left_out.get(name, FREE_TEXT) == FREE_TEXT}
    left_out = {name: each.flaw for name, each in others.items() if each.flaw and name not in counted}
    doubts = {}
    if as_given:
        usable = [name for name in others if name not in left_out]
        barred = {*results, *table.declared.left_out}
        barred |= {name for name in left_out if usable and _names_rows(table, name, others[name], usable)}
        kept = [name for name in left_out if name not in barred and others[name].distinct]
        doubts = {name: left_out[name] for name in kept if others[name].distinct > 1 and len(others) > 1}
        left_out = {name: reason for name, reason in left_out.items() if name not in kept}
    if len(left_out) == len(others):
        # With nothing else to learn from, 1, 2, 3… is an x and not a row number.
        counters = [name for name, each in others.items() if each.is_counter]
        if counters:
            del left_out[counters[-1]]
    task: Task = "classification" if profiles[target].is_class else "regression"
    inputs = tuple(name for name in others if name not in left_out)
    return Proposal(target, task, inputs, left_out, candidates, doubts, sentences)


def _names_rows(table: Table, name: str, column: Profile, usable: list[str]) -> bool:
    """Whether a book's column only names its rows, as Day does with D1 to D14 or 1 to 14 beside columns of labels."""
    if table.kinds[name] == "text":
        return column.distinct == len(table) > _MOST_UNIQUE_LABELS or column.name.says_id
    beside_labels = len(name) > 2 and all(table.kinds[other] == "text" for other in usable)
    return column.is_counter and (column.name.says_id or beside_labels)


def several_targets(table: Table, target: str, numbered: bool) -> tuple[str, ...]:
    """The columns of numbers that seem to be predicted together, if `target` is one of several. Otherwise empty.

    They are those whose predictions were exported, or, if `numbered`, those with names such as t1 and t2.
    """
    names = list(_predicted_targets(table))
    if numbered and not names:
        names = numbered_targets(list(table.columns), target)
    fits = target in names and 1 < len(names) < len(table.columns)
    return tuple(names) if fits and all(table.kinds[name] != "text" for name in names) else ()


def numbered_targets(names: list[str], target: str) -> list[str]:
    """If the target has a name such as t2, all the names that are like it."""
    stems = {name: found[1].lower() for name in names if (found := _NUMBERED_TARGET.fullmatch(name))}
    return [name for name, stem in stems.items() if stem == stems.get(target)]


def _predicted_targets(table: Table) -> dict[str, str]:
    """If the table ends with the predictions of several of its columns: each of those, with its predictions' name."""
    found = {}
    for name in reversed(table.columns):
        if not name.startswith("predicted ") or name.removeprefix("predicted ") not in table.columns:
            break
        found[name.removeprefix("predicted ")] = name
    return dict(reversed(found.items())) if len(found) > 1 else {}


def _exported(table: Table) -> tuple[str | None, dict[str, str]]:
    """An exported table ends with its target, split, prediction and probabilities. The last three would leak.

    Gives the target, if predictions follow it, and a sentence for each column that would leak.
    """
    names, columns = list(table.columns), list(table.columns.values())
    splits = [place for place in range(1, len(names)) if _holds_sides(table, names[place])]
    if not splits or splits[-1] < 2:
        return None, {}
    last = splits[-1]
    # A table that was exported twice still has the answers of the first time, further left.
    answers = [name for name in names[splits[0] : last - 1] if name.startswith(("predicted ", "P("))]
    results = dict.fromkeys(answers, "It looks like an earlier model's answer.")
    results |= dict.fromkeys(_predicted_targets(table).values(), "It looks like a model's answer.")
    results |= {names[place]: "It only says which rows were held out." for place in splits}
    if _predicted_targets(table):
        return next(iter(_predicted_targets(table))), results
    if not _predicts(columns[last - 1], *columns[last + 1 :]):
        return None, results
    target = names[last - 1]
    return target, results | dict.fromkeys(names[last + 1 :], f"It looks like a model's answer for {quoted(target)}.")


def _holds_sides(table: Table, name: str) -> bool:
    cells = table.columns[name]
    if table.kinds[name] != "text" or not all(cell is None or cell in SIDES for cell in cells):
        return False
    return any(cells)


def _predicts(target: Array, predicted: Array | None = None, *chances: Array) -> bool:
    if predicted is None or predicted.dtype != target.dtype or any(each.dtype != float for each in chances):
        return False
    if chances:
        return bool(np.allclose(np.nan_to_num(sum(chances), nan=1.0), 1.0))
    if target.dtype != float:
        return set(predicted) - {None} <= set(target)
    gaps = (predicted - target)[~np.isnan(predicted - target)]
    return bool(len(gaps) and np.abs(gaps).mean() <= np.nanstd(target))
