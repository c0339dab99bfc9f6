"""Pages that every tab offers where the data suits them."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from engine.explain.expression import Mark
from engine.explain.notation import counted
from engine.pictures.pixels import PixelGallery, PixelTile, first_layer, mistakes
from engine.playback.frames import Picture, Probe, Scene
from gui.drawing.diagram import Diagram, Hotspot
from gui.drawing.strokes import box, pen, shaded_image, signed_image, write
from gui.tab.canvas.canvas import Canvas
from gui.tab.context import TabContext
from gui.tab.view import Page
from gui.widgets.theme import theme

_CAPTION, _GAP, _SMALLEST, _LARGEST = 16, 8, 36, 96  # pixels


class TilesPage(Diagram, Page):
    """Small pictures in rows, as large as lets them all fit."""

    empty = ""

    def __init__(self, canvas: Canvas, ask: Callable[[Scene], PixelGallery | None]) -> None:
        super().__init__(self.title, canvas.context.spotlight)
        self._canvas, self._ask = canvas, ask
        self.gallery: PixelGallery | None = None

    def probes(self) -> list[Probe]:
        return [Probe(self._ask)]

    def show_picture(self, picture: Picture | None) -> None:
        self.gallery = picture.answer(self._ask) if picture else None
        self.redraw()

    def draw(self, painter: QPainter, area: QRectF) -> None:
        gallery = self.gallery
        if gallery is None:
            return
        if not gallery.tiles:
            write(painter, area, self.empty, theme().muted, 13)
            return
        for side in range(_LARGEST, _SMALLEST - 1, -4):
            across = max(int(area.width() // (side + _GAP)), 1)
            down = max(int((area.height() - _GAP) // (side + _CAPTION + 2)), 1)
            if across * down >= gallery.count:
                break
        room = min(across * down, len(gallery.tiles) + 1)
        tiles = gallery.tiles if gallery.count <= min(room, len(gallery.tiles)) else gallery.tiles[: room - 1]
        left = (area.width() - min(across, gallery.count) * (side + _GAP) + _GAP) // 2
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)

        def place(index: int) -> QRectF:
            line, position = divmod(index, across)
            return QRectF(left + position * (side + _GAP), _GAP + line * (side + _CAPTION + 2), side, side)

        for index, tile in enumerate(tiles):
            self._draw_tile(painter, place(index), tile, gallery.signed)
        if len(tiles) < gallery.count:
            write(painter, place(len(tiles)).adjusted(-4, 0, 4, 0), f"+{gallery.count - len(tiles):,}", theme().muted)

    def _draw_tile(self, painter: QPainter, rect: QRectF, tile: PixelTile, signed: bool) -> None:
        colours, mark = theme(), None if tile.row is None else Mark("row", tile.row)
        if self.spotlight.lights(mark):
            box(painter, rect.adjusted(-3, -3, 3, 3), colours.glow)
        painter.drawImage(rect, signed_image(tile.shades, 1.0) if signed else shaded_image(tile.shades, (colours.ink,)))
        box(painter, rect, None, pen(colours.test if tile.is_test else colours.border), 0)
        caption = QRectF(rect.left() - _GAP / 2, rect.bottom(), rect.width() + _GAP, _CAPTION)
        write(painter, caption, tile.caption, colours.test if tile.is_test else colours.muted, 11)
        action = None if tile.row is None else partial(self._canvas.ask_about_row, tile.row)
        self.hotspots.append(Hotspot(rect, mark, action, tile.tip))


class MistakesPage(TilesPage):
    id = "mistakes"
    title = "Mistakes"
    empty = "Every picture is classified correctly."

    def __init__(self, canvas: Canvas) -> None:
        super().__init__(canvas, mistakes)

    def suits(self, context: TabContext) -> bool:
        return context.dataset.picture_shape is not None and context.dataset.classes is not None

    def show_picture(self, picture: Picture | None) -> None:
        super().show_picture(picture)
        count = counted(self.gallery.count, "mistake") if self.gallery else "Mistakes"
        self.hint = f"{count}: actual → predicted. Purple: test. Click one for why."


class PixelWeightsPage(TilesPage):
    id = "pixels"
    title = "Pixels"
    hint = "The first layer's weights. Ink on pink raises a unit's sum; on grey, lowers it."

    def __init__(self, canvas: Canvas) -> None:
        super().__init__(canvas, first_layer)

    def suits(self, context: TabContext) -> bool:
        return context.dataset.picture_shape is not None and context.learner.weighs_inputs


def shared_pages(canvas: Canvas) -> tuple[Page, ...]:
    return MistakesPage(canvas), PixelWeightsPage(canvas)
