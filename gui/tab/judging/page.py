"""A judging page, which may also draw on the canvas while it is in view."""

from gui.tab.canvas.overlay import Overlay
from gui.tab.context import TabContext
from gui.tab.view import Page


class JudgingPage(Page, Overlay):
    needs_classes = False
    takes_canvas = True  # in place of the learner's own marks

    def suits(self, context: TabContext) -> bool:
        return not self.needs_classes or context.dataset.classes is not None
