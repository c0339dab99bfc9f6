"""Text labels: their order, and what a missing one is called."""

import re
from collections.abc import Iterable

MISSING_LABEL = "(missing)"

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
