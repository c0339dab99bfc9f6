"""A page's own controls. Their values are kept in the tab's view state, where lessons can set and check them."""

from collections.abc import Mapping

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox

from gui.tab.data_context import DataContext
from gui.widgets.basics import configured, tooltip
from gui.widgets.segments import Segments


class Switch(QCheckBox):
    """A tick box. The tab is drawn again when it changes."""

    def __init__(self, context: DataContext, switch: str, text: str, help: str) -> None:
        super().__init__(text)
        configured(self, focusPolicy=Qt.FocusPolicy.TabFocus, toolTip=tooltip(help))
        self._context, self._switch = context, switch
        self.clicked.connect(lambda: context.set_switch(switch, self.isChecked()))
        context.view_changed.connect(self._mirror)
        self._mirror()

    def _mirror(self) -> None:
        self.setChecked(self._switch in self._context.view.switches)


class SwitchGroup(Segments):
    """Switches of which exactly one is on. `labels` has their ids, with the default first."""

    def __init__(self, context: DataContext, labels: Mapping[str, str], name: str) -> None:
        super().__init__(labels, name)
        self._context = context
        self.chosen.connect(self._turn_on)
        context.view_changed.connect(self._mirror)
        self._mirror()

    def _turn_on(self, switch: str) -> None:
        others = (each for each in self._context.view.switches if each not in self.buttons)
        self._context.change_view(switches=(switch, *others))

    def _mirror(self) -> None:
        on = [each for each in self._context.view.switches if each in self.buttons]
        if len(on) == 1:
            self.show_value(on[0])
        else:
            self._turn_on(on[-1] if on else next(iter(self.buttons)))
