"""Orange's headers: rows of types and flags under the names, or prefixes as in `cD#species`."""

import re
from dataclasses import replace

from ..pausing import pause_point
from .cells import Cell, FileRow, as_text, filled
from .layout import TableLayout, title_notes
from .roles import FREE_TEXT, ColumnRole
from .table import Kind

_KINDS: dict[str, Kind] = {
    **dict.fromkeys(["c", "continuous", "n", "numeric"], "number"),
    **dict.fromkeys(["d", "discrete", "categorical", "s", "string", "text", "basket"], "text"),
    **dict.fromkeys(["t", "time"], "date"),
}
_FREE_TEXT = ("s", "string", "text", "basket")
_FLAG = re.compile(r"class|ignore|meta|weight|[cimw]|.+=.*")
_WHOLE_FLAG = re.compile(r"(?<!\S)(?:class|meta|ignore)(?!\S)")
_REASONS = {
    "i": "The file says to ignore it.",
    "m": "The file declares it as a meta attribute.",
    "w": "The file declares it as the rows' weights, which Fitscope does not use.",
}
_MOST_TITLES = 8
_MISSING = frozenset(["", "?", ".", "~", "nan", "NA"])
_PREFIXED = re.compile(r"(?=[^#])([cimw]?)([CDST]?)([cimw]?)#(\S.*)")
_UNESCAPED_SPACE = re.compile(r"(?<!\\) +")


def orange_layout(sample: list[FileRow], skip_rows: int) -> TableLayout | None:
    """The layout that an Orange header declares, or None if the first rows are not such a header."""
    rows = [row for row in sample if filled(row.cells) and row.line > skip_rows]
    for start in range(min(len(rows), _MOST_TITLES + 1)):
        pause_point()
        if layout := _three_rows(rows[start:], is_first=not start) or _one_row(rows[start], is_first=not start):
            return replace(layout, notes=title_notes(sample, rows[start].line))
    return None


def _three_rows(rows: list[FileRow], *, is_first: bool) -> TableLayout | None:
    if len(rows) < 3 or filled(rows[0].cells) < filled(rows[1].cells) - 1:
        return None
    top, names = rows[0]
    types, flags = (([*map(as_text, row.cells)] + [""] * len(names))[: len(names)] for row in rows[1:3])
    last, below = rows[2].line, rows[3:]
    if rows[1].line == top + 2 and _has_whole_flag(types):  # the row of types is empty
        types, flags, last = [""] * len(names), types, rows[1].line
    elif last > rows[1].line + 1 and not _has_whole_flag(flags):  # the row of flags is empty
        flags, last, below = [""] * len(names), rows[1].line + 1, rows[2:]
    typed = [(index, cell) for index, cell in enumerate(types) if cell in _KINDS]
    mostly_typed = 2 * len(typed) >= max(len(rows[1].cells), len(names))
    exact = all(cell in _KINDS or not cell or " " in cell for cell in types)
    exact = exact and all(_FLAG.fullmatch(word) for cell in flags for word in _words(cell))
    if _has_whole_flag(flags):
        is_header = mostly_typed or (exact and is_first)
    else:
        # Rows of data can be single letters too. Those come again further down.
        cells = {pair for row in below for pair in enumerate(row.cells)} if mostly_typed else set()
        again = sum(pair in cells for pair in typed)
        is_header = exact and is_first and bool(cells) and not all(flags) and 2 * again < len(typed)
    if not is_header:
        return None
    roles = [_role(kind, _words(flag)) for kind, flag in zip(types, flags, strict=True)]
    return TableLayout(names, len(names), top - 1, last + 1, [], roles)


def _has_whole_flag(cells: list[str]) -> bool:
    return any(all(map(_FLAG.fullmatch, _words(cell))) for cell in filter(_WHOLE_FLAG.search, cells))


def _one_row(row: FileRow, *, is_first: bool) -> TableLayout | None:
    matches = [_PREFIXED.fullmatch(as_text(cell)) for cell in row.cells]
    found = [match for match in matches if match]
    # One name such as C#7 or S#2 is too little to go by.
    flagged = any(match[2] and (match[1] or match[3]) for match in found)
    if not flagged and not (is_first and (len(found) > 1 or any(match[0][0] not in "CST" for match in found))):
        return None
    names: list[Cell] = [match[4] if match else cell for match, cell in zip(matches, row.cells, strict=True)]
    roles = [_role(match[2].lower(), [match[1], match[3]]) if match else ColumnRole() for match in matches]
    return TableLayout(names, len(names), row.line - 1, row.line + 1, [], roles)


def _role(kind: str, flags: list[str]) -> ColumnRole:
    letters = [flag[0] for flag in flags if _FLAG.fullmatch(flag) and "=" not in flag]
    reasons = [_REASONS[letter] for letter in letters if letter in _REASONS]
    if kind in _FREE_TEXT and "c" not in letters:
        reasons.append(FREE_TEXT)
    labels = frozenset(_words(kind)) if " " in kind else None
    return ColumnRole(
        "text" if labels else _KINDS.get(kind),
        is_target="c" in letters and not reasons,
        left_out=reasons[0] if reasons else None,
        labels=labels,
        missing=_MISSING - labels if labels else _MISSING if kind else None,
    )


def _words(cell: str) -> list[str]:
    return [word.replace("\\ ", " ") for word in _UNESCAPED_SPACE.split(cell) if word]
