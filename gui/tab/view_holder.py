"""The owner of one tab's view state."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import QObject, Signal

from engine.document.view_state import ViewState


class ViewHolder(QObject):
    view_changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.view = ViewState()

    def show_view(self, view: ViewState) -> None:
        """Every widget then mirrors `self.view`. One that cannot show what is asked writes back what it does show."""
        self.view = view
        self.view_changed.emit()

    def change_view(self, **changes: Any) -> None:
        """The names are those of `ViewState`."""
        self.show_view(replace(self.view, **changes))
