"""Files that are read and written whole, up to a limit in bytes. `noun` names their kind in messages."""

from pathlib import Path

from ..errors import InputError
from .atomic import replacing
from .entry import unreadable


def read_small_file(path: Path, most_bytes: int, noun: str) -> bytes:
    """Raises `InputError` with the cause."""
    try:
        size = path.stat().st_size
        if not path.is_file():  # a pipe or a device may never end
            raise InputError("It is not an ordinary file.")
        _check_size(size, most_bytes, noun)
        return path.read_bytes()
    except OSError as error:
        raise unreadable(error) from error


def write_small_file(path: Path, content: bytes, most_bytes: int, noun: str) -> None:
    """Raises `InputError` with the cause, and then leaves any old file as it was."""
    _check_size(len(content), most_bytes, noun)
    with replacing(path) as file:
        file.write(content)


def _check_size(size: int, most_bytes: int, noun: str) -> None:
    if size > most_bytes:
        raise InputError(f"It takes {size / 1e6:,.1f} MB. A {noun}’s limit is {most_bytes / 1e6:.0f} MB.")
