"""Replace a file, or several that belong together, whole or not at all."""

import errno
import os
import stat
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from time import sleep
from typing import BinaryIO
from uuid import uuid4

from ..errors import InputError
from .names import check_for_windows

_CAUSES = {
    errno.ENOSPC: "The disk is full.",
    errno.EDQUOT: "Your share of the disk is full.",
    errno.EFBIG: "The disk cannot hold a file this large.",
    errno.EROFS: "The disk is read-only.",
    errno.EACCES: "The folder is read-only, or you may not write to it.",
    errno.ENOENT: "The folder does not exist.",
    errno.ENAMETOOLONG: "The name is too long, or its folder lies too deep.",
    errno.EINVAL: "This disk does not allow that name. It may be too long, or have a sign such as : or ?.",
}
_MAX_PATH = 260
_WAITS = (0.02, 0.05, 0.1, 0.2, 0.0)  # seconds


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A new file that takes the place of `path` once all of it is on the disk. Raises `InputError` with the cause."""
    target = _target(path)
    temporary = _beside(target, "part")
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
        raise _for_the_user(error) from error
    finally:
        with suppress(OSError):
            temporary.unlink()
    _flush_folder(target.parent)


def replace_together(folder: Path, contents: Mapping[str, bytes]) -> None:
    """Write these files, by name, and make the folder if need be. Raises `InputError` with the cause.

    No old file is touched until all the new ones are on the disk. If one then cannot be replaced, none is.
    """
    targets = {_target(folder / name): content for name, content in contents.items()}
    new, old = ({target: _beside(target, ending) for target in targets} for ending in ("part", "old"))
    moves: list[tuple[Path, Path]] = []
    try:
        folder.mkdir(parents=True, exist_ok=True)
        existing = {target: status for target in targets if (status := _writable(target))}
        for target, content in targets.items():
            with replacing(new[target]) as file:
                file.write(content)
            if target in existing:
                _inherit(new[target], existing[target])
        for move in [*((each, old[each]) for each in existing), *((new[each], each) for each in targets)]:
            moves.append(move)
            _put_in_place(*move)
    except BaseException as error:
        for source, destination in reversed(moves):
            with suppress(OSError):
                if not source.exists():
                    destination.replace(source)
        old.clear()  # one that could not be put back is not lost
        if isinstance(error, OSError):
            raise _for_the_user(error) from error
        raise
    finally:
        for path in (*new.values(), *old.values()):
            with suppress(OSError):
                path.unlink()
    _flush_folder(folder)


def _target(path: Path) -> Path:
    if sys.platform == "win32":
        check_for_windows(path)
    return Path(os.path.realpath(path))  # a link stays a link


def _beside(target: Path, ending: str) -> Path:
    return target.with_name(f".fitscope-{uuid4().hex[:12]}.{ending}")


def _for_the_user(error: OSError) -> InputError:
    code = error.errno or 0
    if sys.platform == "win32" and code == errno.ENOENT and len(str(error.filename2 or error.filename)) >= _MAX_PATH:
        code = errno.ENAMETOOLONG  # Windows says that it cannot find such a path
    return InputError(_CAUSES.get(code, f"{error.strerror or error}."))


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
