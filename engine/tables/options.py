"""What a caller can decide in place of the reader, and the questions that the reader asks."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TypedDict, get_args

from ..errors import InputError
from .table import Kind, Spelling

SPACES = " "
NO_SEPARATOR = ""

Progress = Callable[[float], None]
# By column and then by unit, what numbers are multiplied by.
Factors = Mapping[str, Mapping[str, float]]


class Options(TypedDict, total=False):
    """Keywords of `read_table`. Whatever is absent or None is worked out from the table."""

    sheet: str | int | None
    encoding: str | None
    separator: str | None
    skip_rows: int | None
    header: bool | None
    footer: bool | None
    quoted_breaks: bool | None
    row_names: bool | None
    month_years: bool | None
    fractions: bool | None
    decimal: str | None
    day_first: bool | None
    kinds: Mapping[str, Kind] | None
    like: Mapping[str, Spelling] | None
    factors: Factors | None


@dataclass(frozen=True)
class Interpretation:
    """One way to read an ambiguous table: the words for its button, and the options to read it again with."""

    label: str
    options: Options


class AmbiguityError(InputError):
    """The table can be read in two ways. A window shows `question`, and a button for each choice."""

    def __init__(self, question: str, column: str, value: str, choices: tuple[Interpretation, ...]) -> None:
        super().__init__(question, column, value, choices)
        self.question, self.column, self.value, self.choices = question, column, value, choices

    def __str__(self) -> str:
        fixes = (f"{key}={value!r}" for choice in self.choices for key, value in choice.options.items())
        return f"{self.question} Choose {' or '.join(fixes)}."


def check_options(options: Options) -> None:
    if unknown := options.keys() - Options.__annotations__.keys():
        raise TypeError(f"Unknown option {min(unknown)!r}.")
    separator = options.get("separator") or ""
    if len(separator) > 1 or separator in ('"', "\n", "\r", "\0"):
        raise InputError("The separator must be one character, and not a quotation mark or a line end.")
    spellings = (options.get("like") or {}).values()
    marks = [options.get("decimal"), *(each.get("decimal") for each in spellings)]
    if any(mark not in (None, ".", ",") for mark in marks):
        raise InputError("The decimal mark must be a point or a comma.")
    if (options.get("skip_rows") or 0) < 0:
        raise InputError("The number of rows to skip cannot be negative.")
    for kind in [*(options.get("kinds") or {}).values(), *(each["kind"] for each in spellings if "kind" in each)]:
        if kind not in get_args(Kind):
            raise InputError(f"A column's kind is number, date or text, not {kind!r}.")
