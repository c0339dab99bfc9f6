"""A learner's settings, as a form made from their declarations."""

import secrets
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QScrollArea, QWidget

from engine.core.kinds import Choice, Flag, Seed
from engine.core.learner import Learner
from engine.core.run import WeightedRun
from engine.core.settings import Setting, never
from engine.document.workspace import suited
from engine.errors import InputError
from engine.explain.notation import figure
from engine.tables.typed_numbers import AmbiguousNumberError
from gui.tab.context import TabContext
from gui.widgets.basics import (
    STRETCH,
    button,
    check_box,
    column,
    flat_button,
    fold,
    holder,
    icon_button,
    keeping_its_room,
    label,
    row,
    tooltip,
)
from gui.widgets.feedback import show_message
from gui.widgets.fields import Menu, OpenMenu, TextField

FIELD_WIDTH = 120


class SettingRow(QWidget):
    """One setting's label and editor. `change` gets checked values; `refuse` gets the reason for any other."""

    def __init__(self, setting: Setting, change: Callable[[Any], None], refuse: Callable[[str], None]) -> None:
        super().__init__(toolTip=tooltip(setting.help))
        self.setting, self._change, self._refuse = setting, change, refuse
        kind, options = setting.kind, setting.kind.options()
        self.editor: Any
        extras = []
        if isinstance(kind, Flag):
            self.editor = check_box("", change)
            self.editor.setAccessibleName(setting.label)
        elif isinstance(kind, Seed):
            self.editor = TextField(setting.label)
            self.editor.setFixedWidth(FIELD_WIDTH - 28)
            self.editor.typed.connect(self._read)
            self.another = icon_button("again", "Another seed", lambda: change(secrets.randbelow(9999) + 1), 15)
            self.another.setFixedWidth(26)
            extras = [self.another]
        else:
            self.editor = Menu(setting.label) if isinstance(kind, Choice) else OpenMenu(setting.label)
            self.editor.setFixedWidth(FIELD_WIDTH)
            self.editor.addItems([kind.write(option) for option in options])
            self.editor.activated.connect(lambda index: change(options[index]))
            if isinstance(self.editor, OpenMenu):
                self.editor.field.typed.connect(self._read)
        name = label(setting.label, wrap=True)
        self.setLayout(row(name, 4, self.editor, *extras, spacing=2, grow=name))
        self.setMinimumHeight(24)

    def _read(self, text: str) -> None:
        try:
            self._change(self.setting.read(text))
        except InputError as error:
            self._refuse(str(error))
            if isinstance(error, AmbiguousNumberError):
                self._field.ask_again(text)

    @property
    def _field(self) -> Any:
        return self.editor.field if isinstance(self.editor, OpenMenu) else self.editor

    def discard(self) -> None:
        """Half-typed text goes with it: losing the keyboard would enter it, for a setting that has gone."""
        for part in self.findChildren(QWidget):
            part.blockSignals(True)
        self.hide()
        self.deleteLater()

    def show_value(self, value: Any) -> None:
        if isinstance(self.setting.kind, Flag):
            self.editor.setChecked(value)
            return
        text = self.setting.kind.write(value)
        if isinstance(self.editor, Menu):
            self.editor.setPlaceholderText(text)
            self.editor.setCurrentIndex(self.editor.findText(text))
        if isinstance(self._field, TextField):
            self._field.show_text(text)


class SettingsForm(QWidget):
    def __init__(self, context: TabContext, defaults: Sequence[Learner[Any]]) -> None:
        super().__init__()
        self._context, self._defaults = context, {type(learner): learner for learner in defaults}
        self.reset = keeping_its_room(flat_button("Reset", "link"))
        self.reset.setToolTip("Go back to this tab's first settings.")
        self.reset.clicked.connect(lambda: context.reset_settings(self._default))
        self.rows: dict[str, SettingRow] = {}
        self._shown: Any = None
        self._by_hand = False
        self._learner_types = [type(learner) for learner in context.document.workspace.learners[context.tab]]
        self._learner_types.sort(key=lambda kind: kind.title)
        self.method = Menu("Method")
        self.method.addItems([kind.title for kind in self._learner_types])
        self.method.activated.connect(self._choose_learner)
        self._common, self._rare = column(spacing=2), column(spacing=2)
        folded = holder(self._rare)
        self.more = fold("More settings", folded, unfolded=False)
        self.error = label("", "error", wrap=True)
        self.carry_on = button(
            "Continue from here",
            self._carry_on,
            "Start a new run from the weights on screen. Then change the settings or the points.",
        )
        self.origin = label("", "hint", wrap=True)
        self.afresh = button("Start afresh", context.start_afresh, "Go back to the first weights of the settings.")
        self._origin_row = holder(row(self.origin, self.afresh, grow=self.origin))
        self.setLayout(
            column(
                row(label("MODEL", "heading"), STRETCH, self.reset),
                self.method,
                self._common,
                row(self.more, STRETCH),
                folded,
                self.error,
                self.carry_on,
                self._origin_row,
                spacing=2,
            )
        )
        self.method.setVisible(len(self._learner_types) > 1)
        for widget in (self.error, self.carry_on, self._origin_row):
            widget.hide()
        context.changed.connect(self._mirror)
        context.player.pictured.connect(self._mirror_origin)
        self._mirror()

    @property
    def _default(self) -> Learner[Any]:
        return self._defaults[type(self._context.learner)].for_task(self._context.dataset.task)

    def _choose_learner(self, index: int) -> None:
        context, kind = self._context, self._learner_types[index]
        dataset = context.dataset
        choices = context.document.workspace.choices(context.tab, dataset.task)
        learner = next(each for each in choices if type(each) is kind)
        context.use_learner(f"Use {kind.title}", learner)
        context.mention_if_left(dataset)

    def _change(self, setting: Setting, value: Any) -> None:
        try:
            self._context.change_settings(f"Change {setting.label}", **{setting.name: value})
        except InputError as error:
            self.rows[setting.name].show_value(getattr(self._context.learner, setting.name))
            self._refuse(str(error))

    def _refuse(self, reason: str) -> None:
        show_message(self.error, reason)
        QTimer.singleShot(0, self, self._scroll_to_error)  # once the layout has made room for it

    def _scroll_to_error(self) -> None:
        for area in self.window().findChildren(QScrollArea):
            if area.isAncestorOf(self.error):
                area.ensureWidgetVisible(self.error, 0, 0)

    def _build(self) -> None:
        for old in self.rows.values():
            old.discard()
        self.rows = {
            setting.name: SettingRow(setting, partial(self._change, setting), self._refuse)
            for setting in self._context.learner.settings()
            if setting.when is not never
        }
        folded = []
        for each in self.rows.values():
            # The books differ in just such choices, so by hand none of them is folded away.
            if each.setting.rare and not (self._by_hand and isinstance(each.setting.kind, Choice)):
                folded.append(each)
                self._rare.addWidget(each)
            else:
                self._common.addWidget(each)
        for field in self.findChildren(TextField):
            field.given_up.connect(self.error.hide)
        self.more.setVisible(bool(folded))

    def _mirror(self) -> None:
        learner = self._context.learner
        self.reset.setEnabled(learner != suited(self._default, self._context.dataset))
        self.reset.setVisible(self.reset.isEnabled())
        if self._context.dataset.by_hand != self._by_hand:
            self._by_hand, self._shown = self._context.dataset.by_hand, None
        if learner == self._shown:
            return
        if type(learner) is not type(self._shown):
            self._build()
            self.method.setCurrentIndex(self._learner_types.index(type(learner)))
        self._shown = learner
        self.error.hide()
        for name, each in self.rows.items():
            each.setVisible(each.setting.applies(learner))
            each.show_value(getattr(learner, name))

    def _mirror_origin(self) -> None:
        picture = self._context.picture
        if picture:  # it comes with the first step, and then stays, so that nothing below it moves
            is_due = picture.step.index > 0 or not self.carry_on.isHidden()
            self.carry_on.setVisible(is_due and isinstance(picture.step.run, WeightedRun))
        self.carry_on.setEnabled(bool(picture and picture.step.index))
        origin = picture.origin if picture else self._context.job.origin
        self._origin_row.setVisible(origin is not None)
        if origin:
            units = picture.step.run.units if picture else None
            when = f" at {units.largest} {figure(origin.time)}" if units and origin.time else ""
            self.origin.setText(f"Goes on from weights set{when}")

    def _carry_on(self) -> None:
        picture = self._context.picture
        if picture:
            self._context.continue_from("Continue from here", picture, picture.weights)
