"""A card of pages, such as a learner's own."""

from collections.abc import Sequence

from PySide6.QtWidgets import QStackedWidget

from engine.playback.frames import Probe
from gui.tab.context import TabContext
from gui.tab.panels.weight_editor import WeightEditor
from gui.tab.view import Page
from gui.widgets.basics import Aside, Caption, Card, column, holder, row
from gui.widgets.segments import Segments


class InsideCard(Card):
    def __init__(self, context: TabContext, title: str, pages: Sequence[Page]) -> None:
        super().__init__()
        self._context, self._pages = context, {page.title: page for page in pages}
        self._stack = QStackedWidget()
        for page in self._pages.values():
            self._stack.addWidget(page.widget)
        self.chooser = Segments({}, "Page")
        self.chooser.chosen.connect(self.open_page)
        self._hint, self.editor = Caption(), WeightEditor(context)
        offers = [page.offer for page in pages if page.offer]
        footer = holder(row(self._hint, self.editor, *offers, grow=self._hint))
        footer.setFixedHeight(26)
        heading = Aside(title.upper(), "heading")
        top = row(heading, self.chooser, grow=heading)
        self.fill(column(top, self._stack, footer, spacing=2, grow=self._stack), (12, 10, 10, 4))
        context.changed.connect(self._offer)
        context.player.pictured.connect(self._show)
        self._offer()

    @property
    def page(self) -> Page:
        return self._pages[self.chooser.value]

    def probes(self) -> list[Probe]:
        return self.page.probes() if self.isVisible() else []

    def _offer(self) -> None:
        self.chooser.offer({title: title for title, page in self._pages.items() if page.suits(self._context)})
        if self._stack.currentWidget() is not self.page.widget:
            self.open_page()

    def open_page(self) -> None:
        self._stack.setCurrentWidget(self.page.widget)
        for page in self._pages.values():
            if page.offer:
                page.offer.setVisible(page is self.page)
        self._context.player.refresh()
        self._show()

    def _show(self) -> None:
        picture, page = self._context.picture, self.page
        # Just after a change of learner or task, the picture is still of a run that the page may not understand.
        job = self._context.job
        known = (
            picture and type(picture.job.learner) is type(job.learner) and picture.job.dataset.task == job.dataset.task
        )
        page.picture = picture if known else None
        page.show_picture(page.picture)
        self._hint.setText(page.hint)
