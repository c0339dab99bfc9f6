"""The first two principal components of a table's word counts, which give each sentence a place on the canvas."""

from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Floats
from ..pausing import chunks
from ..picking import stride
from .components import Components
from .derivation import Derivation
from .inputs import Inputs
from .preparation import Preparation, fit_derivation

_CELLS_AT_ONCE = 1_000_000


@dataclass(frozen=True, eq=False)
class WordComponents:
    derivation: Derivation
    components: Components

    @classmethod
    def fit(cls, training: Inputs) -> "WordComponents":
        derivation = fit_derivation(training) or Derivation(training.names, (), ())
        step = stride(len(training) * len(derivation.word_names), _CELLS_AT_ONCE)
        counts = derivation.word_counts(training.take(slice(None, None, step)))
        padded = Inputs.of_numbers(np.pad(counts, ((0, 0), (0, 2))))  # so that even one word has two components
        both = Components.fit(padded, np.arange(len(counts)), standardize=False)
        return cls(derivation, Components(both.centre[:-2], both.loadings[:-2], both.directions[:, :-2], both.shares))

    def places(self, inputs: Inputs) -> Floats:
        if not self.derivation.word_names or not len(inputs):
            return np.zeros((len(inputs), 2))
        parts = chunks(len(inputs), _CELLS_AT_ONCE // len(self.derivation.word_names))
        return np.vstack([self.components.places(self.derivation.word_counts(inputs.take(part))) for part in parts])

    def with_sentences_at(self, rows: Inputs, places: Floats) -> Inputs:
        """The rows with made-up sentences, which have the whole numbers of words that are nearest to these places."""
        counts = (self.components.centre + places @ self.components.directions).round().clip(0, 99).astype(int)
        values, levels = rows.values.copy(), list(rows.levels)
        for each in self.derivation.vocabularies:
            own, counts = counts[:, : len(each.words)], counts[:, len(each.words) :]
            words = np.array(each.words, object)
            values[:, each.position] = np.arange(len(rows))
            levels[each.position] = tuple(" ".join(words.repeat(row)) for row in own)
        return replace(rows, values=values, levels=tuple(levels))

    def plane(self, preparation: Preparation) -> Floats:
        """The mean counts and the two directions, shaped (3, prepared columns) for a model with its own vocabulary."""
        ours = {name: place for place, name in enumerate(self.derivation.word_names)}
        places = [ours.get(feature.name, -1) if feature.is_word else -1 for feature in preparation.features]
        return np.pad(np.vstack([self.components.centre, self.components.directions]), ((0, 0), (0, 1)))[:, places]
