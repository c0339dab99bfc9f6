"""Columns that are derived from the user's own: logarithms of numbers, and word counts of sentences."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from ..errors import InputError
from ..explain.expression import Number, ln
from ..explain.formula import Formula
from ..explain.notation import counted, figure, literal
from ..lazy import lazy
from ..tables.sentences import words_of
from ..tables.wording import listed, quoted
from .filling import usual_value
from .inputs import Inputs
from .treatments import GAP_PHRASES, Gaps
from .vocabulary import MOST_WORDS, Vocabulary


@dataclass(frozen=True)
class Logarithm:
    """ln(x) of one input. If a training value is 0 or less, x is first shifted so that the least becomes 1."""

    position: int  # of the input
    least: float  # in training; it also stands in for any later value that has no logarithm
    fill: float  # what a gap becomes first
    gaps: Gaps

    @classmethod
    def fit(cls, inputs: Inputs, position: int) -> "Logarithm":
        column, gaps = inputs.values[:, position], inputs.treatment(position).gaps
        fill = usual_value(column, gaps)
        return cls(position, float(np.fmin.reduce(column, initial=fill)), fill, gaps)

    @property
    def shift(self) -> float:
        return 0.0 if self.least > 0 else 1 - self.least

    def name(self, of: str) -> str:
        return f"ln({of} + {figure(self.shift, 15)})" if self.shift else f"ln({of})"

    def _shifted(self, values: Floats) -> Floats:
        return (values - self.least) + 1 if self.shift else values  # in this order, the least gives exactly 1

    def usable(self, values: Floats) -> Floats:
        filled = np.where(np.isnan(values), self.fill, values)
        return np.where(self._shifted(filled) > 0, filled, self.least)

    def apply(self, values: Floats) -> Floats:
        return np.log(self._shifted(self.usable(values)))

    def explain(self, name: str, given: Floats) -> list[Formula]:
        value, lines = float(self.usable(given)[0]), []
        if np.isnan(given[0]):
            lines.append(Formula(literal(name), value, remark=f"missing: {GAP_PHRASES[self.gaps]}"))
        elif value != given[0]:
            remark = f"{figure(given[0])} has no logarithm, so the least training value stands in"
            lines.append(Formula(literal(name), value, remark=remark))
        work = ln(Number(value) + self.shift if self.shift else Number(value))
        return [*lines, Formula(literal(self.name(name)), self.apply(given)[0], work=work)]


@dataclass(frozen=True)
class Derivation:
    """From the given inputs to the columns that a learner knows, as fitted on training rows.

    A logarithm takes its input's place. A column of sentences goes, and its words come after all other columns.
    """

    given_names: tuple[str, ...]
    logarithms: tuple[Logarithm, ...]
    vocabularies: tuple[Vocabulary, ...]

    @classmethod
    def fit(cls, inputs: Inputs, room: int) -> "Derivation | None":
        """None if no input asks for one. `room` is the number of columns that the words may fill."""
        if not (inputs.logged or inputs.sentences):
            return None
        vocabularies = []
        for position in inputs.sentences:
            most = max(min(MOST_WORDS, room) // len(inputs.sentences), 1)
            vocabulary = Vocabulary.fit(position, inputs.values[:, position], inputs.levels[position] or (), most)
            if not vocabulary.words:
                raise InputError(
                    f"{quoted(inputs.names[position])} has no words to count in the training rows. "
                    "A word is two or more letters or digits."
                )
            vocabularies.append(vocabulary)
        return cls(inputs.names, tuple(Logarithm.fit(inputs, i) for i in inputs.logged), tuple(vocabularies))

    @lazy
    def kept(self) -> list[int]:
        """The positions of the given inputs that are not sentences."""
        sentences = {each.position for each in self.vocabularies}
        return [position for position in range(len(self.given_names)) if position not in sentences]

    @lazy
    def word_names(self) -> tuple[str, ...]:
        """Each word itself, with its input's name wherever another column could be meant."""
        taken, alone = set(self.given_names), len(self.vocabularies) == 1
        return tuple(
            word if alone and word not in taken else f"{word} in {self.given_names[each.position]}"
            for each in self.vocabularies
            for word in each.words
        )

    def other_columns(self, inputs: Inputs) -> Inputs:
        """The inputs that are not sentences, with their logarithms taken. `inputs` are in the given order."""
        values, names = inputs.values.take(self.kept, axis=1), [self.given_names[i] for i in self.kept]
        for each in self.logarithms:
            place = self.kept.index(each.position)
            self._check_kind(inputs, each.position, is_text=False)
            values[:, place], names[place] = each.apply(values[:, place]), each.name(names[place])
        levels = tuple(inputs.levels[i] for i in self.kept)
        return Inputs(tuple(names), values, levels, inputs.named, inputs.dates, inputs.treatments)

    def word_counts(self, inputs: Inputs, first: int = 0) -> Floats:
        """Shaped (rows, `first` + words). The `first` columns are left for the caller to fill."""
        counts = np.zeros((len(inputs), first + len(self.word_names)))
        for each in self.vocabularies:
            self._check_kind(inputs, each.position, is_text=True)
            block = counts[:, first : first + len(each.words)]
            each.count(inputs.values[:, each.position], inputs.levels[each.position] or (), block)
            first += len(each.words)
        return counts

    def _check_kind(self, inputs: Inputs, position: int, is_text: bool) -> None:
        if (inputs.levels[position] is not None) != is_text and not np.isnan(inputs.values[:, position]).all():
            kind = "text" if is_text else "numbers"
            raise InputError(f"Input “{self.given_names[position]}” must hold {kind}, as it did in training.")

    def explain(self, row: Inputs) -> list[Formula]:
        """One example's logarithms."""
        return [
            line
            for each in self.logarithms
            for line in each.explain(self.given_names[each.position], row.values[:, each.position])
        ]

    def word_notes(self, row: Inputs) -> list[str]:
        """For each of one example's sentences, which of its words are counted."""
        notes = []
        for each in self.vocabularies:
            code, texts = row.values[0, each.position], row.levels[each.position] or ()
            words = [] if np.isnan(code) else words_of(texts[int(code)])
            unknown = list(dict.fromkeys(word for word in words if word not in each.places))
            note = (
                f"{quoted(self.given_names[each.position])} has {counted(len(words), 'word')} of two or more letters "
                f"or digits. Each of the {counted(len(each.words), 'word')} in the training rows' vocabulary is "
                "counted, in lower case, and is 0 unless it is listed."
            )
            notes.append(f"{note} Not in the vocabulary, and so ignored: {listed(unknown)}." if unknown else note)
        return notes
