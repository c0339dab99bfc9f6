"""The pinned models side by side, with a last cell for where two of them disagree."""

import math
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from engine.arrays import Floats
from engine.comparison.comparison import PinState
from engine.comparison.disagreement import Disagreement
from engine.comparison.pinned_run import CellView
from engine.comparison.pinning import description
from engine.explain.expression import Mark
from gui.compare import cells
from gui.compare.cells import Cell, CellPainter
from gui.compare.context import CompareContext, pin_colour
from gui.compare.playhead import ComparePlayhead
from gui.drawing.diagram import Hotspot
from gui.drawing.pointer import PointerEvents, zoomed
from gui.drawing.strokes import LEFT, box, disc, pen, point, write
from gui.tab.canvas.data_canvas import DataCanvas
from gui.widgets.basics import configured, tooltip
from gui.widgets.theme import theme, translucent

_GAP_ACROSS, _GAP_DOWN = 10, 4
_WIDEST, _TALLEST = 1.9, 1.3  # a plot's one side over its other
_FULL_SIZE = 480  # pixels; the tools' radii are meant for a canvas about this high


def arrange(count: int, width: float, height: float) -> list[Cell]:
    """Equal cells, with the largest plots that fit."""

    def plot_size(columns: int) -> tuple[float, float]:
        across = max((width + _GAP_ACROSS) // columns - _GAP_ACROSS, 20)
        down = max((height + _GAP_DOWN) // math.ceil(count / columns) - _GAP_DOWN - cells.HEADER - cells.FOOTER, 20)
        return min(across, int(_WIDEST * down)), min(down, int(_TALLEST * across))

    # A plot should be wider than it is high, as its title needs the room.
    columns = max(range(1, count + 1), key=lambda each: min(plot_size(each)[0] / 1.35, plot_size(each)[1]))
    across, down = plot_size(columns)
    down += cells.HEADER + cells.FOOTER
    left = (width + _GAP_ACROSS - columns * (across + _GAP_ACROSS)) // 2
    top = (height + _GAP_DOWN - math.ceil(count / columns) * (down + _GAP_DOWN)) // 2
    corners = (
        (left + i % columns * (across + _GAP_ACROSS), top + i // columns * (down + _GAP_DOWN)) for i in range(count)
    )
    return [Cell(QRectF(x, y, across, down)) for x, y in corners]


class CellGrid(PointerEvents, QWidget):
    """One widget paints all cells, as ten plots would cost more than a frame.

    A hidden canvas the size of one cell keeps the view and the tools, and gets the pointer of whichever cell has it.
    """

    def __init__(self, context: CompareContext, canvas: DataCanvas) -> None:
        super().__init__()
        configured(self, accessibleName="Models", mouseTracking=True, focusPolicy=Qt.FocusPolicy.StrongFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setMinimumSize(400, 200)
        self._context, self.canvas = context, canvas
        self.playhead = ComparePlayhead(context, self._view)
        self.cells: list[Cell] = []
        self._cell_painter = CellPainter(canvas)
        self._painted: list[object] = []
        self._pair: object = None
        self._under: Cell | None = None  # the cell under the pointer; it stays the same through a drag
        for side in ("left", "bottom"):
            canvas.axis(side).hide()
        canvas.parts.setContentsMargins(0, 0, 0, 0)
        canvas.setMinimumSize(1, 1)
        canvas.box.sigRangeChanged.connect(self._moved)
        canvas.asked.connect(self._moved)
        canvas.pointer_moved.connect(self._update_pointer)
        for signal in (context.changed, context.spotlight.changed):
            signal.connect(self._update_plots)
        context.pins_changed.connect(self._arrange)
        self.playhead.changed.connect(self._update_changed)

    def _view(self, moving: bool) -> CellView:
        side = min(self.canvas.area.width(), self.canvas.area.height())
        sharp, coarse = (256, 80) if side > 260 else (160, 48)
        return CellView(self.canvas.shown, coarse if moving else sharp, self.canvas.why_place)

    def _moved(self) -> None:
        self.playhead.refresh(moving=True)
        self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _arrange(self) -> None:
        count, canvas, zoom = len(self._context.pins), self.canvas, theme().zoom
        self.cells, self._under = (
            arrange(count + 1 if count > 1 else 1, self.width() / zoom, self.height() / zoom),
            None,
        )
        size = self.cells[0].plot.size()
        canvas.resize((size * zoom).toSize())
        canvas.resizeEvent(None)  # Qt sends none to a hidden widget
        canvas.parts.activate()
        for kind, tool in canvas.tools.items():
            tool.radius = kind.radius * min(size.height() / _FULL_SIZE + 0.1, 1.0)
        self._moved()

    # Painting

    def _update_changed(self) -> None:
        playhead = self.playhead
        shown: list[object] = [
            (e.picture, e.refusal, self.playhead.awaits(e) and e.reached + 1) for e in playhead.pin_states
        ]
        shown.append(self._disagreement)
        if playhead.pair != self._pair:
            self._pair = playhead.pair
            self.update()
        for place, cell in enumerate(self.cells):
            if shown[place : place + 1] != self._painted[place : place + 1]:
                self.update(zoomed(cell.plot.united(cell.footer)))
        self._painted = shown

    def _update_plots(self) -> None:
        for cell in self.cells:
            self.update(zoomed(cell.plot))

    def _update_pointer(self) -> None:
        if self._under:
            self.update(zoomed(self._under.plot))

    def paintEvent(self, event: QPaintEvent) -> None:
        pin_states, region = self.playhead.pin_states, event.region()
        with QPainter(self) as painter:
            painter.fillRect(event.rect(), theme().card)
            painter.scale(theme().zoom, theme().zoom)
            painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
            for place, cell in enumerate(self.cells if pin_states else ()):
                state = pin_states[place] if place < len(pin_states) else None
                # Text is a third of a cell's cost, and often has not changed.
                for rect, draw in ((cell.header, self._head), (cell.plot, self._plot), (cell.footer, self._foot)):
                    if region.intersects(zoomed(rect)):
                        draw(painter, cell, place, state)

    def _pair_colours(self) -> list[str]:
        return [pin_colour(self._context.learners.index(learner)) for learner in self.playhead.pair]

    @property
    def _disagreement(self) -> Disagreement | None:
        playhead = self.playhead
        late = any(playhead.awaits(playhead.state.pin_states.get(each) or PinState()) for each in playhead.pair)
        return None if late else playhead.state.disagreement

    def _head(self, painter: QPainter, cell: Cell, place: int, state: PinState | None) -> None:
        if state:
            cells.draw_header(painter, cell, self._context.titles[place], pin_colour(place))
            return
        for i, colour in enumerate(self._pair_colours()):
            disc(painter, QPointF(cell.rect.left() + 5 + 11 * i, cell.header.center().y()), 4.5, colour)
        write(painter, cell.header.adjusted(25, 0, 0, 0), "Disagreement", align=LEFT, bold=True)

    def _plot(self, painter: QPainter, cell: Cell, place: int, state: PinState | None) -> None:
        canvas, found = self.canvas, self._disagreement
        painter.save()
        painter.setClipRect(cell.plot)
        painter.translate(cell.plot.topLeft())
        if state:
            self._draw_model(painter, place, state)
        elif found:
            self._cell_painter.disagreement(painter, found, self._pair_colours())
        else:
            few = len(self.playhead.pair) < 2
            words = "This needs two models that accept the data." if few else "Waiting for both models."
            cells.write_message(painter, canvas.area, words)
        if not (state and state.refusal):
            self._cell_painter.marks(painter, state.picture.answer if state and state.picture else None)
        if cell is self._under and canvas.pointer is not None and canvas.tool.radius:
            disc(painter, point(canvas.pointer), canvas.tool.radius, None, pen(theme().ink, dashed=True))
        painter.restore()
        edge = pen(theme().ink if place in self._context.spotlight.lit("pin") else theme().border)
        box(painter, cell.plot.adjusted(0.5, 0.5, -0.5, -0.5), None, edge, 0)

    def _draw_model(self, painter: QPainter, place: int, state: PinState) -> None:
        area = self.canvas.area
        if state.picture:
            self._cell_painter.model(painter, place, state.picture, pin_colour(place))
        else:
            self._cell_painter.points(painter)
        if state.refusal or self.playhead.awaits(state):
            painter.fillRect(area, translucent(theme().card, 0.92 if state.refusal else 0.45))
        if state.refusal:
            empty = not len(self._context.dataset)
            cells.write_message(painter, area, self._context.invitation if empty else state.refusal)

    def _foot(self, painter: QPainter, cell: Cell, _place: int, state: PinState | None) -> None:
        if state is None:
            found = self._disagreement
            cells.draw_footer(painter, cell, found.summary if found else "")
        elif self.playhead.awaits(state):
            cells.draw_footer(painter, cell, f"learning: step {state.reached:,}" if state.reached else "learning…")
        elif picture := state.picture:
            sides = picture.assessment.train, picture.assessment.test
            scoring = sides[0].scoring
            prefix = "" if scoring.name == "accuracy" else f"{scoring.abbreviation or scoring.name} "
            train, test = (prefix + scoring.write(side.score) for side in sides)
            full = short = f"train {train}"
            if len(picture.assessment.test.rows):
                full, short = f"train {train}  test {test}", f"test {test}"
            cells.draw_footer(painter, cell, cells.progress_text(state), short if cell.rect.width() < 290 else full)

    # The pointer

    def stops(self) -> list[QRectF]:
        """Within a plot the arrows move freely, to reach its points."""
        pinned = [] if self._under else self.cells[: len(self._context.pins)]
        return [rect for cell in pinned for rect in (cell.open, cell.unpin, cell.plot)]

    def hotspot_at(self, pixel: Floats) -> Hotspot | None:
        context = self._context
        for place, (cell, pin) in enumerate(zip(self.cells, context.pins, strict=False)):
            if cell.header.contains(point(pixel)):
                spots = (
                    Hotspot(cell.unpin, action=partial(context.unpin, place), tip="Unpin"),
                    Hotspot(cell.open, action=partial(context.open_pin, place), tip=f"Open in the {pin.tab} tab"),
                    Hotspot(cell.header, tip=description(pin.learner)),
                )
                return next(spot for spot in spots if spot.rect.contains(point(pixel)))
        return None

    def _point_into(self, pixel: Floats | None) -> Floats | None:
        """Find the cell under the pointer, and the pixel within its plot."""
        self._update_pointer()
        self._under = next((c for c in self.cells if pixel is not None and c.plot.contains(point(pixel))), None)
        return None if pixel is None else self._within(pixel)

    def _within(self, pixel: Floats) -> Floats | None:
        return pixel - np.array([self._under.plot.left(), self._under.plot.top()]) if self._under else None

    @property
    def _shows_rows(self) -> bool:
        return self._context.dataset.projection.rows

    def _dot_at(self, within: Floats | None) -> int | None:
        """The row under the pointer, in a cell that shows Rows."""
        if within is None or self._under is None:
            return None
        place, states, found = self.cells.index(self._under), self.playhead.pin_states, self._disagreement
        if place < len(states):
            dots = self._cell_painter.dots(place, states[place].picture)
        else:
            dots = self._cell_painter.dots(cells.DISAGREEMENT, found.pictures[0] if found else None)
        return dots.row_at(within) if dots else None

    def hovered(self, pixel: Floats | None) -> None:
        within = self._point_into(pixel)
        if self._shows_rows:
            row = self._dot_at(within)
            self._context.spotlight.point_at(None if row is None else Mark("row", row))
        else:
            self.canvas.hovered(within)
        spot = None if pixel is None else self.hotspot_at(pixel)
        self.setToolTip(tooltip(spot.tip if spot else ""))
        plain = Qt.CursorShape.PointingHandCursor if spot and spot.action else Qt.CursorShape.ArrowCursor
        self.setCursor(self.canvas.tool.cursor if self._under else plain)

    def keeps_double_click(self, pixel: Floats) -> bool:
        return True  # clicks draw points

    def pressed(self, pixel: Floats, button: Qt.MouseButton) -> None:
        within, spot = self._point_into(pixel), self.hotspot_at(pixel)
        if within is not None and self._shows_rows:
            if (row := self._dot_at(within)) is None:
                self._context.change_view(selected=None, why=None)
            else:
                self.canvas.ask_about_row(row)
        elif within is not None:
            self.canvas.pressed(within, button)
        elif spot and spot.action and button == Qt.MouseButton.LeftButton:
            spot.action()

    def dragged(self, pixel: Floats) -> None:
        if (within := self._within(pixel)) is not None:
            self.canvas.dragged(within)

    def released(self) -> None:
        self.canvas.released()

    def scrolled(self, pixel: Floats, notches: float) -> None:
        if (within := self._point_into(pixel)) is not None and not self._shows_rows:
            self.canvas.scrolled(within, notches)
