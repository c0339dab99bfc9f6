"""The macOS bundle: an app in a disk image."""

import platform
import re
import shutil
import subprocess
import time
from collections.abc import Iterable
from importlib.metadata import distributions
from pathlib import Path
from typing import Any

from .product import FILE_TYPES, IDENTIFIER, VERSION, WORK

TOOLS = {"hdiutil": "It is a part of macOS."}
COMMAND = WORK / "Fitscope.app" / "Contents" / "MacOS" / "fitscope"


def oldest_system(wheel_tags: Iterable[str]) -> str:
    """pip takes the wheels for the newest macOS that the building machine allows, and the app needs what they need."""
    found = (re.search(r"macosx_(\d+)_(\d+)", tags) for tags in wheel_tags)
    major, minor = max((int(each[1]), int(each[2])) for each in found if each)
    return f"{major}.{minor}"


def properties() -> dict[str, Any]:
    """The entries of Info.plist by which Finder knows the app's files."""
    identified = {f"{IDENTIFIER}.{kind.name}": kind for kind in FILE_TYPES}
    return {
        "LSMinimumSystemVersion": oldest_system(package.read_text("WHEEL") or "" for package in distributions()),
        "LSApplicationCategoryType": "public.app-category.education",
        "NSPrincipalClass": "NSApplication",
        "CFBundleDocumentTypes": [
            {
                "CFBundleTypeName": kind.description,
                "CFBundleTypeRole": "Editor",
                "LSHandlerRank": "Owner",
                "LSItemContentTypes": [identifier],
            }
            for identifier, kind in identified.items()
        ],
        "UTExportedTypeDeclarations": [
            {
                "UTTypeIdentifier": identifier,
                "UTTypeDescription": kind.description,
                "UTTypeConformsTo": ["public.data", "public.content"],
                "UTTypeTagSpecification": {"public.filename-extension": [kind.suffix.removeprefix(".")]},
            }
            for identifier, kind in identified.items()
        ],
    }


def pack() -> Path:
    volume, image = WORK / "volume", WORK / f"Fitscope-{VERSION}-macos-{platform.machine()}.dmg"
    shutil.rmtree(volume, ignore_errors=True)
    shutil.copytree(WORK / "Fitscope.app", volume / "Fitscope.app", symlinks=True)
    (volume / "Applications").symlink_to("/Applications")
    # ULMO is compressed by LZMA. The size that hdiutil would choose can be too small, and spare room packs to nothing.
    options = ["-volname", "Fitscope", "-srcfolder", str(volume), "-format", "ULMO", "-size", "2g", "-ov"]
    for _ in range(5):  # it fails with "Resource busy" while macOS scans the new files
        if subprocess.call(["hdiutil", "create", *options, image]) == 0:
            return image
        time.sleep(10)
    raise SystemExit("hdiutil could not make the disk image.")
