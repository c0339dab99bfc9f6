"""The marks on wrongly predicted points: a red ring each while they are few, and one soft outline round a crowd."""

from PySide6.QtGui import QPainter

from engine.arrays import Floats
from gui.drawing.markers import CIRCLE, draw_rings, stamp
from gui.drawing.piles import Piles
from gui.drawing.strokes import tint
from gui.widgets.theme import theme

_FEW, _CROWD = 12, 60  # mistakes; between these the outline fades


def _reach(radius: float) -> float:
    """Just outside a learner's own rings, such as those on support vectors."""
    return radius * 1.3 + 3


def draw_mistakes(painter: QPainter, pixels: Floats, radius: float) -> None:
    """To go under the points, whose markers have this radius. Neighbours' halos merge, so no line crosses a point."""
    colours, reach = theme(), _reach(radius)
    crowding = round(min(max((len(pixels) - _FEW) / (_CROWD - _FEW), 0.0), 1.0), 1)  # in steps, as sprites are kept
    edge = tint(colours.warning, colours.card, 1 - 0.62 * crowding).name()
    fill = tint(colours.warning, colours.card, 0.1).name()
    stamp(painter, pixels, CIRCLE, reach + 0.6, edge, edge, 0)
    stamp(painter, pixels, CIRCLE, reach - 0.6, fill, fill, 0)


def ring_piled_mistakes(painter: QPainter, pixels: Floats, radius: float, piles: Piles | None) -> None:
    """To go over the points. A pile's marker is larger than a point's, and would hide the halo."""
    if piles and len(pixels):
        draw_rings(painter, pixels[piles.holding(pixels)[1]], _reach(radius), theme().warning, 1.0, piles)
