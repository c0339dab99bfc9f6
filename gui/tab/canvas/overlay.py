"""What a learner's view may add to the canvas."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtGui import QPainter

from engine.arrays import Floats, Ints
from engine.explain.expression import Mark
from engine.pictures.surface import Surface, surface
from engine.playback.frames import Picture


@dataclass(frozen=True)
class Handle:
    """A grip on the model, which any tool can drag."""

    place: Floats
    drag: Callable[[Floats, object], None]  # gets the new place, and the gesture to pass to the edit


class Overlay:
    """Painters work in the canvas's pixels: convert with `canvas.to_pixels`."""

    rings_mistakes = False
    draws_boundary = True  # the thin line between classes

    def suits_labels(self, picture: Picture) -> bool:
        """Whether its marks are true where an axis shows labels."""
        return False

    def surface(self, picture: Picture) -> Surface | None:
        """What to paint behind the points."""
        return picture.answer(surface)

    def draw_under(self, painter: QPainter, picture: Picture) -> None:
        """Between the surface and the points."""

    def draw_over(self, painter: QPainter, picture: Picture) -> None:
        """Above the points."""

    def singled_out(self, picture: Picture) -> Ints | None:
        """Rows to pick out by fading the others, on the plane and in the Rows picture."""
        return None

    def handles(self, picture: Picture) -> list[Handle]:
        return []

    def mark_at(self, place: Floats, picture: Picture) -> Mark | None:
        """What to light when the pointer is here and on no point."""
        return None

    def legend(self, picture: Picture) -> str:
        """A few words under the canvas on what is drawn, such as "dashed: exact fit"."""
        return ""
