"""One copy of what several runs work out from the same data, kept only for as long as one of them uses it."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar
from weakref import WeakValueDictionary, ref

T = TypeVar("T")

_in_use: WeakValueDictionary[Hashable, Any] = WeakValueDictionary()


def shared(source: object, key: Hashable, make: Callable[[], T]) -> T:
    """`make()`, or its earlier result for this immutable source and key if that is still in use. Do not write to it."""
    found = _in_use.get((ref(source), key))
    return _in_use.setdefault((ref(source), key), make()) if found is None else found
