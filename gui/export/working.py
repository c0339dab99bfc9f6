"""The export of the working: a range of steps, or what the page shows, as a PDF, on paper, as text or as LaTeX."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import ClassVar

from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPagedPaintDevice, QPainter
from PySide6.QtPrintSupport import QPrinter

from engine.errors import InputError
from engine.explain.latex import as_latex
from engine.explain.lines import TextLine, as_text
from engine.export.workings import MOST_ROWS, MOST_STEPS, TitledWorking, step_title, step_workings
from engine.pictures.working import OPENING
from gui.drawing.in_memory import PdfInMemory
from gui.drawing.sheet.layout import laying_out, title_strip
from gui.drawing.sheet.pages import Page, Pages, page_image, paper_measure, preview_area, usual_paper
from gui.drawing.sheet.strips import Strip
from gui.export.exporter import Exporter, Steps
from gui.export.headings import changed_settings, subject_of
from gui.export.kinds import WrittenKind
from gui.tab.base import Tab

_USUAL_ROWS = 50
_PREVIEWED_STEPS = 4
_BETWEEN_WORKINGS = 26  # pixels


def _strips(working: TitledWorking) -> Iterator[Strip]:
    """Laid out as they are asked for, so that a long working does not hold up the window."""
    measure = paper_measure()
    yield from (Strip((), _BETWEEN_WORKINGS), title_strip(working.title, measure))
    for strip in filter(None, laying_out([TextLine(OPENING, working.sentence), *working.lines], measure)):
        strip.keeps_next |= strip.place == OPENING and bool(working.lines)
        yield strip


class WorkingKind(WrittenKind):
    title = "Working"
    formats: ClassVar = {".pdf": "PDF", ".txt": "Text", ".tex": "LaTeX"}
    wraps = True

    def __init__(self, exporter: Exporter, tab: Tab) -> None:
        super().__init__(exporter, tab)
        player = self.tab.player
        step, phase = player.position
        self._here = step + bool(phase)  # a phase belongs to the next step
        end = min(max(player.frame.length if player.frame else 0, self._here), 2**31 - 1)
        self.first = self.add_number("From step", 0, end, self._here)
        self.last = self.add_number("To step", 0, end, self._here)
        self.rows = self.add_number("Rows a table", 1, MOST_ROWS, _USUAL_ROWS, " at most")
        self.first.valueChanged.connect(lambda first: self.last.setValue(max(self.last.value(), first)))
        for box in (self.first, self.last, self.rows):
            box.valueChanged.connect(self.changed)

    @property
    def copyable(self) -> bool:  # type: ignore[override]
        return bool(self.format.value != ".pdf")

    @property
    def _count(self) -> int:
        return self.last.value() - self.first.value() + 1

    def _workings(self) -> Steps[Iterator[TitledWorking]]:
        """Each is made when it is asked for, which must be on the worker."""
        frame, tab = (yield from self._frame()), self.tab
        picture, digits, rows = frame.picture, tab.context.view.digits, self.rows.value()
        assert picture is not None
        shown = tab.working.shown if tab.working and tab.context.view.working else None
        is_step = not (tab.canvas.why_place or (shown and not shown.is_of_step))
        for box in (self.first, self.last):
            self.form.setRowVisible(box, is_step)
        notes = [f"The whole working, to {digits} digits."]
        if is_step:
            notes.append(f"Up to {MOST_STEPS} steps go into one file.")
        if self.format.value == ".tex":
            notes.append("It is a whole document, for pdflatex.")
        self.note.setText(" ".join(notes))
        if is_step and (picture.phase or not self.first.value() == self.last.value() == self._here):
            return step_workings(picture.job, self.first.value(), self.last.value(), digits, rows)
        explanation = shown.explanation if shown else tab.step.explanation
        assert explanation is not None
        title = step_title(picture.step.run, picture.step.index)
        if not is_step:
            lead, gap, rest = (shown.heading if shown else tab.step.heading.text()).partition("   ")
            title += f". {lead.capitalize()}{gap}{rest}"
        return (TitledWorking.of(title, explanation, digits, rows) for _ in range(1))

    def _next(self, workings: Iterator[TitledWorking], done: int) -> Steps[TitledWorking | None]:
        def task() -> TitledWorking | None:
            self.exporter.report(done / max(self._count, 1))
            return next(workings, None)

        return self.exporter.work(task, f"Working out {min(done + 1, self._count)} of {self._count}…")

    def _listed(self, most: int = MOST_STEPS) -> Steps[list[TitledWorking]]:
        workings = yield from self._workings()
        found: list[TitledWorking] = []
        while len(found) < most and (working := (yield from self._next(workings, len(found)))):
            found.append(working)
        return found

    @property
    def _source(self) -> str:
        """The learner, the data, and the settings that are not the usual ones."""
        return "  ·  ".join([subject_of(self.tab), *changed_settings(self.tab)])

    def text(self, most: int = MOST_STEPS) -> Steps[str]:
        workings = yield from self._listed(most)
        workings[0] = workings[0]._replace(title=f"{self.tab.context.learner.title}: {workings[0].title}")

        def as_plain_text() -> str:
            return (
                "\n\n\n".join(f"{each.title}\n\n{each.sentence}\n\n{as_text(each.lines)}".strip() for each in workings)
                + "\n"
            )

        write = partial(as_latex, workings) if self.format.value == ".tex" else as_plain_text
        return (yield from self.exporter.work(write, "Writing…"))

    def preview(self) -> Steps[QImage | str]:
        if self.format.value != ".pdf":
            return (yield from self.text(_PREVIEWED_STEPS)) + ("\n…" if self._count > _PREVIEWED_STEPS else "")
        workings, pages = (yield from self._listed(_PREVIEWED_STEPS)), Pages(preview_area(), self._source)
        first = next(pages.add(strip for each in workings for strip in _strips(each)), None) or pages.unfinished
        return page_image(pages, first)

    def save(self, path: Path) -> Steps[None]:
        if self.format.value != ".pdf":
            yield from super().save(path)
            return
        pdf = PdfInMemory(f"{self.tab.context.learner.title}: the working", usual_paper())
        yield from self.print_on(pdf.writer)
        yield from self.exporter.write({path: pdf.file.content()})

    def print_on(self, device: QPagedPaintDevice) -> Steps[None]:
        """One working at a time, so that memory does not grow with their number."""
        workings = yield from self._workings()
        working = yield from self._next(workings, 0)
        pages, painter = Pages(QRectF(0, 0, device.width(), device.height()), self._source), QPainter()
        if not painter.begin(device):
            raise InputError("The printer could not be started.")
        painted = done = 0

        def paint(page: Page) -> None:
            nonlocal painted
            if painted:
                device.newPage()
            painted += 1
            pages.paint(painter, page, painted)

        try:
            while working:
                for page in pages.add(_strips(working)):
                    paint(page)
                    yield
                done += 1
                working = yield from self._next(workings, done)
            paint(pages.unfinished)
        except BaseException:
            if isinstance(device, QPrinter):  # half a job is of no use
                device.abort()
            raise
        finally:
            painter.end()
