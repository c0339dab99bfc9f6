"""What the parts of any tab that shows the data share: the data set, the view state and the edits of the data."""

from collections.abc import Sequence

from PySide6.QtCore import QObject, Signal

from engine.data.dataset import Dataset
from engine.document.view_state import INSIDE, PREDICT, ViewState
from gui.tab.view_holder import ViewHolder
from gui.widgets.spotlight import Spotlight
from gui.work.document import Document
from gui.work.pacer import Pacer


class DataContext(ViewHolder):
    """All that the data panel, the table of values and the drawing tools need. It knows of no learner."""

    changed = Signal()  # the data, or whatever else the tab computes from
    complained = Signal(str)  # why an edit was refused

    dataset: Dataset
    tasks: Sequence[str]  # those that the user can choose here

    def __init__(self, document: Document, pacer: Pacer, parent: QObject) -> None:
        super().__init__(parent)
        self.document, self.pacer = document, pacer
        self.spotlight = Spotlight(self)
        self.spotlight.changed.connect(self._note_selection)
        document.changed.connect(self.follow)

    @property
    def invitation(self) -> str:
        """What to do while there is no data."""
        return f"{'Type or paste some rows' if self.dataset.source else 'Draw some points'}, or choose a preset."

    def follow(self) -> None:
        """Take up the document's changes, if this tab is in view."""
        raise NotImplementedError

    def choose_task(self, task: str) -> None:
        raise NotImplementedError

    def edit_data(self, title: str, dataset: Dataset, gesture: object = None, same_split: bool = True) -> None:
        self.document.edit(title, self.document.workspace.with_edited_data(dataset, same_split), gesture)

    def show_view(self, view: ViewState) -> None:
        self.view = view
        self.spotlight.select(view.selected)
        self.view_changed.emit()

    def toggle_card(self, card: str) -> None:
        """Open a card, or close it if it is open."""
        self.open_card(INSIDE if self.view.card == card else card)

    def open_card(self, card: str) -> None:
        """The selection belongs to the old card, and so does a new example that was being explained."""
        leaves_example = self.view.card == PREDICT and card != PREDICT
        enlarged = INSIDE if self.view.enlarged == INSIDE else None  # any other pane would hide the card
        self.change_view(card=card, selected=None, why=None if leaves_example else self.view.why, enlarged=enlarged)

    def set_switch(self, switch: str, on: bool) -> None:
        if on != (switch in self.view.switches):
            others = tuple(each for each in self.view.switches if each != switch)
            self.change_view(switches=(*others, switch) if on else others)

    def _note_selection(self) -> None:
        if self.spotlight.selected != self.view.selected:
            self.change_view(selected=self.spotlight.selected)
