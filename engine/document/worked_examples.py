"""The list of worked examples from textbooks. Each is an ordinary document, in the same folder as the list."""

import json
from dataclasses import dataclass
from pathlib import Path

from .files import SUFFIX

INDEX = "index.json"


@dataclass(frozen=True)
class WorkedExample:
    path: Path
    title: str
    summary: str
    source: str  # the book or author that it is credited to


def worked_examples(folder: Path) -> list[WorkedExample]:
    entries = json.loads((folder / INDEX).read_text(encoding="utf-8"))
    return [
        WorkedExample(folder / (each["name"] + SUFFIX), each["title"], each["summary"], each["source"])
        for each in entries
    ]
