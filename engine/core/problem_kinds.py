"""What a learner's `problems.py` supplies: ways to draw pencil-and-paper problems at random.

A seed must give the same problem on every machine. So draw only whole numbers, and decide whether a draw is a good one
in whole numbers or fractions, never by comparing floats that could be equal.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any, NamedTuple

from ..explain.working import Block


class Ask(NamedTuple):
    """A result of the working that the student is asked for."""

    name: str  # of its formula, as plain text
    words: str = ""  # what it is, such as "after the step"
    nth: int = 0  # among the formulas with that name
    symbol: str = ""  # what the question calls it, if not by its name


@dataclass(frozen=True)
class Draft:
    """One problem, before it is solved. It is about a step, unless it has a `query` or asks for `scores`."""

    learner: Any
    table: Mapping[str, Sequence[int] | Sequence[str]]  # by column, with the target last
    text: Sequence[Block]  # with the table, all that is needed to solve it
    asked: Sequence[Ask]
    step: int | None = 1  # None for the finished model
    query: Sequence[int | str] = ()  # a row to predict
    scores: bool = False


class ProblemKind(NamedTuple):
    name: str  # in commands and files, so it never changes
    title: str
    draw: Callable[[Random], Draft | None]  # None if this draw makes a poor problem; it is then called again


class NetworkFigure(NamedTuple):
    """A small network, to be drawn beside its problem."""

    names: list[list[str]]  # of each layer's neurons, from the inputs on
    weights: list[list[list[float]]]  # of each layer of links: a row for each source, and then one of the biases


def nonzero(random: Random, most: int) -> int:
    """A whole number from −most to most, but not 0."""
    return random.choice((-1, 1)) * random.randint(1, most)


def points(random: Random, count: int, values: Sequence[int]) -> list[tuple[int, int]]:
    """Different points in the plane, whose coordinates are among `values`."""
    return random.sample([(a, b) for a in values for b in values], count)


def table_of_points(
    rows: Sequence[tuple[int, int]], classes: Sequence[str]
) -> dict[str, Sequence[int] | Sequence[str]]:
    return {"x₁": [a for a, _ in rows], "x₂": [b for _, b in rows], "class": classes}


class Topic(NamedTuple):
    """Names for a table of categories: each input with its labels, and a target that is yes or no."""

    inputs: Mapping[str, Sequence[str]]
    target: str

    def table(self, random: Random, rows: int) -> dict[str, list[str]]:
        """Random labels. The caller checks that they make a good problem."""
        columns = {**self.inputs, self.target: ("no", "yes")}
        return {name: [random.choice(labels) for _ in range(rows)] for name, labels in columns.items()}


TOPICS = (
    Topic({"sky": ("clear", "grey", "wet"), "wind": ("calm", "gusty"), "day": ("weekday", "weekend")}, "cycles"),
    Topic({"price": ("low", "middle", "high"), "size": ("small", "large"), "brand": ("known", "new")}, "buys"),
    Topic({"soil": ("clay", "loam", "sand"), "light": ("shade", "sun"), "water": ("daily", "weekly")}, "flowers"),
)
