"""The systems and Pythons for which every dependency has a wheel. Python 3.6 must be able to read this file."""

import os
import platform
import sys
import sysconfig
from pathlib import Path
from typing import NamedTuple

from .processes import Command, succeeds

OLDEST_PYTHON, NEWEST_PYTHON = (3, 11), (3, 15)
OLDEST_GLIBC = {"x86_64": (2, 34), "aarch64": (2, 39)}
WINDOWS_10_1809 = (10, 0, 17763)
# Darwin's versions, because an old Python takes every later macOS for 10.16.
MACOS_13, MACOS_14 = (22,), (23,)


class System(NamedTuple):
    name: str
    processor: str
    version: "tuple[int, ...]"  # on Linux that of glibc, and empty if there is none


class Python(NamedTuple):
    version: "tuple[int, int]"
    bits: int
    free_threaded: bool


def this_system() -> System:
    if sys.platform == "win32":
        # The processor that Python was built for, since Windows on ARM runs both kinds.
        return System("Windows", sysconfig.get_platform().split("-")[-1], sys.getwindowsversion()[:3])
    name = platform.system()
    if name == "Darwin":
        return System(name, platform.machine(), _numbers(platform.release()))
    try:
        glibc = _numbers((os.confstr("CS_GNU_LIBC_VERSION") or "").split()[1])
    except (AttributeError, IndexError, OSError, ValueError):
        glibc = ()
    return System(name, platform.machine(), glibc)


def this_python() -> Python:
    bits = 64 if sys.maxsize > 2**32 else 32
    return Python(sys.version_info[:2], bits, bool(sysconfig.get_config_var("Py_GIL_DISABLED")))


def system_complaint(system: System) -> "str | None":
    """Why no Python will do on this system, or None."""
    if system.name == "Windows":
        return "Fitscope needs Windows 10, version 1809, or later." if system.version < WINDOWS_10_1809 else None
    if system.name == "Darwin":
        return "Fitscope needs macOS 13 or later." if system.version < MACOS_13 else None
    if system.name != "Linux" or system.processor not in OLDEST_GLIBC:
        found = f"{system.name} on {system.processor}"
        return f"Fitscope needs Windows, macOS or Linux on x86-64 or 64-bit ARM, and this is {found}."
    oldest = OLDEST_GLIBC[system.processor]
    if system.version < oldest:
        needed, found = _dotted(oldest), _dotted(system.version) or "another C library"
        return f"On {system.processor}, Fitscope needs a Linux with glibc {needed} or later, and this one has {found}."
    return None


def python_range(system: System) -> "tuple[tuple[int, int], tuple[int, int]]":
    """The oldest and newest Python for a system."""
    if system[:2] == ("Darwin", "x86_64"):  # Numba stops at 0.62
        return OLDEST_PYTHON, (3, 13)
    if system.name == "Darwin" and system.version < MACOS_14:  # PySide6 stops at 6.11
        return OLDEST_PYTHON, (3, 14)
    if system.name == "Linux" and system.version < (2, 39):  # orjson's wheel for 3.15 needs this glibc
        return OLDEST_PYTHON, (3, 14)
    if system[:2] == ("Windows", "arm64"):  # Numba has no others
        return (3, 12), (3, 14)
    return OLDEST_PYTHON, NEWEST_PYTHON


def python_complaint(system: System, python: Python) -> "str | None":
    """Why this Python will not do, or None."""
    oldest, newest = python_range(system)
    if not oldest <= python.version <= newest:
        found = "Python " + _dotted(python.version)
    elif python.bits != 64:
        found = "a 32-bit one"
    elif python.free_threaded:
        found = "a free-threaded one, which PySide6 does not support"
    else:
        return None
    needed = f"a 64-bit Python from {_dotted(oldest)} to {_dotted(newest)}"
    return f"On this computer Fitscope needs {needed}, and this is {found}."


def is_suitable(command: Command) -> bool:
    """Whether a command starts a Python that will do."""
    check = (
        "import sys; sys.path.insert(0, sys.argv[1]); from launch.limits import *; "
        "sys.exit(python_complaint(this_system(), this_python()))"
    )
    return succeeds([*command, "-c", check, str(Path(__file__).resolve().parents[1])])


def better_python() -> "list[str] | None":
    """None if this Python will do, or else the command for one that will. With neither, it stops and says why."""
    system = this_system()
    if system_complaint(system):
        sys.exit(system_complaint(system))
    complaint = python_complaint(system, this_python())
    if not complaint:
        return None
    oldest, newest = python_range(system)
    for minor in range(newest[1], oldest[1] - 1, -1):
        version = _dotted((3, minor))
        command = ["py", "-" + version] if os.name == "nt" else ["python" + version]
        if is_suitable(command):
            sys.stderr.write(f"{complaint} Using {' '.join(command)} instead.\n")
            return command
    sys.exit(complaint + " Install one, and run this command again.")


def _numbers(text: str) -> "tuple[int, ...]":
    return tuple(int(part) for part in text.split(".")[:2])


def _dotted(version: "tuple[int, ...]") -> str:
    return ".".join(map(str, version))
