"""What goes into a bundle, and what is left out."""

import ast
import sys
from pathlib import Path, PurePath

from .product import ROOT

# PyInstaller finds these through imports that Fitscope never reaches.
UNUSED_MODULES = [
    *("tkinter", "readline", "curses", "sqlite3", "ssl", "_ssl", "setuptools", "pydoc_data"),
    *(f"scipy.{name}" for name in ("stats", "integrate", "interpolate", "ndimage", "signal", "io")),
    *(f"numba.np.ufunc.{name}" for name in ("omppool", "tbbpool")),
    *(f"PIL.{name}" for name in ("_avif", "_webp", "_imagingft", "_imagingcms", "_imagingtk", "ImageQt")),
    *(f"PySide6.{name}" for name in ("QtNetwork", "QtTest", "QtUiTools")),
]

# Parts of the names of the plugins that Qt's GUI library may keep.
_QT_PLUGINS = (
    *("qwindows", "qcocoa", "qxcb.", "wayland", "qoffscreen"),  # windows
    *("qgtk3", "qxdgdesktopportal"),  # Linux's own file dialogs
    *("composeplatform", "ibusplatform"),  # accents and input methods
    "qsvg",
)

# A Linux desktop has newer and better-matched copies of all its other libraries, but may lack these.
LINUX_LIBRARIES = ["libxcb-*", "libxkbcommon*", "libffi*", "libbz2*", "liblzma*", "libcrypto*", "libmpdec*"]

# These belong to Windows 10. A copy on the building machine may be a stand-in that does nothing, as under Wine.
_WINDOWS_LIBRARIES = ("icu*.dll", "mscms.dll", "bcrypt*.dll", "ucrtbase.dll", "api-ms-win-*.dll")
_WINE_MARKS = (b"Wine builtin DLL", b"Wine placeholder DLL")


def is_wanted_plugin(path: str) -> bool:
    name = "/".join(PurePath(path).parts[-2:])
    return any(part in name for part in _QT_PLUGINS)


def is_unused_file(name: str) -> bool:
    """Qt's translations and its software OpenGL: the window is in English, and is not drawn by OpenGL."""
    return PurePath(name).suffix == ".qm" or PurePath(name).name == "opengl32sw.dll"


def belongs_to_windows(path: Path) -> bool:
    """Whether a file is one of Windows' own libraries, or Wine's stand-in for one."""
    if any(PurePath(path.name.lower()).match(pattern) for pattern in _WINDOWS_LIBRARIES):
        return True
    with path.open("rb") as file:
        return file.read(128)[64:].startswith(_WINE_MARKS)


def _source_files() -> list[Path]:
    # `as_estimator` is for Python programs, and needs scikit-learn.
    files = [*(ROOT / "engine").rglob("*.py"), *(ROOT / "gui").rglob("*.py")]
    return sorted(path for path in files if path != ROOT / "engine" / "estimator" / "adapter.py")


def own_modules() -> list[str]:
    """Some are found only while the program runs, such as the learners' views."""
    names = (".".join(path.relative_to(ROOT).with_suffix("").parts) for path in _source_files())
    return [name.removesuffix(".__init__") for name in names]


def imported_libraries() -> list[str]:
    """Every outside module that the source imports, however late."""
    names: set[str] = set()
    for path in _source_files():
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                names.update(alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
                names.add(node.module)
    ours = {"engine", "gui", "_typeshed", *sys.stdlib_module_names}
    return sorted(name for name in names if name.partition(".")[0] not in ours)
