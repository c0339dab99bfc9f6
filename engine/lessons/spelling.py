"""Checking the words of a lesson. Lessons are typed by hand, so an unknown word gets a suggestion."""

from collections.abc import Collection
from difflib import get_close_matches

from ..errors import InputError
from ..storage.entry import Entry


def known(word: str, words: Collection[str], kind: str) -> str:
    """The word, if it is one of `words`. Otherwise raises `InputError`, calling it a `kind`."""
    if word in words:
        return word
    close = get_close_matches(word[:60], words, 1)
    choices = f"There are: {', '.join(words)}." if len(words) <= 25 else ""
    advice = f"Did you mean “{close[0]}”?" if close else choices
    raise InputError(f"There is no {kind} called “{word:.60}”. {advice}".strip())


def with_keys(entry: Entry, keys: Collection[str], kind: str) -> Entry:
    for key in entry.items():
        known(key, keys, kind)
    return entry


def one_or_more(entry: Entry, most: int = 12) -> list[str]:
    """A list of texts, or one text on its own."""
    return [entry.value] if isinstance(entry.value, str) else [each.text() for each in entry.up_to(most, "entries")]
