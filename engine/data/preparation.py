"""From inputs to the numbers a learner sees: fill gaps, take logarithms, count words, encode labels, standardise."""

from collections.abc import Hashable
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Flags, Floats, Ints
from ..errors import InputError
from ..explain.expression import Number
from ..explain.formula import Formula
from ..explain.notation import literal, without_quoting
from ..lazy import lazy
from ..pausing import chunks, pause_point
from .derivation import Derivation
from .filling import medians, usual_value
from .inputs import Inputs, Levels, default_names
from .labels import MISSING_LABEL
from .scaling import CELLS_AT_ONCE, Scaling, is_constant
from .sharing import shared
from .treatments import GAP_PHRASES, Gaps

MOST_CELLS = 20_000_000


@dataclass(frozen=True)
class Feature:
    """One prepared column: a number, a word's count, or 1 where an input has one level and 0 elsewhere."""

    name: str
    source: int
    level: str | None = None
    is_date: bool = False
    is_word: bool = False

    @property
    def term(self) -> str:
        """As it is written inside a formula."""
        if self.level is not None:
            return f"[{self.name}]"
        if self.is_word:
            return f"count({self.name})"
        return f"[{self.name} in seconds since 1970]" if self.is_date else self.name


@dataclass(frozen=True, eq=False)
class Preparation:
    """Fitted on training rows only, and part of the model.

    `names` are the columns that a learner knows, and a source is a position among them. They are the user's inputs,
    unless a `derivation` has put logarithms and words in their place; `given_names` are always the user's.
    """

    names: tuple[str, ...]
    named: bool
    levels: tuple[Levels, ...]  # those seen in training; any other encodes as all zeros
    fills: Floats  # what a gap becomes: a number, or a position in the levels (−1 for none of them)
    scaling: Scaling
    dates: tuple[str, ...] = ()
    constants: tuple[int, ...] = ()  # the inputs that varied only by rounding, which is taken off them
    derivation: Derivation | None = None
    gaps: tuple[Gaps, ...] = ()  # which kind of value each of `fills` is, for wording; empty if numbers take medians

    @classmethod
    def fit(cls, inputs: Inputs, standardize: bool, last_digits: bool = False) -> "Preparation":
        """An input that varies only by rounding is constant, unless `last_digits` are wanted and no other varies."""
        return shared(inputs, (standardize, last_digits), lambda: cls._fit(inputs, standardize, last_digits))

    @classmethod
    def _fit(cls, inputs: Inputs, standardize: bool, last_digits: bool) -> "Preparation":
        derivation = fit_derivation(inputs)
        columns, words = (derivation.other_columns(inputs), derivation.word_names) if derivation else (inputs, ())
        positions = range(len(columns.names))
        if inputs.treatments or inputs.has_gaps or any(each is not None for each in inputs.levels):
            levels, fills = zip(*(_summarise(columns, i) for i in positions), *[(None, 0.0)] * len(words), strict=True)
        else:
            groups = chunks(len(inputs.names), CELLS_AT_ONCE // len(inputs))
            levels, fills = inputs.levels, tuple(np.concatenate([medians(inputs.values[:, some]) for some in groups]))
        width = sum(1 if seen is None else len(seen) for seen in levels)
        check_cells(len(inputs), width)
        scaling, constants = Scaling.identity(width), _varying_by_rounding(columns)
        if constants and last_digits and not words and not _others_vary(columns, constants):
            constants = ()
        names = (*columns.names, *words)
        gaps = tuple(columns.treatment(i).gaps for i in positions) if inputs.treatments else ()
        plain = cls(
            names, inputs.named, levels, np.array(fills, float), scaling, inputs.dates, constants, derivation, gaps
        )
        return replace(plain, scaling=Scaling.fit(plain.encode(inputs))) if standardize else plain

    def is_for(self, inputs: Inputs) -> bool:
        """Whether these are the same inputs, with the same logarithms taken and the same sentences counted."""
        derivation = self.derivation or Derivation(self.names, (), ())
        logged = tuple(each.position for each in derivation.logarithms)
        sentences = tuple(each.position for each in derivation.vocabularies)
        return (derivation.given_names, logged, sentences) == (inputs.names, inputs.logged, inputs.sentences)

    @property
    def given_names(self) -> tuple[str, ...]:
        return self.derivation.given_names if self.derivation else self.names

    @lazy
    def given_levels(self) -> tuple[Levels, ...]:
        """The training labels of each of the user's inputs. None for numbers and for sentences."""
        sources = map(self.source_of, range(len(self.given_names)))
        return tuple(None if source is None else self.levels[source] for source in sources)

    @lazy
    def given_positions(self) -> tuple[int, ...]:
        """For each source, the position of the user's input that it comes from."""
        if self.derivation is None:
            return tuple(range(len(self.names)))
        return *self.derivation.kept, *(each.position for each in self.derivation.vocabularies for _ in each.words)

    @lazy
    def feature_origins(self) -> Ints:
        """For each prepared column, the position of the user's input that it comes from."""
        return np.array([self.given_positions[feature.source] for feature in self.features], dtype=int)

    def source_of(self, position: int) -> int | None:
        """The source that one of the user's inputs becomes. None for sentences, which become many."""
        if self.derivation is None:
            return position
        return self.derivation.kept.index(position) if position in self.derivation.kept else None

    @property
    def first_word(self) -> int:
        """The source at which the words begin, which is past the end if there are none."""
        return len(self.derivation.kept) if self.derivation else len(self.names)

    @lazy
    def features(self) -> tuple[Feature, ...]:
        dates, words = self.dates, self.first_word
        return tuple(
            Feature(name if level is None else f"{name} = {level}", source, level, name in dates, source >= words)
            for source, (name, levels) in enumerate(zip(self.names, self.levels, strict=True))
            for level in levels or (None,)
        )

    @lazy
    def symbols(self) -> tuple[str, ...]:
        """What the arithmetic calls each prepared column: Age, or z(Age) once standardised. x₁ becomes z₁."""
        return tuple(map(without_quoting, self.quoted_symbols))

    @lazy
    def quoted_symbols(self) -> tuple[str, ...]:
        """`symbols` for use inside mathematics, where the user's own words must stay text."""
        if self.scaling.is_identity:
            return tuple(map(self._quoted, self.features))
        unnamed = set(default_names(len(self.given_names)))
        return tuple(
            "z" + feature.name.removeprefix("x") if feature.name in unnamed else f"z({literal(feature.name)})"
            for feature in self.features
        )

    def _quoted(self, feature: Feature) -> str:
        return literal(feature.term) if self.named or feature.level is not None or feature.is_word else feature.term

    def first_feature(self, source: int) -> int:
        """Where an input's prepared columns begin."""
        return sum(1 if levels is None else len(levels) for levels in self.levels[:source])

    def feature_of(self, position: int) -> int:
        """Where the prepared columns of one of the user's inputs begin."""
        return self.first_feature(self.given_positions.index(position))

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
        return self.names, self.named, self.levels, self.constants, self.derivation, numbers

    def _apply(self, inputs: Inputs) -> Floats:
        encoded = self.encode(inputs)
        return encoded if self.scaling.is_identity else self.scaling.apply_to_table(encoded)

    def encode(self, inputs: Inputs) -> Floats:
        """Filled and encoded, but still in the user's units."""
        inputs = self._in_order(inputs)
        if self.derivation is None:
            return self._encode(inputs)
        others = self._encode(self.derivation.other_columns(inputs))
        encoded = self.derivation.word_counts(inputs, first=others.shape[1])
        encoded[:, : others.shape[1]] = others
        return encoded

    def _encode(self, columns: Inputs) -> Floats:
        values = self._without_rounding(columns.values) if self.constants else columns.values
        if not any(self.levels) and not any(columns.levels):
            return np.where(np.isnan(values), self.fills[: self.first_word], values) if columns.has_gaps else values
        return np.column_stack([self._encode_column(i, values[:, i], given) for i, given in enumerate(columns.levels)])

    def explain(self, row: Inputs, most: int | None = None) -> list[Formula]:
        """How one example's values become the prepared ones. Empty if they are used as they are.

        `most` limits the prepared columns that are worked out.
        """
        encoded, row, derivation = self.encode(row)[0], self._in_order(row), self.derivation
        prepared = self.scaling.apply(encoded)
        missing = np.isnan((derivation.other_columns(row) if derivation else row).values[0])
        recognised = {self.features[i].source for i in np.flatnonzero(encoded)}
        lines = derivation.explain(row)[:most] if derivation else []
        shown = [(i, feature) for i, feature in enumerate(self.features) if encoded[i] or not feature.is_word]
        for i, feature in shown[:most]:
            term = self._quoted(feature)
            if feature.is_word:
                lines.append(Formula(term, encoded[i]))
            elif missing[feature.source] and (feature.level is None or encoded[i] or feature.source not in recognised):
                lines.append(Formula(term, encoded[i], remark=f"missing: {self._gap_becomes(feature.source)}"))
            elif feature.level is not None and feature.source not in recognised:
                lines.append(Formula(term, encoded[i], remark="training never saw this example's label"))
            if not self.scaling.is_identity:
                work = (Number(encoded[i]) - self.scaling.centre[i]) / self.scaling.scale[i]
                lines.append(Formula(self.quoted_symbols[i], prepared[i], f"({term} − mean) / sd", work))
        return lines

    def word_notes(self, row: Inputs) -> list[str]:
        """Sentences that say how one example's words are counted. Empty if there are none."""
        return self.derivation.word_notes(self._in_order(row)) if self.derivation else []

    def _gap_becomes(self, source: int) -> str:
        levels, fill = self.levels[source], int(self.fills[source])
        if levels is None:
            return GAP_PHRASES[self.gaps[source] if self.gaps else "median"]
        if fill < 0:
            return "training had no gap here, so it is none of the labels"
        return "a label of its own" if levels[fill] == MISSING_LABEL else "the training commonest level"

    def _without_rounding(self, values: Floats) -> Floats:
        values = values.copy()
        for position in self.constants:
            column, usual = values[:, position], self.fills[position]
            column[is_constant(column, usual)] = usual
        return values

    def _in_order(self, inputs: Inputs) -> Inputs:
        """The model's own inputs, found by name if both sides have names, else by position."""
        names = self.given_names
        if self.named and inputs.named and inputs.names != names:
            position = {name: i for i, name in enumerate(inputs.names)}
            for name in names:
                if name not in position:
                    raise InputError(f"The input “{name}” is missing.")
            order = [position[name] for name in names]
            return Inputs(names, inputs.values[:, order], tuple(inputs.levels[i] for i in order))
        if len(inputs.names) != len(names):
            raise InputError(f"The model takes rows of {len(names)} inputs, but these have {len(inputs.names)}.")
        return inputs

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


def least_width(inputs: Inputs) -> int:
    """The prepared columns, with one for each label, and just one for a column of sentences."""
    return len(inputs.names) + sum(len(inputs.levels[position] or ()) - 1 for position in inputs.categories)


def fit_derivation(inputs: Inputs) -> Derivation | None:
    """The logarithms and vocabularies of these training rows. A long table gets fewer words, to stay in the limit."""
    if not (len(inputs) and inputs.treatments):
        return None
    labels = sum(len(inputs.labels(i) or ()) - 1 for i in inputs.categories)
    return Derivation.fit(inputs, MOST_CELLS // len(inputs) - (len(inputs.names) - len(inputs.sentences) + labels))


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
        return None, usual_value(column, inputs.treatment(position).gaps)
    if (own := inputs.gap_code(position)) is not None:
        column = np.nan_to_num(column, nan=own)
    codes, counts = np.unique(column[~np.isnan(column)].astype(int), return_counts=True)
    if not len(codes):
        return labels[:1] or None, 0.0
    seen = tuple(labels[code] for code in codes)
    if inputs.treatment(position).gaps == "commonest":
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
