"""The names that Windows allows a file, which are the fewest of any system."""

import re
from pathlib import PurePath

from ..errors import InputError

_FORBIDDEN = re.compile(r'[<>:"/\\|?*\x00-\x1f]')
_DEVICE = re.compile(r"^(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[1-9¹²³])(?= *(\.|$))", re.IGNORECASE)
_MOST_BYTES = 150  # of a stem; disks allow a name 255, and Windows a whole path 260


def check_for_windows(path: PurePath) -> None:
    """Raises `InputError` if Windows would refuse the name or that of a folder above it, or take it for another."""
    for name in path.parts[1 if path.anchor else 0 :]:
        if found := _FORBIDDEN.search(name):
            sign = f"“{found[0]}”" if found[0].isprintable() else "a control character"
            raise InputError(f"Windows does not allow {sign} in a name. Choose another name.")
        if found := _DEVICE.match(name):
            raise InputError(f"Windows keeps the name “{found[0]}” for a device. Choose another name.")
        if name != ".." and name.endswith((".", " ")):
            raise InputError("Windows does not allow a name to end in a dot or a space. Choose another name.")


def portable_name(name: str) -> str:
    """A name like this one that every system allows."""
    plain = PurePath(_FORBIDDEN.sub("-", name).strip(". ") or "Untitled")
    stem = plain.stem.encode(errors="replace")[:_MOST_BYTES].decode(errors="ignore")
    return _DEVICE.sub(r"\g<0>_", stem) + plain.suffix
