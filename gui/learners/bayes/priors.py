"""A page that opens with the priors, as one bar shared out among the classes."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from engine.explain.expression import Mark
from engine.explain.notation import figure, percent
from engine.playback.frames import Picture
from gui.drawing.diagram import Diagram
from gui.drawing.strokes import LEFT, box, tint, write
from gui.tab.view import Page
from gui.widgets.theme import class_colour, theme

PRIORS_HEIGHT = 32  # pixels, with the space under the bar


class PriorsPage(Diagram, Page):
    def draw_priors(self, painter: QPainter, picture: Picture, width: float) -> None:
        rect = QRectF(0, 5, width, 22)
        model, class_ids = picture.step.model, picture.step.run.problem.class_ids
        write(painter, rect, "Priors", theme().ink if picture.step.index else theme().muted, align=LEFT, bold=True)
        left, whole = rect.left() + 48, rect.width() - 48
        for label, prior in enumerate(model.priors.tolist()):
            part, mark = QRectF(left, rect.top(), max(prior * whole - 1.5, 1), rect.height()), Mark("class", label)
            name, colour = model.class_name(label), class_colour(class_ids[label])
            fill = (
                theme().glow
                if self.spotlight.lights(mark)
                else tint(colour, theme().card, 0.4 if picture.step.index else 0.15)
            )
            box(painter, part, fill, radius=3)
            if part.width() > 16:
                write(
                    painter, part, f"{name}: {percent(prior)}" if part.width() > 56 + 6 * len(name) else name, size=11
                )
            self.hotspots.append(self.selecting(part, mark, f"P({name}) = {figure(prior)}"))
            left += prior * whole
