"""Where the data comes from: the task, the presets and the split."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from typing import Any

import numpy as np
from PySide6.QtCore import QEvent, QRectF, QSize, Qt
from PySide6.QtGui import QIcon, QPainter, QPixmap
from PySide6.QtWidgets import QGridLayout, QToolButton, QWidget

from engine.core.kinds import Seed
from engine.core.settings import Setting
from engine.data import editing
from engine.data.dataset import MOST_ROWS_BY_HAND
from engine.data.presets import PRESETS, data_name, default_recipe, generate
from engine.data.tasks import CLASSIFICATION, REGRESSION
from engine.document.view_state import PREDICT, VALUES
from engine.explain.notation import counted
from gui.drawing.markers import Marker, stamp_mixed
from gui.drawing.strokes import write
from gui.tab.base import DATA
from gui.tab.canvas.data_canvas import DataCanvas
from gui.tab.data_context import DataContext
from gui.tab.panels.settings_form import SettingRow
from gui.tables.actions import TableActions
from gui.widgets.basics import Caption, button, check_box, column, configured, fold, holder, label, row, tooltip
from gui.widgets.fields import Slider
from gui.widgets.popups import open_under, popup_menu
from gui.widgets.segments import Segments
from gui.widgets.theme import Theme, class_colour, theme

SIZES = (4, 6, 10, 15, 20, 30, 51, 75, 100, 150, 200, 250, 300, 400, 500, 750, 1000, 2000, 5000, 10_000)
NOISES = (*(n / 100 for n in (0, 2, 5, 8, 12, 15)), *(n / 20 for n in range(4, 13)), 0.7, 0.8, 1.0, 1.2, 1.5, 2.0)
SHARES = tuple(n / 20 for n in range(19))
_THUMBNAIL, _DENSITY, _A_ROW = 36, 3, 5
SEED = Setting(Seed(), "Data seed", "Picks a preset's points, and which points are held out for testing.")
_BY_HAND = (
    "As the books do: every row trains, in the given order, unscaled, with no penalty or momentum, one row a step. "
    "Untick it to have your own settings and the test rows back."
)


@cache
def _thumbnail(name: str, colours: Theme) -> QIcon:
    preset = PRESETS[name]
    dataset = generate(replace(default_recipe(name), size=min(preset.size, 300), noise=preset.noise * 0.7))
    pixmap = QPixmap(_THUMBNAIL * _DENSITY, _THUMBNAIL * _DENSITY)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.scale(_DENSITY, _DENSITY)
        if preset.exhaustive:
            pixels, radius = dataset.coordinates * (14, -12) + (11, 19), 3.0
            write(painter, QRectF(0, 24, _THUMBNAIL, 11), preset.title, colours.muted, 9, bold=True)
        else:
            pixels, radius = dataset.coordinates * (3.5, -3.5) + _THUMBNAIL / 2, 1.0
        groups = np.zeros(len(dataset), int) if dataset.classes is None else dataset.target

        def marker_of(group: int) -> Marker:
            colour = colours.negative if dataset.classes is None else class_colour(group)
            return Marker(group, radius, colour, colour, 0.1)

        stamp_mixed(painter, pixels, groups, marker_of)
    return QIcon(pixmap)


class ValueSlider(QWidget):
    """A slider over a list of values, with its name and reading."""

    def __init__(
        self, name: str, help: str, values: tuple[Any, ...], style: str, change: Callable[[Any, object], None]
    ) -> None:
        super().__init__(toolTip=tooltip(help))
        self._values, self._style = values, style
        self.slider, self._reading = Slider(name, len(values) - 1), Caption("", right=True)
        self.slider.moved.connect(lambda index: change(values[index], self.slider.gesture))
        title = label(name)
        title.setFixedWidth(72)
        self._reading.setFixedWidth(48)
        self.setLayout(row(title, self.slider, self._reading, spacing=2, grow=self.slider))

    def show_value(self, value: float | None) -> None:
        self._reading.setText("–" if value is None else format(value, self._style))
        self.slider.setValue(min(range(len(self._values)), key=lambda i: abs(self._values[i] - (value or 0))))


class DataPanel(QWidget):
    def __init__(self, context: DataContext, canvas: DataCanvas | None) -> None:
        """The Data tab has no canvas."""
        super().__init__()
        self._context, self._canvas = context, canvas
        self.tasks = Segments({CLASSIFICATION: "Classification", REGRESSION: "Regression"}, "Task")
        self.tasks.chosen.connect(context.choose_task)
        self._name = Caption(right=True)
        grid = configured(QGridLayout(), spacing=3)
        self.presets: dict[str, QToolButton] = {}
        for task in (CLASSIFICATION, REGRESSION):
            for place, name in enumerate(name for name, preset in PRESETS.items() if preset.task == task):
                self.presets[name] = self._preset_button(name)
                grid.addWidget(self.presets[name], *divmod(place, _A_ROW))
        self.points = ValueSlider("Points", "How many points the preset has.", SIZES, ",", partial(self._vary, "size"))
        self.noise = ValueSlider(
            "Noise", "How far the points stray from the truth.", NOISES, ".2f", partial(self._vary, "noise")
        )
        self.share = ValueSlider(
            "Test share", "The share of points that is only scored, never learned from.", SHARES, ".0%", self._share_out
        )
        self.seed = SettingRow(SEED, self._reseed, context.complained.emit)
        self.truth = check_box(
            "", lambda on: context.change_view(truth=on), "What the preset's points were drawn from, dashed in purple."
        )
        self.by_hand = check_box(
            "By hand: every row trains", lambda _: TableActions.of(self).switch_by_hand(), _BY_HAND
        )
        self.values = button("Edit values", lambda: context.toggle_card(VALUES), "See and type the values in a table.")
        self.values.setCheckable(True)
        self.clear = button(
            "Clear",
            lambda: context.edit_data("Clear", editing.clear(context.dataset), same_split=False),
            "Remove all points.",
        )
        self.open = button("Open table…", lambda: TableActions.of(self).choose_table(), "A CSV file or a workbook.")
        self.samples = button("Samples", self._list_samples, "Classic tables.")
        self.columns = button(
            "Columns",
            lambda: context.document.go_to_screen(DATA, context.dataset.task),
            "Look at the columns, and choose how they are used.",
        )
        self.predict = configured(button("Predict", lambda: None, "Predict new examples."), checkable=True)
        self.predict.hide()  # until a tab that has a model takes it up
        self.facts = label(style="hint", wrap=True)
        controls = holder(
            column(
                *(
                    self.tasks,
                    grid,
                    row(self.open, self.samples, spacing=4),
                    row(self.facts, self.columns, grow=self.facts),
                ),
                *(self.points, self.noise, self.by_hand, self.share, self.seed, self.truth),
                row(self.values, self.predict, self.clear, spacing=4),
                spacing=4,
            )
        )
        self.heading = fold("DATA", controls, unfolded=True, style="heading")
        self.heading.setToolTip("Fold the data's controls away, or bring them back.")
        self.setLayout(column(row(self.heading, self._name, grow=self._name), controls, spacing=2))
        self._shown: object = None
        context.changed.connect(self._mirror)
        context.view_changed.connect(self._mirror_view)
        self._mirror()

    def _mirror_view(self) -> None:
        view = self._context.view
        self.truth.setChecked(view.truth)
        self.values.setChecked(view.card == VALUES)
        self.predict.setChecked(view.card == PREDICT)

    def _preset_button(self, name: str) -> QToolButton:
        title = PRESETS[name].title
        result = configured(QToolButton(), objectName="preset", checkable=True, focusPolicy=Qt.FocusPolicy.TabFocus)
        result.setToolTip(title)
        result.setAccessibleName(title)
        result.setIconSize(QSize(_THUMBNAIL, _THUMBNAIL))
        result.setFixedSize(_THUMBNAIL + 5, _THUMBNAIL + 5)
        result.clicked.connect(lambda: self.load(name))
        return result

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange:
            self._draw_presets()

    def _draw_presets(self) -> None:
        for name, preset in self.presets.items():
            if PRESETS[name].task == self._context.dataset.task:
                preset.setIcon(_thumbnail(name, theme()))

    def _list_samples(self) -> None:
        menu = popup_menu(self)
        TableActions.of(self).list_samples(menu)
        open_under(self.samples, menu)

    def load(self, name: str) -> None:
        old = self._context.dataset
        dataset = generate(default_recipe(name, old.split_seed), old.test_share)
        self._shown = None
        self._context.edit_data(f"Load {PRESETS[name].title}", dataset, same_split=False)
        if self._canvas:
            self._canvas.fit()

    def change(self, name: str, value: Any, gesture: object) -> None:
        """Set the data's `size`, `noise`, `test_share` or `seed`."""
        if name == "test_share":
            self._share_out(value, gesture)
        elif name == "seed":
            self._reseed(value)
        else:
            self._vary(name, value, gesture)

    def _vary(self, name: str, value: Any, gesture: object) -> None:
        old = self._context.dataset
        if old.recipe and getattr(old.recipe, name) != value:
            dataset = replace(generate(replace(old.recipe, **{name: value}), old.test_share), positive=old.positive)
            self._context.edit_data(f"Change {name}", dataset, gesture, same_split=False)

    def _share_out(self, share: float, gesture: object) -> None:
        old = self._context.dataset
        if share != old.test_share:
            self._context.edit_data("Change test share", old.resplit(share, old.split_seed), gesture, same_split=False)

    def _reseed(self, seed: int) -> None:
        old = self._context.dataset
        if old.recipe and not old.recipe.edited:
            self._vary("seed", seed, None)
        else:
            self._context.edit_data("Change seed", old.resplit(old.test_share, seed), same_split=False)

    def _mirror(self) -> None:
        dataset, tasks = self._context.dataset, self._context.tasks
        recipe = dataset.recipe
        self.points.show_value(len(dataset))
        rows = counted(len(dataset), "row") + (f" of {dataset.sampled_from:,}" if dataset.sampled_from else "")
        self.facts.setText(f"{rows}\n{counted(len(dataset.inputs.names), 'input')}")
        self.by_hand.setVisible(dataset.by_hand or (dataset.source is not None and len(dataset) <= MOST_ROWS_BY_HAND))
        self.by_hand.setChecked(dataset.by_hand)
        self.share.setVisible(not dataset.by_hand)
        self.seed.setVisible(not dataset.by_hand or dataset.source is None)
        state = (
            dataset.by_hand,
            dataset.source,
            dataset.task,
            tasks,
            recipe,
            dataset.test_share,
            dataset.split_seed,
            dataset.exhaustive,
            not len(dataset),
        )
        if state == self._shown:
            return
        self._shown = state
        self.tasks.show_value(dataset.task)
        for task, segment in self.tasks.buttons.items():
            segment.setEnabled(task in tasks)
        # Making the points again would wipe out the user's drawing, so only an untouched preset can be varied.
        untouched = recipe is not None and not recipe.edited
        self._draw_presets()
        for name, preset in self.presets.items():
            preset.setVisible(PRESETS[name].task == dataset.task)
            preset.setChecked(untouched and recipe is not None and recipe.preset == name)
        self._name.setText(f"{data_name(dataset)}, edited" if recipe and recipe.edited else data_name(dataset))
        for part in (self.points, self.noise):
            part.setVisible(dataset.source is None)
        self.facts.setVisible(dataset.source is not None)
        self.truth.setVisible(dataset.source is None and self._canvas is not None)
        self.columns.setVisible(dataset.source is not None and self._canvas is not None)
        for dial in (self.points, self.noise):
            dial.setEnabled(untouched and not dataset.exhaustive)
        self.noise.show_value(recipe.noise if recipe else None)
        self.share.show_value(dataset.held_out_share)
        self.seed.show_value(dataset.split_seed)
        for control in (self.share, self.seed):
            control.setEnabled(not dataset.exhaustive)
        self.truth.setText("Show the true curve" if dataset.classes is None else "Show the true boundary")
        self.truth.setEnabled(bool(recipe and PRESETS[recipe.preset].truth))
        self.clear.setEnabled(len(dataset) > 0)
