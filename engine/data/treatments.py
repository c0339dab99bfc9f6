"""How an input column is to be treated before a learner sees it. The column's own values never change."""

from dataclasses import dataclass
from typing import Literal

Gaps = Literal["median", "mean", "commonest", "label"]

# What a gap may become, with the default first.
NUMBER_GAPS: tuple[Gaps, ...] = ("median", "mean", "commonest")
LABEL_GAPS: tuple[Gaps, ...] = ("label", "commonest")

GAP_PHRASES: dict[Gaps, str] = {
    "median": "the training median",
    "mean": "the training mean",
    "commonest": "the commonest value in training",
    "label": "a label of its own",
}


@dataclass(frozen=True)
class Treatment:
    """The choices for one column. Whatever they need from the data, `Preparation` fits on the training rows."""

    gaps: Gaps = "median"
    logarithm: bool = False  # numbers only; it is taken after gaps are filled
    words: bool = False  # text only: each cell is a sentence, whose words are counted, and a gap has no words

    def suiting(self, is_text: bool) -> "Treatment":
        """With the default in place of any choice that this kind of column does not have."""
        allowed = LABEL_GAPS if is_text else NUMBER_GAPS
        words = self.words and is_text
        gaps = self.gaps if self.gaps in allowed and not words else allowed[0]
        return Treatment(gaps, self.logarithm and not is_text, words)


AS_NUMBERS, AS_LABELS, AS_WORDS = Treatment(), Treatment("label"), Treatment("label", words=True)
