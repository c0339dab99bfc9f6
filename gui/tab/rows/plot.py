"""The Rows picture of a learner's tab, with its threshold to drag and its dots to point at and select."""

from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from engine.arrays import Flags, Floats
from engine.data.editing import tidy
from engine.data.row_set import flags_of, mark_of_rows, rows_of_mark
from engine.explain.expression import Mark
from engine.explain.notation import counted
from engine.pictures.rows import TEST, PlacedRows, placed_rows
from engine.pictures.why import Query, why
from engine.playback.frames import Picture
from gui.drawing.diagram import Diagram, Hotspot
from gui.drawing.layer import exporting
from gui.drawing.strokes import around, box, disc, pen, point, segments, write, write_wrapped
from gui.tab.canvas.canvas import Canvas
from gui.tab.rows import labels
from gui.tab.rows.dots import Dots
from gui.widgets.theme import theme, translucent

_GRIP, _LEAST_DRAG = 7, 4  # pixels
_MOST_RINGED = 60  # of the rows that a step or an answer is about


class RowsPlot(Diagram):
    """The hidden `canvas` keeps the slice's view, which the learner's own pages still draw, and asks "Why?"."""

    enough_room = 760, 480

    def __init__(self, canvas: Canvas) -> None:
        super().__init__("Rows", canvas.context.spotlight)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._canvas, self._context = canvas, canvas.context
        self.dots: Dots | None = None  # as they were last drawn
        self._pressed_at: Floats | None = None
        self._range: QRectF | None = None  # while one is dragged out
        self._holds_line = self._has_pointer = False
        for signal in (self._context.changed, canvas.marks_changed):
            signal.connect(self.redraw)

    @property
    def placed(self) -> PlacedRows | None:
        picture = self._canvas.painting.picture
        return picture.answer(placed_rows) if picture else None

    def legend(self) -> list[str]:
        """A few words on what is drawn."""
        placed, selected = self.placed, rows_of_mark(self.spotlight.selected, self._context.dataset)
        if placed is None:
            return []
        dataset = placed.dataset
        parts = [] if selected is None else [f"{counted(int(selected.sum()), 'row')} selected"]
        if len(placed.lanes.drawn) < len(dataset):
            counting = "" if placed.kind == "number" else "; all are counted"
            parts.append(f"a sample of {len(placed.lanes.drawn):,} is drawn{counting}")
        if placed.state == "trial" and dataset.is_test.any():
            return [*parts, "test rows are hidden while you choose"]
        parts.append("filled: training" if placed.kind == "number" else "filled and counted: training")
        if dataset.is_test.any():
            parts.append("hollow: test" if placed.kind == "number" else "hollow and purple: test")
        if placed.kind == "number":
            parts.append("a perfect model lies on the line")
        return parts

    # Drawing

    def draw(self, painter: QPainter, area: QRectF) -> None:
        placed, picture, colours = self.placed, self._canvas.painting.picture, theme()
        if placed is None or picture is None:
            self.dots = None
            sentence = self._context.player.refusal or "Placing the rows…"
            write_wrapped(painter, area.adjusted(30, 0, -30, 0), sentence, colours.muted, 13)
            return
        dots = labels.lay_out(placed, area)
        if not exporting():
            self.dots = dots
        dots.draw_ground(painter)
        labels.draw_axes(painter, dots)
        box(painter, dots.area.toRect().toRectF().translated(0.5, 0.5), None, pen(colours.border), 0)
        labels.draw_lane_names(painter, dots)
        dots.draw(painter, self._singled_out(placed, picture))
        dots.draw_line(painter)
        self._draw_counts(painter, dots)
        self._draw_key(painter, placed, area)
        if self._context.player.behind:
            painter.fillRect(dots.area, translucent(colours.card, 0.55))
        else:
            self._draw_marks(painter, dots, picture)
        if placed.has_threshold and not exporting():
            grip = QPointF(round(float(dots.x_of(placed.line))), dots.area.bottom())
            edge = colours.ink if placed.state == "usual" else colours.positive
            disc(painter, grip, _GRIP, colours.card, pen(edge, 1.8))
            self.hotspots.append(Hotspot(around(grip.x(), grip.y(), 22, 22), tip="Drag to try another threshold."))
        if self._range:
            box(painter, self._range, translucent(colours.glow, 0.25), pen(colours.glow, 1.5), 0)
        pointed = self.spotlight.pointed_index("row")
        if self._has_pointer and pointed is not None and len(placed.dataset) > pointed:
            labels.draw_row_card(painter, dots, pointed, area)

    def _singled_out(self, placed: PlacedRows, picture: Picture) -> Flags | None:
        mark = self.spotlight.pointed
        if mark and mark.kind == "count" and isinstance(mark.key, tuple) and mark.key[1] < len(placed.lanes.classes):
            return placed.in_cell(*mark.key)
        if mark and mark.kind == "colour" and placed.colouring:
            return placed.colouring.groups == mark.key
        rows = self._canvas.singled_out(picture)
        return None if rows is None else flags_of(rows, placed.dataset)

    def _draw_counts(self, painter: QPainter, dots: Dots) -> None:
        placed = dots.placed
        for rect, side, lane, wrong in labels.draw_counts(painter, dots):
            rows = counted(int(placed.counts[side, lane, int(wrong)]), "test row" if side == TEST else "training row")
            name = (placed.dataset.classes or ())[placed.lanes.classes[lane]]
            tip = f"Of class {name}, the model gets {rows} {'wrong' if wrong else 'right'}. Click to select them."
            select = partial(self._select_cell, side, lane, wrong)
            self.hotspots.append(Hotspot(rect, Mark("count", (side, lane, wrong)), select, tip))

    def _draw_key(self, painter: QPainter, placed: PlacedRows, room: QRectF) -> None:
        colouring = placed.colouring
        if colouring is None:
            return
        for rect, group in labels.key_entries(colouring, room.width()):
            labels.draw_key_entry(painter, rect, colouring, group)
            if group is not None:
                select = partial(self._select_group, group)
                self.hotspots.append(Hotspot(rect, Mark("colour", group), select, "Click to select these rows."))

    def _draw_marks(self, painter: QPainter, dots: Dots, picture: Picture) -> None:
        """The rows that the step or "Why?" is about, and those that are lit."""
        asked = self._canvas.why_place
        answer = picture.answer(why) if asked else None
        rows = (answer.explanation if answer else picture.explanation).marked("row")
        if len(rows) <= (1 if self._context.player.unit == "epoch" and not answer else _MOST_RINGED):
            dots.ring(painter, rows, glows=len(rows) == 1)
        own_row = [asked.row] if isinstance(asked, Query) and asked.row is not None else []
        dots.ring(painter, [*self.spotlight.lit("row"), *own_row], glows=True)
        if answer and not own_row and dots.placed.kind != "margin":
            self._draw_example(painter, dots, answer.output, asked.name if isinstance(asked, Query) else "asked")

    def _draw_example(self, painter: QPainter, dots: Dots, value: float, name: str) -> None:
        """An example with no true class or target has a line, and no dot."""
        area = dots.area
        if dots.placed.kind == "number":
            y = float(dots.y_of(value))
            ends, chip = np.array([[area.left(), y], [area.right(), y]]), around(area.left() + 50, y, 88)
        else:
            x = float(dots.x_of(value))
            ends = np.array([[x, area.top()], [x, area.bottom()]])
            chip = around(min(max(x, area.left() + 46), area.right() - 46), area.bottom() - 20, 88)
        if np.isfinite(ends).all():
            segments(painter, ends[:1], ends[1:], pen(theme().ink, 1.2, dashed=True))
            box(painter, chip, theme().result, pen(theme().glow))
            write(painter, chip, name, size=11)

    # The pointer

    def _select_cell(self, side: int, lane: int, wrong: bool) -> None:
        if self.dots:
            self._select(self.dots.placed.in_cell(side, lane, wrong))

    def _select_group(self, group: int) -> None:
        if self.dots and self.dots.placed.colouring:
            self._select(self.dots.placed.colouring.groups == group)

    def _select(self, rows: Flags) -> None:
        self._context.change_view(selected=mark_of_rows(rows), why=None)

    def _on_line(self, place: Floats) -> bool:
        dots = self.dots
        if dots is None or not dots.placed.has_threshold:
            return False
        near = abs(place[0] - dots.x_of(dots.placed.line)) <= _GRIP + 3
        return bool(near and dots.area.top() <= place[1] <= dots.area.bottom() + _GRIP + 3)

    def _row_at(self, place: Floats) -> int | None:
        return self.dots.row_at(place) if self.dots and self.dots.area.contains(point(place)) else None

    def stops(self) -> list[QRectF]:
        pixels = (self.dots.pixels[self.dots.visible] * self.magnification).tolist() if self.dots else []
        return [*super().stops(), *(around(x, y, 2, 2) for x, y in pixels)]

    def hovered(self, pixel: Floats | None) -> None:
        self._has_pointer = pixel is not None
        row = None if pixel is None else self._row_at(pixel / self.magnification)
        if row is not None:
            self.spotlight.point_at(Mark("row", row))
            self.setToolTip("")
            self.viewport().setCursor(Qt.CursorShape.WhatsThisCursor)
            return
        super().hovered(pixel)
        if pixel is not None and self._on_line(pixel / self.magnification):
            self.viewport().setCursor(Qt.CursorShape.SplitHCursor)

    def keeps_double_click(self, pixel: Floats) -> bool:
        place = pixel / self.magnification
        return self._row_at(place) is not None or self._on_line(place) or super().keeps_double_click(pixel)

    def pressed(self, pixel: Floats, button: Qt.MouseButton) -> None:
        if button == Qt.MouseButton.LeftButton:
            self._pressed_at = pixel / self.magnification
            self._holds_line = self._on_line(self._pressed_at)

    def dragged(self, pixel: Floats) -> None:
        start, place, dots = self._pressed_at, pixel / self.magnification, self.dots
        if start is None or dots is None:
            return
        if self._holds_line:
            low, high = dots.placed.span
            value = tidy(np.array(dots.value_at(place[0])), (high - low) / dots.area.width())
            self.spotlight.point_at(None)
            self._context.try_threshold(float(value))
        elif self._range or np.abs(place - start).max() > _LEAST_DRAG:
            self._range = dots.range_between(start, place)
            self.spotlight.point_at(None)
            self.redraw()

    def released(self) -> None:
        start, covered, self._pressed_at, self._range = self._pressed_at, self._range, None, None
        if start is None or self.dots is None:
            return
        moved_line = self._holds_line and self._context.view.threshold is not None
        row, spot = self._row_at(start), self.hotspot_at(start * self.magnification)
        if covered is not None:
            self._select(self.dots.rows_in(covered))
            self.redraw()
        elif moved_line:
            return
        elif row is not None:
            self._canvas.ask_about_row(row)
        elif spot and spot.action:
            spot.action()
        elif not self._holds_line:
            self._context.change_view(selected=None, why=None)
