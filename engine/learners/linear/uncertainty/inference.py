"""What both linear models know of their own uncertainty, and how a model comes by it without slowing its fit."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass, replace
from typing import Any, Generic, Self, TypeVar

import numpy as np

from ....arrays import Floats
from ....core.model import Model
from ....data.inputs import Inputs
from ....data.problem import Problem
from ....errors import InputError
from ....explain.notice import Notice, Remedy
from ....lazy import lazy
from .design import Design
from .refusal import NoSummary
from .summary import Summary

S = TypeVar("S", bound=Summary, covariant=True)
T = TypeVar("T")

_NO_ROWS = Notice("rows", "This copy of the model does not have its training rows. Fit it again.")


@dataclass(frozen=True, eq=False)
class Inference(Generic[S]):
    """The best fit to a design, and its covariance. A score is ŷ, or the log odds."""

    problem: Problem
    design: Design
    weights: Floats  # on the columns of Q
    root: Floats  # their covariance is root·rootᵀ
    summary: S

    def scores_at(self, inputs: Inputs) -> tuple[Floats, Floats]:
        """The score of each example, and its standard error."""
        q = self.design.q_of(inputs)
        return q @ self.weights, np.linalg.norm(q @ self.root, axis=1)


def standard_errors(design: Design, root: Floats) -> Floats:
    with np.errstate(all="ignore"):
        return np.hypot.reduce(design.to_user_units @ root, axis=1, initial=0.0)  # whose squares might overflow


def at_degree(fit: Callable[[int], T], degree: int, lower: Iterable[int]) -> T:
    """`fit(degree)`. If that is refused, the first `lower` degree that is not becomes the remedy."""
    try:
        return fit(degree)
    except NoSummary as refusal:
        for other in lower:
            with suppress(NoSummary):
                fit(other)
                remedy = Remedy(f"Use degree {other}", {"degree": other})
                reason = replace(refusal.reason, remedies=(remedy,))
                break
        else:
            raise
    raise NoSummary(reason)


# Why there is no summary, or a function of the model and `per_year` that holds the training rows.
Source = Notice | Callable[[Any, bool], Inference[S]]


class Summarised(Model, Generic[S]):
    """A model with a `summary`, which is worked out from the training rows when it is first asked for.

    The rows are not one of the model's fields, so no document holds them. A pickle holds the summary in their place.
    """

    _source: Source[S] = _NO_ROWS

    def summarised_by(self, source: Source[S]) -> Self:
        """For the run to call, as it makes the model."""
        object.__setattr__(self, "_source", source)
        return self

    def inference(self, per_year: bool = False) -> Inference[S]:
        """The summary with all that bands and workings need besides. Raises `NoSummary`."""
        if isinstance(self._source, Notice):
            raise NoSummary(self._source)
        return self._source(self, per_year)

    @lazy
    def _summary(self) -> S | Notice:
        try:
            return self.inference().summary
        except NoSummary as refusal:
            return refusal.reason

    def summary(self, level: float = 0.95) -> S:
        """The table of coefficients, with standard errors, tests, and intervals of this confidence `level`.

        Where the table would be invalid, as with a penalty, it raises an `InputError` that says why.
        """
        if not (isinstance(level, float | np.floating) and 0 < level < 1):
            raise InputError(f"The level must be between 0 and 1, such as 0.95, not {level!r}.")
        if isinstance(self._summary, Notice):
            raise NoSummary(self._summary)
        return replace(deepcopy(self._summary), level=float(level))

    def __getstate__(self) -> dict[str, Any]:
        return {**super().__getstate__(), "_summary": self._summary}
