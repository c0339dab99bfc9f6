"""Columns that are lined up with spaces, where a cell may be blank or hold a space itself."""

import re
from bisect import bisect
from itertools import pairwise

import numpy as np

from ..arrays import Flags

_WORD = re.compile(r'"[^"]*"|\S+')
_MOST_TITLES = 5


def find_cuts(lines: list[str]) -> list[float]:
    """The positions between columns: the gaps that run down all the lines, apart from titles and a footer."""
    lines = [line.expandtabs() for line in lines]
    if max(map(len, lines)) > 5000:
        return []
    occupied = np.zeros((len(lines), max(map(len, lines)) + 1), bool)
    for row, line in zip(occupied, lines, strict=True):
        for word in _WORD.finditer(line):
            row[word.start() : word.end()] = True
    # A title or a footer is prose, with single spaces.
    spaced = [index for index, line in enumerate(lines) if "  " in line]
    if 2 * len(spaced) < len(lines):
        return []
    start, end = spaced[0], spaced[-1] + 1
    if start > _MOST_TITLES:
        start = 0
    while start and len(_spans(occupied[start - 1 : end])) >= len(_spans(occupied[start:end])):
        start -= 1
    occupied = occupied[start:end]
    spans = _spans(occupied)
    cuts = []
    for index, (left, right) in enumerate(pairwise(spans)):
        # One space may by chance fall at the same place in every name, or inside a long heading.
        lopsided = not (occupied[0, slice(*right)].any() and occupied[1:, slice(*right)].any())
        lopsided |= not occupied[1:, slice(*left)].any() and (index == 0 or left[0] - spans[index - 1][1] > 1)
        if right[0] - left[1] > 1 or not lopsided:
            cuts.append((left[1] + right[0]) / 2)
    return cuts


def _spans(occupied: Flags) -> list[tuple[int, int]]:
    edges = np.flatnonzero(np.diff(occupied.any(axis=0), prepend=False)).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))


def split_at(line: str, cuts: list[float]) -> list[str]:
    """Give each word to the column that its middle is in, so that a wide value is never cut in two."""
    if line.startswith("#") and "  " not in line:
        return [line]
    cells: list[list[str]] = [[] for _ in range(len(cuts) + 1)]
    for word in _WORD.finditer(line.expandtabs()):
        cells[bisect(cuts, sum(word.span()) / 2)].append(word[0].strip('"'))
    return [" ".join(words) for words in cells]
