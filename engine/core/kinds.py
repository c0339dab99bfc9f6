"""The kinds of value that a setting can hold. Each checks, reads and writes its own values."""

import math
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Real as RealNumber
from typing import Any

import numpy as np

from ..tables.typed_numbers import read_typed_number, split_typed_list, write_number


@dataclass(frozen=True, kw_only=True)
class Kind(ABC):
    """A set of allowed values, such as the whole numbers from 1 to 10."""

    suggested: tuple[Any, ...] = ()
    none: str | None = None  # what `None` is called, if it is allowed

    @abstractmethod
    def expected(self) -> str:
        """The allowed values, in words that complete the sentence "It must be …"."""

    @abstractmethod
    def _normalise(self, value: Any) -> Any: ...

    def _read(self, text: str) -> Any:
        return read_typed_number(text)

    def _write(self, value: Any) -> str:
        return write_number(value)

    def check(self, value: Any) -> Any:
        """The value in its plain, hashable form. Raises `ValueError` or `TypeError` if it is not allowed."""
        return None if value is None and self.none else self._normalise(value)

    def read(self, text: str) -> Any:
        if self.none and text.strip().casefold() in ("", self.none.casefold()):
            return None
        return self._read(text)

    def write(self, value: Any) -> str:
        return (self.none or "") if value is None else self._write(value)

    def options(self) -> tuple[Any, ...]:
        """Values worth offering in a list."""
        return (None, *self.suggested) if self.none else self.suggested

    def values_to_try(self) -> tuple[Any, ...]:
        """Values for a sweep or a race. Numbers are in rising order."""
        return self.options()


@dataclass(frozen=True)
class Real(Kind):
    low: float
    high: float
    above: bool = False  # `low` itself is not allowed
    words: tuple[str, ...] = ()  # allowed instead of a number, such as "scale"

    def expected(self) -> str:
        start = f"above {self.low:g}" if self.above else f"from {self.low:g}"
        end = "" if self.high == math.inf else f" {'and up ' if self.above else ''}to {self.high:g}"
        return " or ".join([f"a number {start}{end}", *map(repr, self.words)])

    def _normalise(self, value: Any) -> Any:
        if isinstance(value, str) and value in self.words:
            return value
        if isinstance(value, bool) or not isinstance(value, RealNumber):
            raise TypeError
        if not self.low <= float(value) <= self.high or (self.above and value == self.low):
            raise ValueError
        return float(value)

    def _read(self, text: str) -> Any:
        word = text.strip().casefold()
        return word if word in self.words else read_typed_number(text)

    def _write(self, value: Any) -> str:
        return value if isinstance(value, str) else write_number(value)

    def options(self) -> tuple[Any, ...]:
        return (*self.words, *super().options())

    def values_to_try(self) -> tuple[Any, ...]:
        if self.suggested:
            return self.options()
        return (*self.options(), *(value for value in (-1, 0, 1) if self.low <= value <= self.high))


@dataclass(frozen=True)
class Whole(Kind):
    low: int
    high: int

    def expected(self) -> str:
        return f"a whole number from {self.low:,} to {self.high:,}"

    def _normalise(self, value: Any) -> int:
        number = Real(self.low, self.high).check(value)
        if number != int(number):
            raise ValueError
        return int(number)

    def _read(self, text: str) -> float:
        return read_typed_number(text, whole=True)

    def values_to_try(self) -> tuple[Any, ...]:
        return (*self.suggested, None) if self.none else self.suggested  # None is "no limit", so it is the largest


@dataclass(frozen=True)
class Seed(Whole):
    low: int = 0
    high: int = 2**32 - 1


@dataclass(frozen=True)
class Flag(Kind):
    def expected(self) -> str:
        return "True or False"

    def _normalise(self, value: Any) -> bool:
        if not isinstance(value, bool | np.bool_):
            raise TypeError
        return bool(value)

    def values_to_try(self) -> tuple[Any, ...]:
        return False, True


@dataclass(frozen=True)
class Choice(Kind):
    labels: Mapping[Any, str]

    def expected(self) -> str:
        return "one of " + ", ".join(map(repr, self.labels))

    def _normalise(self, value: Any) -> Any:
        if value not in self.labels:
            raise ValueError
        return value

    def _write(self, value: Any) -> str:
        return self.labels[value]

    def write(self, value: Any) -> str:
        return self._write(value) if None in self.labels else super().write(value)

    def options(self) -> tuple[Any, ...]:
        return tuple(self.labels)


@dataclass(frozen=True)
class Several(Kind):
    """A list of values of one kind, typed with spaces, semicolons or ", " between them."""

    each: Kind
    most: int

    def expected(self) -> str:
        return f"a list of up to {self.most:,} values, each {self.each.expected()}"

    def _normalise(self, value: Any) -> tuple[Any, ...]:
        values = [value] if isinstance(value, RealNumber | str) else list(value)
        if len(values) > self.most:
            raise ValueError
        return tuple(map(self.each.check, values))

    def _read(self, text: str) -> tuple[Any, ...]:
        return tuple(map(self.each.read, split_typed_list(text, whole=isinstance(self.each, Whole))))

    def _write(self, value: Any) -> str:
        return ", ".join(map(self.each.write, value))
