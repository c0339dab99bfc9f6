"""Weka's ARFF format: a header that declares each attribute, then dense or sparse rows."""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from functools import lru_cache

from ..errors import InputError
from ..explain.notation import counted
from ..pausing import chunks
from .body import Body
from .cells import Cell, FileRow
from .dates import read_date
from .decoding import Text
from .layout import TableLayout
from .limits import check_shape
from .options import Progress
from .plain_blocks import PlainBlocks
from .roles import FREE_TEXT, ColumnRole
from .wording import quoted

_START = re.compile(r"@(?:relation|attribute)\s", re.IGNORECASE)
_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
# As Weka divides a line: at commas and spaces. A comment runs to its end.
_TOKEN = re.compile(rf"{_QUOTED}|%.*|[{{}}]|[^\s,{{}}]+")
# As people type one: only at commas.
_FIELD = re.compile(rf"\s*+({_QUOTED}|[^,]*)\s*+,")
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(\{{|[a-z]+)\s*(.*)", re.IGNORECASE)
_SPECIAL = re.compile(r"""['"%{]""")
_ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{4}|.)")
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}
_MISSING = frozenset(["?", ""])
# Java's letters for the parts of a date, and Python's.
_DATE_PART = re.compile(r"'[^']*'|([A-Za-z])\1*|%")
_DATE_CODES = {"yy": "%y", "y": "%Y", "M": "%m", "MM": "%m", "MMM": "%b", "MMMM": "%B", "d": "%d", "D": "%j"}
_DATE_CODES |= {"H": "%H", "h": "%I", "m": "%M", "s": "%S", "S": "%f", "a": "%p", "E": "%a", "EEEE": "%A"}
_DATE_CODES |= {"Z": "%z", "X": "%z", "z": "%z", "%": "%%"}


def is_arff(text: Text) -> bool:
    return bool(_START.match(next(_statements(text), (0, ""))[1]))


class ArffSource:
    separator: str | None = None
    positional = False

    def __init__(self, text: Text) -> None:
        self._text = text
        self._names: list[Cell] = []
        self._roles: list[ColumnRole] = []
        self._date_formats: dict[int, str] = {}
        self._omitted: list[str] = []  # what a sparse row means by leaving a column out
        self._target = "class"
        data_line = self._read_header()
        self.layout: TableLayout | None = TableLayout(
            self._names, len(self._names), 0, data_line + 1, [], self._with_target()
        )

    def _read_header(self) -> int:
        """Read the attributes, and return the number of the `@data` line."""
        statements = _statements(self._text)
        for number, line in statements:
            keyword, *rest = line.lower().split(maxsplit=1)
            if keyword == "@data" and self._names:
                return number
            if keyword == "@attribute":
                while "{" in line and "}" not in line and (more := next(statements, None)) and more[1][0] != "@":
                    line += " " + more[1]
                self._add_attribute(number, line)
                check_shape(0, len(self._names))
            elif keyword in ("@output", "@outputs") and rest:  # KEEL's addition to the format
                self._target = rest[0]
            elif keyword not in ("@relation", "@input", "@inputs"):
                raise InputError(f"Line {number:,} of the ARFF header should declare an @attribute: {quoted(line)}.")
        raise InputError("The ARFF file ends before its @data line.")

    def _add_attribute(self, number: int, line: str) -> None:
        match = _ATTRIBUTE.fullmatch(line)
        name, kind, rest = (_unquoted(match[1]), match[2].lower(), match[3]) if match else ("", "", "")
        tokens = _tokens(rest)
        if kind == "{" and "}" in tokens:
            labels = [_unquoted(token) for token in tokens[: tokens.index("}")]]
            if "," in rest and not _SPECIAL.search(rest):
                labels = [label.strip() for label in rest.partition("}")[0].split(",")]
            role, omitted = ColumnRole("text", labels=frozenset(labels), missing=_MISSING), labels[0] if labels else "?"
        elif kind in ("numeric", "real", "integer"):
            role, omitted = ColumnRole("number"), "0"
        elif kind == "string":
            role, omitted = ColumnRole("text", left_out=FREE_TEXT, missing=_MISSING), "?"
        elif kind == "date":
            self._date_formats[len(self._names)] = " ".join(map(_unquoted, tokens)) or "yyyy-MM-dd'T'HH:mm:ss"
            role, omitted = ColumnRole("date"), "1970-01-01"
        elif kind == "relational":
            raise InputError(
                f"{quoted(name)} is a relational attribute: each of its cells holds a whole table. Fitscope needs "
                "one value in a cell. Flatten the file first, as Weka's MultiInstanceToPropositional filter does."
            )
        else:
            raise InputError(
                f"Line {number:,} should give an attribute's name and then numeric, string, date or its labels "
                f"in braces: {quoted(line)}."
            )
        self._names.append(name)
        self._roles.append(role)
        self._omitted.append(omitted)

    def _with_target(self) -> list[ColumnRole]:
        """The roles, with a target. ARFF marks none, so by custom it is the attribute called class, or the last."""
        usable = [at for at, role in enumerate(self._roles) if role.kind != "date" and not role.left_out]
        named = [at for at in usable if str(self._names[at]).lower() == self._target]
        target = (named or usable)[-1:]
        return [replace(role, is_target=at in target) for at, role in enumerate(self._roles)]

    def sample(self) -> list[FileRow]:
        return []

    def feed(self, body: Body, progress: Progress) -> None:
        grid, first_line = body.grid, body.layout.first_line
        shortcut = PlainBlocks(grid, ",") if any(grid.plan.numeric) and not self._date_formats else None
        done = 0
        for block in self._text.blocks(progress=progress):
            plain = done >= first_line - 1 and not any(sign in block for sign in "'\"%{")
            if shortcut and plain and (converted := shortcut.convert(block)):
                grid.add(converted)
            else:
                lines = list(enumerate(block.split("\n"), done + 1))[max(first_line - 1 - done, 0) :]
                for part in chunks(len(lines), 4000 // len(self._names) + 1):
                    self._add(lines[part], body)
            done += block.count("\n")

    def _add(self, lines: list[tuple[int, str]], body: Body) -> None:
        rows: list[dict[int, str]] = []
        for number, line in lines:
            tokens = _tokens(line)
            if len(tokens) > 3 and tokens[-3] == "{" and tokens[-1] == "}":
                body.count("weight", number)
                del tokens[-3:]
            if tokens and tokens[0] == "{":
                rows.append(self._sparse(number, line, tokens))
            elif tokens:
                cells = enumerate(self._dense(number, line, tokens))
                rows.append({index: self._cell(number, index, token) for index, token in cells})
        body.grid.add_sparse(self._omitted, rows)

    def _dense(self, number: int, line: str, tokens: list[str]) -> list[str]:
        width = len(self._names)
        if len(tokens) == width and line.count(",") == width - 1 and " " not in line:
            return tokens
        fields = [field.strip() for field in _FIELD.findall(line + ",")]
        if len(fields) == width and (len(tokens) != width or "" in fields):
            return fields
        if len(tokens) != width:
            raise InputError(
                f"Line {number:,} has {counted(len(tokens), 'value')}, but the header declares "
                f"{counted(width, 'attribute')}: {quoted(line)}. Write ? for a missing value."
            )
        return tokens

    def _sparse(self, number: int, line: str, tokens: list[str]) -> dict[int, str]:
        places, values, width = tokens[1:-1:2], tokens[2:-1:2], len(self._names)
        known = [int(place) for place in places if place.isdecimal() and len(place) < 10 and int(place) < width]
        if tokens[-1] != "}" or not len(places) == len(values) == len(set(known)):
            raise InputError(
                f"Line {number:,} should hold, in braces, pairs of a value's place (0 to {width - 1:,}) "
                f"and the value: {quoted(line)}."
            )
        return {index: self._cell(number, index, token) for index, token in zip(known, values, strict=True)}

    def _cell(self, number: int, index: int, token: str) -> str:
        cell = _unquoted(token)
        if index not in self._date_formats or cell in _MISSING:
            return cell
        pattern = self._date_formats[index]
        try:
            return datetime.strptime(cell, _python_format(pattern)).isoformat()
        except (ValueError, re.error):
            if (date := read_date(cell)) and date.first == date.second:
                return cell
        raise InputError(f"Line {number:,} has {quoted(cell)}, which is not a date like {quoted(pattern)}.")


def _statements(text: Text) -> Iterator[tuple[int, str]]:
    """The lines that are neither empty nor comments, with their numbers."""
    lines = (line.strip() for block in text.blocks() for line in block.split("\n")[:-1])
    return ((number, line) for number, line in enumerate(lines, 1) if line and line[0] not in "%#")


def _tokens(line: str) -> list[str]:
    tokens: list[str] = _TOKEN.findall(line)
    return tokens[:-1] if tokens and tokens[-1][0] == "%" else tokens


def _unquoted(token: str) -> str:
    """The token without its quotes. A question mark keeps them, so that it is not taken for a missing value."""
    if len(token) < 2 or token[0] not in "'\"" or token[-1] != token[0] or token[1:-1] == "?":
        return token
    return _ESCAPE.sub(_unescaped, token[1:-1]).strip()


def _unescaped(escape: re.Match[str]) -> str:
    code = escape[1]
    if len(code) == 1:
        return _ESCAPES.get(code, code)
    return chr(int(code[1:], 16)).encode(errors="replace").decode()  # half a surrogate pair cannot be saved


@lru_cache(maxsize=64)
def _python_format(pattern: str) -> str:
    def code(part: re.Match[str]) -> str:
        letters = part[0]
        if letters[0] == "'":
            return letters[1:-1].replace("%", "%%") or "'"
        return _DATE_CODES.get(letters) or _DATE_CODES.get(letters[0], letters)

    return _DATE_PART.sub(code, pattern)
