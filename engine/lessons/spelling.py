"""Lessons are typed by hand, so an unknown word is likelier a slip than a sign of a newer format."""

from collections.abc import Collection
from difflib import get_close_matches

from ..errors import InputError
from ..storage.entry import Entry


def known(word: str, words: Collection[str], kind: str) -> str:
    if word in words:
        return word
    close = get_close_matches(word[:60], words, 1)
    advice = f"Did you mean “{close[0]}”?" if close else f"There are: {', '.join(words)}." * (len(words) <= 25)
    raise InputError(f"There is no {kind} called “{word:.60}”. {advice}".strip())


def with_keys(entry: Entry, keys: Collection[str], kind: str) -> Entry:
    for key in entry.items():
        known(key, keys, kind)
    return entry


def one_or_more(entry: Entry, most: int = 12) -> list[str]:
    """A list of texts, or one text on its own."""
    return [entry.value] if isinstance(entry.value, str) else [each.text() for each in entry.up_to(most, "entries")]
