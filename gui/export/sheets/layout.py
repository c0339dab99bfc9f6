"""Lays out one student's sheet, and its solution."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from engine.exercises.exercise import ROUNDING_ADVICE, ExerciseQuestion
from engine.exercises.sheets.answer_key import answer_and_tolerance
from engine.exercises.sheets.class_set import Variant
from engine.exercises.sheets.figures import Figure
from engine.explain.lines import HeadingLine, Line, TextLine
from engine.explain.maths import parse
from engine.explain.notation import figure as spelt
from gui.drawing.boxes import Box, Lit, joined, paragraph, stacked, unlit, words
from gui.drawing.line_breaking import in_line, wrapped
from gui.drawing.sheet.layout import strips_of, title_strip
from gui.drawing.sheet.pages import Page, Pages, paper_measure
from gui.drawing.sheet.strips import SMALL_SIZE, TEXT_SIZE, Fill, Ink, Measure, Part, Strip, strip_of
from gui.export.sheets.figures import WIDTH, height_of, paint_figure
from gui.widgets.theme import Theme

_LEFT, _GUTTER, _NUMBER = 30, 22, 34  # left of a section's contents; between columns; for a question's number
_BLANK, _BLANK_HEIGHT, _SYMBOLS = 104, 27, 17
_LEAST_ROOM = 220  # for the student's working, or else it gets a page of its own
_EXACT = 1e-6  # the tolerance of an answer that needs no rounding
_NOTHING = Ink(Box(0, 0, 0), 0, 0)  # a strip with no ink would be taken for a gap


@dataclass(eq=False)
class _FigureStrip(Strip):
    """The figure may reach down over the strips that follow."""

    figure: Figure | None = None
    left: float = 0.0

    def paint(
        self,
        painter: QPainter,
        top: float,
        colours: Theme,
        lit: Lit = unlit,
        selected: Callable[[Part], bool] | None = None,
    ) -> None:
        assert self.figure is not None
        painter.save()
        painter.translate(self.left, top)
        paint_figure(painter, self.figure)
        painter.restore()


def sheet_pages(variant: Variant, pages: Pages) -> list[Page]:
    """The problem, a blank for each answer, and room to work."""
    measure, number = paper_measure(), len(variant.exercise.statement)
    asking: list[Line] = [HeadingLine((number,), number + 1, "Your answers"), TextLine((number, 0), ROUNDING_ADVICE)]
    instructions = strips_of(asking, measure)
    instructions[-1].keeps_next = True
    blanks = _questions(variant.exercise.questions, measure, answered=False)
    statement = _statement(variant)
    statement[-1].keeps_next = False  # a rule would, as if its formulas came next
    done = list(pages.add([*_head(variant, variant.title, measure), *statement, *instructions, *blanks]))
    if pages.room_left < _LEAST_ROOM:
        done.append(pages.finish())
    done += pages.add(strips_of([HeadingLine((number + 1,), number + 2, "Your working")], measure))
    return [*done, pages.finish()]


def solution_pages(variant: Variant, pages: Pages) -> list[Page]:
    """The answers first, for marking, and then the whole working."""
    measure = paper_measure()
    strips = [
        *_head(variant, f"{variant.title}: solution", measure, to_fill_in=False),
        Strip((), 10),
        *_questions(variant.exercise.questions, measure, answered=True),
        Strip((), 12),
        *strips_of(variant.solution, measure),
    ]
    return [*pages.add(strips), pages.finish()]


def _head(variant: Variant, title: str, measure: Measure, to_fill_in: bool = True) -> list[Strip]:
    number = words(f"Variant {variant.number}", TEXT_SIZE, "muted")
    name = variant.student or ("Name:" if to_fill_in else "")
    inks = Ink(paragraph(name, TEXT_SIZE, measure.width - 110), 0, 0), Ink(number, measure.width - number.width, 0)
    line = strip_of((), inks, 6 if variant.student or not to_fill_in else 16, 8)
    line.fills = [Fill(QRectF(0, line.height - 1, measure.width, 1), "faint")]
    return [title_strip(title, measure), line]


def _height(strips: Sequence[Strip]) -> float:
    return sum(strip.height for strip in strips)


def _statement(variant: Variant) -> list[Strip]:
    """The figure is beside the table of data if there is room, and else under it."""
    measure, figure = paper_measure(), variant.figure
    data = [line for line in variant.statement if line.place[0] == 0]
    (heading, *table), rest = strips_of(data, measure), strips_of(variant.statement[len(data) :], measure)
    if figure is None:
        return [heading, *table, *rest]
    _, *narrow = strips_of(data, Measure(measure.width - WIDTH - _GUTTER, on_paper=True))
    if _height(narrow) > _height(table):
        return [heading, *table, _FigureStrip((), height_of(figure), [_NOTHING], figure=figure, left=_LEFT), *rest]
    beside = _FigureStrip((), 0, [_NOTHING], figure=figure, left=measure.width - WIDTH)
    under = Strip((), max(height_of(figure) - _height(narrow) - 14, 0))  # the next heading begins with a gap
    return [heading, beside, *narrow, under, *rest]


def _label(question: ExerciseQuestion, room: float) -> Box:
    symbol = wrapped(in_line(parse(question.symbol)), _SYMBOLS, room)
    if not question.words:
        return symbol
    remark = paragraph(question.words, SMALL_SIZE, room, "muted")
    if symbol.width + 8 + remark.width <= room:
        return joined([symbol, Box(8, 0, 0), remark])
    return stacked([symbol, remark], 3)


def _answer(question: ExerciseQuestion) -> Box:
    """With digits enough that it is well within its own tolerance."""
    answer, tolerance = answer_and_tolerance(question)
    digits = next(count for count in range(5, 18) if abs(float(f"{answer:.{count}g}") - answer) <= tolerance / 10)
    written = words(spelt(answer, digits), TEXT_SIZE, bold=True)
    if tolerance <= _EXACT and float(f"{answer:.{digits}g}") == answer:
        return written
    return joined([written, Box(6, 0, 0), words(f"± {spelt(tolerance)}", 11, "muted")])


def _questions(questions: Sequence[ExerciseQuestion], measure: Measure, answered: bool) -> Iterator[Strip]:
    """Two abreast, if their symbols are short."""
    room = measure.width - _LEFT
    answers = [_answer(each) for each in questions] if answered else []
    blank = max([_BLANK, *(each.width + 12 for each in answers)])
    half = (room - _GUTTER) / 2
    beside = _NUMBER + blank + 8
    are_short = all(_label(each, half - beside).height < 2.2 * _SYMBOLS for each in questions)
    abreast, width = (2, half) if are_short else (1, room)
    for first in range(0, len(questions), abreast):
        inks, lefts = [], []
        for column, question in enumerate(questions[first : first + abreast]):
            x = _LEFT + column * (width + _GUTTER)
            inks += [
                Ink(words(f"({first + column + 1})", 13), x, 0),
                Ink(_label(question, width - beside), x + _NUMBER, 0),
            ]
            lefts.append(x + width - blank)
            if answered:
                inks.append(Ink(answers[first + column], lefts[-1] + 6, 0))
        strip = strip_of((), inks, 6 if answered else 9, 5 if answered else 7)
        for left in lefts:
            if answered:
                strip.fills.append(Fill(QRectF(left, 2, blank, 23), "result", 4))
            else:
                rect = QRectF(left, 3, blank, _BLANK_HEIGHT)
                strip.fills += [Fill(rect, "faint", 4), Fill(rect.adjusted(1, 1, -1, -1), "card", 3)]
        yield strip
