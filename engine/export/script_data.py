"""The part of a script that gives it `X`, `y` and `is_test`."""

import json
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..arrays import Array, Flags
from ..core.source import INDENT, WIDTH, Call, Code, Writer, comment
from ..data.columns import input_column
from ..data.inputs import Inputs
from ..tables.spreadsheet import safe_cell
from ..tables.writing import write_csv

_MOST_LITERALS = 50_000  # Python needs about a kilobyte to compile each


@dataclass(frozen=True, eq=False)
class Rows:
    inputs: Inputs
    target: Array  # labels, or values
    target_names: tuple[str, ...]
    is_test: Flags | None = None  # None if every row trains

    @property
    def in_frame(self) -> bool:
        return self.inputs.named or any(self.inputs.levels)

    @property
    def cells(self) -> int:
        return self.inputs.values.size + self.target.size

    def column(self, position: int) -> Array:
        return input_column(self.inputs, position, ()).cells()


def inline(rows: Rows, writer: Writer) -> str:
    def listed(values: Array, depth: int) -> Any:
        whole = values.dtype.kind == "f" and (np.abs(values) < 1e9).all() and (values % 1 == 0).all()
        cells = values.astype(int).tolist() if whole and values is not rows.target else values.tolist()
        return cells if rows.cells <= _MOST_LITERALS else _as_json(cells, depth)

    inputs = rows.inputs
    if rows.in_frame:
        columns = {name: listed(rows.column(i), 1) for i, name in enumerate(inputs.names)}
        X = Call("pd.DataFrame", columns)
    else:
        X = Call("np.column_stack", [listed(column, 1) for column in inputs.values.T])
    target = rows.target
    y = Call("np.array", listed(target, 0))
    if target.ndim == 2:
        y = Call("np.column_stack", [column.tolist() for column in target.T])
    names = ", ".join(map(repr, rows.target_names))
    noun = "targets" if len(rows.target_names) > 1 else "target"
    lines = [writer.write(X, "X = "), comment(f"The {noun}, {names}."), writer.write(y, "y = ")]
    if rows.is_test is not None:
        lines += [writer.write(np.flatnonzero(rows.is_test).tolist(), "test_rows = ")]
        lines += ["is_test = np.isin(np.arange(len(y)), test_rows)"]
    return "\n".join(lines)


def _as_json(cells: list[Any], depth: int) -> Code:
    text, inner = json.dumps(cells), INDENT * (depth + 1)
    step = WIDTH - len(inner) - 2
    pieces = "".join(f"{inner}{text[start : start + step]!r}\n" for start in range(0, len(text), step))
    return Code(f"json.loads(\n{pieces}{INDENT * depth})", ("import json",))


def _headings(rows: Rows) -> list[str]:
    names = list(rows.inputs.names)
    for name in (*rows.target_names, "is_test"):
        while name in names:
            name += "_"
        names.append(name)
    return names


def as_csv(rows: Rows) -> str:
    is_test = np.zeros(len(rows.target), bool) if rows.is_test is None else rows.is_test
    columns = [
        *map(rows.column, range(len(rows.inputs.names))),
        *rows.target.reshape(len(is_test), -1).T,
        is_test.astype(int),
    ]
    return write_csv(dict(zip(_headings(rows), columns, strict=True)))


def from_csv(rows: Rows, writer: Writer, path: Any) -> str:
    """Reads what `as_csv` wrote. `path` is a value for the writer."""
    names = _headings(rows)
    *targets, side = names[len(rows.inputs.names) :]
    labels = None if rows.target.dtype.kind == "f" else set(rows.target.tolist())
    texts = {name: each for name, each in zip(names, (*rows.inputs.levels, labels), strict=False) if each}
    options: dict[str, Any] = {}
    if any(safe_cell(name) != name or not name.strip() for name in names):
        options |= {"header": 0, "names": names}
    if texts:  # labels such as "007" and "NA" stay as they are
        options |= {"dtype": dict.fromkeys(texts, Code("str")), "keep_default_na": False, "na_values": [""]}
    lines = [writer.write(Call("pd.read_csv", path, **options), "data = ")]
    guarded = {name: {safe_cell(x): x for x in sorted(each) if safe_cell(x) != x} for name, each in texts.items()}
    if guarded := {name: each for name, each in guarded.items() if each}:
        lines += [comment("The file has an apostrophe before text that a spreadsheet would run as a formula.")]
        lines += [f"data = data.replace({writer.write(guarded)})"]
    listed, side = ", ".join(map(writer.write, targets)), writer.write(side)
    target = listed if len(targets) == 1 else f"[{listed}]"
    lines += [f"X = data.drop(columns=[{listed}, {side}])", f"y = data[{target}].to_numpy()"]
    if rows.is_test is not None:
        lines.append(f"is_test = data[{side}].to_numpy() == 1")
    return "\n".join(lines)
