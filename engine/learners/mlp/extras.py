"""Optional inputs computed from the real ones."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from ...arrays import Floats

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
