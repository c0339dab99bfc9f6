"""How one cell of the grid is painted."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetrics, QImage, QPainter, QPixmap

from engine.arrays import Floats, Ints
from engine.comparison.comparison import PinState
from engine.comparison.disagreement import Disagreement
from engine.comparison.pinned_run import CellPicture
from engine.comparison.pinning import brief
from engine.data.dataset import Dataset
from engine.data.row_set import flags_of
from gui.drawing.layer import exporting
from gui.drawing.markers import CIRCLE, draw_rings, marker_radius, stamp
from gui.drawing.mistakes import draw_mistakes, ring_piled_mistakes
from gui.drawing.strokes import (
    LEFT,
    RIGHT,
    box,
    disc,
    pen,
    point,
    polygon,
    polyline,
    segments,
    shaded_image,
    smooth_painter,
    surface_image,
    text_width,
    write,
    write_wrapped,
)
from gui.tab.canvas.data_canvas import DataCanvas
from gui.tab.canvas.painting import drawn_rows
from gui.tab.rows.dots import Dots
from gui.tab.rows.labels import draw_mistake_counts
from gui.widgets.theme import Theme, font, theme, translucent

HEADER, FOOTER, BUTTON = 21, 17, 17  # pixels
DISAGREEMENT = -1  # in place of a pin's place, for the last cell


@dataclass(frozen=True)
class Cell:
    rect: QRectF

    @property
    def plot(self) -> QRectF:
        return self.rect.adjusted(0, HEADER, 0, -FOOTER)

    @property
    def header(self) -> QRectF:
        return QRectF(self.rect.left(), self.rect.top(), self.rect.width(), HEADER)

    @property
    def footer(self) -> QRectF:
        return QRectF(self.rect.left(), self.rect.bottom() - FOOTER, self.rect.width(), FOOTER)

    @property
    def unpin(self) -> QRectF:
        return self.header.adjusted(self.rect.width() - BUTTON, 0, 0, 0)

    @property
    def open(self) -> QRectF:
        return self.unpin.translated(-BUTTON, 0)


def progress_text(state: PinState) -> str:
    result, picture = state.result, state.picture
    if not (result and picture):
        return ""
    if picture.step == result.length and result.status == "diverged":
        return "diverged"
    done, last = (-(-steps // result.steps_per_unit) for steps in (picture.step, result.length))
    return f"{result.unit} {done:,}/{last:,}"


class CellPainter:
    """Paints in the canvas's pixels, which every cell's plot shares."""

    def __init__(self, canvas: DataCanvas) -> None:
        self._canvas = canvas
        self._dots: dict[int, Dots] = {}  # by cell
        self._points: tuple[object, QPixmap] = None, QPixmap()
        self._images: dict[int, tuple[Ints, QImage, Theme]] = {}  # by cell

    @property
    def radius(self) -> float:
        area = self._canvas.area
        return round(marker_radius(len(self._canvas.context.dataset)) * min(0.25 + area.height() / 650, 1.0), 1)

    def dots(self, place: int, picture: CellPicture | None) -> Dots | None:
        """Where the rows are in a cell that shows Rows."""
        if picture is None or picture.rows is None:
            return None
        known, area = self._dots.get(place), self._canvas.area
        if known is None or known.placed is not picture.rows or known.area != area:
            self._dots[place] = Dots(picture.rows, area)
        return self._dots[place]

    def _rows(self, painter: QPainter, dots: Dots, singled_out: Ints | None) -> None:
        dots.draw_ground(painter)
        dots.draw(painter, None if singled_out is None else flags_of(singled_out, dots.placed.dataset))
        dots.draw_line(painter)
        dots.ring(painter, self._canvas.context.spotlight.lit("row"), glows=True)

    def points(self, painter: QPainter, faint: bool = False) -> None:
        if self._canvas.context.dataset.projection.rows:
            return  # only a model can place them
        painter.setOpacity(0.6 if faint else 1.0)
        if exporting():
            self._canvas.painting.draw_data(painter, self.radius)
        else:
            painter.drawPixmap(0, 0, self._point_picture(painter.device().devicePixelRatioF()))
        painter.setOpacity(1.0)

    def _point_picture(self, density: float) -> QPixmap:
        """Drawn once for all cells."""
        canvas = self._canvas
        key = canvas.context.dataset, canvas.shown, canvas.area, canvas.shows_truth, density, theme()
        if key != self._points[0]:
            pixmap = QPixmap((canvas.area.size() * density).toSize())
            pixmap.setDevicePixelRatio(density)
            pixmap.fill(Qt.GlobalColor.transparent)
            with smooth_painter(pixmap) as painter:
                canvas.painting.draw_data(painter, self.radius)
            self._points = key, pixmap
        return self._points[1]

    def model(self, painter: QPainter, place: int, picture: CellPicture, colour: str) -> None:
        surface, colours = picture.surface, theme()
        if dots := self.dots(place, picture):
            self._rows(painter, dots, self._canvas.selected_rows)
            draw_mistake_counts(painter, dots)
            return
        if surface.shades is None:
            self.points(painter)
            self._line(painter, picture, colour, 2.0)
            return
        kept = self._images.get(place)
        if kept is None or kept[0] is not surface.shades or kept[2] != colours:
            self._images[place] = surface.shades, surface_image(surface), colours
        painter.drawImage(self._canvas.to_rect(surface.viewport), self._images[place][1])
        wrong = picture.assessment.wrong_rows if self._canvas.rings_mistakes else np.arange(0)
        mistakes = self._pixels(picture.dataset, wrong)
        draw_mistakes(painter, mistakes, self.radius)
        polyline(painter, self._canvas.to_pixels(surface.line), pen(translucent(colours.ink, 0.45)))
        self.points(painter)
        ring_piled_mistakes(painter, mistakes, self.radius, self._canvas.painting.piles)

    def _pixels(self, dataset: Dataset, rows: Ints) -> Floats:
        """The pixels of those rows that are drawn."""
        return self._canvas.to_pixels(dataset.coordinates[rows[np.isin(rows, drawn_rows(dataset))]])

    def _ring(self, painter: QPainter, dataset: Dataset, rows: Ints, colour: str) -> None:
        pixels = self._pixels(dataset, rows)
        draw_rings(painter, pixels, self.radius + 2, colour, 0.8, self._canvas.painting.piles)

    def _line(self, painter: QPainter, picture: CellPicture, colour: str, width: float) -> None:
        polyline(painter, self._canvas.to_pixels(picture.surface.line), pen(colour, width))

    def disagreement(self, painter: QPainter, found: Disagreement, colours: list[str]) -> None:
        canvas, first = self._canvas, found.pictures[0]
        if dots := self.dots(DISAGREEMENT, first):
            self._rows_apart(painter, dots, found, colours)
            return
        if found.shades is not None:
            painter.drawImage(canvas.to_rect(first.view.viewport), shaded_image(found.shades, (theme().test,), 0.3))
        else:
            ours, theirs = (canvas.to_pixels(picture.surface.line[::3]) for picture in found.pictures)
            outline = np.clip(np.nan_to_num(np.vstack([ours, theirs[::-1]])), -2000, 4000)
            polygon(painter, outline, translucent(theme().test, 0.25))
        self.points(painter, faint=True)
        for picture, colour in zip(found.pictures, colours, strict=False):
            self._line(painter, picture, colour, 1.0 if first.view.cells < 100 and found.shades is not None else 1.5)
        self._ring(painter, first.dataset, found.rows, theme().ink)

    def _rows_apart(self, painter: QPainter, dots: Dots, found: Disagreement, colours: list[str]) -> None:
        """The first model's dots, where the two differ in class. For numbers, both models' dots in their colours."""
        other = found.pictures[1].rows
        if dots.placed.kind != "number" or other is None:
            self._rows(painter, dots, found.rows)
            return
        ends = dots.pixels, Dots(other, dots.area).pixels
        segments(painter, *ends, pen(translucent(theme().test, 0.35)))
        for pixels, colour in zip(ends, colours, strict=False):
            stamp(painter, pixels, CIRCLE, dots.radius * 0.7, colour, colour, 0)

    def marks(self, painter: QPainter, answer: str | None) -> None:
        """The pointer and the "Why?" place, in every cell at once."""
        canvas, colours, dataset = self._canvas, theme(), self._canvas.context.dataset
        lit = canvas.painting.pixels_of(dataset, canvas.context.spotlight.lit("row"))
        if not dataset.projection.rows:
            draw_rings(painter, lit, self.radius + 3, colours.ink, 1.5)
        if canvas.why_place and not dataset.projection.rows:
            pixel = np.clip(canvas.to_pixels(np.array(canvas.why_place)), -100, 20_000)
            disc(painter, point(pixel), 5, translucent(colours.card, 0.6), pen(colours.ink, 2))
        if answer and canvas.why_place:
            width = min(text_width(answer, bold=True) + 14, canvas.area.width() - 8)
            box(painter, QRectF(4, 4, width, 20), colours.result, pen(colours.glow))
            write(painter, QRectF(4, 4, width, 20), answer, bold=True)


def write_message(painter: QPainter, rect: QRectF, sentence: str) -> None:
    size = 12 if len(sentence) < rect.width() * rect.height() / 170 else 10
    write_wrapped(painter, rect.adjusted(10, 2, -10, -2), sentence, theme().muted, size)


def draw_header(painter: QPainter, cell: Cell, title: str, colour: str) -> None:
    header = cell.header
    disc(painter, QPointF(header.left() + 5, header.center().y()), 4.5, colour)
    room = header.adjusted(14, 0, -2 * BUTTON, 0)
    if text_width(title, bold=True) > room.width():
        title = QFontMetrics(font(12, True)).elidedText(brief(title), Qt.TextElideMode.ElideMiddle, int(room.width()))
    write(painter, room, title, align=LEFT, bold=True)
    if exporting():
        return
    cross: Floats = np.array([[-3.5, -3.5, 3.5, 3.5], [-3.5, 3.5, 3.5, -3.5]])
    arrow: Floats = np.array([[-3.5, 3.5, 3.5, -3.5], [-2, -3.5, 4, -3.5], [3.5, 2, 3.5, -4]])
    for lines, rect in ((cross, cell.unpin), (arrow, cell.open)):
        centre = np.array([rect.center().x(), rect.center().y()])
        segments(painter, lines[:, :2] + centre, lines[:, 2:] + centre, pen(theme().muted, 1.2))


def draw_footer(painter: QPainter, cell: Cell, left: str, right: str = "") -> None:
    write(painter, cell.footer, right, None, 11, RIGHT)
    room = cell.footer.adjusted(0, 0, -text_width(right, 11) - 4, 0)
    if text_width(left, 11) > room.width():
        left = left.partition("/")[0]  # better the place without the length than a number cut in two
    write(painter, room, left, theme().warning if left == "diverged" else theme().muted, 11, LEFT)
