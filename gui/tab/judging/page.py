"""A judging page, which may also draw on the canvas while it is in view."""

from PySide6.QtGui import QPainter

from engine.arrays import Ints
from engine.data.dataset import Dataset
from engine.pictures.cloud import MOST_IN_A_CLOUD
from gui.drawing.markers import draw_points, draw_rings, marker_radius
from gui.tab.canvas.canvas import Canvas
from gui.tab.canvas.overlay import Overlay
from gui.tab.context import TabContext
from gui.tab.view import Page
from gui.widgets.theme import theme, translucent


class JudgingPage(Page, Overlay):
    needs_classes = False
    takes_canvas = True  # in place of the learner's own marks

    def suits(self, context: TabContext) -> bool:
        return not self.needs_classes or context.dataset.classes is not None


def single_out(painter: QPainter, canvas: Canvas, dataset: Dataset, rows: Ints) -> None:
    """Fade the canvas, all but these points."""
    rows, radius = rows[:: 1 + len(rows) // MOST_IN_A_CLOUD], marker_radius(len(dataset))
    pixels = canvas.to_pixels(dataset.coordinates[rows])
    painter.fillRect(canvas.area, translucent(theme().card, 0.5))
    draw_points(
        painter, pixels, None if dataset.classes is None else dataset.target[rows], dataset.is_test[rows], radius
    )
    draw_rings(painter, pixels, radius + 4, theme().ink, 1.2)
