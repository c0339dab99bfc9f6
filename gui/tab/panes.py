"""A tab's panes, any one of which can fill the window. Which one does is `ViewState.enlarged`."""

from collections.abc import Collection
from functools import partial
from time import monotonic

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QApplication, QSplitter, QWidget

from gui.tab.view_holder import ViewHolder
from gui.widgets.panes import Pane, SideCard


class Panes(QObject):
    arranged = Signal()

    def __init__(self, tab: QWidget, holder: ViewHolder) -> None:
        super().__init__(tab)
        self._tab, self.holder = tab, holder
        self.by_id: dict[str, Pane] = {}
        self._enlarged: str | None = None
        self._left_out: Collection[str] = ()
        holder.view_changed.connect(self._mirror)

    def add(self, pane_id: str, content: QWidget) -> Pane:
        """Wrap a card, or a stack of cards, in a pane. The pane belongs in one of the tab's splitters."""
        self.by_id[pane_id] = Pane(content, partial(self.toggle, pane_id))
        return self.by_id[pane_id]

    def shows(self, pane_id: str) -> bool:
        return pane_id == self._enlarged if self._enlarged else pane_id not in self._left_out

    def enlarge(self, pane_id: str | None) -> None:
        """None brings all the panes back."""
        self.holder.change_view(enlarged=pane_id)

    def toggle(self, pane_id: str | None = None) -> None:
        """Enlarge a pane, or come back. By default it is the one under the pointer, or else with the keyboard."""
        self.enlarge(None if self._enlarged else pane_id or self._meant())

    def _meant(self) -> str | None:
        shown = {name: pane for name, pane in self.by_id.items() if pane.isVisible()}
        focus = QApplication.focusWidget()
        pointed = [name for name, pane in shown.items() if pane.underMouse()]
        focused = [name for name, pane in shown.items() if focus and pane.isAncestorOf(focus)]
        return next(iter([*pointed, *focused, *shown]), None)

    def leave_out(self, pane_ids: Collection[str]) -> None:
        """These panes are not part of the tab's layout for now."""
        self._left_out = pane_ids
        for pane in self.by_id.values() if self._tab.isVisible() else ():
            pane.came_at = monotonic()
        self._arrange()

    def _mirror(self) -> None:
        wanted = self.holder.view.enlarged
        if wanted is not None and wanted not in self.by_id:
            self.enlarge(None)  # which comes back here
        elif wanted != self._enlarged:
            self._enlarged = wanted
            self._arrange()

    def _arrange(self) -> None:
        shown, panes = [pane for name, pane in self.by_id.items() if self.shows(name)], self.by_id.values()
        splitters = [each for each in self._tab.findChildren(QSplitter) if any(map(each.isAncestorOf, panes))]
        parts = [each.widget(place) for each in splitters for place in range(each.count())]
        for part in filter(None, parts):
            wanted = any(map(part.isAncestorOf, shown))
            if not wanted and part.isAncestorOf(QApplication.focusWidget() or self._tab):
                self._tab.setFocus()  # or Qt would pass the keyboard on to a button, which takes Space for itself
            part.setVisible(wanted)
        # A splitter keeps its old least size until the next event. With the side card back, the window would widen.
        for each in splitters:
            each.refresh()
        for side in self._tab.findChildren(SideCard):
            side.put_away("enlarged", self._enlarged is not None)
        for name, pane in self.by_id.items():
            pane.show_enlarged(name == self._enlarged)
        self.arranged.emit()
