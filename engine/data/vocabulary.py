"""Word counts: the vocabulary of a column of sentences, and how often each row has each of its words."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints
from ..lazy import lazy
from ..pausing import chunks, pause_point
from ..recent import Recent
from ..tables.sentences import words_of

MOST_WORDS = 2_000  # for all of a table's columns of sentences together
_FEW_ROWS = 16
_ROWS_AT_ONCE = 1000


@dataclass(frozen=True, eq=False)
class _Bags:
    """The words of some texts, counted once for every fold and run. Text i has entries `starts[i]` to `starts[i + 1]`.

    It holds the words of test rows too, but a vocabulary only ever looks at the rows that it is given.
    """

    numbers: dict[str, int]  # of each word
    starts: Ints
    words: Ints
    counts: Ints

    @classmethod
    def of(cls, texts: Sequence[str]) -> "_Bags":
        numbers: dict[str, int] = {}
        starts, words, counts = [0], [], list[int]()
        for text in texts:
            pause_point()
            bag = Counter(words_of(text))
            words += [numbers.setdefault(word, len(numbers)) for word in bag]
            counts += bag.values()
            starts.append(len(words))
        return cls(numbers, np.array(starts), np.array(words, np.int32), np.array(counts, np.int32))

    def entries(self, column: Floats) -> tuple[Ints, Ints, Ints]:
        """For a column of positions among the texts: the row, the word and the count of each word in each row."""
        rows = np.flatnonzero(~np.isnan(column))
        texts = column[rows].astype(int)
        lengths = self.starts[texts + 1] - self.starts[texts]
        at = np.arange(lengths.sum()) + (self.starts[texts] - lengths.cumsum() + lengths).repeat(lengths)
        return rows.repeat(lengths), self.words[at], self.counts[at]


_recent_bags = Recent[_Bags](8)


def _bags(column: Floats, texts: tuple[str, ...]) -> tuple[_Bags, Floats]:
    """The bags for a column, and its rows' positions among them. A few rows need not wait for all the texts."""
    if len(column) > _FEW_ROWS:
        return _recent_bags.get_for(texts, lambda: _Bags.of(texts)), column
    own = ["" if np.isnan(code) else texts[int(code)] for code in column]
    return _Bags.of(own), np.arange(len(own), dtype=float)


def word_totals(column: Floats, texts: tuple[str, ...]) -> dict[str, int]:
    """How often each word occurs in a column of positions among `texts`."""
    bags, column = _bags(column, texts)
    totals = np.zeros(len(bags.numbers), int)
    for part in chunks(len(column), _ROWS_AT_ONCE):
        np.add.at(totals, *bags.entries(column[part])[1:])
    return {word: total for word, total in zip(bags.numbers, totals.tolist(), strict=True) if total}


@dataclass(frozen=True)
class Vocabulary:
    """The words that are counted in one input, in alphabetical order. Any other word is ignored."""

    position: int  # of the input
    words: tuple[str, ...]

    @classmethod
    def fit(cls, position: int, column: Floats, texts: tuple[str, ...], most: int) -> "Vocabulary":
        """The commonest words, up to `most`.

        Words that tie for the last place all go, so that no choice is arbitrary, unless few would then be left.
        """
        totals = word_totals(column, texts)
        words = list(totals)
        if len(words) > most:
            pause_point()
            least = np.partition(list(totals.values()), -most - 1)[-most - 1]
            words = [word for word, total in totals.items() if total > least]
            if 4 * len(words) < most:
                words += sorted(word for word, total in totals.items() if total == least)[: most - len(words)]
        return cls(position, tuple(sorted(words)))

    @lazy
    def places(self) -> dict[str, int]:
        return {word: place for place, word in enumerate(self.words)}

    def count(self, column: Floats, texts: tuple[str, ...], out: Floats) -> None:
        """Write each row's counts into `out`, which is all zeros and shaped (rows, words)."""
        bags, column = _bags(column, texts)
        places = np.full(len(bags.numbers), -1)
        for word in self.places.keys() & bags.numbers.keys():
            places[bags.numbers[word]] = self.places[word]
        for part in chunks(len(column), _ROWS_AT_ONCE):
            rows, words, counts = bags.entries(column[part])
            known = places[words] >= 0
            out[part][rows[known], places[words[known]]] = counts[known]
