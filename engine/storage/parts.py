"""Models and their parts as trees of named values, for any learner.

A part is a dataclass. Its `kind` in a file is its class name, and its keys are its field names, so those names are
part of the format. To rename one, keep the old name as `saved_as`: a class attribute, or a key of the field's
metadata. A new field needs a default. The kept documents in the tests fail otherwise.

A file never chooses what is built: only types that the annotations of the expected class allow.
"""

import zlib
from collections.abc import Iterator
from dataclasses import MISSING, Field, fields, is_dataclass
from functools import cache
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

import numpy as np

from ..core.class_weights import ClassWeights
from ..core.model import Schema
from ..data.derivation import Derivation
from ..data.preparation import Preparation
from ..data.scaling import Scaling
from ..data.treatments import Gaps
from ..data.viewport import Viewport
from ..pausing import pause_point
from .entry import Entry

_FINITE = float(np.finfo(float).max)


def write_part(value: Any) -> Any:
    if isinstance(value, Schema):
        return _write_schema(value)
    if is_dataclass(value):
        pause_point()
        kind: type = type(value)
        return {"kind": _name(kind), **{key: write_part(getattr(value, f.name)) for key, (f, _) in _keys(kind).items()}}
    if isinstance(value, tuple | list):
        return [write_part(each) for each in value]
    return value.item() if isinstance(value, np.generic) else value


def read_part(entry: Entry, expected: Any) -> Any:
    """`expected` is a type annotation."""
    origin, arguments = get_origin(expected), get_args(expected)
    if expected is Schema:
        return _read_schema(entry)
    if expected is Viewport:
        return Viewport(*read_part(entry, tuple[float, float, float, float]))
    if origin in (Union, UnionType):
        if entry.value is None and NoneType in arguments:
            return None
        choices = [each for each in arguments if each is not NoneType]
        return read_part(entry, choices[0]) if len(choices) == 1 else _read_dataclass(entry, choices)
    if origin is Literal:
        return entry.one_of(arguments)
    if origin is tuple and arguments[-1] is not Ellipsis:
        return tuple(map(read_part, entry.each(len(arguments), len(arguments)), arguments))
    if origin in (tuple, list):
        return origin(read_part(each, arguments[0]) for each in entry.each())
    if expected is float:
        return entry.value if type(entry.value) is float else entry.number()
    if expected is int:
        return entry.whole(-(2**53))
    if expected in (bool, str):
        return entry.flag() if expected is bool else entry.text()
    if origin is None and isinstance(expected, type) and expected is not np.ndarray:
        return _read_dataclass(entry, [expected])
    entry.require(isinstance(entry.value, np.ndarray), "an array")
    return entry.value


def _read_dataclass(entry: Entry, bases: list[type]) -> Any:
    pause_point()
    kinds = {_name(kind): kind for base in bases for kind in _family(base) if is_dataclass(kind)}
    kind = kinds[entry["kind"].one_of(kinds)]
    entry.only("kind", *_keys(kind))
    given = {
        field.name: read_part(entry[key], expected)
        for key, (field, expected) in _keys(kind).items()
        if key in entry.value or (field.default is MISSING and field.default_factory is MISSING)
    }
    return kind(**given)


def _family(base: Any) -> Iterator[type]:
    yield base
    for child in base.__subclasses__():
        yield from _family(child)


def _name(kind: type) -> str:
    return vars(kind).get("saved_as", kind.__name__)


@cache
def _keys(kind: Any) -> dict[str, tuple[Field[Any], Any]]:
    hints = get_type_hints(kind)
    return {f.metadata.get("saved_as", f.name): (f, hints[f.name]) for f in fields(kind) if f.init}


def sealed(tree: dict[str, Any]) -> dict[str, Any]:
    """With a checksum of its sizes, whole numbers and words: the values that steer loops and index arrays."""
    return {**tree, "outline": _outline(tree)}


def unsealed(entry: Entry) -> Entry:
    outline = entry["outline"].whole()
    tree = {key: value for key, value in entry.value.items() if key != "outline"}
    entry.require(outline == _outline(tree), "of the sizes and structure that were saved")
    return Entry(tree, entry.path)


def _outline(value: Any, checksum: int = 0) -> int:
    if isinstance(value, dict):
        pause_point()
        value = [part for key in sorted(value) for part in (key, value[key])]
    if isinstance(value, list | tuple):
        checksum = zlib.crc32(f"[{len(value)}".encode(), checksum)
        for each in value:
            checksum = _outline(each, checksum)
        return checksum
    if isinstance(value, np.ndarray):
        checksum = _outline([value.dtype.kind, *value.shape], checksum)
        return checksum if value.dtype.kind == "f" else zlib.crc32(value.astype("<i8").tobytes(), checksum)
    word = "real" if isinstance(value, float) else str(value)
    return zlib.crc32(f"{word};".encode(errors="backslashreplace"), checksum)


def _write_schema(schema: Schema) -> dict[str, Any]:
    preparation = schema.preparation
    tree = {
        "inputs": list(preparation.names),
        "named": preparation.named,
        "levels": write_part(preparation.levels),
        "fills": preparation.fills,
        "centres": preparation.scaling.centre,
        "scales": preparation.scaling.scale,
        "classes": None if schema.classes is None else schema.classes.tolist(),
        "target": schema.target_name,
    }
    if preparation.derivation:
        tree["derivation"] = write_part(preparation.derivation)
    if schema.class_weights:
        tree["class_counts"] = schema.class_weights.counts.tolist()
    if preparation.gaps:
        tree["gaps"] = list(preparation.gaps)
    return {**tree, "constants": list(preparation.constants)} if preparation.constants else tree


def _read_schema(entry: Entry) -> Schema:
    names = entry["inputs"].names()
    levels = tuple(each.maybe(Entry.names) for each in entry["levels"].each(len(names), len(names)))
    width = sum(len(seen or [None]) for seen in levels)
    scaling = Scaling(entry["centres"].numbers(width, largest=_FINITE), entry["scales"].numbers(width, largest=_FINITE))
    entry["scales"].require((scaling.scale > 0).all(), "above 0")
    constants = tuple(each.whole(0, len(names) - 1) for each in entry.get("constants", []).each())
    fills = entry["fills"].numbers(len(names))
    derivation = read_part(entry.get("derivation"), Derivation | None)
    gaps = read_part(entry.get("gaps", []), tuple[Gaps, ...])
    preparation = Preparation(names, entry["named"].flag(), levels, fills, scaling, (), constants, derivation, gaps)
    entry.require(len(preparation.given_positions) == len(names), "of one column for each input and word")
    entry.require(len(gaps) in (0, preparation.first_word), "of one way to fill gaps for each input")
    classes = entry["classes"].maybe(lambda given: np.array(given.names()))
    counts = [each.whole(1) for each in entry.get("class_counts", []).each()]
    entry.require(len(counts) in (0, 0 if classes is None else len(classes)), "of one count for each class")
    weights = ClassWeights(np.array(counts)) if counts else None
    return Schema(preparation, classes, entry["target"].text(), class_weights=weights)
