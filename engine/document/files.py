"""Save and load `.fitscope` documents. docs/documents.md describes the format."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from ..errors import InputError
from ..storage.container import read_sections, write_sections
from ..storage.entry import Entry
from ..storage.plain import ArrayStore, pack, unpack
from .experiments import read_records, write_records
from .snapshot import Snapshot, snapshot_from_data, snapshot_to_data
from .workspace import Workspace

SUFFIX = ".fitscope"


class OriginalFile(NamedTuple):
    """The document that a recovery copy stands in for."""

    path: str
    stamp: str | None  # what `stamp_of` gave when it was last opened or saved


@dataclass(frozen=True)
class Contents:
    """Everything that a document holds."""

    snapshot: Snapshot
    recovery_of: OriginalFile | None = None
    left_out: str = ""  # why the file's experiment results could not be read


def is_document(path: Path) -> bool:
    return path.name.lower().endswith(SUFFIX)


def stamp_of(path: Path) -> str | None:
    """A text that changes whenever anyone writes the file, or None if there is no file."""
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    return f"{status.st_mtime_ns} {status.st_size}"


def save(path: Path, contents: Contents, compress: bool = True) -> None:
    """Write a document. If that fails, it raises `InputError` with the cause and leaves any old file as it was."""
    store = ArrayStore()
    sections = {"work": snapshot_to_data(contents.snapshot, store)}
    if records := contents.snapshot.experiments:
        sections["experiments"] = pack(write_records(records, contents.snapshot.workspace), store)
    if original := contents.recovery_of:
        sections["recovery_of"] = {"path": original.path, "stamp": original.stamp}
    write_sections(path, sections, store, compress)


def load(path: Path, defaults: Workspace) -> Contents:
    """Read a document, or raise `InputError` with the cause. `defaults` supplies what the file leaves out."""
    sections, stored_bytes = read_sections(path)
    entry = Entry(sections).only("work", "experiments", "recovery_of")
    snapshot = snapshot_from_data(entry["work"].value, defaults, stored_bytes)
    contents = Contents(snapshot, entry.get("recovery_of").maybe(_read_original))
    if "experiments" not in sections:
        return contents
    try:
        records = read_records(Entry(unpack(sections["experiments"], stored_bytes), "experiments"), snapshot.workspace)
    except InputError as error:  # they can be run again, and the rest of the work is whole
        return replace(contents, left_out=str(error))
    return replace(contents, snapshot=replace(snapshot, experiments=records))


def _read_original(entry: Entry) -> OriginalFile:
    return OriginalFile(entry["path"].text(), entry["stamp"].maybe(Entry.text))
