"""A `.fithandin` file: a student's work as JSON text. It holds no score and no code."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import get_args

from ..errors import InputError
from ..exercises.answers import LONGEST_ANSWER
from ..exercises.practice import Verdict
from ..storage.entry import Entry, damaged, sections_of
from ..storage.small_files import read_small_file, write_small_file
from .lesson import Lesson
from .work import GapEntry, PageWork, Work

SUFFIX = ".fithandin"
FORMAT, VERSION = "fitscope hand-in", 1
MOST_BYTES, LONGEST_NAME = 20_000_000, 120


def is_hand_in(path: Path) -> bool:
    return path.name.lower().endswith(SUFFIX)


def save_work(path: Path, work: Work) -> None:
    """Raises `InputError` with the cause, and then leaves any old file as it was."""
    data = {
        "format": FORMAT,
        "version": VERSION,
        "name": work.name,
        "title": work.title,
        "fingerprint": work.fingerprint,
        "pages": [{"page": position + 1, **asdict(page)} for position, page in sorted(work.pages.items())],
        "stored": work.stored,
    }
    write_small_file(path, json.dumps(data).encode(), MOST_BYTES, "hand-in")


def load_work(path: Path, lesson: Lesson) -> Work:
    """Its scenes are not read yet. Raises `InputError` with the cause, also if it is for another lesson."""
    entry = Entry(_sections(path))
    name, title = " ".join(entry["name"].text().split())[:LONGEST_NAME], entry["title"].text()
    if entry["fingerprint"].text() != lesson.fingerprint:
        other = "a version of this lesson with other questions" if title == lesson.title else f"“{title:.60}”"
        raise InputError(f"It was handed in for {other}" + (f", by {name}." if name else "."))
    count = len(lesson.pages)
    pages = {each["page"].whole(1, count) - 1: _read_page(each) for each in entry["pages"].each(most=count)}
    stored = {key: each.text() for key, each in entry.get("stored", {}).items().items()}
    return Work(lesson.fingerprint, lesson.title, name, pages, stored)


def fingerprint_in(path: Path) -> str | None:
    """That of the lesson which it answers, or None if it cannot be read."""
    try:
        return Entry(_sections(path))["fingerprint"].text()
    except InputError:
        return None


def _sections(path: Path) -> dict[str, object]:
    content = read_small_file(path, MOST_BYTES, "hand-in")
    try:
        data = json.loads(content)
    except (ValueError, RecursionError):
        if FORMAT.encode() in content[:200]:
            raise damaged("it is cut short or garbled") from None
        data = None
    if not isinstance(data, dict) or data.get("format") != FORMAT:
        raise InputError("It is not a Fitscope hand-in." if content else "It is empty.")
    return sections_of(data, VERSION)


def _answer(entry: Entry) -> str:
    entry.limit(len(entry.text()), LONGEST_ANSWER, "characters")
    return entry.text()


def _read_gap(entry: Entry) -> GapEntry:
    text, verdict, hints, slips = entry.each(4, 4)
    return GapEntry(_answer(text), verdict.one_of(get_args(Verdict)), hints.whole(), slips.whole())


def _read_page(entry: Entry) -> PageWork:
    flags = {name: entry.get(name, False).flag() for name in ("answer_hinted", "hinted", "shown", "done")}
    gaps = tuple(map(_read_gap, entry.get("gaps", []).each(most=100)))
    return PageWork(_answer(entry.get("answer", "")), scene=entry.get("scene").maybe(Entry.table), gaps=gaps, **flags)
