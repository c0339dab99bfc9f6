"""What fills the main window under its header: a learner's tab, Data, Compare, Experiments or Lessons."""

from collections.abc import Callable
from typing import ClassVar

from PySide6.QtWidgets import QFrame, QWidget

from engine.errors import InputError
from gui.drawing.pointer import PointerEvents
from gui.tab.panes import Panes
from gui.widgets.spotlight import Spotlight
from gui.work.document import Document
from gui.work.pacer import Pacer
from gui.work.playhead import Playhead

DATA = "Data"  # the title of the tab that shows the columns
COMPARE = "Compare"  # the title of the tab that learners are pinned to


class Tab(QFrame):
    """One of the main window's tabs. The transport's keys and the exports move its `playhead`, if it has one."""

    playhead: Playhead | None = None
    panes: Panes | None = None  # if it has cards that can fill the window

    def __init__(self, document: Document, pacer: Pacer, parent: QWidget | None = None) -> None:
        super().__init__(parent)  # a later change of parent would style every control again
        self.setObjectName("tab")
        self.document, self.pacer = document, pacer

    def set_active(self, active: bool) -> None:
        """Only the tab in view computes."""
        if self.playhead:
            self.playhead.set_active(active)
        if active:
            self.setFocus()

    def use_width(self, width: int) -> None:
        """The pixels across that the window has for it. A tab that needs more is scrolled."""

    def space(self) -> None:
        """What the space bar does, where there is no playhead."""

    def escape(self) -> None:
        """What the Escape key does."""

    def once_uncovered(self, action: Callable[[], object]) -> None:
        """Do something that shows the tab's results elsewhere. A tab that is hiding them asks first."""
        action()

    def other_views(self) -> dict[str, str]:
        """The titles, by id, of the pages and charts that `open_view` can bring into view."""
        return {}

    def open_view(self, view_id: str) -> None:
        """Bring one of `other_views` into view."""

    @property
    def at_rest(self) -> bool:
        """The tab shows all that was asked of it, at full sharpness."""
        return self.pacer.idle and (self.playhead is None or self.playhead.at_rest)

    def hold_still(self) -> None:
        """Stop playing and take the pointer away, as for a picture."""
        if self.playhead:
            self.playhead.pause()
        for child in self.findChildren(QWidget):
            if isinstance(child, PointerEvents) and child.isVisible():
                child.hovered(None)
        for spotlight in self.findChildren(Spotlight):
            spotlight.point_at(None)

    def required_playhead(self) -> Playhead:
        if self.playhead is None:
            raise InputError("There is no run to play here.")
        return self.playhead


class Screen(Tab):
    """A tab that is not one learner's. It works on the data of `document.task`."""

    title: ClassVar[str]
