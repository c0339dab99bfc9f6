"""What a page asks for: conditions on figures, with everything else left as the page set it."""

import math
import operator
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np

from ..data.dataset import Dataset
from ..errors import InputError
from ..playback.frames import Job, Origin
from ..tables.typed_numbers import AmbiguousNumberError, read_typed_number
from .figures import Figure, FigureValue, figure_named, setting_text, written
from .points import recipe_keys, same_points

_ORDERS = {
    "<": (operator.lt, "below"),
    "<=": (operator.le, "at most"),
    ">": (operator.gt, "above"),
    ">=": (operator.ge, "at least"),
}
_FORM = re.compile(r"(not +)?(\w+)(?: *(<=|>=|!=|<|>|=) *([^<>= ].*))?")
DATA, WEIGHTS = "data", "weights"
_DATA_LABELS = {"preset": "the preset", "size": "Points", "noise": "Noise", "seed": "Seed", "test_share": "Test share"}
FREEDOMS = (DATA, WEIGHTS, *_DATA_LABELS)


@dataclass(frozen=True)
class Condition:
    name: str
    figure: Figure
    relation: str
    goal: float | str | bool

    @classmethod
    def read(cls, text: str, job: Job) -> "Condition":
        """Such as `cv_accuracy > 90%`, `solver = adam`, `finished` or `not diverged`. `job` is that of the answer."""
        form = _FORM.fullmatch(text.strip()) if len(text) <= 200 else None
        if form is None:
            raise InputError(f"The check “{text:.60}” is not of the form “test_accuracy >= 90%”.")
        negated, name, relation, goal = form.groups()
        figure = figure_named(name, job)
        if figure.task not in (None, job.dataset.task):
            raise InputError(f"The check “{text:.60}” can never pass: “{name}” is for {figure.task}.")
        if figure.style == "flag":
            if relation:
                raise InputError(f"The check “{text:.60}” must be “{name}” or “not {name}”.")
            return cls(name, figure, "=", not negated)
        if negated or not relation:
            raise InputError(f"The check “{text:.60}” must compare “{name}” with a value.")
        may_be_text = bool(figure.write) and relation not in _ORDERS
        is_text = figure.style in ("word", "id")
        number = None if is_text else _number(goal, may_be_text)
        if number is None and (relation in _ORDERS or not (figure.write or is_text)):
            raise InputError(f"The check “{text:.60}” must compare a number with a number.")
        return cls(name, figure, relation, goal if number is None else number)

    def holds(self, reading: FigureValue) -> bool:
        value, goal = reading.value, self.goal
        if isinstance(goal, bool):
            return value is not None and bool(value) == goal
        if isinstance(goal, str):
            names = (*value, ", ".join(value)) if self.name == "switch" and value else (str(value), reading.text)
            return (goal.casefold() in map(str.casefold, names)) == (self.relation == "=")
        number = _as_number(value)
        if number is None:
            return False
        # 0.3 + 0.1 is 0.4, as it is by hand.
        number = goal if math.isclose(number, goal, rel_tol=1e-9) else number
        if self.relation in _ORDERS:
            return bool(_ORDERS[self.relation][0](number, goal))
        return (number == goal) == (self.relation == "=")

    def __str__(self) -> str:
        label, goal = self.figure.label, self.goal
        if isinstance(goal, bool):
            return label if goal else f"{label}: no"
        shown = f"{goal:,.12g}".replace("-", "−") if isinstance(goal, float) else goal
        shown = written(goal, self.figure.style) if self.figure.style in ("share", "id") else shown
        if self.relation in _ORDERS:
            return f"{label} {_ORDERS[self.relation][1]} {shown}"
        return f"{label}: not {shown}" if self.relation == "!=" else f"{label}: {shown}"


def _number(text: str, may_be_text: bool) -> float | None:
    """The goal as a number, or None if it is not one. An ambiguous number is allowed only if it `may_be_text`."""
    try:
        number = read_typed_number(text.removesuffix("%"))
    except ValueError as error:
        if isinstance(error, AmbiguousNumberError) and not may_be_text:
            raise
        return None
    return number / 100 if text.endswith("%") else number


def _as_number(value: Any) -> float | None:
    value = value[0] if isinstance(value, tuple) and len(value) == 1 else value
    return float(value) if isinstance(value, Real) else None


def all_hold(conditions: Collection[Condition], readings: Mapping[str, FigureValue]) -> bool:
    return all(each.name in readings and each.holds(readings[each.name]) for each in conditions)


def _split_like(job: Job, other: Job) -> Dataset:
    return job.dataset.resplit(other.dataset.test_share, other.dataset.split_seed)


def _same_origin(one: Origin | None, other: Origin | None) -> bool:
    if one is None or other is None:
        return one is other
    return np.array_equal(one.start.parameters, other.start.parameters, equal_nan=True)


def strays(job: Job, expected: Job, free: Collection[str]) -> list[str]:
    """The names of what the student has changed although the page does not allow it, which may spoil its conclusion."""
    found = []
    if DATA not in free and not same_points(job.dataset, expected.dataset):
        ours, theirs = recipe_keys(job.dataset), recipe_keys(expected.dataset)
        if ours and ours.keys() == theirs.keys() and ours != theirs:
            found += [_DATA_LABELS[key] for key in ours if ours[key] != theirs[key] and key not in free]
        elif not ({"test_share", "seed"} & set(free) and same_points(job.dataset, _split_like(expected, job))):
            found.append("the points")
    if type(job.learner) is type(expected.learner):
        for setting in job.learner.settings():
            values = {setting_text(setting, getattr(each.learner, setting.name)) for each in (job, expected)}
            if len(values) > 1 and setting.name not in (*free, "task"):
                found.append(setting.label)
    if WEIGHTS not in free and not _same_origin(job.origin, expected.origin):
        found.append("the weights")
    return found
