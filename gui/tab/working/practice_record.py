"""How the answers to each kind of problem have gone. It is remembered between starts."""

from collections import Counter

from PySide6.QtCore import QSettings

from gui.work.home import own_folder

_OUTCOMES = ("first", "helped", "shown")


def _settings() -> QSettings:
    return QSettings(str(own_folder() / "practice.ini"), QSettings.Format.IniFormat)


def record_of(kind: str) -> Counter[str]:
    settings = _settings()
    counts = {outcome: str(settings.value(f"{kind}/{outcome}", "")) for outcome in _OUTCOMES}
    return Counter({outcome: int(text) for outcome, text in counts.items() if text.isdecimal() and len(text) < 10})


def add_to_record(kind: str, tally: Counter[str]) -> None:
    settings, total = _settings(), record_of(kind) + tally
    for outcome in _OUTCOMES:
        settings.setValue(f"{kind}/{outcome}", total[outcome])
    settings.sync()
