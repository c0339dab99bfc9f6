"""From inputs to the numbers a learner sees: deal with gaps, encode categories, standardise."""

from collections.abc import Hashable
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Flags, Floats
from ..errors import InputError
from ..explain.expression import Number
from ..explain.formula import Formula
from ..explain.notation import literal, subscript
from ..lazy import lazy
from ..pausing import chunks, pause_point
from .inputs import Inputs, Levels
from .labels import MISSING_LABEL
from .scaling import CELLS_AT_ONCE, Scaling, is_constant
from .sharing import shared

MOST_CELLS = 20_000_000


@dataclass(frozen=True)
class Feature:
    """One prepared column: an input's number, or 1 where the input has one level and 0 elsewhere."""

    name: str
    source: int
    level: str | None = None
    is_date: bool = False

    @property
    def term(self) -> str:
        """As it is written inside a formula."""
        if self.level is not None:
            return f"[{self.name}]"
        return f"[{self.name} in seconds since 1970]" if self.is_date else self.name


@dataclass(frozen=True, eq=False)
class Preparation:
    """Fitted on training rows only, and part of the model."""

    names: tuple[str, ...]
    named: bool
    levels: tuple[Levels, ...]  # those seen in training; any other encodes as all zeros
    fills: Floats  # what a gap becomes: the median, or a position in the levels (−1 for none of them)
    scaling: Scaling
    dates: tuple[str, ...] = ()
    constants: tuple[int, ...] = ()  # the inputs that varied only by rounding, which is taken off them

    @classmethod
    def fit(cls, inputs: Inputs, standardize: bool, last_digits: bool = False) -> "Preparation":
        """An input that varies only by rounding is constant, unless `last_digits` are wanted and no other varies."""
        return shared(inputs, (standardize, last_digits), lambda: cls._fit(inputs, standardize, last_digits))

    @classmethod
    def _fit(cls, inputs: Inputs, standardize: bool, last_digits: bool) -> "Preparation":
        if inputs.has_gaps or any(each is not None for each in inputs.levels):
            levels, fills = zip(*(_summarise(inputs, i) for i in range(len(inputs.names))), strict=True)
        else:
            groups = chunks(len(inputs.names), CELLS_AT_ONCE // len(inputs))
            levels, fills = inputs.levels, tuple(np.concatenate([_medians(inputs.values[:, some]) for some in groups]))
        width = sum(1 if seen is None else len(seen) for seen in levels)
        check_cells(len(inputs), width)
        scaling, constants = Scaling.identity(width), _varying_by_rounding(inputs)
        if constants and last_digits and not _others_vary(inputs, constants):
            constants = ()
        plain = cls(inputs.names, inputs.named, levels, np.array(fills, float), scaling, inputs.dates, constants)
        return replace(plain, scaling=Scaling.fit(plain.encode(inputs))) if standardize else plain

    @lazy
    def features(self) -> tuple[Feature, ...]:
        return tuple(
            Feature(name if level is None else f"{name} = {level}", source, level, name in self.dates)
            for source, (name, levels) in enumerate(zip(self.names, self.levels, strict=True))
            for level in levels or (None,)
        )

    @lazy
    def symbols(self) -> tuple[str, ...]:
        """What the arithmetic calls each prepared column: z if it is standardised, else its name."""
        if self.scaling.is_identity:
            return tuple(feature.term for feature in self.features)
        count = len(self.features)
        return ("z",) if count == 1 else tuple(f"z{subscript(i + 1)}" for i in range(count))

    @lazy
    def quoted_symbols(self) -> tuple[str, ...]:
        """`symbols` for use inside mathematics, where the user's own words must stay text."""
        return tuple(map(self._quoted, self.features)) if self.scaling.is_identity else self.symbols

    def _quoted(self, feature: Feature) -> str:
        return literal(feature.term) if self.named or feature.level is not None else feature.term

    def first_feature(self, source: int) -> int:
        """Where an input's prepared columns begin."""
        return sum(1 if levels is None else len(levels) for levels in self.levels[:source])

    def apply(self, inputs: Inputs) -> Floats:
        """The prepared rows. Runs on the same inputs share them, so they must not be written to."""
        return shared(inputs, self._key, lambda: self._apply(inputs))

    def apply_to(self, inputs: Inputs, rows: Flags) -> Floats:
        """`apply` for the marked rows."""
        return shared(inputs, (self._key, np.packbits(rows).tobytes()), lambda: self._apply(inputs.take(rows)))

    @lazy
    def _key(self) -> Hashable:
        """Equal for preparations that do the same."""
        numbers = tuple(each.tobytes() for each in (self.fills, self.scaling.centre, self.scaling.scale))
        return self.names, self.named, self.levels, self.constants, numbers

    def _apply(self, inputs: Inputs) -> Floats:
        encoded = self.encode(inputs)
        return encoded if self.scaling.is_identity else self.scaling.apply_to_table(encoded)

    def encode(self, inputs: Inputs) -> Floats:
        """Filled and encoded, but still in the user's units."""
        order = self._match(inputs)
        values = inputs.values if order == list(range(len(inputs.names))) else inputs.values[:, order]
        if self.constants:
            values = self._without_rounding(values)
        if not any(self.levels) and not any(inputs.levels):
            return np.where(np.isnan(values), self.fills, values) if inputs.has_gaps else values
        return np.column_stack(
            [self._encode_column(i, values[:, i], inputs.levels[source]) for i, source in enumerate(order)]
        )

    def explain(self, row: Inputs, most: int | None = None) -> list[Formula]:
        """How one example's values become the prepared ones. Empty if they are used as they are.

        `most` limits the prepared columns that are worked out.
        """
        encoded = self.encode(row)[0]
        prepared = self.scaling.apply(encoded)
        missing = np.isnan(row.values[0, self._match(row)])
        recognised = {self.features[i].source for i in np.flatnonzero(encoded)}
        lines = []
        for i, feature in enumerate(self.features[:most]):
            term = self._quoted(feature)
            if missing[feature.source] and (feature.level is None or encoded[i] or feature.source not in recognised):
                lines.append(Formula(term, encoded[i], remark=f"missing: {self._gap_becomes(feature.source)}"))
            elif feature.level is not None and feature.source not in recognised:
                lines.append(Formula(term, encoded[i], remark="training never saw this example's label"))
            if not self.scaling.is_identity:
                work = (Number(encoded[i]) - self.scaling.centre[i]) / self.scaling.scale[i]
                lines.append(Formula(self.symbols[i], prepared[i], f"({term} − mean) / sd", work))
        return lines

    def _gap_becomes(self, source: int) -> str:
        levels, fill = self.levels[source], int(self.fills[source])
        if levels is None:
            return "the training median"
        if fill < 0:
            return "training had no gap here, so it is none of the labels"
        return "a label of its own" if levels[fill] == MISSING_LABEL else "the training commonest level"

    def _without_rounding(self, values: Floats) -> Floats:
        values = values.copy()
        for position in self.constants:
            column, usual = values[:, position], self.fills[position]
            column[is_constant(column, usual)] = usual
        return values

    def _match(self, inputs: Inputs) -> list[int]:
        """Where each of the model's inputs is: by name if both sides have names, else by position."""
        if self.named and inputs.named:
            position = {name: i for i, name in enumerate(inputs.names)}
            for name in self.names:
                if name not in position:
                    raise InputError(f"The input “{name}” is missing.")
            return [position[name] for name in self.names]
        if len(inputs.names) != len(self.names):
            raise InputError(f"The model takes rows of {len(self.names)} inputs, but these have {len(inputs.names)}.")
        return list(range(len(self.names)))

    def _encode_column(self, position: int, column: Floats, given: Levels) -> Floats:
        pause_point()
        known, gaps = self.levels[position], np.isnan(column)
        if (known is None) != (given is None) and not gaps.all():
            kind = "numbers" if known is None else "text"
            raise InputError(f"Input “{self.names[position]}” must hold {kind}, as it did in training.")
        if known is None:
            return np.where(gaps, self.fills[position], column)
        index = {level: i for i, level in enumerate(known)}
        lookup = np.array([*(index.get(level, -1) for level in given or ()), self.fills[position]])
        codes = lookup[np.where(gaps, -1, column).astype(int)]
        return (codes[:, None] == np.arange(len(known))).astype(float)


def usual_value(column: Floats, levels: Levels) -> float:
    """The median, or the position of the commonest level. 0 if there are no values."""
    present = column[~np.isnan(column)]
    if not len(present):
        return 0.0
    if levels is not None:
        return float(np.bincount(present.astype(int)).argmax())
    return float(_medians(present[:, None])[0])


def _medians(values: Floats) -> Floats:
    """Of each column of a table with no gaps."""
    columns, middle = values.T.copy(), len(values) // 2
    columns.partition(middle)  # at one place, which is several times quicker than at two, as in `np.median`
    upper = columns[:, middle].copy()
    return upper if len(values) % 2 else (columns[:, :middle].max(axis=1) + upper) / 2


def check_cells(rows: int, width: int) -> None:
    if rows * width > MOST_CELLS:
        raise InputError(
            f"{rows:,} rows by {width:,} columns (a category counts one column a level) is more "
            f"than the limit of {MOST_CELLS:,} cells. Leave out some rows or inputs."
        )


def _summarise(inputs: Inputs, position: int) -> tuple[Levels, float]:
    """The labels that a column has, and what a gap in it becomes."""
    pause_point()
    column, labels = inputs.values[:, position], inputs.labels(position)
    if labels is None:
        return None, usual_value(column, None)
    if (own := inputs.gap_code(position)) is not None:
        column = np.nan_to_num(column, nan=own)
    codes, counts = np.unique(column[~np.isnan(column)].astype(int), return_counts=True)
    if not len(codes):
        return labels[:1] or None, 0.0
    seen = tuple(labels[code] for code in codes)
    if inputs.fill_labels:
        return seen, float(counts.argmax())
    return seen, seen.index(MISSING_LABEL) if MISSING_LABEL in seen else -1.0


def _varying_by_rounding(inputs: Inputs) -> tuple[int, ...]:
    # Nearly every column shows at its two ends that it varies, which spares a pass over it.
    first, last = inputs.values[0], inputs.values[-1]
    doubtful = is_constant(first, last) | np.isnan(first + last)
    found = []
    for position in np.flatnonzero(doubtful).tolist():
        pause_point()
        column = inputs.values[:, position]
        low, high = np.fmin.reduce(column), np.fmax.reduce(column)
        if low < high and is_constant(low, high):
            found.append(position)
    return tuple(found)


def _others_vary(inputs: Inputs, constants: tuple[int, ...]) -> bool:
    others = (i for i in range(len(inputs.names)) if i not in constants)
    return any(
        np.fmin.reduce(inputs.values[:, i]) < np.fmax.reduce(inputs.values[:, i]) or inputs.gap_code(i) is not None
        for i in others
    )
