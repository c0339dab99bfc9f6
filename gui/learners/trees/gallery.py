"""An ensemble's members as thumbnails, any of which opens as a diagram."""

import math
from functools import partial

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter, QResizeEvent
from PySide6.QtWidgets import QStackedLayout, QWidget

from engine.arrays import Floats
from engine.learners.trees.ensemble.explain import member_mark
from engine.learners.trees.ensemble.pictures import TreeGallery, close_up, gallery
from engine.playback.frames import Picture, Probe
from gui.drawing.diagram import Diagram
from gui.drawing.markers import CIRCLE, stamp
from gui.drawing.strokes import box, pen, polyline, shaded_image, signed_image, write
from gui.learners.trees.diagram import TreeDiagram
from gui.tab.canvas.canvas import Canvas
from gui.tab.view import Page
from gui.widgets.basics import Caption, button, column, holder, icon_button, row
from gui.widgets.spotlight import Spotlight
from gui.widgets.theme import Theme, class_colour, theme

# In pixels, from one thumbnail to the next.
_SMALLEST, _LARGEST, _NUMBERED, _GAP = 36, 240, 64, 4
_RAIL = 10


def lit_member(spotlight: Spotlight) -> int | None:
    """The position of the tree that is pointed at, or else of the one that is open."""
    return next(iter(spotlight.lit_indices("member")), None)


class Thumbnails(Diagram):
    def __init__(self, canvas: Canvas) -> None:
        super().__init__("The trees", canvas.context.spotlight)
        self._canvas, self._player = canvas, canvas.context.player
        self._picture: Picture | None = None
        self._image: tuple[TreeGallery, QImage, Theme] | None = None
        self._top_row = 0.0

    @property
    def _total(self) -> int:
        """How many trees the run has, or may have."""
        return max(self._player.frame.length if self._player.frame else 1, 1)

    def _grid(self) -> tuple[int, int, int]:
        """The largest pitch at which all trees fit, or else the smallest, with its columns and rows."""
        for pitch in range(_LARGEST, _SMALLEST - 1, -1):
            columns, rows = max((self.room[0] - _RAIL) // pitch, 1), max((self.room[1] - _GAP) // pitch, 1)
            if columns * rows >= self._total:
                break
        # A round's trees stand in one row, so that each column serves one class.
        per_round = self._picture.step.run.steps_per_epoch if self._picture else 1
        if columns * rows < self._total and columns >= per_round > 1:
            columns -= columns % per_round
            pitch = (self.room[0] - _RAIL) // columns
            rows = max((self.room[1] - _GAP) // pitch, 1)
        return pitch, columns, rows

    def _scroll_to(self, top_row: float) -> None:
        _, columns, rows = self._grid()
        self._top_row = float(np.clip(top_row, 0, max(math.ceil(self._total / columns) - rows, 0)))

    def probe(self) -> Probe:
        pitch, columns, rows = self._grid()
        cells = min(max(pitch - _GAP, 2) // 2 * 2, 64 if pitch <= 120 else 128)
        return Probe(gallery, (self._canvas.shown, int(self._top_row) * columns, columns * rows, cells))

    def show_picture(self, picture: Picture | None) -> None:
        before, self._picture = self._picture, picture
        _, columns, rows = self._grid()
        if picture and (before is None or before.step.index != picture.step.index):
            newest = max(picture.step.index - 1, 0) // columns
            # It turns a page at a time, as rows that crept upwards would be hard to follow.
            if not 0 <= newest - int(self._top_row) < rows:
                self._top_row = newest - newest % rows
        self._scroll_to(self._top_row)
        self.redraw()

    def scrolled(self, pixel: Floats, notches: float) -> None:
        self._scroll_to(self._top_row - 2 * notches)
        self._player.refresh()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event is not None:  # pyqtgraph calls this while the widget is being built
            self._player.refresh(moving=True)

    def cell(self, place: int) -> QRectF:
        """Where the first, second, … thumbnail in view is."""
        pitch, columns, _ = self._grid()
        return QRectF(place % columns * pitch + _GAP, place // columns * pitch + _GAP, pitch - _GAP, pitch - _GAP)

    def draw(self, painter: QPainter, area: QRectF) -> None:
        picture, colours = self._picture, theme()
        found = picture.answer(gallery) if picture else None
        if picture is None or found is None:
            return
        pitch, columns, rows = self._grid()
        origin, count = self.cell(0), len(found.pictures)
        cells = [
            origin.translated(place % columns * pitch, place // columns * pitch)
            for place in range(min(columns * rows, self._total - found.first))
        ]
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)
        for place, rect in enumerate(cells):
            mark = member_mark(position := found.first + place)
            if self.spotlight.lights(mark):
                painter.fillRect(rect.adjusted(-4, -4, 4, 4), colours.glow)
            if place >= count:
                painter.fillRect(rect, colours.window)
                continue
            self._draw_thumbnail(painter, rect, found, place)
            if position == picture.step.index - 1:
                box(painter, rect, None, pen(colours.ink, 2), 0)
            if pitch >= _NUMBERED:
                write(painter, QRectF(rect.left(), rect.top(), 24, 16), f"{position + 1}", size=11)
            reach = rect.adjusted(-_GAP / 2, -_GAP / 2, _GAP / 2, _GAP / 2)  # no gaps, or the canvas would flicker
            self.hotspots.append(self.selecting(reach, mark, f"Open tree {position + 1}"))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if count and cells:
            self._draw_across(painter, cells[:count], found)
        if columns * rows < self._total:
            shares = np.array([found.first, len(cells)]) / self._total * (area.height() - 2 * _GAP)
            box(painter, QRectF(area.right() - 5, _GAP + shares[0], 4, shares[1]), colours.faint, radius=2)

    def _draw_thumbnail(self, painter: QPainter, rect: QRectF, found: TreeGallery, place: int) -> None:
        if found.shows_curves:
            painter.fillRect(rect, theme().chosen)
        else:
            count, side, _ = found.pictures.shape
            if self._image is None or self._image[0] is not found or self._image[2] != theme():
                strip = found.pictures.reshape(-1, side)
                self._image = (
                    found,
                    signed_image(strip, 0.7) if found.signed else shaded_image(strip, theme().classes, 0.5),
                    theme(),
                )
            painter.drawImage(rect, self._image[1], QRectF(0, (count - 1 - place) * side, side, side))
        bar = QRectF(rect.left(), rect.bottom() - 3, rect.width(), 3)
        if found.bar_lengths is not None:
            painter.fillRect(bar.adjusted(0, 0, (found.bar_lengths[place] - 1) * bar.width(), 0), theme().ink)
        if found.class_ids is not None:
            painter.fillRect(bar, class_colour(found.class_ids[place]))

    def _draw_across(self, painter: QPainter, cells: list[QRectF], found: TreeGallery) -> None:
        """What is quicker to draw on all thumbnails at once: their curves, and the place of "Why?"."""
        corners, side = np.array([rect.bottomLeft().toTuple() for rect in cells]), cells[0].width()
        if found.shows_curves:
            heights = np.pad(found.pictures[: len(cells)], ((0, 0), (0, 1)), constant_values=np.nan)
            xs = corners[:, :1] + (np.arange(heights.shape[1]) + 0.5) * side / (heights.shape[1] - 1)
            places = np.column_stack([xs.ravel(), (corners[:, 1:] - heights * side).ravel()])
            polyline(painter, places, pen(theme().positive))
        elif self._canvas.why_place and found.viewport.holds(place := np.array(self._canvas.why_place)):
            shares = (place - found.viewport[::2]) / found.viewport.size
            stamp(painter, corners + shares * (side, -side), CIRCLE, 2.5, None, theme().ink, 1.2)


class TreesPage(QWidget, Page):
    id = "trees"
    title = "Trees"

    def __init__(self, canvas: Canvas) -> None:
        super().__init__()
        self._spotlight = canvas.context.spotlight
        self.thumbnails, self.diagram = Thumbnails(canvas), TreeDiagram(self._spotlight, selects=False)
        self.summary = Caption()
        self.earlier = icon_button("back", "The tree before", partial(self._turn, -1), 14)
        self.later = icon_button("forward", "The next tree", partial(self._turn, 1), 14)
        back = button("All trees", partial(self._spotlight.select, None), "Back to the gallery (Esc).")
        top = row(back, self.earlier, self.later, self.summary, spacing=4, grow=self.summary)
        self._stack = QStackedLayout(self)
        self._stack.addWidget(self.thumbnails)
        self._stack.addWidget(holder(column(top, self.diagram, spacing=2, grow=self.diagram)))

    @property
    def opened(self) -> int | None:
        member, count = self._spotlight.selected_index("member"), self.picture.step.index if self.picture else 0
        return member if member is not None and member < count else None

    def _turn(self, by: int) -> None:
        if self.opened is not None and self.opened + by >= 0:
            self._spotlight.select(member_mark(self.opened + by))

    def probes(self) -> list[Probe]:
        return [self.thumbnails.probe()] if self.opened is None else []

    def show_picture(self, picture: Picture | None) -> None:
        member, opened = picture.answer(close_up) if picture else None, self.opened
        if picture is None or opened is None:
            self.hint = "Point at a tree to see it on the canvas; click to open it."
            self._stack.setCurrentIndex(0)
            self.diagram.fit()
            self.thumbnails.show_picture(picture)
        elif member and member.position == opened:
            self.hint = "Point at a node to see its region. Scroll or drag to see more."
            self._stack.setCurrentIndex(1)
            self.summary.setText(member.summary)
            self.earlier.setEnabled(opened > 0)
            self.later.setEnabled(opened + 1 < picture.step.index)
            self.diagram.show_tree(member.picture, [])
