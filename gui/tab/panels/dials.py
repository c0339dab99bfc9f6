"""The projector's large controls for one setting each."""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from PySide6.QtWidgets import QWidget

from engine.core.kinds import Flag, Real, Seed, Several, Whole
from engine.core.settings import Setting
from engine.errors import InputError
from gui.tab.panels.settings_form import SettingRow
from gui.widgets.basics import column, configured, tooltip
from gui.widgets.fields import Slider
from gui.widgets.theme import theme

_ROUND = (1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 7, 8, 9)  # the stops in each power of ten
_MOST_IN_ONES = 60
_WIDEST = 340  # pixels


def stops_of(setting: Setting) -> tuple[Any, ...]:
    """A slider's values: the suggested ones, with round numbers between them. Empty if a slider does not suit."""
    kind = setting.kind
    if isinstance(kind, Several):
        return kind.options()
    if not isinstance(kind, Real | Whole) or isinstance(kind, Seed):
        return ()
    tried = kind.values_to_try()
    numbers = [value for value in tried if isinstance(value, int | float)]
    finite = [value for value in numbers if math.isfinite(value)]
    if len(finite) < 2:
        return tried
    low, high = min(finite), max(finite)
    between: Sequence[float]
    if isinstance(kind, Whole) and high - low <= _MOST_IN_ONES:
        between = range(int(low), int(high))
    elif low < 0 or (isinstance(kind, Real) and kind.high <= 1 and low == 0):
        between = [step / 20 for step in range(math.ceil(20 * low), math.ceil(20 * high))]
    else:
        low = min(value for value in finite if value > 0)
        powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)))
        between = [float(f"{digits}e{power}") for power in powers for digits in _ROUND]
    allowed = set(numbers)
    for value in between:
        with suppress(InputError):  # such as 1.5 of a whole number
            allowed.add(setting.check(min(max(value, low), high)))
    ordered = sorted(value for value in allowed if value is not None)  # a kind may read a number as no limit
    words = [value for value in tried if value not in numbers]
    return (*ordered, *words) if isinstance(kind, Whole) else (*words, *ordered)


class Dial(QWidget):
    """A setting's name and value over a slider. `change` gets a value and the gesture that it is part of."""

    def __init__(
        self,
        setting: Setting,
        change: Callable[[Any, object], None],
        refuse: Callable[[str], None],
        stops: Sequence[Any] | None = None,
    ) -> None:
        super().__init__(toolTip=tooltip(setting.help))
        self.stops = stops_of(setting) if stops is None else stops
        self.row = SettingRow(setting, lambda value: change(value, None), refuse)
        self.slider = configured(Slider(setting.label, len(self.stops) - 1), objectName="dial")
        self.slider.handle_width = 24
        self.setMaximumWidth(round(_WIDEST * theme().zoom))  # or the value would be far from its name
        self.slider.moved.connect(lambda stop: change(self.stops[stop], self.slider.gesture))
        self.setLayout(column(self.row, self.slider, spacing=0))
        if len(self.stops) < 2:
            self.slider.hide()
        elif not isinstance(setting.kind, Flag | Several):
            has_words = any(not isinstance(stop, int | float) for stop in self.stops)  # such as Automatic
            self.row.editor.setFixedWidth(96 if has_words else 76)

    def show_value(self, value: Any) -> None:
        self.row.show_value(value)
        if self.slider.gesture:
            return
        if value in self.stops:
            self.slider.setValue(self.stops.index(value))
        elif isinstance(value, int | float):
            gaps = {i: abs(stop - value) for i, stop in enumerate(self.stops) if isinstance(stop, int | float)}
            self.slider.setValue(min(gaps, key=gaps.__getitem__, default=0))
