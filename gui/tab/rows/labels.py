"""The words around the Rows picture's dots: axes, the lanes' names and counts, the key, and a row's card."""

from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from engine.explain.notation import counted, percent
from engine.pictures.colouring import Colouring
from engine.pictures.pixels import picture_of_row
from engine.pictures.row_details import row_details
from engine.pictures.rows import TEST, TRAINING, PlacedRows
from engine.pictures.ticks import date_ticks, round_ticks
from gui.drawing.strokes import LEFT, RIGHT, around, box, disc, pen, shaded_image, text_width, write
from gui.tab.rows.dots import Dots, group_colour
from gui.widgets.theme import theme

# In pixels:
_LINE = 16
_BELOW, _ABOVE = 42, 8
_TALL_LANE, _LOW_LANE = 64, 11  # one that holds its counts; the least that is named
_COUNT_COLUMN = 48
_PICTURE = 72


class Count(NamedTuple):
    """One of the counts, and where it is written."""

    rect: QRectF
    side: int
    lane: int
    wrong: bool


def _lane_name(placed: PlacedRows, lane: int) -> str:
    name = (placed.dataset.classes or ())[placed.lanes.classes[lane]]
    return f"Really {name}" if placed.has_threshold else name


def _shown_sides(placed: PlacedRows) -> list[int]:
    return [TRAINING, TEST] if placed.counts[TEST].any() and placed.state != "trial" else [TRAINING]


def lay_out(placed: PlacedRows, room: QRectF) -> Dots:
    """The dots, with room left around them for the words."""
    key = key_entries(placed.colouring, room.width()) if placed.colouring else []
    area = room.adjusted(0, key[-1][0].bottom() + 4 if key else _ABOVE, -10, -_BELOW)
    if placed.kind == "number":
        return Dots(placed, area.adjusted(92 if _is_time(placed) else 58, 0, 0, 0))
    lanes, tested = len(placed.lanes.classes), bool(placed.counts[TEST].any())
    names = [text_width(_lane_name(placed, lane), bold=True) for lane in range(min(lanes, 60))]
    if area.height() / lanes >= _TALL_LANE:
        names.append(text_width(counted(int(placed.counts[TRAINING].sum(axis=1).max()), "row"), 11))
        area.setLeft(min(max(names) + 12, room.width() / 4))
        return Dots(placed, area, _LINE * (1 + tested) + 2)
    area.setLeft(min(max(names) + 12, room.width() / 4))
    return Dots(placed, area.adjusted(0, _LINE, 10 - _COUNT_COLUMN * (2 + tested), 0))


def _is_time(placed: PlacedRows) -> bool:
    return placed.kind == "number" and placed.dataset.target_name in placed.dataset.dates


def _ticks(placed: PlacedRows, most: float) -> dict[float, str]:
    return date_ticks(*placed.span, most / 1.5) if _is_time(placed) else round_ticks(*placed.span, most)


def draw_axes(painter: QPainter, dots: Dots) -> None:
    placed, area, colours = dots.placed, dots.area, theme()
    is_number = placed.kind == "number"
    for value, text in _ticks(placed, area.width() / 70).items():
        x = round(float(dots.x_of(value)))
        write(painter, around(x, area.bottom() + 16, 90), text, colours.muted, 11)
        if is_number:
            painter.fillRect(QRectF(x, area.top(), 1, area.height()), colours.grid)
    title = f"actual {placed.dataset.target_name}" if is_number else placed.title
    width = min(area.center().x() * 2, area.width() + 100)
    write(painter, around(area.center().x(), area.bottom() + 33, width), title, colours.muted, 11)
    if is_number:
        for value, text in _ticks(placed, area.height() / 45).items():
            y = round(float(dots.y_of(value)))
            write(painter, QRectF(14, y - 9, area.left() - 19, 18), text, colours.muted, 11, RIGHT)
            painter.fillRect(QRectF(area.left(), y, area.width(), 1), colours.grid)
        painter.save()
        painter.translate(8, area.center().y())
        painter.rotate(-90)
        write(painter, around(0, 0, area.height()), placed.title, colours.muted, 11)
        painter.restore()


def draw_lane_names(painter: QPainter, dots: Dots) -> None:
    placed, colours, room = dots.placed, theme(), dots.area.left() - 7
    for lane in range(len(placed.lanes.classes) if dots.lane_height >= _LOW_LANE else 0):
        rect = QRectF(0, dots.lane(lane).center().y() - _LINE / 2, room, _LINE)
        if dots.lane_height >= _TALL_LANE:
            rows = counted(int(placed.counts[TRAINING, lane].sum()), "row")
            write(painter, rect.translated(0, _LINE), rows, colours.muted, 11, RIGHT)
            if TEST in _shown_sides(placed):
                tested = f"{placed.counts[TEST, lane].sum():,} test"
                write(painter, rect.translated(0, 2 * _LINE - 2), tested, colours.test, 11, RIGHT)
        write(painter, rect, _lane_name(placed, lane), align=RIGHT, bold=True)


def draw_counts(painter: QPainter, dots: Dots) -> list[Count]:
    """Beside the line if the lanes are tall, and else in columns to their right."""
    if dots.placed.kind == "number" or dots.lane_height < _LOW_LANE:
        return []
    return _counts_at_line(painter, dots) if dots.lane_height >= _TALL_LANE else _counts_in_columns(painter, dots)


def _counts_at_line(painter: QPainter, dots: Dots) -> list[Count]:
    placed, area, colours, found = dots.placed, dots.area, theme(), []
    line = float(dots.x_of(placed.line))
    for lane in range(len(placed.lanes.classes)):
        for side in _shown_sides(placed):
            top, size = dots.lane(lane).top() + 4 + side * _LINE, 11 if side == TEST else 13
            # Only the negative class is right on the left.
            order = (False, True) if placed.has_threshold and lane == 1 else (True, False)
            texts = [f"{placed.counts[side, lane, int(wrong)]:,} {'wrong' if wrong else 'right'}" for wrong in order]
            if side == TEST:
                texts = [f"test: {text}" for text in texts]
            widths = [text_width(text, size) + 14 for text in texts]
            # Near an edge both go on one side of the line, and an arrow points to the other.
            left = line - widths[0]
            if left < area.left():
                texts[0], widths[0], left = f"← {texts[0]}", widths[0] + 16, line
            elif line + widths[1] > area.right():
                texts[1], widths[1] = f"{texts[1]} →", widths[1] + 16
                left = line - sum(widths)
            for text, width, wrong in zip(texts, widths, order, strict=True):
                rect, errs = QRectF(left, top, width, _LINE), wrong and placed.counts[side, lane, 1] > 0
                tone = colours.test if side == TEST else colours.warning if errs else colours.ink
                write(painter, rect, text, tone, size)
                found.append(Count(rect, side, lane, wrong))
                left += width
    return found


def _counts_in_columns(painter: QPainter, dots: Dots) -> list[Count]:
    placed, area, colours, found = dots.placed, dots.area, theme(), []
    columns = [(TRAINING, False, "right"), (TRAINING, True, "wrong")]
    if TEST in _shown_sides(placed):
        columns.append((TEST, True, "test"))
    for place, (side, wrong, title) in enumerate(columns):
        left, quiet = area.right() + place * _COUNT_COLUMN, colours.test if side == TEST else colours.muted
        write(painter, QRectF(left, area.top() - _LINE - 2, _COUNT_COLUMN - 3, _LINE), title, quiet, 11, RIGHT)
        for lane, (right, errors) in enumerate(placed.counts[side].tolist()):
            rect = QRectF(left, dots.lane(lane).top(), _COUNT_COLUMN - 3, dots.lane_height)
            if side == TEST:
                text, tone = percent(right / (right + errors)) if right + errors else "–", quiet
            elif wrong:
                text, tone = f"{errors:,}", colours.warning if errors else colours.faint
            else:
                text, tone = f"{right:,}", colours.ink
            write(painter, rect, text, tone, 11, RIGHT)
            found.append(Count(rect, side, lane, wrong))
    return found


def draw_mistake_counts(painter: QPainter, dots: Dots) -> None:
    """For a small picture of two classes: each lane's wrong training rows, in the corner where they lie."""
    placed = dots.placed
    for lane, align in enumerate((LEFT, RIGHT) if placed.has_threshold else ()):
        errors, rect = placed.counts[TRAINING, lane, 1], dots.lane(lane).adjusted(4, 1, -4, 0)
        rect.setHeight(14)
        write(painter, rect, f"{errors:,} wrong", theme().warning if errors else theme().muted, 10, align)


def key_entries(colouring: Colouring, room: float) -> list[tuple[QRectF, int | None]]:
    """The place of the column's name, and then of each group, in as many lines as they need."""
    entries: list[tuple[QRectF, int | None]] = []
    x, y = 2.0, 4.0
    for group, title in [(None, colouring.column), *colouring.titles.items()]:
        width = min(text_width(title, 11, group is None), 140) + (10 if group is None else 24)
        if x > 2 and x + width > room:
            x, y = 2.0, y + _LINE
        entries.append((QRectF(x, y, width, _LINE), group))
        x += width
    return entries


def draw_key_entry(painter: QPainter, rect: QRectF, colouring: Colouring, group: int | None) -> None:
    if group is None:
        write(painter, rect, colouring.column, size=11, align=LEFT, bold=True)
    else:
        disc(painter, QPointF(rect.left() + 6, rect.center().y()), 4.2, group_colour(colouring, group))
        write(painter, rect.adjusted(14, 0, -4, 0), colouring.titles[group], size=11, align=LEFT)


def draw_row_card(painter: QPainter, dots: Dots, row: int, room: QRectF) -> None:
    """The row's values, beside its dot."""
    placed, colours = dots.placed, theme()
    dataset, details = placed.dataset, row_details(placed.dataset, row)
    heading = f"Row {row + 1:,} · {'test' if dataset.is_test[row] else 'training'}"
    verdict = placed.verdict(row)
    names, values = (min(max(text_width(each[part], 11) for each in details), 120) for part in range(2))
    width = max(names + values + 16, text_width(heading, 12, True), text_width(verdict, 11)) + 22
    shape = dataset.picture_shape
    height = (len(details) + 2) * _LINE + 16 + (_PICTURE + 4 if shape else 0)
    x, y = dots.pixels_of([row])[0].tolist()
    left = x + 16 if x + 16 + width < room.right() else max(x - 16 - width, 0)
    card = QRectF(round(left), round(max(min(y - height / 2, room.bottom() - height - 1), 0)), width, height)
    box(painter, card, colours.card, pen(colours.faint), 7)
    line = QRectF(card.left() + 10, card.top() + 6, width - 20, _LINE)
    write(painter, line, heading, colours.test if dataset.is_test[row] else None, align=LEFT, bold=True)
    line.translate(0, _LINE)
    write(painter, line, verdict, colours.warning if placed.wrong[row] else colours.muted, 11, LEFT)
    line.translate(0, 4)
    for name, value in details:
        line.translate(0, _LINE)
        write(painter, line.adjusted(0, 0, -values - 10, 0), name, colours.muted, 11, LEFT)
        write(painter, line.adjusted(names + 10, 0, 0, 0), value, size=11, align=RIGHT)
    if shape:
        scale = _PICTURE / max(shape)
        frame = around(card.center().x(), line.bottom() + 4 + _PICTURE / 2, shape[1] * scale, shape[0] * scale)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)
        painter.drawImage(frame, shaded_image(picture_of_row(dataset, row), (colours.ink,)))
