"""How the answers to each kind of problem have gone. It is remembered between starts."""

from collections import Counter

from gui.work.home import own_settings

_OUTCOMES = ("first", "helped", "shown")


def record_of(kind: str) -> Counter[str]:
    settings = own_settings("practice")
    counts = {outcome: str(settings.value(f"{kind}/{outcome}", "")) for outcome in _OUTCOMES}
    return Counter({outcome: int(text) for outcome, text in counts.items() if text.isdecimal() and len(text) < 10})


def add_to_record(kind: str, tally: Counter[str]) -> None:
    settings, total = own_settings("practice"), record_of(kind) + tally
    for outcome in _OUTCOMES:
        settings.setValue(f"{kind}/{outcome}", total[outcome])
    settings.sync()
