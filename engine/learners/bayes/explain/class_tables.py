"""Ways to lay out a value for each class, or for each class and input."""

from collections.abc import Callable, Sequence

from ....core.model import Model
from ....explain.expression import Mark
from ....explain.formula import Formula
from ....explain.notation import literal, series
from ....explain.working import Block, Entry, Row, ValueTable

MOST_LINES = 16  # more formulas than this go in a table
MOST_COLUMNS = 6
_MOST_NAMED = 6


def class_names(model: Model) -> list[str]:
    assert model.classes is not None
    return [str(label) for label in model.classes]


def class_symbol(model: Model, label: int) -> str:
    return literal(model.class_name(label))


def left_out_note(names: Sequence[str], reason: str) -> list[Block]:
    """A paragraph on the inputs that a model does not use, if there are any."""
    listed = series(names) if len(names) <= _MOST_NAMED else f"{len(names):,} inputs"
    return [f"Left out: {listed}. {reason}"] if names else []


def each_class(model: Model, title: str, formula: Callable[[int], Formula]) -> list[Block]:
    """A line for each class or, if they are many, a table whose second column has this title."""
    names = class_names(model)
    if len(names) <= MOST_LINES // 2:
        return [formula(label) for label in range(len(names))]
    return [ValueTable(("class", title), len(names), lambda k: Row((names[k], formula(k)), Mark("class", k)))]


def cross_table(
    titles: tuple[str, str, str],
    rows: Sequence[str],
    columns: Sequence[str],
    cell: Callable[[int, int], Entry],
) -> ValueTable:
    """A cell for each row and column, which have users' names. `titles` say what rows, columns and cells are.

    With too many columns to read across, each cell gets a row of its own.
    """
    if len(columns) <= MOST_COLUMNS:
        heads = titles[0], *map(literal, columns)
        return ValueTable(heads, len(rows), lambda i: Row((rows[i], *(cell(i, j) for j in range(len(columns))))))

    def row(place: int) -> Row:
        i, j = divmod(place, len(columns))
        return Row((rows[i], columns[j], cell(i, j)))

    return ValueTable(titles, len(rows) * len(columns), row)


def each_class_and(
    model: Model, what: str, names: Sequence[str], formula: Callable[[int, int], Formula]
) -> list[Block]:
    """`formula(i, class)` for each of `names`: as lines, class by class, or in a table if they are many."""
    classes = class_names(model)
    if len(names) * len(classes) <= MOST_LINES:
        return [formula(i, label) for label in range(len(classes)) for i in range(len(names))]
    return [cross_table((what, "class", "value"), names, classes, formula)]
