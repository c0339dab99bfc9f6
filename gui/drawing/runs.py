"""The colours and markers that tell runs of one learner apart."""

from PySide6.QtGui import QPainter

from engine.arrays import Floats
from gui.drawing.markers import class_shape, stamp
from gui.widgets.theme import theme

# Neither the classes' colours nor the purple of validation. None is the theme's ink.
_RUN_COLOURS = ("#c8437f", None, "#0f9aa8", "#b8621b", "#6b8e23", "#4763c9", "#7f8a9b", "#8c564b")


def run_colour(position: int) -> str:
    return _RUN_COLOURS[position % len(_RUN_COLOURS)] or theme().ink


def draw_run_marker(painter: QPainter, pixel: Floats, position: int, radius: float = 5) -> None:
    """Each run has its own shape as well as its own colour."""
    stamp(painter, pixel[None], class_shape(position), radius, run_colour(position), theme().card, radius / 5)
