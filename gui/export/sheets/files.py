"""Builds the four files of a class's sheets in memory, one variant at a time."""

import os
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter

from engine.errors import InputError
from engine.exercises.sheets.answer_key import KeyRow, key_csv, key_rows
from engine.exercises.sheets.class_set import ANSWERS, FILES, MOODLE, SHEETS, SOLUTIONS, Variant
from engine.exercises.sheets.moodle import moodle_bank, moodle_question
from engine.storage.atomic import replace_together
from gui.drawing.in_memory import PdfInMemory
from gui.drawing.sheet.pages import Page, Pages, page_image, preview_area, usual_paper
from gui.export.sheets.figures import MOST_HEIGHT, WIDTH, height_of, png_of
from gui.export.sheets.layout import sheet_pages, solution_pages

_LAYOUTS: Mapping[str, Callable[[Variant, Pages], list[Page]]] = {SHEETS: sheet_pages, SOLUTIONS: solution_pages}
_LONGEST_FOOTER_NAME = 40


def _fitted(variant: Variant) -> Variant:
    return variant._replace(figure=None) if variant.figure and height_of(variant.figure) > MOST_HEIGHT else variant


def _pages(name: str, variant: Variant, seed: int, area: QRectF) -> tuple[Pages, list[Page]]:
    """A student's own pages do not have the seed, with which Fitscope would give the solution."""
    student = variant.student if len(variant.student) <= _LONGEST_FOOTER_NAME else ""
    parts = f"Variant {variant.number}", student, f"Solution for seed {seed}" if name == SOLUTIONS else ""
    pages = Pages(area, "  ·  ".join(filter(None, parts)))
    return pages, _LAYOUTS[name](variant, pages)


def first_page(name: str, variant: Variant, seed: int) -> QImage:
    """Of this variant, in the PDF of that name."""
    pages, (first, *_) = _pages(name, _fitted(variant), seed, preview_area())
    return page_image(pages, first)


def files_in_the_way(folder: Path) -> list[str]:
    """Raises `InputError` if it is not a folder."""
    if os.path.lexists(folder) and not os.path.isdir(folder):  # noqa: PTH112 (Path's raises if it may not look)
        raise InputError(f"{folder} is a file, not a folder.")
    return [name for name in FILES if os.path.lexists(folder / name)]


class SheetFiles:
    """Use it in a `with` block, which ends the painting if the work is given up."""

    def __init__(self, seed: int) -> None:
        self._seed, self._title = seed, ""
        self._pdfs = {name: PdfInMemory(Path(name).stem.capitalize(), usual_paper()) for name in _LAYOUTS}
        self._painters = {name: QPainter(pdf.writer) for name, pdf in self._pdfs.items()}
        self._key: list[KeyRow] = []
        self._questions: list[str] = []

    def __enter__(self) -> "SheetFiles":
        return self

    def __exit__(self, *_error: object) -> None:
        for painter in self._painters.values():
            if painter.isActive():
                painter.end()

    def add(self, variant: Variant) -> Iterator[None]:
        """Yields wherever the work can be put down for a moment."""
        variant = _fitted(variant)
        for name, painter in self._painters.items():
            writer = self._pdfs[name].writer
            pages, laid_out = _pages(name, variant, self._seed, QRectF(0, 0, writer.width(), writer.height()))
            for number, page in enumerate(laid_out, 1):
                yield
                if self._questions or number > 1:
                    writer.newPage()
                pages.paint(painter, page, number)
            yield
        png = png_of(variant.figure) if variant.figure else b""
        yield
        self._title = variant.title
        self._key += key_rows(variant)
        self._questions.append(moodle_question(variant, png, WIDTH))

    def finish(self) -> Callable[[Path], None]:
        """Ends the PDFs. What it returns writes all the files to a folder, or none, and may run on any thread."""
        self.__exit__()
        contents = {name: pdf.file.content() for name, pdf in self._pdfs.items()}

        def write(folder: Path) -> None:
            others = {ANSWERS: key_csv(self._key), MOODLE: moodle_bank(self._title, self._seed, self._questions)}
            replace_together(folder, contents | others)

        return write
