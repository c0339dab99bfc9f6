"""The settings of a learner that an experiment can vary, found from their declarations."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from ..core.kinds import Choice, Kind, Real, Several, Whole
from ..core.learner import Learner
from ..core.settings import Setting
from ..errors import InputError
from .lab import Lab

MOST_VALUES = 30
_WIDTHS = (1, 2, 3, 4, 8, 16, 32)


@dataclass(frozen=True)
class Dial:
    """One setting with the values to try. A list of whole numbers is varied as a width: all entries at once."""

    setting: Setting
    values: tuple[Any, ...]

    @property
    def name(self) -> str:
        return self.setting.name

    @property
    def _is_list(self) -> bool:
        return isinstance(self.setting.kind, Several)

    @property
    def _kind(self) -> Kind:
        kind = self.setting.kind
        return kind.each if isinstance(kind, Several) else kind

    @property
    def label(self) -> str:
        return "Layer width" if self._is_list else self.setting.label

    @property
    def is_numeric(self) -> bool:
        return isinstance(self._kind, Real | Whole)

    def write(self, value: Any) -> str:
        return self._kind.write(value)

    def phrase(self, value: Any) -> str:
        last = self.label.split()[-1]  # "Slack cost C" goes by its symbol
        return f"{last if len(last) == 1 else self.label} = {self.write(value)}"

    def present(self, learner: Learner[Any]) -> Any:
        value = getattr(learner, self.name)
        return max(value, default=1) if self._is_list else value

    def set(self, learner: Learner[Any], value: Any) -> Learner[Any]:
        depth = len(getattr(learner, self.name)) or 1 if self._is_list else 0
        return learner.changed(**{self.name: (value,) * depth if depth else value})

    def control(self, name: str, most: int = MOST_VALUES) -> Setting:
        """The option that holds the values."""
        # A name of two words, such as "No limit", could not be told from two values.
        each = replace(self._kind, none="none" if self._kind.none and isinstance(self._kind, Whole) else None)
        kind = Several(each, most, suggested=(self.values[:most],))
        return Setting(kind, "Values", "The values to try, with spaces between them.", name=name)

    def over(self, values: Sequence[Any] | None, most: int = MOST_VALUES) -> "Dial":
        if values is None:
            return self
        distinct = tuple(dict.fromkeys(self.control("values", most).check(values)))
        if len(distinct) < 2:
            raise InputError(f"Give at least two different values of {self.label}.")
        return replace(self, values=distinct)


def setting_named(learner: Learner[Any], name: str) -> Setting | None:
    return next((each for each in learner.settings() if each.name == name), None)


def _values(setting: Setting) -> tuple[Any, ...]:
    kind = setting.kind
    if isinstance(kind, Several):
        return _WIDTHS if isinstance(kind.each, Whole) else ()
    if isinstance(kind, Real):  # a word such as "scale" has no place on a chart's axis
        return tuple(value for value in setting.values_to_try() if isinstance(value, int | float))
    return setting.values_to_try() if isinstance(kind, Choice | Whole) else ()


def dials(learner: Learner[Any], choices: bool = False) -> dict[str, Dial]:
    """By name, the most telling first. With `choices`, settings that are picked from a list come last."""
    found = [Dial(each, _values(each)) for each in learner.settings_to_vary()]
    found = [dial for dial in found if len(dial.values) > 1 and (choices or dial.is_numeric)]
    found.sort(key=lambda dial: not dial.is_numeric)
    return {dial.name: dial for dial in found}


def choose(lab: Lab, offered: dict[str, Dial], name: str | None) -> Dial:
    """The dial of this name, or else the first that the data lets the learner turn."""
    if name in offered:
        return offered[name]
    if name is not None or not offered:
        wanted = f"setting “{name}”" if name else "further setting"
        raise InputError(f"{lab.learner.title} has no {wanted} to vary here.")
    turning = (d for d in offered.values() if lab.most_steps(d.set(lab.learner, d.values[len(d.values) // 2])) >= 0)
    return next(turning, next(iter(offered.values())))


def menu(offered: dict[str, Dial], name: str, label: str) -> Setting:
    """The option that picks a dial."""
    return Setting(Choice({key: dial.label for key, dial in offered.items()}), label, "What to vary.", name=name)
