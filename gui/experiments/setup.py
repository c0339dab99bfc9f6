"""The side panel: which experiment, on what, and with which options."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QPushButton, QWidget

from engine.core.kinds import Several
from engine.core.settings import Setting
from engine.experiments.catalogue import EXPERIMENTS
from engine.experiments.experiment import Experiment
from gui.tab.panels.settings_form import SettingRow
from gui.widgets.basics import STRETCH, button, column, configured, label, row
from gui.widgets.feedback import show_message
from gui.widgets.fields import Menu, OpenMenu
from gui.widgets.panes import side_card
from gui.widgets.segments import Segments

_FIELD_WIDTH = 150


class Picker(Menu):
    """A list whose entries change. `picked` gives the value behind the one that the user picks."""

    picked = Signal(object)

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.setFixedWidth(_FIELD_WIDTH)
        self.view().setMinimumWidth(230)
        self._values: list[Any] = []
        self.activated.connect(lambda index: self.picked.emit(self._values[index]))

    def offer(self, entries: Sequence[tuple[str, Any]], current: str) -> None:
        titles, self._values = [title for title, _ in entries], [value for _, value in entries]
        self.set_items(titles)
        self.setCurrentIndex(titles.index(current))


class SetUp(QWidget):
    def __init__(self, run: Callable[[str], None], change: Callable[[str, Any], None]) -> None:
        super().__init__()
        self._change = change
        self.experiments: dict[str, QPushButton] = {
            name: configured(button(kind.title, partial(run, name), kind.question), checkable=True, objectName="entry")
            for name, kind in EXPERIMENTS.items()
        }
        self.setStyleSheet("#entry { text-align: left; } #entry:!focus { border-color: transparent; }")
        self.source = Segments(
            {False: "Your work", True: "Textbook case"},
            "Source",
            {
                False: "The learner and the data of the tab that you came from.",
                True: "For each experiment, a learner and data on which its lesson is easy to see.",
            },
        )
        self.learner, self.data = Picker("Learner"), Picker("Data")
        self.options: dict[str, SettingRow] = {}
        self._controls: Sequence[Setting] = ()
        self.shown: Experiment | None = None
        self._form, self.error = column(), label("", "error", wrap=True)
        self.error.hide()
        card = side_card(
            label("EXPERIMENT", "heading"),
            column(*self.experiments.values(), spacing=1),
            *(10, label("TRY IT ON", "heading"), self.source),
            *(row(label(menu.accessibleName()), STRETCH, menu, spacing=0) for menu in (self.learner, self.data)),
            *(10, label("OPTIONS", "heading"), self._form, self.error),
        )
        self.setLayout(column(card))

    def show_chosen(self, chosen: str) -> None:
        for name, entry in self.experiments.items():
            entry.setChecked(name == chosen)

    def show_options(self, experiment: Experiment, controls: Sequence[Setting]) -> None:
        if experiment is self.shown and controls is self._controls:
            return
        self.shown = experiment
        if controls != self._controls:
            self._controls, old = controls, self.options
            self.options = {}
            for control in controls:
                kept = old.pop(control.name) if control.name in old and old[control.name].setting == control else None
                self.options[control.name] = each = kept or self._row(control)
                self._form.removeWidget(each)
                self._form.addWidget(each)
            for each in old.values():
                each.discard()
        for name, each in self.options.items():
            each.show_value(getattr(experiment, name))
            if isinstance(each.editor, OpenMenu) and not each.editor.hasFocus():
                each.editor.field.setCursorPosition(0)  # a long list shows its beginning

    def _row(self, control: Setting) -> SettingRow:
        each = SettingRow(control, partial(self._change, control.name), self.complain)
        each.editor.setFixedWidth(_FIELD_WIDTH)
        if isinstance(control.kind, Several):
            each.editor.view().setMinimumWidth(330)
        return each

    def complain(self, reason: str) -> None:
        show_message(self.error, reason)
