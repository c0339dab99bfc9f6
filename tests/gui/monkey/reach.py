"""How much of the program the monkey has had in view."""

from importlib import import_module
from pkgutil import walk_packages

from PySide6.QtWidgets import QWidget

import gui
from engine import LEARNERS
from gui.tab.panels.inside import InsideCard
from tests.gui.monkey.hands import front, title
from tests.gui.user import submenu

_MOST_NAMED = 25


def _widget_classes(kind=QWidget):
    for each in kind.__subclasses__():
        yield from [each] if each.__module__.startswith("gui.") else []
        yield from _widget_classes(each)


def _commands(menu, recent):
    for entry in menu.actions():
        if submenu(entry) and submenu(entry) is not recent:
            yield from _commands(submenu(entry), recent)
        elif entry.text() and not title(entry).startswith(("Quit", "Undo", "Redo")):
            yield title(entry)


class Reach:
    def __init__(self):
        self.classes, self.learners, self.pages, self.all_pages, self.all_commands = (set() for _ in range(5))

    def look(self, window):
        self.all_commands = self.all_commands or set(_commands(window.menus, window.files.recent))
        top = front(window)
        shown = [top, *(each for each in top.findChildren(QWidget) if each.isVisible())]
        self.classes.update(map(type, shown))
        for card in shown:
            if isinstance(card, InsideCard) and card.page.picture:
                self.learners.add(card.page.picture.job.learner.title)
                self.pages.add(card.page.id)
                self.all_pages.update(card._pages)

    def tally(self, commands, errands):
        """A line for each kind of thing, which names what was missed."""
        for module in walk_packages(gui.__path__, "gui."):
            import_module(module.name)
        seen = {kind.__name__ for each in self.classes for kind in each.__mro__}
        kinds = {
            "widget classes": (seen, {each.__name__ for each in _widget_classes()}),
            "menu commands": (commands, self.all_commands),
            "learners": (self.learners, {each.title for each in LEARNERS}),
            "pages": (self.pages, self.all_pages),
            "steps of errands": tuple({": ".join(key) for key in each} for each in (errands.taken, errands.tried)),
        }
        for kind, (reached, every) in kinds.items():
            missed = sorted(every - reached)
            names = ", ".join(missed[:_MOST_NAMED]) + (", …" if len(missed) > _MOST_NAMED else "")
            yield f"{len(every) - len(missed)} of {len(every)} {kind}" + (f"; not {names}" if missed else "")
