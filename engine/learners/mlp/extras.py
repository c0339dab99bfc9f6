"""Optional inputs computed from the real ones."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from ...arrays import Floats
from ...explain.explanation import Formula
from ...explain.expression import Expression, Number, sin

EXTRAS = {"squares": "squares", "product": "products", "sines": "sines"}


def extended_width(width: int, extras: Sequence[str]) -> int:
    added = {"squares": width, "product": width * (width - 1) // 2, "sines": width}
    return width + sum(added[extra] for extra in EXTRAS if extra in extras)


def extend(prepared: Floats, extras: Sequence[str]) -> Floats:
    if not extras:
        return prepared
    columns = [prepared]
    if "squares" in extras:
        columns.append(prepared**2)
    if "product" in extras:
        first, second = np.triu_indices(prepared.shape[1], 1)
        columns.append(prepared[:, first] * prepared[:, second])
    if "sines" in extras:
        columns.append(np.sin(np.pi * prepared))
    return np.hstack(columns)


def extended_names(names: Sequence[str], extras: Sequence[str]) -> list[str]:
    added = {
        "squares": (f"{name}²" for name in names),
        "product": (f"{a}·{b}" for a, b in combinations(names, 2)),
        "sines": (f"sin π{name}" for name in names),
    }
    return [*names, *(name for extra in EXTRAS if extra in extras for name in added[extra])]


def explain_extras(prepared: Floats, names: Sequence[str], extras: Sequence[str]) -> list[Formula]:
    numbers = [Number(value) for value in prepared]
    works: list[Expression] = []
    if "squares" in extras:
        works += [number**2 for number in numbers]
    if "product" in extras:
        works += [a * b for a, b in combinations(numbers, 2)]
    if "sines" in extras:
        works += [sin(np.pi * number) for number in numbers]
    titles, results = (
        extended_names(names, extras)[len(names) :],
        extend(prepared[None], extras)[0, len(names) :],
    )
    return [Formula(title, result, work=work) for title, result, work in zip(titles, results, works, strict=True)]
