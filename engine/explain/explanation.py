"""The explanation of a step or a prediction: a short form for the card, and the whole working behind it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from ..lazy import lazy
from . import markup
from .expression import Mark
from .formula import Formula
from .latex import as_latex
from .lines import Line, WorkingOptions, as_text, lines_of
from .notation import DIGITS, counted, cut_short
from .working import Section


@dataclass(frozen=True, repr=False)
class Explanation:
    """A sentence and the few formulas that matter most. `working()` gives the whole solution that they are part of."""

    sentence: str
    formulas: tuple[Formula, ...] = ()
    highlights: tuple[Mark, ...] = ()
    # Called only when the working is looked at. Without it, the formulas are the whole working.
    sections: Callable[[], Sequence[Section]] | None = field(default=None, compare=False, repr=False)

    def marked(self, kind: str) -> list[object]:
        """The keys of the highlights of one kind."""
        return [mark.key for mark in self.highlights if mark.kind == kind]

    def working(self) -> "Working":
        return self._working

    @lazy
    def _working(self) -> "Working":
        sections = self.sections() if self.sections else [Section("Arithmetic", self.formulas)]
        return Working(self.sentence, tuple(section for section in sections if section.blocks))

    def __str__(self) -> str:
        return "\n".join([self.sentence, *(f"  {formula}" for formula in self.formulas)])

    def __repr__(self) -> str:
        return f"Explanation({cut_short(self.sentence)!r}, {counted(len(self.formulas), 'formula')})"

    def _repr_html_(self) -> str:
        lines = lines_of([Section("", self.formulas)], WorkingOptions())[1:]
        return markup.output(markup.paragraph(self.sentence), markup.of_lines(lines))


@dataclass(frozen=True, repr=False)
class Working:
    """The whole solution of a step or a prediction, in numbered sections. `str` gives it as text."""

    sentence: str
    sections: tuple[Section, ...]

    def lines(self, digits: int = DIGITS, rows: int = 50) -> list[Line]:
        """With all details open, and at most about `rows` rows of each table."""
        return lines_of(self.sections, WorkingOptions(digits, open_rows=rows, all_open=True))

    def text(self, digits: int = DIGITS, rows: int = 50) -> str:
        """As plain text, with `digits` significant digits and at most about `rows` rows of each table."""
        return f"{self.sentence}\n\n{as_text(self.lines(digits, rows))}".rstrip()

    def latex(self, digits: int = DIGITS, rows: int = 50) -> str:
        """As a LaTeX document. The arguments are those of `text`."""
        return as_latex([("", self.sentence, self.lines(digits, rows))])

    def _repr_html_(self) -> str:
        lines = self.lines(rows=markup.MOST_ROWS)
        if len(lines) > markup.MOST_LINES:  # with details closed, the last sections still have room
            lines = lines_of(self.sections, WorkingOptions())
        return markup.output(markup.paragraph(self.sentence), markup.of_lines(lines))

    def __str__(self) -> str:
        return self.text()

    def __repr__(self) -> str:
        return f"Working({', '.join(section.title for section in self.sections)})"
