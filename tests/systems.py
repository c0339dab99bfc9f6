"""What the tests need to know of the system that they run on."""

import ctypes
import sys

UNDER_WINE = sys.platform == "win32" and hasattr(ctypes.windll.ntdll, "wine_get_version")
