"""The card of judging pages. While it is in view, its page may draw on the canvas in the learner's place."""

from PySide6.QtCore import QEvent

from engine.document.view_state import JUDGE
from gui.tab.canvas.canvas import Canvas
from gui.tab.context import TabContext
from gui.tab.judging.confusion import ConfusionPage
from gui.tab.judging.folds import FoldsPage
from gui.tab.judging.page import JudgingPage
from gui.tab.judging.score_table import ScoresPage
from gui.tab.judging.thresholds import ThresholdsPage
from gui.tab.panels.inside import InsideCard


class JudgeCard(InsideCard):
    def __init__(self, context: TabContext, canvas: Canvas) -> None:
        self._canvas = canvas
        self.scores, self.confusion = ScoresPage(context), ConfusionPage(context, canvas)
        self.thresholds, self.folds = ThresholdsPage(context, canvas), FoldsPage(context, canvas)
        super().__init__(context, "Judge the model", (self.scores, self.confusion, self.thresholds, self.folds))

    @property
    def chosen(self) -> str | None:
        return self._context.view.judge_page

    def choose(self, page_id: str) -> None:
        self._context.change_view(judge_page=page_id)

    def view_id_of(self, page_id: str) -> str:
        return JUDGE if page_id == self.scores.id else page_id  # "scores" is a chart's id too

    def open_page(self) -> None:
        page = self.page
        assert isinstance(page, JudgingPage)
        self._canvas.judging_overlay = page if not self.isHidden() and page.takes_canvas else None
        self._canvas.painting.redraw()
        super().open_page()

    def event(self, event: QEvent) -> bool:
        # Unlike Show and Hide, these also come while an enlarged canvas covers the card.
        if event.type() in (QEvent.Type.ShowToParent, QEvent.Type.HideToParent) and self.chooser.buttons:
            self.open_page()
        return super().event(event)
