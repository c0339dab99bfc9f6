"""A value from a file, checked as it is read. A refusal says where in the file the fault is."""

import math
from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np

from ..arrays import Array, Floats
from ..data.inputs import LARGEST_VALUE
from ..errors import InputError
from ..pausing import chunks

T = TypeVar("T")
_REQUIRED = object()
_ARRAY_KINDS = {"f": "numbers", "i": "whole numbers", "b": "true or false"}


def damaged(fault: str) -> InputError:
    return InputError(f"The file is damaged: {fault}.")


def too_new(sign: str) -> InputError:
    return InputError(f"It seems to come from a newer Fitscope: {sign}. Update Fitscope to open it.")


def unreadable(error: OSError) -> InputError:
    if isinstance(error, FileNotFoundError):
        return InputError("The file is not there. It may have been moved, renamed or deleted.")
    return InputError(f"It cannot be read: {(error.strerror or str(error)).lower()}.")


def sections_of(data: dict[str, Any], newest: int) -> dict[str, Any]:
    """What a file holds besides its format and its version, which must not be past `newest`."""
    version = Entry(data)["version"].whole(1)
    if version > newest:
        raise too_new(f"its format is version {version}, and this one reads up to version {newest}")
    return {key: value for key, value in data.items() if key not in ("format", "version")}


@dataclass(frozen=True)
class Entry:
    """One value read from a file, with its path in the file. Each method checks the value and returns it."""

    value: Any
    path: str = ""

    def require(self, holds: object, expected: str) -> None:
        if not holds:
            raise damaged(f"{self.path or 'its content'} must be {expected}")

    def items(self) -> dict[str, "Entry"]:
        self.require(isinstance(self.value, dict), "a set of named values")
        return {key: self[key] for key in self.value}

    def table(self) -> dict[str, Any]:
        return {key: each.value for key, each in self.items().items()}

    def only(self, *known: str) -> "Entry":
        """Refuse any key but these, because an unknown key would be lost at the next save."""
        for key, entry in self.items().items():
            if key not in known:
                raise too_new(f"this one does not know {entry.path}")
        return self

    def get(self, key: str, default: object = None) -> "Entry":
        self.require(isinstance(self.value, dict), "a set of named values")
        entry = Entry(self.value.get(key, default), f"{self.path}/{key:.60}".lstrip("/"))
        if entry.value is _REQUIRED:
            raise damaged(f"{entry.path} is missing")
        return entry

    def __getitem__(self, key: str) -> "Entry":
        return self.get(key, _REQUIRED)

    def maybe(self, read: Callable[["Entry"], T]) -> T | None:
        return None if self.value is None else read(self)

    def each(self, least: int = 0, most: float = math.inf) -> list["Entry"]:
        self.require(isinstance(self.value, list), "a list")
        self.require(len(self.value) >= least, f"a list of at least {least:,}")
        self.require(len(self.value) <= most, f"a list of at most {most:,}")
        return [Entry(value, f"{self.path}/{i}") for i, value in enumerate(self.value)]

    def limit(self, count: int, most: int, things: str) -> None:
        """Refuse a count above a limit of the program. The message names the limit, as the file is not damaged."""
        if count > most:
            raise InputError(f"There are {count:,} {things} in “{self.path}”. The limit is {most:,}.")

    def up_to(self, most: int, things: str, least: int = 0) -> list["Entry"]:
        """Like `each`, where `most` is a limit of the program and not a rule of the format."""
        if isinstance(self.value, list):
            self.limit(len(self.value), most, things)
        return self.each(least)

    def text(self) -> str:
        self.require(isinstance(self.value, str), "text")
        return self.value

    def names(self) -> tuple[str, ...]:
        self.require(isinstance(self.value, list) and set(map(type, self.value)) <= {str}, "a list of names")
        self.require(self.value and len(set(self.value)) == len(self.value), "one or more names, all different")
        return tuple(self.value)

    def one_of(self, choices: Collection[str]) -> Any:
        self.require(isinstance(self.value, str) and self.value in choices, "one of " + ", ".join(choices))
        return self.value

    def flag(self) -> bool:
        self.require(isinstance(self.value, bool), "true or false")
        return self.value

    def whole(self, low: int = 0, high: int = 2**53) -> int:
        self.require(type(self.value) is int and low <= self.value <= high, f"a whole number from {low:,} to {high:,}")
        return self.value

    def between(self, low: float, high: float) -> float:
        """Like `number`, where the range is a limit of the program."""
        if not low <= self.number() <= high:
            raise InputError(f"“{self.path}” is {self.value:,}. Its limits are {low:,} and {high:,}.")
        return float(self.value)

    def whole_between(self, low: int, high: int) -> int:
        self.require(type(self.value) is int, "a whole number")
        self.between(low, high)
        return self.value

    def number(self, low: float = -LARGEST_VALUE, high: float = LARGEST_VALUE) -> float:
        fits = type(self.value) in (int, float) and low <= self.value <= high
        self.require(fits, f"a number from {low:g} to {high:g}")
        return float(self.value)

    def array(self, kind: str, *shape: int | None) -> Array:
        """An array of this shape, where None allows any length. `kind` is f, i or b, as in NumPy."""
        value = self.value
        self.require(isinstance(value, np.ndarray) and value.dtype.kind == kind, f"an array of {_ARRAY_KINDS[kind]}")
        fits = value.ndim == len(shape) and all(n in (None, m) for n, m in zip(shape, value.shape, strict=True))
        self.require(fits, "of size " + " by ".join("any" if n is None else f"{n:,}" for n in shape))
        return value.astype({"f": float, "i": int, "b": bool}[kind], copy=False)

    def numbers(self, *shape: int | None, gaps: bool = False, largest: float = LARGEST_VALUE) -> Floats:
        values = self.array("f", *shape)
        flat = values.reshape(-1)
        for part in chunks(len(flat), 500_000):
            self.require(not (np.abs(flat[part]) > largest).any(), f"within ±{largest:g}")
            self.require(gaps or not np.isnan(flat[part]).any(), "without gaps")
        return values
