"""What lies over a pane while it would give results away: the data alone, without the model."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QEvent, QObject, QPointF, QRectF
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QWidget

from engine.data.columns import input_columns, target_columns
from engine.data.viewport import Viewport
from engine.explain.expression import Mark
from engine.explain.notation import figure
from gui.drawing.diagram import Diagram, Hotspot
from gui.drawing.markers import draw_points
from gui.drawing.strokes import CENTRE, LEFT, RIGHT, around, box, disc, pen, write
from gui.tab.context import TabContext
from gui.widgets.basics import Caption, Card, button, column, label, row
from gui.widgets.panes import Pane
from gui.widgets.theme import theme

_MOST_POINTS, _MOST_NUMBERED = 500, 30
_MOST_LISTED_INPUTS, _ROW_HEIGHT, _LOWEST_PLOT = 5, 21, 200


class BareData(Diagram):
    def __init__(self, context: TabContext) -> None:
        super().__init__("The data, without the model", context.spotlight)
        self._context = context

    def draw(self, painter: QPainter, area: QRectF) -> None:
        """A small table is listed, so that it stays in view as the sheet scrolls. Numbers are plotted too."""
        dataset = self._context.dataset
        height = _ROW_HEIGHT * (len(dataset) + 1.5)
        if len(dataset.inputs.names) > _MOST_LISTED_INPUTS or height > area.height():
            self._plot(painter, area)
            return
        self._list(painter, area)
        if not dataset.inputs.categories and area.height() - height > _LOWEST_PLOT:
            self._plot(painter, area.adjusted(0, height, 0, 0))

    def _list(self, painter: QPainter, area: QRectF) -> None:
        dataset, colours = self._context.dataset, theme()
        columns = [*input_columns(dataset.inputs, dataset.dates), *target_columns(dataset)]
        width = min(area.width() / (len(columns) + 1), 100)
        for at in range(-1, len(dataset)):
            line = QRectF(0, (at + 1) * _ROW_HEIGHT, width * (len(columns) + 1), _ROW_HEIGHT)
            texts = ["row", *(each.name for each in columns)]
            if at >= 0:
                texts = [str(at + 1), *(each.spell(each.values[at]) for each in columns)]
                self.hotspots.append(Hotspot(line, Mark("row", at)))
            if self.spotlight.lights(Mark("row", at)):
                box(painter, line, colours.glow)
            for place, text in enumerate(texts):
                cell = QRectF(place * width, line.top(), width - 4, _ROW_HEIGHT)
                write(painter, cell, text, colours.ink if at >= 0 and place else colours.muted, 13)

    def _plot(self, painter: QPainter, area: QRectF) -> None:
        dataset, why, colours = self._context.dataset, self._context.view.why, theme()
        places = np.nan_to_num(dataset.coordinates[:_MOST_POINTS])
        if not len(places):
            return
        left, right, low, high = Viewport.around(np.vstack([places, why]) if why else places, 0.15)
        frame = area.adjusted(52, 26, -8, -42)
        frame.setHeight(min(frame.height(), 1.1 * frame.width()))

        def pixel(x: float, y: float) -> QPointF:
            across, up = (x - left) / (right - left), (y - low) / (high - low)
            return QPointF(frame.left() + across * frame.width(), frame.bottom() - up * frame.height())

        box(painter, frame, None, pen(colours.border))
        titles, labels = dataset.projection.titles(dataset), dataset.projection.labels(dataset)
        write(painter, around(frame.center().x(), frame.bottom() + 30, frame.width()), titles[0], colours.muted)
        write(painter, QRectF(4, area.top() + 2, frame.width() / 2, 18), titles[1], colours.muted, align=LEFT)
        for axis, names in enumerate(labels):
            ends = {float(end): figure(end, 3) for end in (places[:, axis].min(), places[:, axis].max())}
            for value, text in (dict(enumerate(names[:8])) if names else ends).items():
                tick = pixel(value, value)
                rect = QRectF(0, tick.y() - 9, 47, 18) if axis else around(tick.x(), frame.bottom() + 12, 70)
                write(painter, rect, text, colours.muted, 11, RIGHT if axis else CENTRE)
        centres, count = [pixel(*place) for place in places], len(places)
        for at in self.spotlight.lit_indices("row"):
            if 0 <= at < count:
                disc(painter, centres[at], 13, colours.glow)
        class_ids = dataset.target[:count] if dataset.classes else None
        draw_points(painter, np.array([each.toTuple() for each in centres]), class_ids, dataset.is_test[:count], 5.5)
        for at, centre in enumerate(centres):
            mark, text = Mark("row", at), str(at + 1) if count <= _MOST_NUMBERED else ""
            if dataset.classes and text:
                text += f" {dataset.classes[dataset.target[at]]}"
            write(painter, around(centre.x(), centre.y() - 14, 70), text, colours.muted, 11)
            self.hotspots.append(Hotspot(around(centre.x(), centre.y(), 18), mark))
        if why:
            disc(painter, pixel(*why), 9, colours.card, pen(colours.ink, 1.5))
            write(painter, around(pixel(*why).x(), pixel(*why).y(), 18), "?", bold=True)


class Cover(Card):
    """With a `context` it shows the data, and otherwise only says why the pane is hidden."""

    def __init__(self, pane: Pane, context: TabContext | None, stop: Callable[[], object]) -> None:
        super().__init__()
        self.setParent(pane)
        self._pane = pane
        heading = Caption("heading")
        heading.setText("THE DATA" if context else "PRACTISING")
        self.data = BareData(context) if context else None
        body = self.data or label("This is hidden while you practise. Press W for the Working page.", "muted", True)
        top = row(heading, button("Stop practising", stop, "Show every result."), grow=heading)
        self.fill(column(top, body, grow=body), (12, 9, 10, 8))
        pane.installEventFilter(self)
        self.setGeometry(pane.rect())

    def lay(self, covering: bool) -> None:
        """What is covered is also out of the keyboard's reach, or its tables could be copied."""
        content = self._pane.content
        if covering and content.isAncestorOf(self.window().focusWidget()):
            self._pane.setFocus()  # or Qt would pass the keyboard on to a button, which takes Space for itself
        content.setEnabled(not covering)
        self.setVisible(covering)
        self.raise_()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize and isinstance(watched, QWidget):
            self.setGeometry(watched.rect())
        return False
