"""A card for each column, in a grid that scrolls. Only those in view are painted."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QResizeEvent
from PySide6.QtWidgets import QMenu, QScrollBar

from engine.arrays import Floats
from engine.document.view_state import VALUES
from engine.explain.notation import counted
from engine.overview.columns import Listed
from engine.overview.summary import ColumnSummary, Overview
from gui.data.charts import bars_that_fit, draw_bars, draw_histogram
from gui.data.choices import list_gap_choices, list_kinds
from gui.data.context import OverviewContext
from gui.drawing.diagram import Diagram, Hotspot
from gui.drawing.layer import exporting
from gui.drawing.pointer import zoomed
from gui.drawing.strokes import LEFT, RIGHT, box, pen, polyline, text_width, write
from gui.tab.canvas.class_key import ClassKey, choose_positive
from gui.widgets.basics import Caption, Card, button, column, configured, label, row
from gui.widgets.popups import popup_menu
from gui.widgets.theme import theme

_LEAST_WIDTH, _LEAST_HEIGHT, _MOST_HEIGHT, _GAP, _PADDING = 204, 168, 280, 8, 10  # pixels
_A_NOTCH = 60
_GAP_WORDS = {"median": "median", "mean": "mean", "commonest": "commonest", "label": "own label"}
Lister = Callable[[QMenu, OverviewContext, Listed], None]


class ColumnGrid(Diagram):
    def __init__(self, context: OverviewContext) -> None:
        super().__init__("Columns", context.spotlight)
        self._context = context
        self._shown: tuple[object, ...] = ()
        self.bar = configured(QScrollBar(), accessibleName="Scroll the columns", singleStep=_A_NOTCH, maximum=0)
        self.bar.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.bar.valueChanged.connect(self.redraw)
        context.surveyed.connect(self._follow)

    def _follow(self) -> None:
        dataset = self._context.dataset
        if (dataset.source, dataset.target_name) != self._shown:
            self._shown = dataset.source, dataset.target_name
            self.bar.setValue(0)
        self._measure()
        self.redraw()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if hasattr(self, "bar"):  # pyqtgraph resizes a view while it is being made
            self._measure()

    def _layout(self) -> tuple[int, int, float, float]:
        """The cards across and down, and the room of each. A few cards grow to use the room."""
        overview, (width, height) = self._context.overview, self.room
        count = len(overview.names) if overview else 1
        most = max((width + _GAP) // (_LEAST_WIDTH + _GAP), 1)
        roomy = (n for n in range(2, most) if math.ceil(count / n) * 0.62 * width / n <= height)
        across = next(roomy, most)
        down = math.ceil(count / across)
        tall = min(max((height + _GAP) // down, _LEAST_HEIGHT + _GAP), _MOST_HEIGHT)
        return across, down, (width + _GAP) / across, tall

    def _measure(self) -> None:
        _, down, _, tall = self._layout()
        configured(self.bar, maximum=max(int(down * tall) - _GAP - self.room[1], 0), pageStep=self.room[1])
        self.bar.setEnabled(self.bar.maximum() > 0)
        self.bar.setVisible(self.bar.maximum() > 0)

    def scrolled(self, pixel: Floats, notches: float) -> None:
        self.bar.setValue(self.bar.value() - round(notches * _A_NOTCH))

    def stops(self) -> list[QRectF]:
        return [spot.rect for spot in self.hotspots if spot.action]

    def draw(self, painter: QPainter, area: QRectF) -> None:
        overview = self._context.overview
        if overview is None:
            return
        if not len(overview.dataset):
            write(painter, area, "There are no rows yet. Open a table, or choose a preset.", theme().muted, 13)
            return
        across, _, wide, tall = self._layout()
        top = self.bar.value()
        first, last = int(top // tall) * across, math.ceil((top + area.height()) / tall) * across
        painter.setClipRect(area, Qt.ClipOperation.IntersectClip)
        for place, name in enumerate(overview.names[first:last], first):
            down, along = divmod(place, across)
            rect = QRectF(round(along * wide) + 0.5, down * tall - top + 0.5, round(wide) - _GAP - 1, tall - _GAP - 1)
            self._draw_card(painter, rect, overview, name)

    def _draw_card(self, painter: QPainter, rect: QRectF, overview: Overview, name: str) -> None:
        colours, dataset, summary = theme(), overview.dataset, overview.summaries.get(name)
        is_target, is_input = name in dataset.target_names, name in dataset.inputs.names
        if any(each.name == name for each in overview.leaks.giveaways):
            box(painter, rect, colours.notice, pen(colours.glow), 7)
        else:
            ground = None if is_target or is_input else colours.window
            box(painter, rect, ground, pen(colours.muted if is_target else colours.border), 7)
        inside = rect.adjusted(_PADDING, _PADDING - 2, -_PADDING, 4 - _PADDING)
        title = QRectF(inside.left(), inside.top(), inside.width(), 20)
        if is_target:
            write(painter, title, "target", colours.muted, 11, RIGHT)
            title.setRight(title.right() - 44)
        else:
            tip = f"Leave out {name}" if is_input else f"Use {name} as an input"
            reach = QRectF(title.left() - 4, title.top() - 2, 24, 24)
            self.hotspots.append(Hotspot(reach, None, partial(self._context.tick, name, not is_input), tip))
            _draw_tick_box(painter, QRectF(title.left(), title.top() + 3, 14, 14), is_input)
            title.setLeft(title.left() + 21)
        write(painter, title, name, colours.ink if is_target or is_input else colours.muted, 13, LEFT, bold=True)
        self.hotspots.append(Hotspot(title, None, partial(self._plot, name), f"Plot {name} against the target"))
        if summary:
            self._draw_choices(painter, QRectF(inside.left(), inside.top() + 22, inside.width(), 18), summary, is_input)
            self._draw_facts(painter, QRectF(inside.left(), inside.top() + 42, inside.width(), 15), summary)
            painter.setOpacity(1 if is_target or is_input else 0.45)
            self._draw_chart(painter, inside.adjusted(0, 63, 0, 0), overview, summary)
            painter.setOpacity(1)

    def _plot(self, name: str) -> None:
        self._context.plot(name, self._context.dataset.target_name)

    def _draw_choices(self, painter: QPainter, line: QRectF, summary: ColumnSummary, is_input: bool) -> None:
        """The kind and the gaps. On an input, each opens a menu."""
        listed, gaps = summary.listed, counted(summary.gaps, "gap") if summary.gaps else "no gaps"
        fills = is_input and summary.gaps > 0 and not listed.treatment.words
        parts: list[tuple[str, Lister | None, str]] = [
            (listed.kind, list_kinds if is_input else None, f"Choose how {listed.name} is treated"),
            (
                f"{gaps}: {_GAP_WORDS[listed.treatment.gaps]}" if fills else gaps,
                list_gap_choices if fills else None,
                f"Choose how the gaps in {listed.name} are filled",
            ),
        ]
        for text, lister, tip in parts:
            is_button = lister is not None and not exporting()
            trim = 20 if is_button else 2
            if text_width(text, 11) + trim > line.width():
                text = text.partition(":")[0]
            place = QRectF(line)
            place.setWidth(min(text_width(text, 11) + trim, line.width()))
            if lister and is_button:
                box(painter, place, theme().chosen, radius=5)
                write(painter, place.adjusted(5, 0, -13, 0), text, size=11, align=LEFT)
                write(painter, place.adjusted(0, 0, -4, 0), "▾", theme().muted, 10, RIGHT)
                self.hotspots.append(Hotspot(place, None, partial(self._open_menu, place, lister, listed), tip))
            else:
                write(painter, place, text, theme().muted, 11, LEFT)
            line.setLeft(place.right() + (5 if is_button else 8))

    def _open_menu(self, place: QRectF, lister: Lister, listed: Listed) -> None:
        if listed.name in self._context.dataset.inputs.names:  # the card may be from just before an edit
            menu = popup_menu(self)
            lister(menu, self._context, listed)
            menu.popup(self.mapToGlobal(zoomed(place).bottomLeft()))

    def _draw_facts(self, painter: QPainter, line: QRectF, summary: ColumnSummary) -> None:
        """As many as fit. The tooltip has them all."""
        texts = [" · ".join(summary.facts[:count]) for count in range(len(summary.facts), 0, -1)]
        fitting = (text for text in texts if text_width(text, 11) <= line.width())
        write(painter, line, next(fitting, texts[-1]), theme().muted, 11, LEFT)
        self.hotspots.append(Hotspot(line, tip=f"In all rows: {texts[0]}"))

    def _draw_chart(self, painter: QPainter, area: QRectF, overview: Overview, summary: ColumnSummary) -> None:
        dataset, distribution = overview.dataset, summary.distribution
        if distribution is None:
            write(painter, area, "Nothing in the training rows", theme().muted, 11)
            return
        by_class = dataset.classes is not None
        if distribution.ends:
            places = draw_histogram(painter, area, distribution, by_class)
        elif summary.listed.role == "target" and len(distribution.labels) > bars_that_fit(area):
            places = draw_histogram(painter, area, distribution.upright(), by_class)
        else:
            distribution = distribution.first(bars_that_fit(area))
            places = draw_bars(painter, area, distribution, by_class)
        classes = None if summary.listed.role == "target" else dataset.classes
        for bar, place in enumerate(places):
            self.hotspots.append(Hotspot(place, tip=distribution.describe(bar, classes, dataset.target_name)))


def _draw_tick_box(painter: QPainter, place: QRectF, ticked: bool) -> None:
    box(
        painter, place, theme().tick_box if ticked else theme().card, pen(theme().tick_box if ticked else theme().faint)
    )
    if ticked:
        corners = np.array([(3.4, 7.3), (6, 9.8), (10.6, 4.4)]) + place.topLeft().toTuple()
        polyline(painter, corners, pen("white", 1.6))


class ColumnsCard(Card):
    view_id, view_title = "columns", "Columns"

    def __init__(self, context: OverviewContext) -> None:
        super().__init__()
        self._context, self.grid = context, ColumnGrid(context)
        self.key, self.caption = ClassKey(), Caption()
        self.key.made_positive.connect(partial(choose_positive, context))
        table = button("See the table", partial(context.open_card, VALUES), "Every row, in a grid that can be edited.")
        top = row(label("COLUMNS", "heading"), self.key, table, grow=self.key)
        middle = row(self.grid, self.grid.bar, spacing=2, grow=self.grid)
        self.fill(column(top, middle, self.caption, grow=middle))
        context.surveyed.connect(self._mirror)

    def _mirror(self) -> None:
        dataset = self._context.dataset
        self.key.show_classes(dataset.classes or (), None, dataset.positive_class)
        rows = counted(int((~dataset.is_test).sum()), "training row")
        how = f"by {dataset.target_name}" if dataset.classes else f"with the mean {dataset.target_name} in pink"
        self.caption.setText(f"Inputs' charts: only the {rows}, {how}. Summaries and the target: all rows.")
