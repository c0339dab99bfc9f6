"""The dots of the Rows picture and the ground under them, in any rectangle. Compare's cells use them too."""

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from engine.arrays import Flags, Floats, Ints
from engine.pictures.colouring import REST, Colouring
from engine.pictures.rows import PlacedRows
from gui.drawing.hit_testing import nearest
from gui.drawing.markers import Marker, draw_lit_rings, draw_rings, marker_radius, point_marker, stamp_mixed
from gui.drawing.strokes import pen, segments, tint
from gui.tab.canvas.tools import POINTING_REACH
from gui.widgets.theme import class_colour, theme

# Apart from the first classes' colours, which the ground keeps.
_LABEL_COLOURS = ("#d6457f", "#17a398", "#8a63f0", "#7aa61f", "#b5651d", "#e2483d", "#5d78c9")
_RISING_COLOURS = ("#f2b134", "#ec8444", "#de5a5e", "#bf3f7c", "#953c9b", "#6a46b8", "#4453c4")
_GROUND, _FADED = 0.09, 0.22  # strengths of colour
_WIDEST_TIE = 0.04  # of the axis, to either side
_LOOSENESS = 0.8  # half the height of a crowd, in dots for each dot that shares its place along the lane


def group_colour(colouring: Colouring, group: int) -> str:
    if group == REST:
        return theme().faint
    if not colouring.ordered:
        return _LABEL_COLOURS[group]
    last = len(colouring.titles.keys() - {REST}) - 1
    return _RISING_COLOURS[round(group * (len(_RISING_COLOURS) - 1) / last)]


class Dots:
    """Where each row of `placed` is in `area`. The top `headroom` pixels of each lane are left for its counts."""

    def __init__(self, placed: PlacedRows, area: QRectF, headroom: float = 0.0) -> None:
        self.placed, self.area, self._headroom = placed, area, headroom
        lanes = placed.lanes
        self.lane_height = area.height() / max(len(lanes.classes), 1)
        scale = min(0.45 + min(area.height(), area.width()) / 700, 1.0)
        fitting = max(self.lane_height / 7, 1.6)
        self.radius = round(min(max(marker_radius(2 * len(lanes.drawn)), 3.0) * scale, 6.0, fitting) * 5) / 5
        self._inset = self.radius + 3  # so that dots at the ends are whole
        self.pixels = self._places(lanes.drawn)
        if placed.kind != "number":
            heights = self._half_heights()
            self.pixels[:, 1] += lanes.tracks * heights
            self.pixels[:, 0] = self._spread_ties(heights)

    def x_of(self, values: Floats | float) -> Floats:
        """A value beyond the axis lies at its end."""
        return self.area.left() + self._inset + self._shares(values) * (self.area.width() - 2 * self._inset)

    def y_of(self, values: Floats | float) -> Floats:
        """For a regression."""
        return self.area.bottom() - self._inset - self._shares(values) * (self.area.height() - 2 * self._inset)

    def _shares(self, values: Floats | float) -> Floats:
        low, high = self.placed.span
        with np.errstate(all="ignore"):
            return np.clip((np.asarray(values) - low) / (high - low), 0, 1)

    def value_at(self, x: float) -> float:
        ends = self.area.left() + self._inset, self.area.right() - self._inset
        return float(np.interp(x, ends, self.placed.span))

    def lane(self, number: int) -> QRectF:
        top = self.area.top() + number * self.lane_height
        return QRectF(self.area.left(), top, self.area.width(), self.lane_height)

    def _places(self, rows: Ints) -> Floats:
        """In the middle of their lanes."""
        placed = self.placed
        if placed.kind == "number":
            return np.column_stack([self.x_of(placed.dataset.target[rows]), self.y_of(placed.values[rows])])
        middles = self.area.top() + (placed.lanes.lane_of[rows] + 0.5) * self.lane_height + self._headroom / 2
        return np.column_stack([self.x_of(placed.values[rows]), middles])

    def _half_heights(self) -> Floats:
        """A crowd is as tall as its dots need. Where the lane is too low for that, its shape is kept in proportion."""
        lanes, crowding = self.placed.lanes, self.placed.crowding
        lane_of, most = lanes.lane_of[lanes.drawn], max((self.lane_height - self._headroom) / 2 - self._inset, 0.0)
        peaks, sizes = np.zeros(len(lanes.classes)), np.bincount(lane_of)
        np.maximum.at(peaks, lane_of, crowding)
        needed = _LOOSENESS * crowding / self.area.width() * (2 * self.radius) ** 2 + self.radius
        crowded = np.minimum(needed, most * np.sqrt(crowding / peaks[lane_of]))
        apart = sizes[lane_of] * (self.radius + 1)  # a few rows each get a level of their own
        return np.where(apart <= 1.5 * most, np.minimum(apart, most), crowded)

    def _spread_ties(self, half_heights: Floats) -> Floats:
        """Many dots of one value make a narrow block, not a line. It stays on its own side of the threshold."""
        placed, area, x = self.placed, self.area, self.pixels[:, 0]
        drawn, line = placed.lanes.drawn, float(self.x_of(placed.line))
        needed = placed.ties * self.radius**2 / np.maximum(half_heights, 1) - self.radius
        half = np.clip(np.where(placed.ties > 1, needed, 0), 0, _WIDEST_TIE * area.width())
        is_right = placed.wrong[drawn] == (placed.has_threshold & (placed.lanes.lane_of[drawn] == 1))
        low = np.maximum(x - half, np.where(is_right, np.minimum(line + 1, x), area.left() + self._inset))
        high = np.minimum(x + half, np.where(is_right, area.right() - self._inset, np.maximum(line - 1, x)))
        return low + (high - low) * (drawn * 2**0.5 % 1)

    def pixels_of(self, rows: object) -> Floats:
        """Also for rows that are not in the sample."""
        wanted, drawn = np.asarray(rows, dtype=int), self.placed.lanes.drawn
        wanted = wanted[wanted < len(self.placed.dataset)]
        return np.vstack([self.pixels[np.isin(drawn, wanted)], self._places(np.setdiff1d(wanted, drawn))])

    @property
    def visible(self) -> Flags:
        """For each drawn row. A threshold is chosen without a look at the test rows."""
        hidden = self.placed.dataset.is_test[self.placed.lanes.drawn] & (self.placed.state == "trial")
        return ~hidden & np.isfinite(self.pixels).all(axis=1)

    def row_at(self, pixel: Floats) -> int | None:
        visible = self.visible
        position = nearest(self.pixels[visible], pixel, max(POINTING_REACH, self.radius + 1))
        return None if position is None else int(self.placed.lanes.drawn[visible][position])

    def range_between(self, one: Floats, other: Floats) -> QRectF:
        """What a drag between two pixels covers: whole lanes, or a box for a regression."""
        (left, top), (right, bottom) = np.sort([one, other], axis=0).tolist()
        covered = QRectF(left, top, max(right - left, 1), max(bottom - top, 1)) & self.area
        if self.placed.kind != "number" and not covered.isEmpty():
            first, last = ((y - self.area.top()) / self.lane_height for y in (covered.top(), covered.bottom() - 0.5))
            covered.setTop(self.lane(int(first)).top())
            covered.setBottom(self.lane(int(last)).bottom())
        return covered

    def rows_in(self, rect: QRectF) -> Flags:
        """Of all rows, drawn or not, but without hidden test rows."""
        placed = self.placed
        x, y = self._places(np.arange(len(placed.dataset))).T
        inside = (x >= rect.left()) & (x <= rect.right()) & (y >= rect.top()) & (y <= rect.bottom())
        return inside & ~placed.dataset.is_test if placed.state == "trial" else inside

    def draw_ground(self, painter: QPainter) -> None:
        """Each side of the threshold has the colour of the class that is predicted there."""
        placed, area, colours = self.placed, self.area, theme()
        if placed.kind == "number":
            return
        line = float(self.x_of(placed.line))
        if placed.has_threshold:
            right, left = (class_colour(int(class_id)) for class_id in placed.lanes.classes)
            painter.fillRect(area.adjusted(line - area.left(), 0, 0, 0), tint(right, colours.card, _GROUND))
        else:
            left = colours.warning
        painter.fillRect(area.adjusted(0, 0, line - area.right(), 0), tint(left, colours.card, 0.8 * _GROUND))
        for number in range(1, len(placed.lanes.classes) if self.lane_height >= 6 else 0):
            painter.fillRect(QRectF(area.left(), round(self.lane(number).top()), area.width(), 1), colours.border)

    def draw_line(self, painter: QPainter) -> None:
        """The threshold, or where a perfect regression would lie."""
        placed, area, colours = self.placed, self.area, theme()
        if placed.kind == "number":
            span = np.array(placed.span)
            ends, stroke = np.column_stack([self.x_of(span), self.y_of(span)]), pen(colours.positive, 2)
        else:
            x = round(float(self.x_of(placed.line)))
            ends = np.array([[x, area.top()], [x, area.bottom()]], float)
            stroke = pen(colours.ink if placed.state == "usual" else colours.positive, 2, placed.state == "trial")
        segments(painter, ends[:1], ends[1:], stroke)

    def draw(self, painter: QPainter, singled_out: Flags | None = None) -> None:
        """With `singled_out`, a flag for every row, the others fade."""
        shown = self.visible
        if singled_out is not None:
            chosen = singled_out[self.placed.lanes.drawn]
            self._stamp(painter, shown & ~chosen, _FADED)
            shown &= chosen
        self._stamp(painter, shown, 1.0)

    def _stamp(self, painter: QPainter, shown: Flags, strength: float) -> None:
        dataset, colouring, rows = self.placed.dataset, self.placed.colouring, self.placed.lanes.drawn[shown]
        class_ids = np.zeros(len(rows), int) if dataset.classes is None else dataset.target[rows]

        def marker_of(look: int) -> Marker:
            class_id, group, hollow = look // 2 // (REST + 1), look // 2 % (REST + 1), bool(look % 2)
            own = theme().negative if dataset.classes is None else class_colour(class_id)
            colour = tint(group_colour(colouring, group) if colouring else own, theme().card, strength).name()
            return point_marker(class_id, colour, self.radius, hollow)

        groups = colouring.groups[rows] if colouring else 0
        if len(rows):
            looks = (class_ids * (REST + 1) + groups) * 2 + dataset.is_test[rows]
            stamp_mixed(painter, self.pixels[shown], looks, marker_of)

    def ring(self, painter: QPainter, rows: list[object], glows: bool) -> None:
        if rows:
            pixels = self.pixels_of(rows)
            if glows:
                draw_lit_rings(painter, pixels, self.radius)
            else:
                draw_rings(painter, pixels, self.radius + 3, theme().ink, 1.2)
