"""Which learners are compared, and what they are called."""

import re
from collections.abc import Sequence
from typing import Any

from ..core.kinds import Flag, Several
from ..core.learner import Learner
from ..core.settings import Setting, never
from ..data.tasks import CLASSIFICATION
from ..errors import InputError
from ..explain.notation import figure

MOST_PINS = 14
_SUGGESTED_RUNNERS = 4


def for_task(learner: Learner[Any], task: str) -> Learner[Any]:
    if task not in learner.tasks:
        does, needed = ("numbers", "classes") if task == CLASSIFICATION else ("classes", "numbers")
        raise InputError(f"{learner.title} predicts {does}, and this data asks for {needed}.")
    return learner.for_task(task)


def neutral(learner: Learner[Any]) -> Learner[Any]:
    """A pin follows the data's task, so the task that it was pinned under must not set it apart."""
    return learner.for_task(learner.tasks[0])


def check_count(count: int) -> None:
    if count > MOST_PINS:
        raise InputError(f"At most {MOST_PINS} models can be compared at once, not {count}.")


def offered(learner: Learner[Any]) -> list[Setting]:
    return [setting for setting in learner.settings() if setting.applies(learner)]


def written(setting: Setting, value: Any) -> str:
    if isinstance(setting.kind, Flag):
        return "on" if value else "off"
    return setting.kind.write(value) or "none"


def _stated(learner: Learner[Any], setting: Setting) -> str:
    value = getattr(learner, setting.name)
    # One that has no editor, such as a network's given weights, can be far too long to print.
    text = ("given" if value else "none") if setting.when is never else written(setting, value)
    if setting.purpose == "optimizer" and momentum_of(learner):
        text += " + momentum"
    return f"{setting.label}: {text}"


def momentum_of(learner: Learner[Any]) -> float:
    """0 for a learner or solver that has none."""
    setting = learner.setting_for("momentum")
    return getattr(learner, setting.name) if setting and setting.applies(learner) else 0.0


def description(learner: Learner[Any]) -> str:
    return f"{learner.title}. " + "; ".join(_stated(learner, setting) for setting in offered(learner))


def departures(learner: Learner[Any], usual: Learner[Any]) -> list[str]:
    """The settings that are not as in `usual`, in words."""
    changed = (each for each in offered(learner) if getattr(learner, each.name) != getattr(usual, each.name))
    return [_stated(learner, setting) for setting in changed if setting.when is not never]


def differences(learners: Sequence[Learner[Any]]) -> list[Setting]:
    """The settings in which learners of one kind are not all alike, the most varied last."""
    counts = [(len({getattr(one, each.name) for one in learners}), each) for each in learners[0].settings()]
    return [setting for count, setting in sorted(counts, key=lambda pair: pair[0]) if count > 1]


def is_race(learners: Sequence[Learner[Any]]) -> bool:
    """Whether they differ in one setting, and in nothing else but what follows from it."""
    if len(set(map(type, learners))) != 1:
        return False

    def decides(name: str) -> bool:
        try:
            return all(learners[0].changed(**{name: getattr(each, name)}) == each for each in learners)
        except InputError:
            return False

    return any(decides(setting.name) for setting in differences(learners))


def titles(learners: Sequence[Learner[Any]], mixed_units: bool = False) -> list[str]:
    """Each learner's kind, with whatever sets it apart from the others of that kind.

    Where the inputs have `mixed_units`, a learner that could standardise them and does not is called "unscaled".
    """

    def title(learner: Learner[Any]) -> str:
        apart = differences([other for other in learners if type(other) is type(learner)])
        name, threshold = learner.title, learner.decision_threshold
        if threshold is not None and all(setting.name != "decision_threshold" for setting in apart):
            name += f", threshold {figure(threshold, 3)}"
        parts = [name, *(_stated(learner, setting) for setting in apart)]
        scaling_is_stated = any(setting.purpose == "input_scaling" for setting in apart)
        if mixed_units and not learner.value_for("input_scaling", True) and not scaling_is_stated:
            parts.append("unscaled")
        return " · ".join(parts)

    return list(map(title, learners))


def brief(title: str) -> str:
    """The part of a title that tells the most, for where there is little room."""
    return title.removesuffix(" · unscaled").rpartition(" · ")[2]


def raceable(learner: Learner[Any]) -> list[Setting]:
    """The settings that a race can vary. Those that leave the first weights alone come first."""
    return sorted(learner.settings_to_vary(), key=lambda each: (each.restarts, learner.settings().index(each)))


def suggested_values(setting: Setting) -> str:
    """A few values from across the setting's range, as `race` reads them."""
    return "; ".join(written(setting, value) for value in setting.values_to_try(_SUGGESTED_RUNNERS))


def race(learner: Learner[Any], setting: Setting, typed: str) -> list[Learner[Any]]:
    """The learner once for each typed value. All else, the seed included, stays as it is."""
    # A list's own values have commas between them, and a bare comma may be a decimal mark. One in brackets
    # is part of a name.
    gap = ";" if isinstance(setting.kind, Several) else r";|,\s(?![^(]*\))"
    named = {written(setting, value).casefold(): value for value in setting.values_to_try()}
    parts = [part.strip() for part in re.split(gap, typed) if part.strip()]
    check_count(len(parts))
    values = [named[part.casefold()] if part.casefold() in named else setting.read(part) for part in parts]
    runners = list(dict.fromkeys(learner.changed(**{setting.name: value}) for value in values))
    if len(runners) < 2:
        raise InputError("A race needs two or more different values, with semicolons between them.")
    return runners
