"""The folder in which Fitscope keeps what it remembers between starts."""

import os
from pathlib import Path

from PySide6.QtCore import QStandardPaths


def own_folder() -> Path:
    shared = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericDataLocation)
    return Path(os.environ.get("FITSCOPE_HOME") or Path(shared, "Fitscope"))
