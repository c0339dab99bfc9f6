"""What went wrong in a run, in a sentence, and what would mend it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Remedy:
    label: str
    changes: Mapping[str, object] = field(default_factory=dict)  # to the learner's settings
    learner: type[Any] | None = None  # the class of another learner to try instead

    def suggests(self, learner: object) -> bool:
        return type(learner) is self.learner


@dataclass(frozen=True)
class Notice:
    kind: str
    sentence: str
    remedies: tuple[Remedy, ...] = ()
    suspected: bool = False  # it may be only noise in the data, so it is shown only if a remedy proves to help
    is_book_practice: bool = False  # the books do this on purpose, so it is not shown when working by hand
