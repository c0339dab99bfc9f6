"""Reading weights that were typed or pasted: one number, a matrix, or all the layers of a network."""

import re
from collections.abc import Sequence
from itertools import groupby

import numpy as np

from ..arrays import Floats
from ..errors import InputError
from ..explain.notation import counted
from ..tables.typed_numbers import is_typed_number, split_typed_list
from ..tables.wording import quoted
from .kinds import Real
from .settings import Setting
from .weight_blocks import WeightBlock

Rows = list[list[float]]
MOST_CHARACTERS = 500_000
_WEIGHT = Setting(Real(-1e9, 1e9), "A weight", "")
_MOST_LAYERS_TRIED = 10


def read_weight(text: str) -> float:
    return float(_WEIGHT.read(text))


def read_matrices(text: str) -> list[Rows]:
    """The matrices in the text. An empty line or a line of titles parts them, and a row may begin with a name.

    Brackets are read as in Python's [[1, 2], [3, 4]] and MATLAB's [1 2; 3 4].
    """
    if len(text) > MOST_CHARACTERS:
        raise InputError(f"Up to {MOST_CHARACTERS:,} characters of weights can be pasted at once.")
    if text.lstrip().startswith("["):
        text = re.sub(r"\]\s*\]", "\n\n", text)
        text = re.sub(r"\]\s*,?\s*\[|;\s*", "\n", text)
        text = re.sub(r"(?m)^\s*,|[\[\]]", lambda found: found[0].strip(",[]"), text)
    rows = map(_read_row, text.splitlines())
    matrices = [list(group) for has_numbers, group in groupby(rows, bool) if has_numbers]
    if not matrices:
        raise InputError("There are no numbers to paste. Copy a row or a matrix of weights first.")
    return matrices


def _read_row(line: str) -> list[float]:
    cells = [cell.strip() for cell in line.split("\t")] if "\t" in line else split_typed_list(line)
    while cells and not is_typed_number(cells[0]):
        name = cells.pop(0)
        if re.match(r"[-+−.]?\d", name):  # a slip in a number, not a name
            raise InputError(f"A weight must be a number, not {quoted(name)}.")
    while cells and not cells[-1]:
        cells.pop()
    return list(map(read_weight, cells))


def as_network(matrices: list[Rows], blocks: Sequence[WeightBlock]) -> list[Floats] | None:
    """The layers of a network with the same inputs and outputs as `blocks`, if the matrices are one with hidden layers.

    Each layer is shaped (units, inputs + 1), with the biases last. It may be given transposed. Many books leave
    the biases out, and they are then 0.
    """
    layers = _with_biases(matrices, blocks)
    if layers or _fill_blocks(matrices, blocks):
        return layers
    return _with_biases([[[*row, 0.0] for row in rows] for rows in matrices], blocks, may_transpose=False)


def _fill_blocks(matrices: list[Rows], blocks: Sequence[WeightBlock]) -> bool:
    """Whether each matrix is a layer of the present network: as it is, transposed, or without its biases."""
    shapes = [block.positions.shape for block in blocks]
    known = {shape for units, width in shapes for shape in ((units, width), (width, units), (units, width - 1))}
    return all(_rectangle(rows).shape in known for rows in matrices)


def _with_biases(
    matrices: list[Rows], blocks: Sequence[WeightBlock], may_transpose: bool = True
) -> list[Floats] | None:
    width, outputs = len(blocks[0].inputs), len(blocks[-1].units)
    if len(matrices) == 1:
        if np.shape(_rectangle(matrices[0])) in [block.positions.shape for block in blocks]:
            return None  # it is one layer of the present network
        return _parted(matrices[0], width, outputs, _MOST_LAYERS_TRIED)
    given = [_rectangle(rows) for rows in matrices]
    for layers in [given, [layer.T for layer in given]] if may_transpose else [given]:
        widths = [width, *(len(layer) + 1 for layer in layers[:-1])]
        if [layer.shape[1] for layer in layers] == widths and len(layers[-1]) == outputs:
            return layers
    return None


def _parted(rows: Rows, width: int, outputs: int, most: int) -> list[Floats] | None:
    """Two or more layers from rows with no gap between them. After a layer of n units come rows of n + 1 weights."""
    for units in range(1, len(rows) if most else 0):
        if len(rows[units - 1]) != width:
            break
        if len(rows[units]) == units + 1:
            rest = rows[units:]
            if _rectangle(rest).shape == (outputs, units + 1):
                return [np.array(rows[:units]), np.array(rest)]
            if later := _parted(rest, units + 1, outputs, most - 1):
                return [np.array(rows[:units]), *later]
    return None


def _rectangle(rows: Rows) -> Floats:
    """The rows as an array, which is empty if they differ in length."""
    return np.array(rows) if len(set(map(len, rows))) == 1 else np.empty((0, 0))


def pasted_into(
    weights: Floats, matrices: list[Rows], blocks: Sequence[WeightBlock], block: int, row: int, column: int
) -> Floats:
    """A copy of `weights` with the first matrix at this cell, and each further one at the start of the next block.

    A list with exactly one number for each weight fills the whole table, row by row.
    """
    result, numbers = weights.copy(), [number for rows in matrices for line in rows for number in line]
    if len(numbers) == len(weights) and 1 in _rectangle(matrices[0]).shape and len(matrices) == 1:
        result[np.concatenate([each.positions.ravel() for each in blocks])] = numbers
        return result
    if len(matrices) > len(blocks) - block:
        raise _misfit(f"{len(matrices)} matrices do not fit here", blocks)
    for rows, each in zip(matrices, blocks[block:], strict=False):
        room = each.positions[row:, column:]
        if _rectangle(rows).shape == room.T.shape and not _fits(rows, room.shape):
            room = room.T
        if not _fits(rows, room.shape):
            size = f"{counted(len(rows), 'row')} of {counted(max(map(len, rows)), 'number')}"
            raise _misfit(f"There is no room at this cell for {size}", blocks)
        for positions, line in zip(room, rows, strict=False):
            result[positions[: len(line)]] = line
        row = column = 0
    return result


def _fits(rows: Rows, shape: tuple[int, ...]) -> bool:
    return len(rows) <= shape[0] and max(map(len, rows)) <= shape[1]


def _misfit(problem: str, blocks: Sequence[WeightBlock]) -> InputError:
    shapes = ", then ".join(f"{counted(len(each.units), 'row')} of {len(each.inputs):,}" for each in blocks)
    return InputError(f"{problem}. The table has a row for each unit, with any bias: {shapes}.")
