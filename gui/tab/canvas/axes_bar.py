"""For a table: which picture the canvas shows, with the colours of Rows or the axes of the slice."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QWidget

from engine.data import slices
from engine.data.dataset import Dataset
from engine.pictures.colouring import colour_columns
from gui.tab.data_context import DataContext
from gui.widgets.basics import STRETCH, column, configured, holder, label, row, tooltip
from gui.widgets.feedback import show_message
from gui.widgets.fields import Menu
from gui.widgets.segments import Segments

_MEDIANS = -1
_ROOM_FOR_NAMES = 60  # pixels, in the two menus of axes, beyond their least width


_TIPS = {
    True: "Each row is a dot, placed by what the model says of it from all its inputs.",
    False: "The rows by their own values, over the model's predictions.",
}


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
        choices = row(label("Across", "hint"), self.across, label("Up", "hint"), self.up, spacing=5)
        choices.setStretchFactor(self.across, 1)
        choices.setStretchFactor(self.up, 1)
        self._chooser, self.sentence = holder(choices), label(style="hint", wrap=True)
        self.picture = Segments({}, "Picture")
        self.picture.chosen.connect(self.show_rows)
        self.colour, self.target = Menu("Colour by"), Menu("Target on show")
        for menu in (self.colour, self.target):
            configured(menu, minimumWidth=70, maximumWidth=190, minimumContentsLength=12)
            menu.view().setMinimumWidth(230)
        self.colour.activated.connect(self._choose_colour)
        self.target.activated.connect(self._choose_target)
        self.rows_controls = row(label("Colour by", "hint"), self.colour, self.target, STRETCH, spacing=5)
        self._of_rows = holder(self.rows_controls)
        menus = row(self._of_rows, self._chooser, spacing=0)
        self._menu_row, self._second = holder(menus), row()
        self._top = row(self.picture, self._menu_row, self.through, spacing=6, grow=self._menu_row)
        self._top.setAlignment(Qt.AlignmentFlag.AlignLeft)
        layout = column(self._top, self._second, self.sentence, spacing=4)
        layout.setContentsMargins(0, 6, 0, 0)
        self.setLayout(layout)
        self._described: object = None
        context.changed.connect(self._mirror)
        context.spotlight.changed.connect(self._offer_rows)
        self._mirror()

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.LayoutRequest):
            self._wrap()
        return super().event(event)

    def _wrap(self) -> None:
        """The menus go under the buttons, rather than squeeze their words out."""
        parts = [each for each in (self.picture, self._menu_row, self.through) if not each.isHidden()]
        needed = sum(each.minimumSizeHint().width() + self._top.spacing() for each in parts)
        if not self._chooser.isHidden():
            needed += _ROOM_FOR_NAMES
        here, there = (self._top, self._second) if needed > self.width() else (self._second, self._top)
        if here.indexOf(self._menu_row) >= 0:
            here.removeWidget(self._menu_row)
            there.insertWidget(min(there.count(), 1), self._menu_row, 1)

    def toggle_rows(self) -> None:
        self.show_rows(not self._context.dataset.projection.rows)

    def show_rows(self, rows: bool) -> None:
        dataset = self._context.dataset
        if rows != dataset.projection.rows:
            shown = replace(dataset, projection=replace(dataset.projection, rows=rows))
            self._context.edit_data("Show Rows" if rows else "Show the plane", shown)

    def _choose(self, axis: int, index: int) -> None:
        old = self._context.dataset
        new = slices.with_axis(old, axis, list(self._choices[axis])[index])
        if (new.projection, new.target_name) != (old.projection, old.target_name):
            self._context.edit_data("Change axis", new)

    def _choose_colour(self, index: int) -> None:
        dataset = self._context.dataset
        name = colour_columns(dataset)[index - 1] if index else None
        if name != dataset.projection.colour:
            coloured = replace(dataset, projection=replace(dataset.projection, colour=name))
            self._context.edit_data("Colour the rows", coloured)

    def _choose_target(self, place: int) -> None:
        if place != self._context.dataset.shown_target:
            self._context.edit_data("Show another target", self._context.dataset.showing_target(place))

    def _slice(self, choice: int) -> None:
        dataset, wanted = self._context.dataset, None if choice == _MEDIANS else choice
        if wanted != dataset.projection.through:
            self._context.edit_data("Move the slice", slices.through(dataset, wanted))

    def _mirror(self) -> None:
        dataset = self._context.dataset
        if dataset is self._described:
            return
        rows = dataset.projection.rows
        self._described, free = dataset, slices.has_choice(dataset) and not rows
        show_message(self.sentence, slices.description(dataset) if dataset.source and not rows else "")
        plane = "Slice" if dataset.projection.is_slice(dataset) else "Plane"
        self.picture.offer({True: "Rows", False: plane}, _TIPS)
        self.picture.show_value(rows)
        self._chooser.setVisible(free)
        self._menu_row.setVisible(free or rows)
        self._of_rows.setVisible(rows)
        self.through.setVisible(free and dataset.projection.is_slice(dataset))
        self.setHidden(not (free or rows or dataset.source))
        if rows:
            self._offer_colours(dataset)
        if free:
            self._choices = slices.axis_choices(dataset)
            for axis, chosen in enumerate(slices.chosen_axes(dataset.projection)):
                menu, choices = self._menus[axis], self._choices[axis]
                menu.set_items(list(choices.values()))
                menu.setCurrentIndex(list(choices).index(chosen))
                menu.setToolTip(tooltip(choices[chosen]))
            self._offer_rows()

    def _offer_colours(self, dataset: Dataset) -> None:
        names, chosen = colour_columns(dataset), dataset.projection.colour
        self.colour.set_items(["Nothing" if dataset.classes is None else dataset.target_name, *names])
        self.colour.setCurrentIndex(names.index(chosen) + 1 if chosen in names else 0)
        self.target.setVisible(dataset.other_targets is not None)
        self.target.set_items([f"Predicting {name}" for name in dataset.target_names])
        self.target.setCurrentIndex(dataset.shown_target)

    def _offer_rows(self) -> None:
        dataset, selected = self._context.dataset, self._context.spotlight.selected_index("row")
        held = dataset.projection.through
        offered = selected if selected is not None and selected < len(dataset) else held
        key, text = (len(dataset), "Row") if offered is None else (offered, f"Row {offered + 1:,}")
        tips = {
            _MEDIANS: "Slice through the medians of the training rows.",
            key: "Slice through the selected row. Select one with “Why?” or in the values.",
        }
        self.through.offer({_MEDIANS: "Medians", key: text}, tips)
        self.through.buttons[key].setEnabled(offered is not None)
        self.through.show_value(_MEDIANS if held is None else held)
