"""The folder in which Fitscope keeps what it remembers between starts."""

import os
from pathlib import Path

from PySide6.QtCore import QSettings, QStandardPaths


def own_folder() -> Path:
    shared = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericDataLocation)
    return Path(os.environ.get("FITSCOPE_HOME") or Path(shared, "Fitscope"))


def own_settings(name: str) -> QSettings:
    """A file of settings in that folder."""
    return QSettings(str(own_folder() / f"{name}.ini"), QSettings.Format.IniFormat)


def saved_texts(settings: QSettings, key: str) -> list[str]:
    """A list of texts as it is on the disk now, since another window may have added to it."""
    settings.sync()
    values = settings.value(key, [], type=list)
    texts = [value for value in values if isinstance(value, str)] if isinstance(values, list) else []
    return [text for text in texts if text and "\0" not in text]  # no file's name has a NUL
