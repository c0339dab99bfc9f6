"""A lesson as TOML text. An edited file keeps its author's comments and layout: only what changed is written anew."""

import re
import tomllib
from collections.abc import Sequence
from typing import Any, NamedTuple
from uuid import uuid4

import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import InlineTable

from ..pausing import pause_point
from .stage import Keys

_HEADER = re.compile(r"""^[ \t]*\[\[?[ \t]*["']?(page|scene|stored)["']?[ \t]*([.\]])""", re.MULTILINE)


class _Parts(NamedTuple):
    head: str
    pages: list[str]  # each with the comments above it and the blank lines below it
    tail: str


def as_toml(keys: Keys, original: str = "", origins: Sequence[int | None] = ()) -> str:
    """`origins` gives each page's position in the `original` text, or None for a new page."""
    text, old_stored = original.replace("\r\n", "\n"), tomllib.loads(original).get("stored", {})
    # TOML Kit takes seconds to parse a stored table, so a short name stands in for each meanwhile.
    stand_ins, stored = {}, {}
    for name, data in keys.get("stored", {}).items():
        stored[name] = stand_in = uuid4().hex + "\n"
        if old_stored.get(name) != data:
            # As a literal, JSON needs no escaping, once it has none of the characters that a literal cannot hold.
            stand_ins[stand_in] = data.replace("'", r"\u0027").replace("\x7f", r"\u007f")
        elif f"'''{data}'''" in text or f"'''\n{data}'''" in text:
            text, stand_ins[stand_in] = text.replace(f"{data}'''", f"{stand_in}'''", 1), data
        else:
            stored[name] = data
    for name in old_stored.keys() - stored.keys():
        text = text.replace(f"{old_stored[name]}'''", "'''", 1)
    text = _laid_out(keys | {"stored": stored} if stored else keys, _split(text), origins)
    for stand_in, data in stand_ins.items():
        text = text.replace(stand_in, data)
    return text.replace("\n", "\r\n") if "\r\n" in original else text


def _laid_out(keys: Keys, old: _Parts, origins: Sequence[int | None]) -> str:
    if not old.pages:  # a new file, or one whose pages are an inline list
        return _updated(old.head + old.tail, keys)
    pages = []
    for number, (page, origin) in enumerate(zip(keys["page"], origins, strict=True)):
        pause_point()
        before = "" if origin is None else old.pages[origin].rstrip() + "\n"
        pages.append(_updated(before, {"page": [page]}).strip("\n") + _gap(old.pages, number, len(origins)))
    # One marker takes the pages' place while the rest of the file is brought up to date.
    mark = uuid4().hex
    marker = f'[[page]]\nmark = "{mark}"\n'
    rest = _updated(old.head + marker + old.tail, keys | {"page": [{"mark": mark}]})
    return rest.replace(marker, "".join(pages))


def _gap(old_pages: list[str], number: int, count: int) -> str:
    """The blank lines below a page stay where they are when pages move."""
    if number < count - 1 and number >= len(old_pages) - 1:
        return "\n\n"
    page = old_pages[-1 if number == count - 1 else number]
    return page[len(page.rstrip()) :] or "\n"


def _split(text: str) -> _Parts:
    head, tail = "", ""
    pages: list[str] = []
    start, table, opens_page = 0, "", False
    for header in [*_HEADER.finditer(text), None]:
        end = len(text)
        if header:
            ends = _above_comments(text, start, header.start()), header.start()
            end = next((each for each in ends if _parsed(text[start:each]) is not None), -1)
            if end < 0:  # the line is inside a string
                continue
        if opens_page:
            pages.append(text[start:end])
        elif table == "page":
            pages[-1] += text[start:end]
        elif pages:
            tail += text[start:end]
        else:
            head += text[start:end]
        if header:
            start, table, opens_page = end, header[1], header.groups() == ("page", "]")
    return _Parts(head, pages, tail)


def _above_comments(text: str, start: int, header: int) -> int:
    """Where the comments that introduce a table begin: after the first blank line below the last value."""
    between: list[str] = []
    for line in reversed(text[start:header].splitlines(keepends=True)):
        if line.strip() and not line.lstrip().startswith("#"):
            break
        between.insert(0, line)
    blank = next((i for i, line in enumerate(between) if not line.strip()), 0)
    return header - len("".join(between[blank:]).lstrip("\n"))


def _parsed(text: str) -> Keys | None:
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError:
        return None


def _updated(text: str, keys: Keys) -> str:
    old = tomllib.loads(text)
    if old == keys:
        return text
    try:
        document = tomlkit.parse(text)
        _update(document, old, keys)
        if not text or _parsed(document.as_string()) == keys:
            return document.as_string()
    except TOMLKitError:
        if not text:
            raise
    # TOML Kit cannot edit every mix of dotted keys and tables. Such a part is written anew, below its comments.
    comments = re.findall(r"(?m)(?:^|(?<=\s))#.*\n", text)
    return "".join(comments) + _updated("", keys)


def _update(table: Any, old: Keys, new: Keys, are_stored: bool = False) -> None:
    for key in old.keys() - new.keys():
        del table[key]
    for key, value in new.items():
        if key in old and old[key] == value:
            continue
        if isinstance(value, dict) and isinstance(old.get(key), dict):
            _update(table[key], old[key], value, key == "stored")
        elif key == "page" and value and len(old.get(key, ())) == len(value):
            for each in zip(table[key], old[key], value, strict=True):
                _update(*each)
        elif isinstance(value, dict) and isinstance(table, InlineTable):
            table[key] = tomlkit.inline_table()
            _update(table[key], {}, value)
        elif key == "page":
            table[key] = [{name: _spelt(each) for name, each in page.items()} for page in value]
        elif key == "stored" and isinstance(value, dict):
            table[key] = {name: _spelt(each, literal=True) for name, each in value.items()}
        else:
            table[key] = _spelt(value, literal=are_stored)


def _spelt(value: Any, literal: bool = False) -> Any:
    if isinstance(value, str) and "\n" in value:
        return tomlkit.string(value, literal=literal, multiline=True)
    return value
