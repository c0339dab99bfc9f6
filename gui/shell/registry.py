"""The window's tabs. The learners' tabs are found in `gui/learners`, and follow the order of `engine.LEARNERS`."""

from importlib import import_module
from pkgutil import walk_packages

import gui.learners
from engine import LEARNERS
from gui.compare.screen import CompareScreen
from gui.data.screen import DataScreen
from gui.experiments.screen import ExperimentsScreen
from gui.lessons.screen import LessonsScreen
from gui.tab.base import Screen
from gui.tab.view import LearnerView


def _learner_views() -> tuple[type[LearnerView], ...]:
    for module in walk_packages(gui.learners.__path__, "gui.learners."):
        if module.name.endswith("view"):
            import_module(module.name)
    return tuple(sorted(LearnerView.__subclasses__(), key=lambda view: LEARNERS.index(type(view.learners[0]))))


VIEWS = _learner_views()
SCREENS: tuple[type[Screen], ...] = (DataScreen, CompareScreen, ExperimentsScreen, LessonsScreen)
