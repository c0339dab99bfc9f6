"""The settings of a learner that an experiment can vary, found from their declarations."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from ..core.kinds import Choice, Kind, Real, Several, Whole
from ..core.learner import Learner
from ..core.settings import Setting
from ..errors import InputError
from .trainer import Trainer

MOST_VALUES = 30
_WIDTHS = (1, 2, 3, 4, 8, 16, 32)


@dataclass(frozen=True)
class VariedSetting:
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
        if self._is_list:
            value = (value,) * max(len(getattr(learner, self.name)), 1)
        return learner.changed(**{self.name: value})

    def control(self, name: str, most: int = MOST_VALUES) -> Setting:
        """The option that holds the values."""
        # A name of two words, such as "No limit", could not be told from two values.
        each = replace(self._kind, none="none" if self._kind.none and isinstance(self._kind, Whole) else None)
        kind = Several(each, most, suggested=(self.values[:most],))
        return Setting(kind, "Values", "The values to try, with spaces or “, ” between them.", name=name)

    def over(self, values: Sequence[Any] | None, most: int = MOST_VALUES) -> "VariedSetting":
        if values is None:
            return self
        distinct = tuple(dict.fromkeys(self.control("values", most).check(values)))
        if len(distinct) < 2:
            raise InputError(f"Give at least two different values of {self.label}.")
        return replace(self, values=distinct)


def _values(setting: Setting) -> tuple[Any, ...]:
    kind = setting.kind
    if isinstance(kind, Several):
        return _WIDTHS if isinstance(kind.each, Whole) else ()
    if isinstance(kind, Real):  # a word such as "scale" has no place on a chart's axis
        return tuple(value for value in setting.values_to_try() if isinstance(value, int | float))
    return setting.values_to_try() if isinstance(kind, Choice | Whole) else ()


def variable_settings(learner: Learner[Any], choices: bool = False) -> dict[str, VariedSetting]:
    """The numeric settings by name, the most important first. `choices` adds those picked from a list."""
    found = [VariedSetting(each, _values(each)) for each in learner.settings_to_vary()]
    found = [varied for varied in found if len(varied.values) > 1 and (choices or varied.is_numeric)]
    found.sort(key=lambda varied: not varied.is_numeric)
    return {varied.name: varied for varied in found}


def _within_rows(varied: VariedSetting, trainer: Trainer) -> VariedSetting:
    """Six rows have no 51 neighbours. Two values always stay, as there must be something to compare."""
    if varied.name not in trainer.learner.counts_of_rows:
        return varied
    most = max(trainer.rows, sorted(varied.values)[1])
    return replace(varied, values=tuple(value for value in varied.values if value <= most))


def choose(trainer: Trainer, offered: dict[str, VariedSetting], name: str | None) -> VariedSetting:
    """The setting of this name, or else the first that the learner can vary on this data."""
    offered = {each: _within_rows(varied, trainer) for each, varied in offered.items()}
    if name in offered:
        return offered[name]
    if name is not None or not offered:
        wanted = f"setting “{name}”" if name else "further setting"
        raise InputError(f"{trainer.learner.title} has no {wanted} to vary here.")

    def is_usable(varied: VariedSetting) -> bool:
        middle = varied.values[len(varied.values) // 2]
        return trainer.most_steps(varied.set(trainer.learner, middle)) >= 0

    return next(filter(is_usable, offered.values()), next(iter(offered.values())))


def setting_menu(offered: dict[str, VariedSetting], name: str, label: str) -> Setting:
    """The option that picks which setting is varied."""
    return Setting(Choice({key: varied.label for key, varied in offered.items()}), label, "What to vary.", name=name)
