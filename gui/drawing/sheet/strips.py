"""A laid-out working is a pile of strips: bands across the sheet that a page break never cuts. Lengths are pixels."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from engine.explain.expression import Mark
from engine.explain.formula import Formula
from engine.explain.lines import Place
from engine.explain.notice import Remedy
from gui.drawing.boxes import Box, Lit, Region, paint, unlit
from gui.drawing.strokes import box
from gui.widgets.theme import Theme

MATHS_SIZE, TEXT_SIZE, SMALL_SIZE = 18, 14, 12
PADDING = 6  # between a part's edge and what is in it


class Toggle(NamedTuple):
    """Open or close details, a long sum or a table."""

    place: Place


class TurnTo(NamedTuple):
    """Show a table from this row on."""

    place: Place
    first: int


class AskForRow(NamedTuple):
    """Ask which of a table's rows to turn to."""

    place: Place
    rows: int


Action = Toggle | TurnTo | AskForRow | Remedy


class Ink(NamedTuple):
    """A box with its left end and its baseline. Colours go by their names in the theme."""

    box: Box
    x: float
    y: float
    tone: str = "ink"


class Fill(NamedTuple):
    rect: QRectF
    colour: str
    radius: float = 0.0


class Part(NamedTuple):
    """What the reader can point at and select: a line, a table's row, or a link."""

    place: Place
    rect: QRectF
    mark: Mark | None = None  # lights the whole part
    action: Action | None = None
    link: str = ""  # the words of a part that acts when it is clicked
    cells: tuple[tuple[QRectF, Formula], ...] = ()  # those that have work to show


@dataclass(eq=False)
class Strip:
    """A band across a sheet. Its contents are placed from its own top."""

    place: Place
    height: float
    inks: list[Ink] = field(default_factory=list)
    parts: list[Part] = field(default_factory=list)
    fills: list[Fill] = field(default_factory=list)
    keeps_next: bool = False  # a page may not end with it
    titles: "Strip | None" = None  # of its table, to repeat on a new page

    def regions(self) -> list[Region]:
        return [region for ink in self.inks for region in ink.box.regions(ink.x, ink.y)]

    def paint(
        self,
        painter: QPainter,
        top: float,
        colours: Theme,
        lit: Lit = unlit,
        selected: Callable[[Part], bool] | None = None,
    ) -> None:
        for fill in self.fills:
            box(painter, fill.rect.translated(0, top), getattr(colours, fill.colour), radius=fill.radius)
        for part in self.parts:
            if part.mark is not None and lit(part.mark):
                box(painter, part.rect.translated(0, top), colours.glow)
            elif selected and selected(part):
                box(painter, part.rect.translated(0, top), colours.chosen, radius=2)
        for ink in self.inks:
            paint(painter, ink.box, ink.x, top + ink.y, colours, lit, ink.tone)


@dataclass
class Measure:
    """The room across a sheet, and the largest sizes that its lines have had.

    Laid out with the same measure, the working of the next step keeps its columns and its heights, so nothing jumps.
    """

    width: float
    on_paper: bool = False  # with no links or buttons
    _largest: dict[Hashable, float] = field(default_factory=dict)

    def steady(self, key: Hashable, size: float) -> float:
        self._largest[key] = largest = max(size, self._largest.get(key, 0.0))
        return largest


def strip_of(place: Place, inks: Iterable[Ink], above: float, below: float) -> Strip:
    """One baseline for all the inks, whose own `y` is an offset from it."""
    inks = list(inks)
    baseline = round(above + max(ink.box.ascent - ink.y for ink in inks))
    height = round(baseline + max(ink.box.descent + ink.y for ink in inks) + below)
    return Strip(place, height, [ink._replace(y=baseline + ink.y) for ink in inks])


def span(left: float, width: float, strip: Strip) -> QRectF:
    """The rectangle of a part that is as high as its strip."""
    return QRectF(left - PADDING, 0, width + 2 * PADDING, strip.height)
