"""A data set as the window holds it: examples, their classes, and the side of the split that each is on."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Array, Flags, Floats
from ..lazy import lazy
from .components import Components
from .filling import usual_value
from .inputs import Inputs
from .original import Original
from .other_targets import OtherTargets
from .problem import Problem
from .projection import Projection
from .sharing import shared
from .split import split
from .tasks import CLASSIFICATION, REGRESSION
from .treatments import Gaps
from .twins import find_twins
from .word_components import WordComponents

MOST_ROWS_BY_HAND = 30  # a table this short is likely to be an exercise from a book


@dataclass(frozen=True)
class Recipe:
    """The preset that a data set came from."""

    preset: str
    size: int
    noise: float
    seed: int = 0
    edited: bool = False


@dataclass(frozen=True, eq=False)
class Dataset:
    """Immutable: an edit makes a new one, and two are equal only if they are the same object."""

    inputs: Inputs
    target: Array  # positions in `classes`, or values
    classes: tuple[str, ...] | None
    is_test: Flags
    target_name: str = "y"
    test_share: float = 0.25
    split_seed: int = 0
    exhaustive: bool = False  # every possible input is here, as in a logic gate, so none is held out
    recipe: Recipe | None = None
    projection: Projection = Projection()
    source: str | None = None  # the name of the table that it came from; None for a preset or a drawing
    dates: tuple[str, ...] = ()  # the inputs, or the target, whose numbers are seconds since 1970 UTC
    picture_shape: tuple[int, int] | None = None  # height and width, if each row's inputs are a picture's pixels
    sampled_from: int | None = None  # how many rows the table had, if these are a sample of them
    positive: int | None = None  # the position in `classes` of the positive one of two; None leaves it to their order
    original: Original | None = None  # the table's unused columns and rows, and how it was written
    by_hand: bool = False  # every row trains, and learners are set up as the books do
    earlier_split: Flags | None = None  # `is_test` from before `by_hand` was switched on
    other_targets: OtherTargets | None = None  # if a regression has several; `target` is then the one on show
    scoring: str | None = None  # the id of the score that models are judged by; None leaves it to the data

    def __len__(self) -> int:
        return len(self.target)

    @property
    def task(self) -> str:
        return REGRESSION if self.classes is None else CLASSIFICATION

    @property
    def shown_target(self) -> int:
        """The place of `target` among all the targets, and so among a model's outputs."""
        return self.other_targets.shown if self.other_targets else 0

    @property
    def target_names(self) -> tuple[str, ...]:
        others = self.other_targets.names if self.other_targets else ()
        return *others[: self.shown_target], self.target_name, *others[self.shown_target :]

    @lazy
    def all_targets(self) -> Array:
        """`target`, or a column for each if there are several."""
        if self.other_targets is None:
            return self.target
        return np.insert(self.other_targets.values, self.shown_target, self.target, axis=1)

    def with_targets(self, names: Sequence[str], values: Floats, shown: int) -> "Dataset":
        """A regression with these targets, one in each column of `values`."""
        others = OtherTargets((*names[:shown], *names[shown + 1 :]), np.delete(values, shown, axis=1), shown)
        return replace(
            self,
            target_name=names[shown],
            target=values[:, shown].copy(),
            other_targets=others if others.names else None,
        )

    def showing_target(self, place: int) -> "Dataset":
        return self if place == self.shown_target else self.with_targets(self.target_names, self.all_targets, place)

    @property
    def held_out_share(self) -> float:
        return 0.0 if self.exhaustive or self.by_hand else self.test_share

    @lazy
    def coordinates(self) -> Floats:
        """Where the canvas draws each row, shaped (rows, 2)."""
        return self.projection.coordinates(self)

    @lazy
    def components(self) -> Components:
        # Pixels share one unit, and standardising would blow up those that are nearly always blank.
        return Components.fit(self.inputs, np.flatnonzero(~self.is_test), standardize=self.picture_shape is None)

    @lazy
    def word_components(self) -> WordComponents:
        return WordComponents.fit(self.training_inputs())

    @lazy
    def usual_row(self) -> Floats:
        """Each input's median, or its commonest label, among the training rows.

        It is NaN for the missing label, and for sentences.
        """
        inputs, training = self.inputs, self.inputs.values[~self.is_test]
        kinds: list[Gaps] = ["median" if levels is None else "commonest" for levels in inputs.levels]
        row = np.array(list(map(usual_value, training.T, kinds)))
        for position in inputs.texts_with_gaps:
            column = training[:, position]
            if inputs.gap_code(position) is not None and np.isnan(column).sum() > (column == row[position]).sum():
                row[position] = np.nan
        row[list(inputs.sentences)] = np.nan
        return row

    @lazy
    def positive_class(self) -> int | None:
        """The position in `classes` of the class that weights and scores speak for, if the rows have just two."""
        present = [] if self.classes is None else np.unique(self.target).tolist()
        if len(present) != 2:
            return None
        return self.positive if self.positive in present else present[1]

    def with_labels_filled(self, fill: bool) -> "Dataset":
        """Whether a gap in a text input takes the commonest label, or is a label of its own."""
        return replace(self, inputs=self.inputs.with_labels_filled(fill))

    def unit(self, name: str) -> str:
        """Such as % or kg, if the table had it on the numbers of this column."""
        return self.original.unit(name) if self.original else ""

    def trains_like(self, other: "Dataset") -> bool:
        """Whether the two differ only in how they are shown or scored, so that one run serves both."""
        same_rows = self.inputs is other.inputs and self.target is other.target and self.is_test is other.is_test
        return same_rows and self.positive == other.positive and self.other_targets is other.other_targets

    def learns_like(self, other: "Dataset") -> bool:
        """Whether the two differ only in how they are shown, so that the run's scores serve both as well."""
        return self.trains_like(other) and self.scoring == other.scoring

    def lies_like(self, other: "Dataset") -> bool:
        """Whether a picture made for one means anything over the other's points."""
        ours, theirs = ((each.task, each.projection, each.inputs.names, each.shown_target) for each in (self, other))
        return ours == theirs

    def resplit(self, share: float, seed: int) -> "Dataset":
        groups = np.zeros(len(self), dtype=int) if self.classes is None else self.target
        is_test = split(
            groups, 0.0 if self.exhaustive or self.by_hand else share, seed, find_twins(self.inputs, self.target)
        )
        return replace(self, test_share=share, split_seed=seed, is_test=is_test)

    def with_by_hand(self, on: bool) -> "Dataset":
        """By hand, every row trains. Afterwards the earlier split comes back, unless the number of rows has changed."""
        if on == self.by_hand:
            return self
        if on:
            return replace(self, by_hand=True, is_test=np.zeros(len(self), bool), earlier_split=self.is_test)
        plain, earlier = replace(self, by_hand=False, earlier_split=None), self.earlier_split
        if earlier is not None and len(earlier) == len(self):
            return replace(plain, is_test=earlier)
        return plain.resplit(self.test_share, self.split_seed)

    def training_inputs(self) -> Inputs:
        key = np.packbits(self.is_test).tobytes(), self.dates
        return shared(self.inputs, key, lambda: replace(self.inputs.take(~self.is_test), dates=self.dates))

    def training_problem(self) -> Problem:
        """The only way from a data set to a learner. It holds nothing of the test rows."""
        rows = np.flatnonzero(~self.is_test)
        inputs = self.training_inputs()
        target = self.all_targets[rows]
        if self.classes is None:
            names = self.target_names if self.other_targets else ()
            return Problem(inputs, target, None, self.target_name, rows, np.arange(0), names)
        class_ids, codes = np.unique(target, return_inverse=True)
        if len(rows) == 1:  # one row cannot show every class, but a network can still learn from it
            class_ids, codes = np.arange(len(self.classes)), target
        problem = Problem(inputs, codes, np.array(self.classes)[class_ids], self.target_name, rows, class_ids)
        if len(class_ids) == 2 and self.positive == class_ids[0]:
            return problem.with_positive(self.classes[class_ids[0]])
        return problem
