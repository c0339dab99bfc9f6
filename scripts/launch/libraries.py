"""What Linux must supply, with the Debian package that holds each thing."""

import ctypes
import os
import shutil
import sys
import sysconfig
from pathlib import Path

# Qt links to these even when it shows no window.
ALWAYS = {
    "libdbus-1.so.3": "libdbus-1-3",
    "libEGL.so.1": "libegl1",
    "libfontconfig.so.1": "libfontconfig1",  # brings a font with it
    "libfreetype.so.6": "libfreetype6",
    "libGL.so.1": "libgl1",
    "libglib-2.0.so.0": "libglib2.0-0",  # where it is renamed libglib2.0-0t64, apt knows the old name too
    "libgthread-2.0.so.0": "libglib2.0-0",
    "libstdc++.so.6": "libstdc++6",
    "libX11.so.6": "libx11-6",
    "libxkbcommon.so.0": "libxkbcommon0",
    "libz.so.1": "zlib1g",
    "libzstd.so.1": "libzstd1",
}
X11 = {
    "libX11-xcb.so.1": "libx11-xcb1",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-image.so.0": "libxcb-image0",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-render.so.0": "libxcb-render0",
    "libxcb-render-util.so.0": "libxcb-render-util0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-shm.so.0": "libxcb-shm0",
    "libxcb-sync.so.1": "libxcb-sync1",
    "libxcb-util.so.1": "libxcb-util1",
    "libxcb-xfixes.so.0": "libxcb-xfixes0",
    "libxcb-xkb.so.1": "libxcb-xkb1",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
}
WAYLAND = {
    "libwayland-client.so.0": "libwayland-client0",
    "libwayland-cursor.so.0": "libwayland-cursor0",
    "libwayland-egl.so.1": "libwayland-egl1",
}
PYTHON = f"python{sysconfig.get_python_version()}"


def for_qt(window: bool) -> dict[str, str]:
    """The libraries of the platform that Qt will try first."""
    platform = os.environ.get("QT_QPA_PLATFORM", "")
    if window and not platform:
        if "WAYLAND_DISPLAY" in os.environ or os.environ.get("XDG_SESSION_TYPE") == "wayland":
            platform = "wayland"
        elif "DISPLAY" in os.environ:
            platform = "xcb"
    return ALWAYS | (X11 if platform.startswith("xcb") else WAYLAND if platform.startswith("wayland") else {})


def for_bundling() -> dict[str, str]:
    """PyInstaller packs the libraries that it finds, so all must be there."""
    # Debian's Python runs without its shared library, which is in a package of its own.
    own = {f"lib{PYTHON}.so.1.0": f"lib{PYTHON}"} if sys.base_prefix == "/usr" else {}
    return ALWAYS | X11 | WAYLAND | own | {"objdump": "binutils"}


def for_venv() -> dict[str, str]:
    return {"ensurepip": f"{PYTHON}-venv"}


def is_present(name: str) -> bool:
    """Whether the system has a library, a program or Python's `ensurepip`."""
    if name == "ensurepip":
        return Path(sysconfig.get_path("stdlib"), name, "__main__.py").exists()
    if ".so" not in name:
        return shutil.which(name) is not None
    try:
        ctypes.CDLL(name)
    except OSError:
        return False
    return True
