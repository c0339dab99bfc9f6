"""What went wrong in a run, in a sentence, and what would mend it."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Remedy:
    label: str
    changes: Mapping[str, object] = field(default_factory=dict)  # to the learner's settings
    learner: str | None = None  # or the class name of another learner to try


@dataclass(frozen=True)
class Notice:
    kind: str
    sentence: str
    remedies: tuple[Remedy, ...] = ()
    suspected: bool = False  # it may be only noise in the data, so it is shown only if a remedy proves to help
