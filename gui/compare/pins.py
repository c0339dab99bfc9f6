"""The controls that pin learners and set up a race."""

from PySide6.QtWidgets import QWidget

from engine.comparison import pinning
from engine.core.settings import Setting
from engine.document.pins import compared
from engine.document.workspace import Pin
from engine.errors import InputError
from gui.compare.context import CompareContext
from gui.compare.playhead import ComparePlayhead
from gui.widgets.basics import button, column, label, row, tooltip
from gui.widgets.feedback import show_message
from gui.widgets.fields import Menu, TextField


class PinPanel(QWidget):
    def __init__(self, context: CompareContext, playhead: ComparePlayhead) -> None:
        super().__init__()
        self._context, self._playhead = context, playhead
        self._choices: list[Pin] = []  # every tab's learners that can do the task, as they are set now
        self._settings: list[Setting] = []
        self.add = Menu("Pin a learner")
        self.add.setPlaceholderText("Pin a learner…")
        self.add.setToolTip(tooltip("It is pinned with the settings that its tab has now."))
        self.add.activated.connect(self._pin)
        self.all = button("Pin all", context.pin_all, "Pin every tab's learner, with its present settings.")
        self.clear = button("Unpin all", context.unpin_all)
        self.runner, self.setting = Menu("Learner to race"), Menu("Setting to vary")
        self.runner.activated.connect(self._offer_settings)
        self.setting.activated.connect(self._suggest)
        self.values = TextField("Values to race")
        self.values.setToolTip(tooltip("One model for each value. Put semicolons between them."))
        self.values.typed.connect(self.values.show_text)
        self.start = button(
            "Start the race", self.race, "These models take the place of the pins. Undo brings those back."
        )
        self.error = label("", "error", wrap=True)
        self.error.hide()
        pins = label("PINS", "heading"), self.add, row(self.all, self.clear)
        race = label("RACE ONE SETTING", "heading"), self.runner, self.setting, self.values, self.start
        self.setLayout(column(*pins, self.error, 6, *race))
        context.complained.connect(self._refuse)
        context.document.changed.connect(self._mirror)
        self._mirror()

    def _refuse(self, reason: str) -> None:
        show_message(self.error, reason)

    def _pin(self, place: int) -> None:
        self.add.setCurrentIndex(-1)
        self._context.add(f"Pin {self._choices[place].learner.title}", [self._choices[place]])

    def race(self) -> None:
        runner, setting = self._choices[self.runner.currentIndex()], self._settings[self.setting.currentIndex()]
        try:
            self._context.race(runner, setting, self.values.text())
        except InputError as error:
            self._refuse(str(error))
            return
        self.error.hide()
        self._playhead.go_to(0)
        self._playhead.play()

    def _mirror(self) -> None:
        document = self._context.document
        workspace, task = document.workspace, document.task
        if document.screen:
            self.error.hide()
        self.clear.setEnabled(bool(compared(workspace, task)))
        every = (Pin(tab, learner) for tab in workspace.learners for learner in workspace.choices(tab, task))
        choices = [pin for pin in every if task in pin.learner.tasks]
        if choices == self._choices:
            return
        self._choices = choices
        self.add.set_items([pin.learner.title for pin in choices])
        self.add.setCurrentIndex(-1)
        # At first, the learner with the most to vary.
        richest = max(choices, key=lambda pin: len(pinning.raceable(pin.learner)), default=None)
        _refill(self.runner, [pin.learner.title for pin in choices], choices.index(richest) if richest else -1)
        self.start.setEnabled(bool(choices))
        self._offer_settings()

    def _offer_settings(self) -> None:
        old = self._settings[self.setting.currentIndex()] if self._settings else None
        self._settings = pinning.raceable(self._choices[self.runner.currentIndex()].learner) if self._choices else []
        _refill(self.setting, [setting.label for setting in self._settings], 0)
        if self._settings and self._settings[self.setting.currentIndex()] != old:
            self._suggest()

    def _suggest(self) -> None:
        self.values.show_text(pinning.suggested_values(self._settings[self.setting.currentIndex()]))


def _refill(menu: Menu, items: list[str], otherwise: int) -> None:
    """The choice stays, if it is still on offer."""
    chosen = menu.currentText()
    menu.set_items(items)
    menu.setCurrentIndex(items.index(chosen) if chosen in items else otherwise)
