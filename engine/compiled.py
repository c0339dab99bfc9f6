"""Plain loops, compiled by Numba, so that the user never waits for the compiler without need.

    @compiled(work=lambda inputs, weights, count: count * inputs.shape[1])
    def train(inputs: Matrix, weights: OutVector, count: int) -> int: ...

The annotations give the one signature that is compiled: `int`, `float`, `bool`, the arrays of `arrays.py`, and
named tuples of those. The function may call plain functions of the engine by name, and they are compiled with it.
Compiled code releases Python's lock but has no pause points, so a caller asks for about 5 ms of work at a time.

Until its machine code is loaded, a small call runs the same function as plain Python. Both ways must give the same
result to the last bit.
"""

import hashlib
import pickle
import sys
import threading
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache, partial, update_wrapper
from types import CodeType, FunctionType
from typing import Any, Generic, ParamSpec, Protocol, TypeVar, get_type_hints

import numpy as np

from .arrays import Layout
from .lazy import lazy
from .parallel import overlapping
from .pausing import off_the_clock, pause_point

P = ParamSpec("P")
R = TypeVar("R")

# In passes of an innermost loop:
SMALL_WORK = 200_000  # about a tenth of a second of plain Python
_OVERLAPPING_WORK = 50_000  # about 0.1 ms of machine code
PLAIN_SECONDS = 0.5  # once a function has run this long as plain Python, loading it is the quicker way

BUNDLED = getattr(sys, "frozen", False)  # in a program that PyInstaller built
FUNCTIONS: list["Compiled[..., Any]"] = []
_not_allocating: set[Callable[..., Any]] = set()
_loading = threading.Lock()


class Loader(Protocol):
    """A thread that loads every function in the background."""

    def is_alive(self) -> bool: ...

    def take_next(self, function: "Compiled[..., Any]", at_once: bool) -> None: ...


loader: Loader | None = None  # the window sets one going


class Compiled(Generic[P, R]):
    """A function with its machine code, which is loaded when it is first worth having."""

    def __init__(self, function: Callable[P, R], work: Callable[..., float]) -> None:
        update_wrapper(self, function)
        self.plain, self._work = function, work
        self._machine_code: Callable[..., R] | None = None
        self._plain_seconds = 0.0
        self._cannot_load = False
        FUNCTIONS.append(self)

    def __call__(self, *arguments: P.args, **_: P.kwargs) -> R:
        """Arguments are given by position."""
        given = [convert(argument) for convert, argument in zip(self._converters, arguments, strict=True)]
        work = self._work(*given)
        if self._machine_code is None and not self._cannot_load:
            self._load_if_worthwhile(work)
        if self._machine_code is None:
            began = time.perf_counter()
            with np.errstate(all="ignore"):
                result = self.plain(*given)  # type: ignore[call-arg]
            self._plain_seconds += time.perf_counter() - began
            return result
        if work < _OVERLAPPING_WORK:
            return self._machine_code(*given)
        with overlapping():
            return self._machine_code(*given)

    @lazy
    def _annotations(self) -> list[Any]:
        return [kind for name, kind in get_type_hints(self.plain, include_extras=True).items() if name != "return"]

    @lazy
    def _converters(self) -> list[Callable[[Any], Any]]:
        return [_converter(kind) for kind in self._annotations]

    def _load_if_worthwhile(self, work: float) -> None:
        if loader is not None and loader.is_alive():
            loader.take_next(self, at_once=work > SMALL_WORK)
            if work <= SMALL_WORK:
                return
            with off_the_clock():
                while self._machine_code is None and loader.is_alive():
                    time.sleep(0.002)
                    pause_point()
        if work > SMALL_WORK or self._plain_seconds >= PLAIN_SECONDS:
            try:
                self.load()
            except Exception as error:
                self._cannot_load = True
                warnings.warn(
                    f"{self.plain.__name__} runs slowly, without machine code: {error}", CannotCompileWarning, 2
                )

    def load(self) -> None:
        """Take the machine code from Numba's cache, or else compile it."""
        if self._machine_code is None:
            with off_the_clock(), _loading:  # loading is no part of a learner's fit time
                self._machine_code = self._machine_code or _compile(self.plain, self._annotations)


class CannotCompileWarning(RuntimeWarning):
    """Numba could not be loaded, or could not compile a function."""


def compiled(work: Callable[..., float]) -> Callable[[Callable[P, R]], Compiled[P, R]]:
    """`work` gets the function's arguments, and estimates how often its innermost loop will run."""
    return lambda function: Compiled(function, work)


def allocates_nothing(function: Callable[P, R]) -> Callable[P, R]:
    """For a function that compiled code calls, and that makes and returns no arrays. It may slice those it is given.

    Numba then counts no references in it, which can cost as much as the arithmetic of a small step.
    """
    _not_allocating.add(function)
    return function


def _layout(annotation: Any) -> Layout | None:
    return next(iter(getattr(annotation, "__metadata__", ())), None)


def _fields(named_tuple: Any) -> list[Any]:
    return list(get_type_hints(named_tuple, include_extras=True).values())


def _read_only(array: Any, dtype: type) -> Any:
    view: Any = np.ascontiguousarray(array, dtype).view()
    view.flags.writeable = False
    return view


def _converter(annotation: Any) -> Callable[[Any], Any]:
    if layout := _layout(annotation):
        return (lambda array: array) if layout.written else partial(_read_only, dtype=layout.dtype)
    if issubclass(annotation, tuple):
        converters = [_converter(field) for field in _fields(annotation)]
        return lambda given: annotation(*[convert(part) for convert, part in zip(converters, given, strict=True)])
    # In plain Python too, a NumPy float gives infinity where Python's own would raise.
    return np.float64 if annotation is float else annotation


def _numba_type(annotation: Any) -> Any:
    from numba import from_dtype, types

    if layout := _layout(annotation):
        return types.Array(from_dtype(np.dtype(layout.dtype)), layout.dimensions, "C", readonly=not layout.written)
    if issubclass(annotation, tuple):
        fields = [_numba_type(field) for field in _fields(annotation)]
        return types.BaseTuple.from_types(fields, annotation)  # type: ignore[no-untyped-call]
    return {int: types.int64, float: types.float64, bool: types.boolean}[annotation]


def _parts(code: CodeType, names: dict[str, Any], seen: set[Any]) -> Iterator[Any]:
    """All that decides the machine code: the instructions and constants, and the same of the functions called."""
    yield code.co_code, code.co_names
    for value in (*code.co_consts, *(names.get(name) for name in code.co_names)):
        if isinstance(value, CodeType):
            yield from _parts(value, names, seen)
        elif isinstance(value, FunctionType) and value.__module__.startswith(str(__package__)):
            if value not in seen:
                seen.add(value)
                yield from _parts(value.__code__, value.__globals__, seen)
        elif isinstance(value, int | float | tuple | np.ndarray):
            yield value.tobytes() if isinstance(value, np.ndarray) else value


@cache
def _let_numba_call(function: FunctionType) -> None:
    from numba.extending import register_jitable

    register_jitable(error_model="numpy", _nrt=function not in _not_allocating)(function)


def _compile(function: Any, annotations: list[Any]) -> Callable[..., Any]:
    from numba import njit

    called: set[Any] = set()
    parts = [__package__, *_parts(function.__code__, function.__globals__, called)]
    for each in called:
        _let_numba_call(each)
    code = function.__code__
    if BUNDLED:
        # The source's path is then relative, which would give each working folder a cache of its own.
        code = code.replace(co_filename=sys.executable)
    named = FunctionType(code, function.__globals__)
    # Numba files its cache by name, and would not notice a change to a called function in another file.
    named.__qualname__ += "_" + hashlib.sha256(repr(parts).encode()).hexdigest()[:12]
    signature = tuple(map(_numba_type, annotations))
    with suppress(RuntimeError, OSError):  # there is nowhere to keep a cache
        cached: Any = njit(nogil=True, error_model="numpy", cache=True)(named)
        try:
            cached.compile(signature)
        except (pickle.UnpicklingError, EOFError):
            cached.recompile()  # empties the damaged cache
            cached.compile(signature)
        cached.disable_compile()
        return cached
    return njit(signature, nogil=True, error_model="numpy")(named)


def load_all() -> None:
    """For benchmarks and tests, which must not count the time that loading takes."""
    for function in FUNCTIONS:
        function.load()
