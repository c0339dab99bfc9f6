"""Converting between nested data with NumPy arrays and strict JSON, which has neither arrays nor infinities."""

import json
import math
from typing import Any

import numpy as np

from ..arrays import Array
from ..pausing import pause_point
from .entry import Entry

_TYPES = ("float64", "float32", "int64", "int32", "int16", "int8", "uint64", "uint32", "uint16", "uint8", "bool")
_NOT_FINITE = ("inf", "-inf", "nan")
_DEEPEST = 40
_MOST_WRITTEN_OUT = 60_000  # numbers in one file
_LONGEST_WRITTEN_OUT = 20_000  # numbers in one array


class ArrayStore:
    """The arrays that are too many or too long to write out as text, laid end to end."""

    def __init__(self) -> None:
        self.arrays: list[Array] = []
        self.size = 0  # bytes
        self._written_out = 0

    def offer(self, array: Array) -> int | None:
        """Where the array will lie, or None if it is to be written out."""
        if not array.ndim or array.size <= min(_LONGEST_WRITTEN_OUT, _MOST_WRITTEN_OUT - self._written_out):
            self._written_out += array.size
            return None
        offset = self.size
        self.arrays.append(array)
        self.size += array.nbytes + padding(array)
        return offset


def padding(array: Array) -> int:
    return -array.nbytes % 8


def pack(value: Any, store: ArrayStore | None = None, keep_arrays: bool = False) -> Any:
    """The value as JSON data. With `keep_arrays`, arrays stay as they are, as if `unpack` had read them back."""
    if isinstance(value, dict):
        pause_point()
        return {key: pack(each, store, keep_arrays) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [each if type(each) is str else pack(each, store, keep_arrays) for each in value]
    if isinstance(value, np.ndarray):
        return value if keep_arrays else _pack_array(value, store)
    if isinstance(value, np.generic):
        value = value.item()
    return {"number": str(value)} if isinstance(value, float) and not math.isfinite(value) else value


def _pack_array(array: Array, store: ArrayStore | None) -> dict[str, Any]:
    if array.dtype.name not in _TYPES:
        raise TypeError(f"A document cannot hold an array of {array.dtype}.")
    head = {"array": array.dtype.name, "shape": list(array.shape)}
    offset = store.offer(array) if store else None
    if offset is not None:
        return {**head, "offset": offset}
    cells = np.array(array, object)
    if array.dtype.kind == "f":
        cells[np.isnan(array)], cells[array == np.inf], cells[array == -np.inf] = None, "inf", "-inf"
    return {**head, "values": cells.tolist()}


def unpack(data: Any, stored_bytes: Array | None = None) -> Any:
    """The value that `pack` was given. No array is made larger than the text or `stored_bytes` behind it."""
    store = np.empty(0, np.uint8) if stored_bytes is None else stored_bytes
    unclaimed = len(store)

    def from_store(entry: Entry, dtype: np.dtype[Any], count: int) -> Array:
        nonlocal unclaimed
        start, size = entry["offset"].whole(), count * dtype.itemsize
        unclaimed -= size
        entry.require(start + size <= len(store) and unclaimed >= 0 and start % 8 == 0, "within the stored arrays")
        stored = store[start : start + size]
        return stored != 0 if dtype.kind == "b" else stored.view(dtype.newbyteorder("<")).astype(dtype, copy=False)

    def walk(entry: Entry, depth: int) -> Any:
        value = entry.value
        entry.require(depth < _DEEPEST, "less deeply nested")
        if isinstance(value, list):
            nested = set(map(type, value)) & {list, dict}
            return [walk(each, depth + 1) for each in entry.each()] if nested else value
        if not isinstance(value, dict):
            return value
        pause_point()
        if value.keys() == {"number"}:
            return float(entry["number"].one_of(_NOT_FINITE))
        if "array" not in value:
            return {key: walk(each, depth + 1) for key, each in entry.items().items()}
        dtype = np.dtype(entry["array"].one_of(_TYPES))
        shape = tuple(side.whole(0, 2**31) for side in entry["shape"].each(most=4))
        entry.require(math.prod(filter(None, shape)) < 2**40, "smaller")
        if "offset" in value:
            return from_store(entry, dtype, math.prod(shape)).reshape(shape)
        return _written_out(entry["values"], dtype, shape)

    return walk(Entry(data), 0)


def _written_out(entry: Entry, dtype: np.dtype[Any], shape: tuple[int, ...]) -> Array:
    cells = [entry.value]
    for side in shape:
        fits = all(isinstance(row, list) and len(row) == side for row in cells)
        entry.require(fits, "of size " + " by ".join(map(str, shape)))
        cells = [cell for row in cells for cell in row]
    allowed: set[type] = {float, int, type(None)} if dtype.kind == "f" else {bool if dtype.kind == "b" else int}
    if dtype.kind == "f":
        cells = [float(cell) if type(cell) is str and cell in _NOT_FINITE else cell for cell in cells]
    entry.require(set(map(type, cells)) <= allowed, f"values of type {dtype.name}")
    try:
        with np.errstate(over="ignore"):
            return np.array(cells, dtype).reshape(shape)
    except OverflowError:
        entry.require(False, f"within the range of {dtype.name}")
        raise


def as_text(data: Any, indent: str = "") -> str:
    """JSON for people to read: a line for each named value, and for each row of a table."""
    inner = indent + " "
    if isinstance(data, dict) and data and not _is_short(data):
        pause_point()
        lines = [f"{inner}{as_text(key)}: {as_text(value, inner)}" for key, value in data.items()]
        return "{\n" + ",\n".join(lines) + f"\n{indent}}}"
    if isinstance(data, list) and data and isinstance(data[0], dict | list):
        pause_point()
        return "[\n" + ",\n".join(inner + as_text(value, inner) for value in data) + f"\n{indent}]"
    return _encode(data)


_encode = json.JSONEncoder(ensure_ascii=False, allow_nan=False).encode


def _is_short(data: dict[str, Any]) -> bool:
    if "array" in data:
        return len(data["shape"]) < 2 or "offset" in data
    return len(data) <= 4 and not any(isinstance(value, dict | list) for value in data.values())
