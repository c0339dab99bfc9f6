"""The cells of a table, gathered block by block as numbers and as codes of words."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..arrays import Flags, Floats, Ints
from ..pausing import pause_point
from .cells import Cell, as_text
from .limits import check_shape
from .numerals import PLAIN


class TextCodes(dict[str, int]):
    """Gives each distinct text a code, so that it is stored and interpreted only once."""

    def __init__(self) -> None:
        self.words: list[str] = []

    def __missing__(self, word: str) -> int:
        self[word] = code = len(self.words)
        self.words.append(word)
        return code


@dataclass(frozen=True)
class ReadingPlan:
    """The columns whose plain numbers are converted as they are read, and the decimal mark that those use."""

    numeric: tuple[bool, ...]
    decimal: str | None


class Block(NamedTuple):
    """The cells of some rows, shaped (columns, rows). Where `is_word` is set, the value is a vocabulary code."""

    values: Floats
    is_word: Flags


@dataclass(frozen=True)
class RawColumn:
    """Numbers are in `values`; cells at `word_rows` hold `words[codes]`. Each word occurs `counts` times."""

    values: Floats
    word_rows: Ints
    codes: Ints
    words: list[str]
    counts: Ints

    @property
    def number_count(self) -> int:
        return len(self.values) - len(self.word_rows)


class CellBuffer:
    """Collects a table's cells as they are read, and then hands them over column by column."""

    def __init__(self, plan: ReadingPlan) -> None:
        self.plan = plan
        self.vocabulary = TextCodes()
        self.row_count = 0
        self._blocks: list[Block] = []
        self._omitted: list[str] = []

    def add(self, block: Block) -> None:
        self._blocks.append(block)
        self.row_count += block.values.shape[1]
        check_shape(self.row_count, len(self.plan.numeric))

    def add_rows(self, rows: list[list[Cell]]) -> None:
        if not rows:
            return
        values = np.empty((len(self.plan.numeric), len(rows)))
        is_word = np.ones(values.shape, bool)
        for index, cells in enumerate(zip(*rows, strict=True)):
            if self.plan.numeric[index]:
                values[index], is_word[index] = self._numbers(cells)
            else:
                values[index] = [self.vocabulary[as_text(cell)] for cell in cells]
        self.add(Block(values, is_word))

    def add_sparse(self, omitted: list[str], rows: list[dict[int, str]]) -> None:
        """Add rows that give only some cells, by column. Every other cell has its value in `omitted`."""
        if not rows:
            return
        if omitted is not self._omitted:
            self._omitted, self._omitted_cells = omitted, self._cells(np.arange(len(omitted)), omitted)
        values = np.repeat(self._omitted_cells[0][:, None], len(rows), axis=1)
        is_word = np.repeat(self._omitted_cells[1][:, None], len(rows), axis=1)
        columns = np.array([index for row in rows for index in row], np.intp)
        places = columns, np.repeat(np.arange(len(rows)), list(map(len, rows)))
        values[places], is_word[places] = self._cells(columns, [cell for row in rows for cell in row.values()])
        self.add(Block(values, is_word))

    def _cells(self, columns: Ints, cells: list[str]) -> tuple[Floats, Flags]:
        numeric, texts = np.array(self.plan.numeric)[columns], np.array(cells, object)
        values, is_word = np.empty(len(cells)), ~numeric
        values[numeric], is_word[numeric] = self._numbers(texts[numeric].tolist())
        values[~numeric] = [self.vocabulary[text] for text in texts[~numeric]]
        return values, is_word

    def _numbers(self, cells: Sequence[Cell]) -> tuple[list[float], list[bool]]:
        is_plain = PLAIN[self.plan.decimal].fullmatch
        is_word = [isinstance(cell, str) and not (len(cell) < 200 and is_plain(cell)) for cell in cells]
        values = [
            cell if not isinstance(cell, str) else self.vocabulary[cell] if word else float(cell.replace(",", "."))
            for cell, word in zip(cells, is_word, strict=True)
        ]
        return values, is_word

    def columns(self) -> list[RawColumn]:
        """The finished columns. The blocks are freed on the way, so this can be called only once."""
        values = np.empty((len(self.plan.numeric), self.row_count))
        is_word = np.empty(values.shape, bool)
        end = self.row_count
        while self._blocks:
            pause_point()
            block = self._blocks.pop()
            rows = slice(end - block.values.shape[1], end)
            values[:, rows], is_word[:, rows] = block
            end = rows.start
        return [self._column(*pair) for pair in zip(values, is_word, strict=True)]

    def _column(self, values: Floats, is_word: Flags) -> RawColumn:
        pause_point()
        rows = np.flatnonzero(is_word)
        codes = values[rows].astype(np.intp)
        if len(self.vocabulary) <= 8 * len(codes):
            counts = np.bincount(codes)
            used = np.flatnonzero(counts)
            codes, counts = (np.cumsum(counts > 0) - 1)[codes], counts[used]
        else:
            used, codes, counts = np.unique(codes, return_inverse=True, return_counts=True)
        pause_point()
        return RawColumn(values, rows, codes, list(map(self.vocabulary.words.__getitem__, used.tolist())), counts)
