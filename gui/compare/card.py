"""Compare's main card: the canvas's tools and legend around a grid of models."""

import math
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import QBoxLayout, QWidget

from engine.comparison.pinning import brief
from engine.data.dataset import Dataset
from engine.explain.notation import figure, spell_day
from engine.pictures.colouring import Colouring
from gui.compare.context import CompareContext, pin_icon
from gui.compare.grid import CellGrid
from gui.drawing.strokes import smooth_painter
from gui.tab.canvas.card import CanvasCard
from gui.tab.canvas.data_canvas import DataCanvas
from gui.tab.rows.labels import draw_key_entry, key_entries
from gui.widgets.basics import Caption, configured, holder, label, row, tooltip
from gui.widgets.fields import Menu
from gui.widgets.theme import theme


def _few(labels: tuple[str, ...]) -> str:
    return " | ".join(labels) if len(labels) <= 4 else f"{labels[0]} to {labels[-1]}"


def _rows_axes(dataset: Dataset) -> str:
    if dataset.classes is None:
        return f"across: actual {dataset.target_name}   up: predicted"
    if dataset.positive_class is None:
        return "a lane for each class   across: the margin for the true class"
    return f"across: probability or score of {dataset.classes[dataset.positive_class]}, whose lane is on top"


class _ColourKey(QWidget):
    """One key to the colours of all the cells' dots."""

    def __init__(self) -> None:
        super().__init__()
        self._colouring: Colouring | None = None

    def show_colouring(self, colouring: Colouring | None) -> None:
        if colouring is not self._colouring:
            self._colouring = colouring
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._colouring:
            with smooth_painter(self, theme().zoom) as painter:
                for rect, group in key_entries(self._colouring, math.inf):
                    draw_key_entry(painter, rect.translated(8, 2), self._colouring, group)


class GridCard(CanvasCard):
    def __init__(self, context: CompareContext) -> None:
        super().__init__(DataCanvas(context))
        self._compared = context
        self.grid = CellGrid(context, self.canvas)
        self.pair = Menu("First model of the disagreement"), Menu("Second model of the disagreement")
        for side, menu in enumerate(self.pair):
            configured(menu, minimumWidth=90, maximumWidth=180, minimumContentsLength=12)
            menu.view().setMinimumWidth(280)
            menu.activated.connect(partial(self._pick, side))
        self._pickers = holder(row(10, label("Disagreement of", "muted"), *self.pair, 8, spacing=6))
        self._axes = Caption(right=True)
        self._mirrored: object = None
        self._row_of(self.tools).insertWidget(self._row_of(self.tools).indexOf(self.classes), self._pickers)
        self._row_of(self.legend).insertWidget(2, self._axes, 1)
        layout = self.layout()
        assert isinstance(layout, QBoxLayout)
        layout.replaceWidget(self.canvas, self.grid)
        layout.setSpacing(4)
        self.canvas.hide()
        self._colour_key = _ColourKey()
        self.axes.rows_controls.insertWidget(3, self._colour_key, 100)
        self.grid.playhead.changed.connect(self._mirror_colours)
        self.grid.playhead.changed.connect(self._mirror_pair)
        self.canvas.box.sigRangeChanged.connect(self._write_axes)
        context.changed.connect(self._write_axes)
        self.canvas.asked.connect(self._write_axes)
        self._write_axes()

    def legend_parts(self) -> list[str]:
        dataset = self._context.dataset
        if not dataset.projection.rows:
            return super().legend_parts()
        return ["filled: training", "hollow: test"] if dataset.is_test.any() else []

    def _row_of(self, widget: object) -> QBoxLayout:
        return next(each for each in self.findChildren(QBoxLayout) if each.indexOf(widget) >= 0)  # type: ignore[call-overload]

    def _pick(self, side: int, place: int) -> None:
        playhead, chosen = self.grid.playhead, self._compared.learners[place]
        pair = list(playhead.pair)
        if len(pair) == 2:
            # Choosing the other side's model swaps the two.
            pair[1 - side] = pair[side] if pair[1 - side] == chosen else pair[1 - side]
            pair[side] = chosen
        self._mirrored = None
        playhead.pick(*pair)

    def _mirror_colours(self) -> None:
        pictures = (state.picture for state in self.grid.playhead.pin_states if state.picture)
        self._colour_key.show_colouring(next((each.rows.colouring for each in pictures if each.rows), None))

    def _mirror_pair(self) -> None:
        context, pair = self._compared, self.grid.playhead.pair
        if (context.titles, context.learners, pair) == self._mirrored:
            return
        self._mirrored = context.titles, context.learners, pair
        self._pickers.setVisible(len(pair) == 2)
        for menu, learner in zip(self.pair, pair, strict=False):
            menu.clear()
            for place, title in enumerate(context.titles):
                menu.addItem(pin_icon(place), brief(title))
                menu.setItemData(place, tooltip(title), Qt.ItemDataRole.ToolTipRole)
            menu.setCurrentIndex(context.learners.index(learner))

    def _write_axes(self) -> None:
        dataset = self._compared.dataset
        if dataset.projection.rows:
            self._axes.setText(f"{_rows_axes(dataset)}  ")
            return
        projection, shown, parts = dataset.projection, self.canvas.shown, []
        axes = ("across", "up"), projection.titles(dataset), projection.labels(dataset), (shown[:2], shown[2:])
        for way, title, labels, edges in zip(*axes, strict=True):
            ends = (spell_day(edge) if title in dataset.dates else figure(edge, 3) for edge in edges)
            name = "" if dataset.source else f"{title}, "  # the bar above names a table's axes
            parts.append(f"{way}: {name}{_few(labels) if labels else ' to '.join(ends)}")
        if self.canvas.rings_mistakes:
            parts.insert(0, "red ring: wrong")
        self._axes.setText("   ".join(parts) + "  ")
