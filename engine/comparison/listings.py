"""Reading a student's own weights: the numbers, how far they were rounded, and the orders that they may be in."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..arrays import Array, Floats, Ints
from ..core.weight_blocks import BIAS, WeightBlock
from ..errors import InputError

_FEWEST_DECIMALS, _FEWEST_DIGITS, _MOST_DIGITS = 2, 3, 9  # shorter numbers, such as 0.3, are more often exact


@dataclass(frozen=True, eq=False)
class Order:
    """One way of listing a run's parameters."""

    description: str
    parts: Sequence[Ints]  # the lists and matrices, which hold positions among the run's parameters

    @property
    def positions(self) -> Ints:
        return _flat(self.parts)


def read_listing(weights: Any, blocks: Sequence[WeightBlock]) -> tuple[Floats, list[Order]]:
    """The numbers, with a row for each entry, and the orders that suit an entry's size and shape, the usual first."""
    try:
        given = weights.to_numpy() if hasattr(weights, "to_numpy") else weights
        entries = [_parts(entry) for entry in (given.values() if isinstance(given, Mapping) else given)]
        rows = [_flat(parts) for parts in entries]
    except (TypeError, ValueError):
        raise InputError("The weights must be a list with one entry a step, and each entry only numbers.") from None
    if not rows:
        raise InputError("The list of weights is empty. Give one entry for each step.")
    for position, row in enumerate(rows):
        if len(row) != len(rows[0]):
            raise InputError(f"weights[{position}] has {len(row):,} numbers, but weights[0] has {len(rows[0]):,}.")
    orders = list(_orders(blocks))
    fitting = [order for order in orders if len(order.positions) == len(rows[0])]
    if not fitting:
        shapes = ", then ".join(f"{len(block.units):,} × {len(block.inputs):,}" for block in blocks)
        raise InputError(
            f"Each entry of weights needs the {len(orders[0].positions):,} numbers of one step ({shapes}), but has "
            f"{len(rows[0]):,}. List them {orders[0].description}. X must not have a column of ones."
        )
    alike = [order for order in fitting if _row_lengths(order.parts) == _row_lengths(entries[0])]
    return np.array(rows), alike or fitting


def tolerances(numbers: Floats) -> Floats:
    """How far each number may be from its true value, given the digits that they all have."""
    finite = np.where(np.isfinite(numbers), numbers, 0.0)
    values, sizes = np.unique(finite).tolist(), np.abs(finite)

    def fewest(style: str, least: int) -> int | None:
        tried = range(least, _MOST_DIGITS)
        return next((n for n in tried if all(float(f"{value:.{n}{style}}") == value for value in values)), None)

    rounding = np.zeros(numbers.shape)
    if decimals := fewest("f", _FEWEST_DECIMALS):
        rounding += 0.5 * 10.0**-decimals
    if (digits := fewest("g", 1) or 0) >= _FEWEST_DIGITS:
        with np.errstate(divide="ignore"):
            rounding = np.maximum(rounding, 0.5 * 10.0 ** (np.floor(np.log10(sizes)) + 1 - digits))
    with np.errstate(over="ignore"):
        is_single = bool((finite.astype(np.float32) == finite).all())
    return rounding + (1e-5 if is_single else 1e-7) * sizes.max(axis=1, keepdims=True) + 1e-12


def _parts(entry: Any) -> list[Floats]:
    """The arrays that an entry is made of, in order."""
    if isinstance(entry, str) or entry is None:
        raise TypeError
    if isinstance(entry, Mapping):
        entry = list(entry.values())
    try:
        return [np.array(entry, dtype=float)]
    except (TypeError, ValueError):  # its parts differ in shape
        return [part for each in entry for part in _parts(each)]


def _flat(parts: Sequence[Array]) -> Array:
    return np.concatenate([part.ravel() for part in parts])


def _row_lengths(parts: Sequence[Array]) -> list[int]:
    """The shape of a listing, in which a column counts as a row."""
    lengths: list[int] = []
    for part in parts:
        length = (part.squeeze().shape or (1,))[-1]
        lengths += [length] * (part.size // max(length, 1))
    return lengths


def _orders(blocks: Sequence[WeightBlock]) -> Iterator[Order]:
    layers = "layer by layer, " if len(blocks) > 1 else ""
    has_units = any(len(block.units) > 1 for block in blocks)
    for by_input in (False, True) if has_units else (False,):
        across = "input by input, " if by_input else "unit by unit, " if has_units else ""
        for biases, parts in _arrangements(blocks).items():
            yield Order(f"{layers}{across}{biases}", [part.T if by_input else part for part in parts])


def _arrangements(blocks: Sequence[WeightBlock]) -> dict[str, list[Ints]]:
    """The places where biases may stand, with matrices shaped (units, inputs). Fitscope's own comes first."""
    names = blocks[0].inputs
    if BIAS not in (names[0], names[-1]):
        return {"in the order of the inputs": [block.positions for block in blocks]}
    at = -1 if names[-1] == BIAS else 0
    pairs = [(np.delete(block.positions, at, axis=1), block.positions[:, at]) for block in blocks]
    joined = {
        "with the bias last": [np.column_stack([w, b]) for w, b in pairs],
        "with the bias first": [np.column_stack([b, w]) for w, b in pairs],
    }
    return dict(joined.items() if at else reversed(joined.items())) | {
        "with the weights and then the biases": [part for w, b in pairs for part in (w, b)],
        "with the biases and then the weights": [part for w, b in pairs for part in (b, w)],
        "with all biases at the end": [w for w, _ in pairs] + [b for _, b in pairs],
        "without the biases": [w for w, _ in pairs],
    }
