"""What the tests need to know of the system that they run on."""

import ctypes
import shutil
import subprocess
import sys

UNDER_WINE = sys.platform == "win32" and hasattr(ctypes.windll.ntdll, "wine_get_version")

# Git for Windows has another program of the same name, which lays text out differently.
HAS_POPPLER = bool(shutil.which("pdftotext")) and "Poppler" in subprocess.getoutput("pdftotext -v")
