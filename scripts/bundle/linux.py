"""The Linux bundle: an archive with the program, and a script that adds it to the desktop."""

import platform
import shutil
import tarfile
from pathlib import Path

from .product import FILE_TYPES, HERE, ICON, SUMMARY, VERSION, WORK

TOOLS = {
    "dpkg-query": "Build on Debian or Ubuntu, where the libraries' licences can be found.",
    "objdump": "Install binutils.",
}
COMMAND = WORK / "Fitscope" / "fitscope"


def add_desktop_files(folder: Path) -> None:
    """The menu entry, the file types and the icon, with the script that installs them."""
    types = {f"application/x-fitscope-{kind.name}": kind for kind in FILE_TYPES}
    entry = {
        "Type": "Application",
        "Name": "Fitscope",
        "Comment": SUMMARY,
        "Icon": "fitscope",
        "Categories": "Education;Math;",
        "MimeType": "".join(f"{name};" for name in types),
        "StartupWMClass": "Fitscope",
    }
    described = "".join(
        f'  <mime-type type="{name}">\n    <comment>{kind.description}</comment>\n'
        f'    <icon name="fitscope"/>\n    <glob pattern="*{kind.suffix}"/>\n  </mime-type>\n'
        for name, kind in types.items()
    )
    desktop = folder / "desktop"
    desktop.mkdir(exist_ok=True)
    (desktop / "fitscope.desktop").write_text(
        "[Desktop Entry]\n" + "".join(f"{key}={value}\n" for key, value in entry.items())
    )
    (desktop / "fitscope.xml").write_text(
        '<?xml version="1.0" encoding="UTF-8"?>\n'
        f'<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">\n{described}</mime-info>\n'
    )
    shutil.copyfile(ICON, desktop / "fitscope.svg")
    shutil.copyfile(HERE / "files" / "install.sh", folder / "install.sh").chmod(0o755)


def _without_owner(member: tarfile.TarInfo) -> tarfile.TarInfo:
    member.uid = member.gid = 0
    member.uname = member.gname = ""
    return member


def pack() -> Path:
    folder, archive = WORK / "Fitscope", WORK / f"Fitscope-{VERSION}-linux-{platform.machine()}.tar.xz"
    shutil.copytree(WORK / "licences", folder / "licences", dirs_exist_ok=True)
    add_desktop_files(folder)
    # Higher presets take minutes longer.
    with tarfile.open(archive, "w:xz", preset=2) as tar:
        tar.add(folder, folder.name, filter=_without_owner)
    return archive
