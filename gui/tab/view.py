"""What a learner's tab adds to the shared frame: defaults, pages of its insides, and marks on the canvas.

Views draw; they do no mathematics. Whatever they need beyond `picture.step.model` and `picture.step.state`
they ask for with a `Probe`, whose function lives in the engine and runs on the worker. The run belongs to
the worker: from here, read only its fixed attributes.
"""

from collections.abc import Callable, Sequence
from typing import Any, ClassVar

from PySide6.QtWidgets import QWidget

from engine.arrays import Floats
from engine.core.learner import Learner
from engine.pictures.working import PageWorking
from engine.playback.frames import Picture, Probe, Scene
from engine.playback.stepping import Unit
from gui.tab.canvas.canvas import Canvas
from gui.tab.canvas.overlay import Overlay
from gui.tab.context import TabContext


class Page:
    """One page of the "inside" card. Only the page in view is probed and shown pictures.

    Its widget is usually a `gui.drawing.diagram.Diagram` or a `gui.drawing.plot.Plot`, and may be the page itself:
    `class Bells(Diagram, Page)`.
    """

    id: str  # names the page in lessons and in `render --view`, so it never changes
    title: str  # its label
    hint = ""  # a few words on what the pointer can do here
    hides_results = False  # whether it heeds `Spotlight.hides`, and so can stay in view while a student practises
    offer: QWidget | None = None  # a button to go beside the hint
    picture: Picture | None = None  # the one to draw; None while there is no run

    @property
    def widget(self) -> QWidget:
        assert isinstance(self, QWidget)
        return self

    def suits(self, context: TabContext) -> bool:
        """Whether to offer the page for the tab's present learner and data."""
        return True

    def probes(self) -> list[Probe]:
        """Asked before every frame. After changing them, call `context.player.refresh()`."""
        return []

    def working(self) -> PageWorking | None:
        """For a page whose own figures take the step's place on the Working page."""
        return None

    def show_picture(self, picture: Picture | None) -> None:
        """Called after `self.picture` is set. A probe's answer can still be None, just after the page opens."""
        self.widget.redraw()  # type: ignore[attr-defined]


class LearnerView(Overlay):
    title: ClassVar[str]  # the tab's, which also names it in saved files
    heading: ClassVar[str]  # of the "inside" card
    learners: ClassVar[tuple[Learner[Any], ...]]  # with the tab's defaults; more than one gives a choice
    opens_finished: ClassVar[bool] = False
    unit: ClassVar[Unit] = "step"

    pages: Sequence[Page]
    # For trees: a probe for each prepared column's share of the impurity removed, which Importance then offers too.
    impurity: Callable[[Scene], Floats] | None = None

    def __init__(self, context: TabContext, canvas: Canvas) -> None:
        """Set `pages` here. To redraw the overlay after a change of its own, call `canvas.painting.redraw()`."""
        self.context, self.canvas = context, canvas

    def probes(self) -> list[Probe]:
        """For the overlay, whichever page is in view. A probe's function may be asked for only once a frame."""
        return []
