"""Gathers the licences of all that a bundle holds."""

import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable
from importlib.metadata import Distribution, distributions
from pathlib import Path

from .product import HERE, ROOT, VERSION

_LICENCE_FILE = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)
_QT = ("pyside6", "shiboken6")  # their wheels have no licence file

_PREFACE = """Fitscope {version} is under the MIT licence. This program also holds the software below, and each folder
here has the licence of one part.

Qt and Qt for Python (PySide6, Shiboken6) are used unchanged under the GNU Lesser General Public License, version 3.
They are separate libraries in the program's PySide6 and shiboken6 folders, and you may put other builds in their
place. Their source is at https://download.qt.io/official_releases/, and the notices of the code that Qt itself
includes are at https://doc.qt.io/qt-6/licenses-used-in-qt.html.

"""


def gather_licences(packed: Iterable[Path], folder: Path) -> Path:
    """Fill `folder`, given the files on this machine from which the bundle is made."""
    sources = {path.resolve() for path in packed}
    parts = {
        "Fitscope": [ROOT / "LICENSE"],
        "Fonts": [ROOT / "resources" / "fonts" / "OFL.txt"],
        "Sample tables": [ROOT / "resources" / "samples" / "README.md"],
        f"Python {sysconfig.get_python_version()}": _python_licence(),
    }
    for package in distributions():
        site = Path(str(package.locate_file(""))).resolve()
        if any(site / file in sources for file in package.files or ()):
            parts[f"{package.name} {package.version}"] = _package_licences(package)
    parts |= _debian_licences(path for path in sources if path.is_relative_to("/usr/lib") and ".so." in path.name)

    shutil.rmtree(folder, ignore_errors=True)
    for name, files in parts.items():
        if not files:
            raise SystemExit(f"No licence was found for {name}, so it cannot be packed.")
        (folder / name).mkdir(parents=True)
        for index, file in enumerate(files):
            repeated = any(other.name == file.name for other in files[:index])
            shutil.copyfile(file, folder / name / (f"{index}-{file.name}" if repeated else file.name))
    listing = "".join(f"  {name}\n" for name in sorted(parts, key=str.casefold))
    (folder / "README.txt").write_text(_PREFACE.format(version=VERSION) + listing, encoding="utf-8")
    return folder


def _python_licence() -> list[Path]:
    folders = Path(sys.base_prefix), Path(sysconfig.get_path("stdlib"))
    return [path for folder in folders for path in folder.glob("LICENSE*.txt")]


def _package_licences(package: Distribution) -> list[Path]:
    if package.name.lower().startswith(_QT):
        return [HERE / "files" / "LGPL-3.0.txt", HERE / "files" / "GPL-3.0.txt"]
    about = [file for file in package.files or () if file.parts[0].endswith(".dist-info")]
    return [Path(str(file.locate())) for file in about if _LICENCE_FILE.search(str(file))]


def _debian_licences(libraries: Iterable[Path]) -> dict[str, list[Path]]:
    parts = {}
    for library in libraries:
        found = subprocess.run(["dpkg-query", "--search", f"*/{library.name}"], capture_output=True, text=True)
        package = found.stdout.partition(":")[0] or library.name
        parts[package] = list(Path("/usr/share/doc", package).glob("copyright"))
    return parts
