"""A cache of the few things that were last asked for."""

from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

T = TypeVar("T")


class Recent(Generic[T]):
    def __init__(self, most: int) -> None:
        self._most = most
        self._kept: dict[Hashable, tuple[object, T]] = {}

    def get(self, key: Hashable, make: Callable[[], T]) -> T:
        return self._get(key, None, make)

    def get_for(self, source: object, make: Callable[[], T]) -> T:
        """By identity, as for an array. Holding on to `source` keeps its id from being used again."""
        return self._get(id(source), source, make)

    def _get(self, key: Hashable, source: object, make: Callable[[], T]) -> T:
        self._kept[key] = entry = self._kept.pop(key, None) or (source, make())
        for old in list(self._kept)[: -self._most]:
            self._kept.pop(old, None)  # another thread may have dropped it
        return entry[1]
