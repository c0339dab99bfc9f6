"""A field for the selected weight. Typing in it starts a run from the changed weights."""

from PySide6.QtWidgets import QWidget

from engine.core.kinds import Real
from engine.core.run import WeightedRun
from engine.core.settings import Setting
from engine.errors import InputError
from engine.explain.expression import Mark
from engine.explain.notation import figure
from engine.tables.typed_numbers import AmbiguousNumberError
from gui.tab.context import TabContext
from gui.widgets.basics import label, row
from gui.widgets.fields import TextField

_WEIGHT = Setting(Real(-1e9, 1e9), "A weight", "")


class WeightEditor(QWidget):
    def __init__(self, context: TabContext) -> None:
        super().__init__()
        self._context = context
        self._name, self.field = label(), TextField("Selected weight")
        self.field.setFixedWidth(96)
        self.field.setToolTip("Type a new value and press Enter to go on from there.")
        self.field.typed.connect(self._commit)
        self.setLayout(row(self._name, self.field))
        context.spotlight.changed.connect(self._mirror)
        context.spotlight.clicked.connect(self._invite)
        context.player.pictured.connect(self._mirror)
        self.hide()

    def _position(self) -> int | None:
        picture, mark = self._context.picture, self._context.spotlight.selected
        if not (picture and mark and mark.kind == "weight" and isinstance(picture.step.run, WeightedRun)):
            return None
        return mark.key if isinstance(mark.key, int) and mark.key < len(picture.weights) else None

    def _mirror(self) -> None:
        picture, position = self._context.picture, self._position()
        if position is None:
            self.field.clearFocus()  # or hiding it would pass the keyboard to the next control
        self.setVisible(position is not None)
        if picture and position is not None:
            self._name.setText(f"{picture.step.run.weight_name(position)} =")
            self.field.show_text(figure(picture.weights[position], 6))

    def _invite(self, mark: Mark | None) -> None:
        if self.isVisible() and mark == self._context.spotlight.selected:
            self.field.invite()

    def _commit(self, text: str) -> None:
        picture, position = self._context.picture, self._position()
        if picture and position is not None:
            weights = picture.weights.copy()
            try:
                weights[position] = _WEIGHT.read(text)
            except InputError as error:
                self._context.complained.emit(str(error))
                if isinstance(error, AmbiguousNumberError):
                    self.field.ask_again(text)
            else:
                self._context.continue_from("Edit weight", picture, weights)
