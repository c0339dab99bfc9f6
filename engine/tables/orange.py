"""Orange's headers: rows of types and flags under the names, or prefixes as in `cD#species`."""

import re

from .cells import Cell, Row, as_text
from .layout import Layout
from .roles import FREE_TEXT, Role
from .table import Kind

_KINDS: dict[str, Kind] = {
    **dict.fromkeys(["c", "continuous", "n", "numeric"], "number"),
    **dict.fromkeys(["d", "discrete", "categorical", "s", "string", "text", "basket"], "text"),
    **dict.fromkeys(["t", "time"], "date"),
}
_FREE_TEXT = ("s", "string", "text", "basket")
_FLAG = re.compile(r"class|ignore|meta|weight|[cimw]|.+=.*")
_REASONS = {
    "i": "The file says to ignore it.",
    "m": "The file declares it as a meta attribute.",
    "w": "The file declares it as the rows' weights, which Fitscope does not use.",
}
_MISSING = frozenset(["", "?", ".", "~", "nan", "NA"])
_PREFIXED = re.compile(r"(?=[^#])([cimw]?)([CDST]?)([cimw]?)#(\S.*)")
_UNESCAPED_SPACE = re.compile(r"(?<!\\) +")


def orange_layout(sample: list[Row]) -> Layout | None:
    """None if the first rows are not such a header."""
    rows = [row for row in sample if any(cell != "" for cell in row.cells)]
    if not rows:
        return None
    return _three_rows(rows) or _one_row(rows[0])


def _three_rows(rows: list[Row]) -> Layout | None:
    top, names = rows[0]
    under = {row.line - top: [as_text(cell) for cell in row.cells] for row in rows[1:3]}
    types, flags = ((under.get(offset, []) + [""] * len(names))[: len(names)] for offset in (1, 2))
    flag_words = [word for cell in flags for word in _words(cell)]
    are_types = all(cell in _KINDS or not cell or " " in cell for cell in types)
    if not are_types or not all(map(_FLAG.fullmatch, flag_words)):
        return None
    if not {"class", "meta", "ignore"} & set(flag_words):
        # Rows of data can be single letters too. Those come again further down.
        typed = [(index, cell) for index, cell in enumerate(types) if cell in _KINDS]
        below = {pair for row in rows if row.line > top + 2 for pair in enumerate(row.cells)}
        again = sum(pair in below for pair in typed)
        if not below or all(flags) or 2 * len(typed) < len(names) or 2 * again >= len(typed):
            return None
    roles = [_role(kind, _words(flag)) for kind, flag in zip(types, flags, strict=True)]
    return Layout(names, len(names), top - 1, top + 3, [], roles)


def _one_row(row: Row) -> Layout | None:
    matches = [_PREFIXED.fullmatch(as_text(cell)) for cell in row.cells]
    found = [match for match in matches if match]
    # One name such as C#7 or S#2 is too little to go by.
    if len(found) < 2 and not any(match[1] or match[3] or match[2] == "D" for match in found):
        return None
    names: list[Cell] = [match[4] if match else cell for match, cell in zip(matches, row.cells, strict=True)]
    roles = [_role(match[2].lower(), [match[1], match[3]]) if match else Role() for match in matches]
    return Layout(names, len(names), row.line - 1, row.line + 1, [], roles)


def _role(kind: str, flags: list[str]) -> Role:
    letters = [flag[0] for flag in flags if flag and "=" not in flag]
    reasons = [_REASONS[letter] for letter in letters if letter in _REASONS]
    if kind in _FREE_TEXT and "c" not in letters:
        reasons.append(FREE_TEXT)
    labels = frozenset(_words(kind)) if " " in kind else None
    return Role(
        "text" if labels else _KINDS.get(kind),
        is_target="c" in letters and not reasons,
        left_out=reasons[0] if reasons else None,
        labels=labels,
        missing=_MISSING - labels if labels else _MISSING if kind else None,
    )


def _words(cell: str) -> list[str]:
    return [word.replace("\\ ", " ") for word in _UNESCAPED_SPACE.split(cell) if word]
