"""A `.fitlesson` file: TOML text."""

import tomllib
from collections.abc import Sequence
from pathlib import Path

from ..document.workspace import Workspace
from ..errors import InputError
from ..storage.entry import damaged, sections_of
from ..storage.small_files import read_small_file, write_small_file
from .draft import LessonDraft
from .lesson import Lesson, read_lesson
from .migration import from_version_1
from .stage import Keys

SUFFIX = ".fitlesson"
FORMAT, VERSION = "fitscope lesson", 2
MOST_BYTES = 20_000_000
_FOREIGN = f'It is not a Fitscope lesson. A lesson begins with the line: format = "{FORMAT}"'


def is_lesson(path: Path) -> bool:
    return path.name.lower().endswith(SUFFIX)


def load_lesson(path: Path, defaults: Workspace) -> Lesson:
    """Raises `InputError` with the cause."""
    return read_lesson(read_keys(path), defaults)


def load_draft(path: Path) -> LessonDraft:
    """The file as it is written, which need not be a valid lesson yet. Raises `InputError` with the cause."""
    return LessonDraft.of_file(*_read(path))


def read_keys(path: Path) -> Keys:
    """The file's plain data, in the newest version. Only its format and version are checked."""
    return _read(path)[0]


def _read(path: Path) -> tuple[Keys, str]:
    content = read_small_file(path, MOST_BYTES, "lesson")
    try:
        text = content.decode("utf-8-sig")
        data = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        if FORMAT.encode() not in content.replace(b"\0", b""):
            raise InputError(_FOREIGN) from None
        if isinstance(error, UnicodeDecodeError):
            raise InputError("Its text is not UTF-8. Save it again with that encoding.") from None
        raise damaged(
            f"its text is not valid TOML. {error}" if isinstance(error, ValueError) else "it is nested too deeply"
        ) from None
    if data.get("format") != FORMAT:
        raise InputError(_FOREIGN)
    keys = sections_of(data, VERSION)
    return from_version_1(keys) if data["version"] == 1 else keys, text


def save_draft(path: Path, draft: LessonDraft) -> None:
    """Raises `InputError` with the cause, and then leaves any old file as it was."""
    _write(path, draft.keys(), draft.text, draft.origins)


def save_for_students(path: Path, draft: LessonDraft, defaults: Workspace) -> None:
    """The file is laid out afresh, so the author's comments are not in it. Raises `InputError` with the cause."""
    _write(path, draft.keys_for_students(defaults))


def _write(path: Path, keys: Keys, original: str = "", origins: Sequence[int | None] = ()) -> None:
    from .layout import as_toml  # TOML Kit slows the start

    content = as_toml({"format": FORMAT, "version": VERSION, **keys}, original, origins).encode(errors="replace")
    write_small_file(path, content, MOST_BYTES, "lesson")
