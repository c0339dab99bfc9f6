"""For a table: which columns the canvas shows, and what its slice passes through."""

from functools import partial

from PySide6.QtWidgets import QWidget

from engine.data import slices
from gui.tab.data_context import DataContext
from gui.widgets.basics import column, holder, label, row, tooltip
from gui.widgets.fields import Menu
from gui.widgets.segments import Segments

_MEDIANS = -1


class AxesBar(QWidget):
    def __init__(self, context: DataContext, parent: QWidget) -> None:
        super().__init__(parent)  # without one, showing it would open a window and take the keyboard
        self._context = context
        self.across, self.up = self._menus = Menu("Across"), Menu("Up")
        self._choices: tuple[dict[int, str], dict[int, str]] = {}, {}
        for axis, menu in enumerate(self._menus):
            menu.view().setMinimumWidth(230)
            menu.setMinimumWidth(70)
            menu.activated.connect(partial(self._choose, axis))
        self.through = Segments({}, "Slice through")
        self.through.chosen.connect(self._slice)
        choices = row(label("Across", "hint"), self.across, label("Up", "hint"), self.up, self.through, spacing=5)
        choices.setStretchFactor(self.across, 1)
        choices.setStretchFactor(self.up, 1)
        self._chooser, self.sentence = holder(choices), label(style="hint", wrap=True)
        layout = column(self._chooser, self.sentence, spacing=4)
        layout.setContentsMargins(0, 6, 0, 0)
        self.setLayout(layout)
        self._described: object = None
        context.changed.connect(self._mirror)
        context.spotlight.changed.connect(self._offer_rows)
        self._mirror()

    def _choose(self, axis: int, index: int) -> None:
        old = self._context.dataset
        new = slices.with_axis(old, axis, list(self._choices[axis])[index])
        if (new.projection, new.target_name) != (old.projection, old.target_name):
            self._context.edit_data("Change axis", new)

    def _slice(self, choice: int) -> None:
        dataset, wanted = self._context.dataset, None if choice == _MEDIANS else choice
        if wanted != dataset.projection.through:
            self._context.edit_data("Move the slice", slices.through(dataset, wanted))

    def _mirror(self) -> None:
        dataset = self._context.dataset
        if dataset is self._described:
            return
        self._described, free = dataset, slices.has_choice(dataset)
        self.sentence.setText(slices.description(dataset) if dataset.source else "")
        self.sentence.setVisible(bool(self.sentence.text()))
        self._chooser.setVisible(free)
        self.setHidden(not (free or self.sentence.text()))
        if free:
            old, self._choices = self._choices, slices.axis_choices(dataset)
            for axis, chosen in enumerate(slices.chosen_axes(dataset.projection)):
                menu, choices = self._menus[axis], self._choices[axis]
                if list(choices.items()) != list(old[axis].items()):
                    menu.clear()
                    menu.addItems(list(choices.values()))
                menu.setCurrentIndex(list(choices).index(chosen))
                menu.setToolTip(tooltip(choices[chosen]))
            self._offer_rows()

    def _offer_rows(self) -> None:
        dataset, mark = self._context.dataset, self._context.spotlight.selected
        held = dataset.projection.through
        selected = mark.key if mark and mark.kind == "row" and isinstance(mark.key, int) else None
        offered = selected if selected is not None and selected < len(dataset) else held
        key, text = (len(dataset), "Row") if offered is None else (offered, f"Row {offered + 1:,}")
        tips = {
            _MEDIANS: "Slice through the medians of the training rows.",
            key: "Slice through the selected row. Select one with “Why?” or in the values.",
        }
        self.through.offer({_MEDIANS: "Medians", key: text}, tips)
        self.through.buttons[key].setEnabled(offered is not None)
        self.through.show_value(_MEDIANS if held is None else held)
        self.through.setVisible(dataset.projection.is_slice(dataset))
