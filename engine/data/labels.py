"""Text labels: their order, and what a missing one is called."""

import re
from collections.abc import Iterable
from typing import Any

MISSING_LABEL = "(missing)"

_USUAL_PAIRS = (False, True), (0, 1), (-1, 1), ("0", "1"), ("-1", "1"), ("no", "yes"), ("No", "Yes"), ("-", "+")
_MINUSES = str.maketrans("−–", "--")
_SIGNS = re.compile(r"\++|-+")
_NUMBER = re.compile(r"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?")


def sorted_labels(labels: Iterable[str]) -> list[str]:
    """Signs and numbers by their value, then words by their letters, with "Rh-" before "Rh+"."""
    return sorted(labels, key=_order)


def _order(label: str) -> tuple[bool, float, str, str]:
    plain = label.strip().translate(_MINUSES)
    if _SIGNS.fullmatch(plain):
        return False, plain.count("+") - plain.count("-"), "", label
    if _NUMBER.fullmatch(plain):
        return False, float(plain), "", label
    return True, 0, label.translate(_MINUSES).replace("+", "."), label  # "." is the character after "-"


def with_other_class(label: Any) -> tuple[Any, Any]:
    """The two classes that a lone label implies, the positive one last: 0 and 1, −1 and 1, or "not A" and "A"."""
    for pair in _USUAL_PAIRS:
        if label in pair and isinstance(label, bool) == isinstance(pair[0], bool):
            return pair
    return f"not {label}", label
