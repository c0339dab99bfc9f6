"""Where the user picks the one score that every tab judges by."""

from functools import partial

from PySide6.QtGui import QActionGroup
from PySide6.QtWidgets import QWidget

from engine.data.dataset import Dataset
from engine.document.scoring import with_scoring
from engine.evaluation.scoring import Scoring, scoring_of, scorings_for
from gui.widgets.basics import configured, tooltip
from gui.widgets.fields import Menu
from gui.widgets.popups import open_under, popup_menu
from gui.work.document import Document


def choose_scoring(document: Document, scoring: Scoring) -> None:
    if scoring is not scoring_of(document.workspace.datasets[scoring.task]):
        document.edit(f"Score by {scoring.name}", with_scoring(document.workspace, scoring))


def pop_up_scores(under: QWidget, document: Document, dataset: Dataset) -> None:
    menu = configured(popup_menu(under), toolTipsVisible=True, accessibleName="Score")
    group, chosen = QActionGroup(menu), scoring_of(dataset)
    for scoring in scorings_for(dataset.task).values():
        action = menu.addAction(scoring.title, partial(choose_scoring, document, scoring))
        configured(action, checkable=True, checked=scoring is chosen, toolTip=tooltip(scoring.meaning))
        group.addAction(action)
    open_under(under, menu)


class ScoreMenu(Menu):
    """The same choice as a list, for a screen that has no single figure to click."""

    def __init__(self, document: Document) -> None:
        super().__init__("Score")
        self._offered: list[Scoring] = []
        self.setFixedWidth(150)
        self.activated.connect(lambda place: choose_scoring(document, self._offered[place]))

    def show_score_of(self, dataset: Dataset) -> None:
        self._offered, chosen = list(scorings_for(dataset.task).values()), scoring_of(dataset)
        self.set_items([each.title for each in self._offered])
        self.setCurrentIndex(self._offered.index(chosen))
        self.setToolTip(tooltip(f"{chosen.meaning} Every tab uses the score that is chosen here."))
