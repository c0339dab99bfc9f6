"""Replace a file whole, or not at all."""

import errno
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from time import sleep
from typing import BinaryIO
from uuid import uuid4

from ..errors import InputError

_CAUSES = {
    errno.ENOSPC: "The disk is full.",
    errno.EDQUOT: "Your share of the disk is full.",
    errno.EFBIG: "The disk cannot hold a file this large.",
    errno.EROFS: "The disk is read-only.",
    errno.EACCES: "The folder is read-only, or you may not write to it.",
    errno.ENOENT: "The folder does not exist.",
}
_WAITS = (0.02, 0.05, 0.1, 0.2, 0.0)  # seconds


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A new file that takes the place of `path` once all of it is on the disk. Raises `InputError` with the cause."""
    target = Path(os.path.realpath(path))  # a link stays a link
    temporary = target.with_name(f".fitscope-{uuid4().hex[:12]}.part")
    try:
        old = _writable(target)
        with temporary.open("xb") as file:
            if old:
                _inherit(temporary, old)
            yield file
            file.flush()
            os.fsync(file.fileno())
        _put_in_place(temporary, target)
    except OSError as error:
        raise InputError(_CAUSES.get(error.errno or 0, f"{error.strerror or error}.")) from error
    finally:
        with suppress(OSError):
            temporary.unlink()
    _flush_folder(target.parent)


def _put_in_place(temporary: Path, target: Path) -> None:
    """Rename, with retries. Windows refuses while any program, such as a virus scanner, has either file open."""
    for wait in _WAITS:
        with suppress(PermissionError):
            temporary.replace(target)
            return
        sleep(wait)
    raise InputError("Another program has the file open, or it belongs to someone else.")


def _writable(target: Path) -> os.stat_result | None:
    """The old file's status, or None if there is none. Renaming ignores a file's permissions, so check them here."""
    try:
        old = target.stat()
    except FileNotFoundError:
        return None
    if not stat.S_ISREG(old.st_mode):
        raise InputError("That name belongs to a folder or a device.")
    if not old.st_mode & 0o222 or not os.access(target, os.W_OK):
        raise InputError("The file is read-only.")
    return old


def _inherit(temporary: Path, old: os.stat_result) -> None:
    # Some disks have no owners or permissions, and only an administrator can give a file away.
    if hasattr(os, "chown"):
        for owner, group in ((-1, old.st_gid), (old.st_uid, -1)):
            with suppress(OSError):
                os.chown(temporary, owner, group)
    with suppress(OSError):
        temporary.chmod(stat.S_IMODE(old.st_mode))


def _flush_folder(folder: Path) -> None:
    """Makes the new name survive a power cut, where the system allows it."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
