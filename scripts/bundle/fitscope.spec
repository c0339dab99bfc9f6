"""PyInstaller runs this file, and gives it the names Analysis, PYZ, EXE, COLLECT and BUNDLE."""

import sys
from pathlib import Path

from scripts.bundle import contents, macos, windows
from scripts.bundle.licences import gather_licences
from scripts.bundle.product import HERE, IDENTIFIER, ROOT, VERSION, WORK, draw_icon

found = Analysis(
    [HERE / "launcher.py"],
    pathex=[ROOT],
    datas=[(ROOT / "resources", "resources")],
    hiddenimports=contents.own_modules(),
    hookspath=[HERE / "hooks"],
    excludes=contents.UNUSED_MODULES,
)
if sys.platform == "linux":
    found.exclude_system_libraries(contents.LINUX_LIBRARIES)
if sys.platform == "win32":
    found.binaries = [entry for entry in found.binaries if not contents.belongs_to_windows(Path(entry[1]))]
files = [entry for entry in found.binaries + found.datas if not contents.is_unused_file(entry[0])]
sources = [Path(source) for _, source, kind in files + found.pure + found.scripts if kind != "SYMLINK"]
licences = gather_licences(sources, WORK / "licences")
modules = PYZ(found.pure)


def program(name, **options):
    return EXE(modules, found.scripts, exclude_binaries=True, name=name, upx=False, **options)


if sys.platform == "win32":
    # Only a console program can print, and only a windowed one starts without a console.
    details = {"icon": str(draw_icon(WORK / "fitscope.ico")), "version": windows.version_resource()}
    programs = [program("Fitscope", console=False, **details), program("fitscope-cli", **details)]
else:
    programs = [program("fitscope", console=sys.platform != "darwin")]
folder = COLLECT(*programs, files, name="Fitscope", upx=False)

if sys.platform == "darwin":
    notices = [(str(path.relative_to(WORK)), str(path), "DATA") for path in licences.rglob("*") if path.is_file()]
    BUNDLE(
        folder,
        notices,
        name="Fitscope.app",
        icon=str(draw_icon(WORK / "fitscope.icns")),
        bundle_identifier=IDENTIFIER,
        version=VERSION,
        info_plist=macos.properties(),
    )
