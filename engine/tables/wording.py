"""Pieces of the sentences in notes and messages."""

from collections.abc import Collection
from itertools import islice

from ..explain.notation import cut_short, series


def quoted(text: str) -> str:
    """The text in quotation marks, on one line, and cut short if it is long."""
    text = " ".join(str(text)[:200].split())
    return f"“{cut_short(text, 50)}”"


def listed(texts: Collection[str], most: int = 4) -> str:
    parts = [quoted(text) for text in islice(texts, most)]
    if len(texts) > most:
        parts.append(f"{len(texts) - most:,} more")
    return series(parts)
