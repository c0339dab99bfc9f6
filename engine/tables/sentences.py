"""Telling a column of sentences from one of labels, names or ids."""

import re
from collections import Counter
from collections.abc import Sequence

from .column_names import ColumnName

_WORD = re.compile(r"\b\w\w+\b")  # as in scikit-learn's CountVectorizer
_MOST_SAMPLED, _MOST_CHARACTERS = 200, 1000
_SURELY_TEXT = frozenset(
    ["text", "texts", "sentence", "sentences", "message", "messages", "document", "doc", "review", "tweet", "sms"]
)
_LIKELY_TEXT = frozenset(
    ["comment", "comments", "body", "content", "subject", "email", "mail", "headline", "description", "words", "phrase"]
)
_NAMING = frozenset(["name", "names", "address", "street", "author", "company", "url", "path", "file", "filename"])


def words_of(text: str) -> list[str]:
    """Every run of two or more letters or digits, in lower case."""
    return _WORD.findall(text.lower())


def are_sentences(name: str, texts: Sequence[str], rows: int, is_only_input: bool = False) -> bool:
    """Whether the words of a column say more than its cells do as labels.

    `texts` are its different cells, and `rows` counts the cells that are not empty.
    """
    title = ColumnName.of(name)
    if len(texts) < 2 or title.says_id or not _NAMING.isdisjoint(title.words):
        return False
    sample = [text[:_MOST_CHARACTERS] for text in texts[:: len(texts) // _MOST_SAMPLED + 1]]
    # Only what stands between spaces counts here, so that an id or a web address is one word.
    spaced = [[part for part in text.split() if any(map(str.isalpha, part))] for text in sample]
    length = sum(map(len, spaced)) / len(sample)
    if length < 1.5 or not any(map(words_of, sample)):
        return False
    if not _SURELY_TEXT.isdisjoint(title.words):
        return True
    is_lower_case = 2 * sum(part[0].islower() for parts in spaced for part in parts) > sum(map(len, spaced))
    if 2 * len(texts) <= rows and len(texts) <= 100:  # a few long labels, such as the answers to a survey
        return is_only_input and length >= 4
    if length >= 7 or (length >= 3 and is_lower_case) or not _LIKELY_TEXT.isdisjoint(title.words):
        return True
    shortest = 2 if len(texts) > 3 else 2.5  # "very low" and "very high" are labels
    return is_only_input and length >= shortest and (is_lower_case or _share_words(sample))


def _share_words(texts: Sequence[str]) -> bool:
    """Whether a third of the words, or more, are also in another of the texts."""
    counts = Counter(word for text in texts for word in set(words_of(text)))
    return 3 * sum(count for count in counts.values() if count > 1) >= counts.total()
