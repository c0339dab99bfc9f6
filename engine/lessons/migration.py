"""Brings a lesson of format version 1 up to date. It named views, switches and tools by their labels, not by ids.

Anything of the wrong type is left as it is, for the reader to refuse with its page and cause.
"""

import re
from collections.abc import Callable
from functools import partial
from typing import Any

from ..document.view_state import id_of_label
from ..learners.bayes.settings import LEAST_ALPHA
from .stage import Keys

_NAIVE_BAYES, _LOGISTIC = "Naive Bayes", "Logistic"  # the tabs
_SCENE_KEYS = ("view", "switches", "chart", "judge", "tool")
_CHECK = re.compile(r"(\s*(?:view|switch|chart|judge) *!?= *)(.+?)(\s*)")


def from_version_1(keys: Keys) -> Keys:
    """The lesson's data, with ids in place of labels, and with the settings that keep its learners as they were."""
    migrated = _changed(keys, {"scene": _scene, "page": lambda pages: _each(pages, _page)})
    return dict(_with_old_settings(migrated, None))


def _with_old_settings(table: Any, inherited_tab: Any) -> Any:
    """In version 1, naive Bayes gave bells to inputs of 0 and 1 and never took α as 0, and Logistic stopped sooner."""
    if not isinstance(table, dict):
        return table
    table = dict(table)
    tab, settings = table.get("tab", inherited_tab), table.get("settings", {})
    # Scenes that inherit the tab inherit these settings too.
    if tab == _LOGISTIC and inherited_tab != _LOGISTIC and isinstance(settings, dict):
        table["settings"] = {"max_iter": 100, "tol": 1e-4, **settings}
    if tab == _NAIVE_BAYES and table.keys() & {"tab", "settings"} and isinstance(settings, dict):
        table["settings"] = {"count_binary": False, **settings}
        if settings.get("alpha") == 0:
            table["settings"]["alpha"] = LEAST_ALPHA
    if isinstance(table.get("scene"), dict):
        tab = table["scene"].get("tab", tab)
    for key in table.keys() & {"scene", "page", "show", "pins"}:
        passed_on = {"scene": inherited_tab, "pins": None}.get(key, tab)
        table[key] = _each(table[key], partial(_with_old_settings, inherited_tab=passed_on))
    return table


def _page(page: Any) -> Any:
    return _changed(page, {"scene": _scene, "show": _scene, "check": lambda checks: _each(checks, _check)})


def _scene(scene: Any) -> Any:
    scene = _changed(scene, dict.fromkeys(_SCENE_KEYS, lambda labels: _each(labels, _label)))
    if isinstance(scene, dict) and scene.get("view") == "importance":  # which had only the trees' impurity
        switches = scene.get("switches", [])
        scene["switches"] = [*(switches if isinstance(switches, list) else [switches]), "impurity"]
    return scene


def _label(label: Any) -> Any:
    return id_of_label(label) if isinstance(label, str) else label


def _check(check: Any) -> Any:
    form = _CHECK.fullmatch(check) if isinstance(check, str) and len(check) <= 200 else None
    if form is None:
        return check
    return form[1] + ", ".join(map(id_of_label, form[2].split(", "))) + form[3]


def _each(value: Any, change: Callable[[Any], Any]) -> Any:
    return [change(each) for each in value] if isinstance(value, list) else change(value)


def _changed(table: Any, changes: dict[str, Callable[[Any], Any]]) -> Any:
    if not isinstance(table, dict):
        return table
    return {key: changes[key](value) if key in changes else value for key, value in table.items()}
