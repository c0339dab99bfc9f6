"""A list of students, from a column of names or from the table that a course's system exports."""

import re
from collections.abc import Sequence
from pathlib import Path

from ...errors import InputError
from ...tables.options import NO_SEPARATOR, SPACES, AmbiguityError, Options
from ...tables.reading import read_table
from ...tables.table import Table
from ...tables.wording import quoted
from .class_set import MOST_VARIANTS

LONGEST_NAME = 120
_ROWS_ABOVE_TITLES = 5  # that a course's name and the like may take
_UNTITLED_COLUMNS = 3  # that make up a name if no title says which do

# Titles of columns, in lower case and without spaces or signs.
_NAME = re.compile(
    r"(student|pupil|participant)s?|(students?|full|first|given|middle|last|family|fore|sur|vor|nach)?names?"
    r"|first|last|nom|prénom|nombre|apellidos?|(cog)?nome|(voor|achter)?naam|имя|фамилия|фио|姓名|氏名|名前|이름"
)
_NUMBER = re.compile(r"(student|candidate|user)(id|number|no)|id(number)?|matrikelnummer|学号")
_ADDRESS = re.compile(r"e?mail(address)?|username|login")


def read_students(path: Path) -> tuple[str, ...]:
    """A name for each row, in the file's order. Raises `InputError` with the cause."""
    table = _table(path)
    if len(table) > MOST_VARIANTS + _ROWS_ABOVE_TITLES + 1:
        raise _too_many(path)
    columns = table.written(*table.columns).values()
    rows = [[" ".join(cell.split()) for cell in row] for row in zip(*columns, strict=True)]
    titles: list[str] = []
    for at, row in enumerate(rows[: _ROWS_ABOVE_TITLES + 1] if len(table.columns) > 1 else rows[:1]):
        plain = [re.sub(r"[\W_]", "", cell.lower()) for cell in row]
        if any(_columns(kind, plain) for kind in (_NAME, _NUMBER, _ADDRESS)):
            titles, rows = plain, rows[at + 1 :]
            break
    between = f"{table.separator} " if table.separator in (",", ";") else " "
    # A row with no letter or digit, such as a rule of dashes, is no student.
    names = tuple(_name(row, titles, between) for row in rows if any(map(str.isalnum, "".join(row))))
    if not names:
        raise InputError(f"{quoted(path.name)} lists no students. Put one name on each line.")
    if len(names) > MOST_VARIANTS:
        raise _too_many(path)
    if len(longest := max(names, key=len)) > LONGEST_NAME:
        raise InputError(f"The name {quoted(longest)} is longer than the limit of {LONGEST_NAME} characters.")
    return names


def _too_many(path: Path) -> InputError:
    return InputError(f"{quoted(path.name)} lists more than {MOST_VARIANTS:,} students, which is the limit.")


def _table(path: Path) -> Table:
    """Every row is kept: among names, the reader could not tell a title or a total from a student."""
    options: Options = {"header": False, "footer": False, "skip_rows": 0}
    while True:
        try:
            table = read_table(path, **options)
            # Spaces are inside names, not between columns.
            return read_table(path, **options | {"separator": NO_SEPARATOR}) if table.separator == SPACES else table
        except AmbiguityError as doubt:
            # Cells are used as they were written, so only a doubt about where a row ends matters.
            answered = options | doubt.choices[-1].options
            if "quoted_breaks" in answered or answered == options:
                raise InputError(f"{quoted(path.name)} can be read in two ways. {doubt.question}") from None
            options = answered


def _columns(kind: re.Pattern[str], titles: Sequence[str]) -> list[int]:
    return [at for at, title in enumerate(titles) if kind.fullmatch(title)]


def _name(row: Sequence[str], titles: Sequence[str], between: str) -> str:
    name = " ".join(row[at] for at in _columns(_NAME, titles) if row[at])
    number = next((row[at] for at in _columns(_NUMBER, titles) if row[at]), "")
    if name:
        return f"{name} ({number})" if number else name
    return between.join([cell for cell in row if cell][:_UNTITLED_COLUMNS])
