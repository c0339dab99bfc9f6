"""The parts of the bundle that need no PyInstaller. A build tries the whole program by itself."""

import configparser
import os
import plistlib
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import numpy
import PySide6
import pytest
from PIL import Image

from engine import compiled, loading
from gui.shell.registry import VIEWS
from scripts.bundle import contents, launcher, linux, macos, windows
from scripts.bundle.licences import gather_licences
from scripts.bundle.product import draw_icon


def test_modules_that_are_found_late_are_packed():
    assert {view.__module__ for view in VIEWS} <= set(contents.own_modules())
    late = contents.imported_libraries()
    assert {"scipy.optimize", "numba", "python_calamine", "PySide6.QtPrintSupport"} <= set(late)
    assert not [name for name in late if name.startswith(("sklearn", *contents.UNUSED_MODULES))]


def test_a_bundle_starts_itself_as_the_compiler(monkeypatch, tmp_path):
    monkeypatch.setattr(compiled, "BUNDLED", True)
    monkeypatch.setattr(sys, "argv", loading._compiler_command())
    monkeypatch.setattr(os, "environ", {"FITSCOPE_HOME": str(tmp_path)})
    monkeypatch.setattr(loading, "serve", lambda: sys.exit("serving"))
    with pytest.raises(SystemExit, match="serving"):
        launcher.start()
    assert os.environ["NUMBA_CACHE_DIR"] == str(tmp_path / "compiled")


@pytest.mark.parametrize(
    ("plugin", "wanted"),
    [
        ("platforms/qwindows.dll", True),
        ("platforms/libqcocoa.dylib", True),
        ("platforms/libqxcb.so", True),
        ("wayland-shell-integration/libxdg-shell.so", True),
        ("iconengines/qsvgicon.dll", True),
        ("platforms/libqvnc.so", False),
        ("xcbglintegrations/libqxcb-glx-integration.so", False),
        ("imageformats/qtiff.dll", False),
    ],
)
def test_only_the_plugins_in_use_are_packed(plugin, wanted):
    assert contents.is_wanted_plugin(f"wayland/PySide6/plugins/{plugin}") == wanted


@pytest.mark.parametrize(
    ("name", "mark"),
    [
        ("icuuc.dll", b""),
        ("MSCMS.DLL", b""),
        ("bcryptprimitives.dll", b""),
        ("ucrtbase.dll", b""),
        ("msvcp140.dll", b"Wine builtin DLL"),
        ("dwrite.dll", b"Wine placeholder DLL"),
    ],
)
def test_a_stand_in_for_a_windows_library_stops_the_build(name, mark, tmp_path, monkeypatch):
    monkeypatch.setattr(windows, "WORK", tmp_path)
    folder = tmp_path / "Fitscope" / "_internal"
    folder.mkdir(parents=True)
    (folder / "Qt6Core.dll").write_bytes(b"MZ".ljust(200))
    (folder / name).write_bytes(b"MZ".ljust(64) + mark.ljust(136))
    with pytest.raises(SystemExit, match=f"must not be packed: {name}$"):
        windows.pack()


def test_each_packed_library_brings_its_licence(tmp_path):
    folder = gather_licences([Path(numpy.__file__), Path(PySide6.__file__)], tmp_path / "licences")
    names = {path.name.split()[0].lower(): path for path in folder.iterdir()}
    assert "scipy" not in names and {"fitscope", "fonts", "python", "numpy"} <= set(names)
    assert "NumPy Developers" in "".join(path.read_text(encoding="utf-8") for path in names["numpy"].iterdir())
    assert "LESSER" in (names["pyside6_essentials"] / "LGPL-3.0.txt").read_text(encoding="utf-8")
    assert f"numpy {numpy.__version__}" in names["readme.txt"].read_text(encoding="utf-8")


@pytest.mark.parametrize(("suffix", "side"), [(".ico", 256), (".icns", 1024)])
def test_the_icon_is_drawn_in_each_systems_format(suffix, side, tmp_path):
    with Image.open(draw_icon(tmp_path / f"icon{suffix}")) as icon:
        pixels = icon.convert("RGBA")
    assert pixels.size == (side, side)
    assert pixels.getpixel((0, 0))[3] == 0 and pixels.getpixel((side // 4, side // 4)) == (0x56, 0xB4, 0xE9, 255)


def test_the_app_declares_its_files_and_the_oldest_system_that_its_wheels_allow(monkeypatch):
    tags = ["Tag: py3-none-any", "Tag: cp312-cp312-macosx_10_13_x86_64", "Tag: cp310-abi3-macosx_14_0_universal2"]
    assert macos.oldest_system(tags) == "14.0"
    monkeypatch.setattr(macos, "oldest_system", lambda _: "13.0")
    entries = plistlib.loads(plistlib.dumps(macos.properties()))
    declared = {
        each["UTTypeIdentifier"]: each["UTTypeTagSpecification"]["public.filename-extension"]
        for each in entries["UTExportedTypeDeclarations"]
    }
    opened = [declared[each["LSItemContentTypes"][0]] for each in entries["CFBundleDocumentTypes"]]
    assert opened == [["fitscope"], ["fitlesson"]]


@pytest.mark.skipif(sys.platform != "linux", reason="it installs into a Linux desktop")
@pytest.mark.parametrize("name", ["Fitscope", "My programs/Åsa's"])
def test_the_linux_bundle_joins_the_desktop_and_leaves_it(name, tmp_path):
    folder, data = tmp_path / name, tmp_path / "data"
    folder.mkdir(parents=True)
    linux.add_desktop_files(folder)

    def install(*words):
        subprocess.run([folder / "install.sh", *words], env={**os.environ, "XDG_DATA_HOME": str(data)}, check=True)

    install()
    install()
    entry = configparser.ConfigParser(interpolation=None)
    entry.read(data / "applications" / "fitscope.desktop", encoding="utf-8")
    assert shlex.split(entry["Desktop Entry"]["Exec"]) == [str(folder / "fitscope"), "%f"]
    types = ElementTree.parse(data / "mime" / "packages" / "fitscope.xml").getroot()
    assert [each.find("{*}glob").get("pattern") for each in types] == ["*.fitscope", "*.fitlesson"]
    assert entry["Desktop Entry"]["MimeType"] == "".join(each.get("type") + ";" for each in types)
    if shutil.which("desktop-file-validate"):
        subprocess.run(["desktop-file-validate", data / "applications" / "fitscope.desktop"], check=True)

    install("--remove")
    assert not list(data.rglob("fitscope.*"))
