"""Writing Python source for exported scripts. Users' text passes through `repr`, so it can never become code."""

import math
import textwrap
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

WIDTH = 100
INDENT = "    "


@dataclass(frozen=True)
class Code:
    """A piece of source that Fitscope itself wrote, and the import lines that it needs."""

    text: str
    imports: tuple[str, ...] = ()


NUMPY, PANDAS = "import numpy as np", "import pandas as pd"


_SKLEARN = "import sklearn"
_RELEASE = """# Some keywords differ between releases of scikit-learn.
RELEASE = tuple(int(part) for part in sklearn.__version__.split(".")[:2])"""


@dataclass(frozen=True)
class ByRelease:
    """An argument of a `Call`: keywords that depend on the release of scikit-learn that runs the script."""

    release: tuple[int, int]
    since: Mapping[str, Any] = field(default_factory=dict)
    before: Mapping[str, Any] = field(default_factory=dict)


class Call:
    """`Call("svm.SVC", C=1)` is scikit-learn's `SVC(C=1)`. A path with no module is a name that the script has."""

    def __init__(self, path: str, /, *arguments: Any, **keywords: Any) -> None:
        module, _, self.name = path.rpartition(".")
        self.imports: tuple[str, ...] = (f"from sklearn.{module} import {self.name}",) if module else ()
        if module in ("np", "pd", "model"):
            self.name, self.imports = path, {"np": (NUMPY,), "pd": (PANDAS,), "model": ()}[module]
        self.arguments, self.keywords = arguments, keywords


class Writer:
    """Writes values as source, and collects the imports that they need."""

    def __init__(self) -> None:
        self._imports: set[str] = set()

    def write(self, value: Any, lead: str = "", depth: int = 0) -> str:
        """The value as source: on one line if it fits after `lead`, or else spread over several."""
        if isinstance(value, Code):
            self._imports.update(value.imports)
            return lead + value.text
        if isinstance(value, ByRelease):
            self._imports.add(_SKLEARN)
            since, before = (self.write(dict(each), depth=depth) for each in (value.since, value.before))
            if not value.since:
                return f"**({before} if RELEASE < {value.release} else {{}})"
            return f"**({since} if RELEASE >= {value.release} else {before})"
        if not isinstance(value, Call | dict | list | tuple):
            return lead + self._plain(value)
        opening, closing, parts = self._open(value)
        if isinstance(value, Call) and len(parts) == 1 and isinstance(parts[0][1], list | dict):
            return self.write(parts[0][1], lead + opening + parts[0][0], depth) + closing  # they share a line
        texts = [self.write(part, name, depth + 1) for name, part in parts]
        comma = "," if isinstance(value, tuple) and len(texts) == 1 else ""
        line = f"{lead}{opening}{', '.join(texts)}{comma}{closing}"
        if "\n" not in line and len(line) + len(INDENT) * depth < WIDTH:
            return line
        inner = INDENT * (depth + 1)
        plain = isinstance(value, list) and not any(isinstance(part, Call | dict | list | tuple) for part in value)
        lines = _filled(texts, WIDTH - len(inner)) if plain else texts
        return f"{lead}{opening}\n" + "".join(f"{inner}{each},\n" for each in lines) + INDENT * depth + closing

    def _open(self, value: Any) -> tuple[str, str, list[tuple[str, Any]]]:
        if isinstance(value, Call):
            self._imports.update(value.imports)
            keywords = [(f"{name}=", part) for name, part in value.keywords.items()]
            parts = [*(("", part) for part in value.arguments), *keywords]
            return f"{value.name}(", ")", sorted(parts, key=lambda part: isinstance(part[1], ByRelease))
        if isinstance(value, dict):
            return "{", "}", [(f"{self._plain(key)}: ", part) for key, part in value.items()]
        opening, closing = ("[", "]") if isinstance(value, list) else ("(", ")")
        return opening, closing, [("", part) for part in value]

    def _plain(self, value: str | float | None) -> str:
        if isinstance(value, str):
            text = repr(str(value))
            return text if '"' in value or "'" in value else f'"{text[1:-1]}"'
        if isinstance(value, float) and not math.isfinite(value):
            self._imports.add(NUMPY)
            return "np.nan" if math.isnan(value) else "-np.inf" if value < 0 else "np.inf"
        return repr(float(value) if isinstance(value, float) else value)

    def imports(self) -> str:
        names: dict[str, list[str]] = {}
        for line in sorted(self._imports, key=lambda line: (line.startswith("from"), line)):
            start, _, name = line.partition(" import ")
            names.setdefault(start, []).append(name)
        lines = [f"{start} import {', '.join(some)}" if some[0] else start for start, some in names.items()]
        return "\n".join([*lines, "", _RELEASE] if _SKLEARN in self._imports else lines)


def _filled(texts: Iterable[str], width: int) -> Iterator[str]:
    line = ""
    for text in texts:
        if line and len(line) + len(text) + 3 > width:
            yield line
            line = ""
        line += f", {text}" if line else text
    yield line


def comment(text: str) -> str:
    printable = "".join(char if char.isprintable() else repr(char)[1:-1] for char in text)
    return textwrap.fill(printable, WIDTH, initial_indent="# ", subsequent_indent="# ")
