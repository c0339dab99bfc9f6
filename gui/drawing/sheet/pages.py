"""Breaks strips into pages, and paints them on a PDF, a printer or an image."""

from collections.abc import Iterable, Iterator

from PySide6.QtCore import QLocale, QMarginsF, QRectF, Qt
from PySide6.QtGui import QImage, QPageLayout, QPageSize, QPainter

from gui.drawing.boxes import paint, paragraph, words
from gui.drawing.sheet.strips import PADDING, Measure, Strip
from gui.widgets.theme import LIGHT

_WIDTH = 780  # of the lines, in the strips' pixels; on A4 this makes the mathematics 11 points
_FOOTER, _FOOTER_SIZE = 34, 11
_MARGINS = QMarginsF(18, 16, 18, 14)  # millimetres
_PREVIEW_RESOLUTION = 140  # dots an inch
Page = list[Strip]


def usual_paper() -> QPageLayout:
    """Letter where the system measures in US units, and else A4."""
    american = QLocale.system().measurementSystem() == QLocale.MeasurementSystem.ImperialUSSystem
    size = QPageSize(QPageSize.PageSizeId.Letter if american else QPageSize.PageSizeId.A4)
    return QPageLayout(size, QPageLayout.Orientation.Portrait, _MARGINS, QPageLayout.Unit.Millimeter)


def paper_measure() -> Measure:
    return Measure(_WIDTH, on_paper=True)


class Pages:
    """Fills pages whose printable part is `area`, in the pixels of whatever is painted on."""

    def __init__(self, area: QRectF, footer: str) -> None:
        self._area, self._footer = area, footer
        self._scale = area.width() / (_WIDTH + 2 * PADDING)
        self._room = area.height() / self._scale - _FOOTER
        self.unfinished: Page = []

    @property
    def room_left(self) -> float:
        return self._room - sum(each.height for each in self.unfinished)

    def finish(self) -> Page:
        """The unfinished page. What is added next begins a new one."""
        page, self.unfinished = self.unfinished, []
        return page

    def add(self, strips: Iterable[Strip]) -> Iterator[Page]:
        """The pages that these strips fill. A heading goes with what follows it, and a table's titles are repeated."""
        for strip in strips:
            page = self.unfinished
            if page and strip.height > self.room_left:
                end = len(page)
                while end and page[end - 1].keeps_next:
                    end -= 1
                end = end or len(page)
                self.unfinished = page[end:] or ([strip.titles] if strip.titles else [])
                yield page[:end]
            if self.unfinished or strip.inks:  # a page does not begin with a gap
                self.unfinished.append(strip)

    def paint(self, painter: QPainter, page: Page, number: int) -> None:
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(self._area.topLeft())
        painter.scale(self._scale, self._scale)
        painter.translate(PADDING, 0)
        top = 0.0
        for strip in page:
            strip.paint(painter, top, LIGHT)
            top += strip.height
        baseline, count = self._room + _FOOTER / 2, words(f"Page {number:,}", _FOOTER_SIZE)
        paint(painter, paragraph(self._footer, _FOOTER_SIZE, _WIDTH - 80), 0, baseline, LIGHT, tone="muted")
        paint(painter, count, _WIDTH - count.width, baseline, LIGHT, tone="muted")
        painter.restore()


def preview_area() -> QRectF:
    return QRectF(usual_paper().paintRectPixels(_PREVIEW_RESOLUTION))


def page_image(pages: Pages, first: Page) -> QImage:
    """A picture of the first of some pages that fill `preview_area`."""
    size = usual_paper().fullRectPixels(_PREVIEW_RESOLUTION).size()
    image = QImage(size, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(Qt.GlobalColor.white)
    with QPainter(image) as painter:
        pages.paint(painter, first, 1)
    return image
