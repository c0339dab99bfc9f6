"""Finding the training table's column names and labels in new rows that spell them a little differently."""

import unicodedata
import warnings
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..arrays import Floats
from ..tables.cells import MISSING_LABELS
from ..tables.wording import listed, quoted
from .inputs import Inputs, Levels


def positions_among(known: Sequence[str], given: Sequence[str]) -> list[int | None]:
    """Each given word's position among the known ones, or None.

    An exact match is preferred. Otherwise letter case, surrounding spaces and the Unicode form of accents are ignored.
    """
    exact = {word: i for i, word in enumerate(known)}
    loose = {_plain(word): i for i, word in reversed(list(enumerate(known)))}
    return [exact.get(word, loose.get(_plain(word))) for word in given]


def _plain(word: str) -> str:
    return unicodedata.normalize("NFC", word).replace("\u00a0", " ").strip().casefold()


def in_training_terms(inputs: Inputs, names: tuple[str, ...], named: bool, levels: tuple[Levels, ...]) -> Inputs:
    """The rows, with names and labels spelt as in training. A label that training never saw gives a warning."""
    if named and inputs.named:
        columns = positions_among(inputs.names, names)
        renamed = {column: name for column, name in zip(columns, names, strict=True) if name not in inputs.names}
        taken = set(names)
        given = (name if name in taken else renamed.get(i, name) for i, name in enumerate(inputs.names))
        inputs = replace(inputs, names=tuple(given))
    elif len(inputs.names) == len(names):
        columns = list(range(len(names)))
    else:
        return inputs
    if not any(inputs.levels):
        return inputs
    values, labels = inputs.values.copy(), list(inputs.levels)
    for column, name, known in zip(columns, names, levels, strict=True):
        if column is not None and known and (found := inputs.levels[column]):
            codes, labels[column] = _recoded(name, found, known)
            values[:, column] = with_codes(values[:, column], codes)
    return replace(inputs, values=values, levels=tuple(labels))


def with_codes(column: Floats, codes: Sequence[float]) -> Floats:
    """The column with each label's position i replaced by `codes[i]`. Missing values stay missing."""
    return np.array([*codes, np.nan])[np.nan_to_num(column, nan=-1).astype(int)]


def unseen_note(name: str, labels: Sequence[str]) -> str:
    return f"Training never saw {listed(labels)} in {quoted(name)}: it counts as none of the labels."


def _recoded(name: str, found: tuple[str, ...], known: tuple[str, ...]) -> tuple[list[float], tuple[str, ...]]:
    """Each found label's position among the known labels followed by the unseen ones, and those labels."""
    codes: list[float] = []
    unseen: list[str] = []
    for label, position in zip(found, positions_among(known, found), strict=True):
        if position is not None:
            codes.append(position)
        elif label.strip() in MISSING_LABELS:
            codes.append(np.nan)
        else:
            codes.append(len(known) + len(unseen))
            unseen.append(label)
    if unseen:
        warnings.warn(unseen_note(name, unseen), stacklevel=6)  # the line that called `predict`
    return codes, (*known, *unseen)
