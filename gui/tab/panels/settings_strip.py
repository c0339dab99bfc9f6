"""The projector's strip: the data, the learner and a few settings, in place of the side panel."""

from collections.abc import Collection
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtWidgets import QFrame, QMenu

from engine.core.kinds import Real, Whole
from engine.core.settings import Setting, never
from engine.data.presets import PRESETS, data_name
from engine.document.workspace import MOST_PROJECTED
from engine.errors import InputError
from gui.drawing.restyle import resize_for_zoom
from gui.tab.base import Tab
from gui.tab.data_context import DataContext
from gui.tab.learner_tab import LearnerTab
from gui.tab.panels.data_panel import NOISES, SEED, SHARES, SIZES, DataPanel
from gui.tab.panels.dials import Dial
from gui.widgets.basics import STRETCH, button, column, configured, row
from gui.widgets.fields import Menu
from gui.widgets.panes import SideCard
from gui.widgets.popups import open_under

# The data's own settings, under the names that lessons give them, with their sliders' stops.
_OF_THE_DATA = {
    Setting(Whole(SIZES[0], SIZES[-1], suggested=SIZES), "Points", "How many points to draw.", name="size"): SIZES,
    Setting(Real(0, NOISES[-1], suggested=NOISES), "Noise", "How far the points stray.", name="noise"): NOISES,
    Setting(Real(0, SHARES[-1], suggested=SHARES), "Test share", "The share held out.", name="test_share"): SHARES,
    replace(SEED, name="seed"): (),
}


class PanelStrip(QFrame):
    """The least that a tab's strip has: a button that brings the whole side panel back."""

    def __init__(self, tab: Tab) -> None:
        super().__init__(tab)
        configured(self, objectName="strip", minimumWidth=1)
        self._sides = tab.findChildren(SideCard)
        self.all = button("All settings", self._show_side, "Show or hide the side panel.")
        self.all.setCheckable(True)
        self._menus, self._buttons, self._dials = row(spacing=6), row(self.all, spacing=6), row(spacing=22)
        layout = row(column(self._menus, self._buttons, spacing=4), self._dials, STRETCH, spacing=22)
        layout.setStretchFactor(self._dials, 100)
        layout.setContentsMargins(12, 6, 16, 6)
        self.setLayout(layout)
        self._panes = tab.panes

    def project(self, projecting: bool) -> None:
        self.setVisible(projecting)
        self.all.setChecked(False)
        for side in self._sides:
            side.put_away("projector", projecting)

    def _show_side(self) -> None:
        if self._panes and self.all.isChecked():
            self._panes.enlarge(None)
        for side in self._sides:
            if self.all.isChecked():
                side.bring_back()
            else:
                side.put_away("projector", True)
            resize_for_zoom(side)


class DataStrip(PanelStrip):
    """Adds a list of presets."""

    def __init__(self, tab: Tab, context: DataContext, data: DataPanel) -> None:
        super().__init__(tab)
        self._context, self._data = context, data
        self._names: list[str] = []
        self.presets = configured(Menu("Data"), minimumContentsLength=9)
        self.presets.view().setMinimumWidth(300)
        self.presets.activated.connect(self._load)
        self._buttons.insertWidget(0, self.presets)
        context.changed.connect(self._mirror_data)
        self._mirror_data()

    def _load(self, place: int) -> None:
        name = self._names[place]
        self._context.choose_task(PRESETS[name].task)
        self._data.load(name)

    def _mirror_data(self) -> None:
        dataset = self._context.dataset
        self._names = names = [name for name, preset in PRESETS.items() if preset.task in self._context.tasks]
        self.presets.set_items([PRESETS[name].title for name in names])
        recipe = dataset.recipe
        self.presets.setPlaceholderText(data_name(dataset))
        self.presets.setCurrentIndex(names.index(recipe.preset) if recipe and recipe.preset in names else -1)


class SettingsStrip(DataStrip):
    """Adds the learner, and its main settings or those that the user has pinned."""

    def __init__(self, tab: LearnerTab) -> None:
        super().__init__(tab, tab.context, tab.data)
        self._tab = tab
        self._asked: Collection[str] = ()
        self._settings: list[Setting] = []
        self.dials: dict[str, Dial] = {}
        method = tab.form.method
        self.method = configured(Menu("Method"), minimumContentsLength=12)
        self.method.setModel(method.model())
        self.method.view().setMinimumWidth(300)
        self.method.activated.connect(method.activated)
        self._buttons.removeWidget(self.presets)
        for menu in (self.presets, self.method):
            self._menus.addWidget(menu)
        self.method.setVisible(method.count() > 1)
        self.pin_menu = QMenu(self)
        self.pin_menu.aboutToShow.connect(self._list_settings)
        self.pin = button("Pin…", self._offer_pins, "Choose the settings that stay in this strip.")
        self.judge = configured(button("Judge", tab.judge_button.click, "Scores, mistakes and folds."), checkable=True)
        for each in (self.pin, self.judge):
            self._buttons.addWidget(each)
        tab.judge_button.toggled.connect(self.judge.setChecked)
        self.judge.setChecked(tab.judge_button.isChecked())
        tab.document.changed.connect(self._mirror)
        self._mirror()

    def ask_for(self, names: Collection[str]) -> None:
        """These settings come first, as a lesson's page needs them."""
        if names != self._asked:
            self._asked = names
            self._mirror()

    def _on_offer(self) -> dict[str, Setting]:
        learner = self._tab.context.learner
        own = [each for each in learner.settings() if each.when is not never and each.applies(learner)]
        of_data = [each for each in _OF_THE_DATA if each.name in self._data_values()]
        return {each.name: each for each in (*own, *of_data)}

    def _data_values(self) -> dict[str, Any]:
        """Only those that can be changed now."""
        dataset, recipe = self._context.dataset, self._context.dataset.recipe
        if dataset.exhaustive:
            return {}
        drawn = {"size": recipe.size, "noise": recipe.noise} if recipe and not recipe.edited else {}
        return drawn | {"test_share": dataset.test_share, "seed": dataset.split_seed}

    @property
    def _pinned(self) -> tuple[str, ...]:
        learner = self._tab.context.learner
        return self._tab.document.workspace.projected.get(learner.title, learner.main_settings)

    def _offer_pins(self) -> None:
        open_under(self.pin, self.pin_menu)

    def _list_settings(self) -> None:
        self.pin_menu.clear()
        offered = self._on_offer()
        full = len(offered.keys() & self._pinned) >= MOST_PROJECTED
        for name, setting in offered.items():
            action = self.pin_menu.addAction(setting.label, partial(self._toggle_pin, setting))
            configured(action, checkable=True, checked=name in self._pinned, enabled=name in self._pinned or not full)

    def _toggle_pin(self, setting: Setting) -> None:
        document, others = self._tab.document, tuple(name for name in self._pinned if name != setting.name)
        verb, pinned = ("Unpin", others) if setting.name in self._pinned else ("Pin", (*others, setting.name))
        projected = {**document.workspace.projected, self._tab.context.learner.title: pinned}
        document.edit(f"{verb} {setting.label}", replace(document.workspace, projected=projected))

    def _change(self, setting: Setting, value: Any, gesture: object) -> None:
        context = self._tab.context
        if setting.name in self._data_values():
            self._data.change(setting.name, value, gesture)
            return
        try:
            context.change_settings(f"Change {setting.label}", gesture, **{setting.name: value})
        except InputError as error:
            context.complained.emit(str(error))
            self._mirror()

    def _mirror(self) -> None:
        context, offered = self._tab.context, self._on_offer()
        self.method.setCurrentIndex(self.method.findText(context.learner.title))
        names = dict.fromkeys(name for name in (*self._asked, *self._pinned) if name in offered)
        settings = [offered[name] for name in names][:MOST_PROJECTED]
        # During a drag no dial comes or goes, or the slider would move under the pointer.
        if settings != self._settings and not any(dial.slider.gesture for dial in self.dials.values()):
            self._use(settings)
        of_data = self._data_values()
        for name, dial in self.dials.items():
            dial.setEnabled(name in offered)
            if name in offered:
                dial.show_value(of_data[name] if name in of_data else getattr(context.learner, name))

    def _use(self, settings: list[Setting]) -> None:
        """A dial that stays is kept, as it may have the keyboard."""
        old, self.dials, self._settings = self.dials, {}, settings
        for dial in old.values():
            self._dials.removeWidget(dial)
        for setting in settings:
            if setting.name in old and old[setting.name].row.setting == setting:
                dial = old.pop(setting.name)
            else:
                stops = next((stops for each, stops in _OF_THE_DATA.items() if each == setting), None)
                dial = Dial(setting, partial(self._change, setting), self._context.complained.emit, stops)
                dial.slider.released.connect(self._mirror)
            self.dials[setting.name] = dial
            self._dials.addWidget(dial, 1)
            dial.show()
        for dial in old.values():
            dial.row.discard()
            dial.hide()
            dial.deleteLater()
        resize_for_zoom(self)
