"""The Windows bundle: an installer for one user, made by NSIS."""

import os
import shutil
import subprocess
import sysconfig
from pathlib import Path
from typing import Any

from .contents import belongs_to_windows
from .product import FILE_TYPES, HERE, VERSION, WORK, draw_icon

# NSIS does not put itself on the PATH.
MAKENSIS = shutil.which("makensis") or str(Path(os.environ.get("PROGRAMFILES(X86)", ""), "NSIS", "makensis.exe"))
TOOLS = {MAKENSIS: "Install NSIS with: winget install NSIS.NSIS"}
COMMAND = WORK / "Fitscope" / "fitscope-cli.exe"


def version_resource() -> Any:
    """The name and version that Explorer and Task Manager show."""
    from PyInstaller.utils.win32 import versioninfo as info

    numbers = (*map(int, VERSION.split(".")), 0)
    texts = {"FileDescription": "Fitscope", "ProductName": "Fitscope", "ProductVersion": VERSION}
    english_in_unicode = 0x0409, 0x04B0
    table = info.StringTable(
        "{:04X}{:04X}".format(*english_in_unicode), [info.StringStruct(*each) for each in texts.items()]
    )
    parts = [info.StringFileInfo([table]), info.VarFileInfo([info.VarStruct("Translation", english_in_unicode)])]
    return info.VSVersionInfo(info.FixedFileInfo(filevers=numbers, prodvers=numbers), parts)


def _draw_side_picture(path: Path) -> None:
    """For the installer's last page, at twice its 164 by 314 pixels."""
    from PIL import Image

    picture, icon = Image.new("RGB", (328, 628), "#f2f4f7"), Image.open(draw_icon(WORK / "icon.png")).resize((200, 200))
    picture.paste(icon, (64, 64), icon)
    picture.save(path)


def pack() -> Path:
    folder = WORK / "Fitscope"
    if foreign := [path.name for path in folder.rglob("*.[dD][lL][lL]") if belongs_to_windows(path)]:
        raise SystemExit(f"These belong to Windows or Wine, and must not be packed: {', '.join(foreign)}")
    shutil.copytree(WORK / "licences", folder / "licences", dirs_exist_ok=True)
    processor = sysconfig.get_platform().removeprefix("win-").replace("amd64", "x64")
    name = f"Fitscope-{VERSION}-windows-{processor}-setup.exe"
    lines = [f'!define VERSION "{VERSION}"', f'OutFile "{name}"', "!macro EachFileType action"]
    lines += [
        f'  !insertmacro ${{action}} "{each.suffix}" "Fitscope.{each.name}" "{each.description}"' for each in FILE_TYPES
    ]
    (WORK / "product.nsh").write_text("\n".join([*lines, "!macroend", ""]), encoding="utf-8")
    _draw_side_picture(WORK / "side.bmp")
    shutil.copyfile(HERE / "files" / "installer.nsi", WORK / "installer.nsi")
    subprocess.run([MAKENSIS, "-V2", "-WX", "installer.nsi"], cwd=WORK, check=True)
    return WORK / name
