"""A card of pages, such as a learner's own."""

from collections.abc import Sequence

from PySide6.QtWidgets import QStackedWidget

from engine.playback.frames import Probe
from gui.tab.context import TabContext
from gui.tab.panels.throttle import Throttle
from gui.tab.panels.weights_table import WeightsTable, has_weights
from gui.tab.view import Page
from gui.widgets.basics import Caption, Card, OptionalLabel, column, holder, row
from gui.widgets.segments import Segments

_WEIGHTS_HEIGHT = 170  # pixels


class InsideCard(Card):
    def __init__(self, context: TabContext, title: str, pages: Sequence[Page]) -> None:
        super().__init__()
        self._context, self._pages = context, {page.id: page for page in pages}
        self._throttle = Throttle(context)
        self._stack = QStackedWidget()
        for page in self._pages.values():
            self._stack.addWidget(page.widget)
        self.chooser = Segments({}, "Page")
        self.chooser.chosen.connect(self.choose)
        self._hint = Caption()
        self.weights: WeightsTable | None = None  # here while the progress card, its usual place, is out of sight
        offers = [page.offer for page in pages if page.offer]
        footer = holder(row(self._hint, *offers, grow=self._hint))
        footer.setFixedHeight(26)
        for page in pages[1:]:
            if page.offer:
                page.offer.hide()
        heading = OptionalLabel(title.upper(), "heading")
        top = row(heading, self.chooser, grow=heading)
        self._column = column(top, self._stack, footer, spacing=2, grow=self._stack)
        self.fill(self._column, (12, 10, 10, 4))

    def follow_view(self) -> None:
        """Call once the tab holds the card. This may change the view state, and the tab then looks for the card."""
        self._context.changed.connect(self._offer)
        self._context.view_changed.connect(self._mirror)
        self._context.player.pictured.connect(self._follow)
        self._context.spotlight.clicked.connect(self._go_to_weight)
        self._offer()

    @property
    def page(self) -> Page:
        return self._pages[self.chooser.value]

    def probes(self) -> list[Probe]:
        return self.page.probes() if not self.isHidden() else []  # an enlarged canvas needs them too

    @property
    def chosen(self) -> str | None:
        """The id of the page that the view state asks for."""
        return self._context.view.page

    def choose(self, page_id: str) -> None:
        self._context.change_view(page=page_id)

    def view_id_of(self, page_id: str) -> str:
        """The page's id among all the views of the tab."""
        return page_id

    def _offer(self) -> None:
        self.chooser.offer({page.id: page.title for page in self._pages.values() if page.suits(self._context)})
        self._mirror()

    @property
    def _holds_weights(self) -> bool:
        view = self._context.view
        return bool(view.working or view.enlarged) and view.selected_weight is not None

    def _go_to_weight(self) -> None:
        if not (self._holds_weights and self.isVisible() and has_weights(self._context.picture)):
            return
        if self.weights is None:
            self.weights = WeightsTable(self._context)
            self.weights.setFixedHeight(_WEIGHTS_HEIGHT)
            self._column.addWidget(self.weights)
        self.weights.show()
        self.weights.invite()

    def _mirror(self) -> None:
        if self.weights and not self._holds_weights:
            self.weights.table.clearFocus()  # or hiding it would pass the keyboard to the next control
            self.weights.hide()
        if self.chosen not in self.chooser.buttons:
            self.choose(next(iter(self.chooser.buttons)))  # which comes back here
            return
        self.chooser.show_value(self.chosen)
        self.view_id, self.view_title = self.view_id_of(self.page.id), self.page.title
        if self._stack.currentWidget() is not self.page.widget:
            self.open_page()

    def open_page(self) -> None:
        self._stack.setCurrentWidget(self.page.widget)
        for page in self._pages.values():
            if page.offer:
                page.offer.setVisible(page is self.page)
        self._context.player.refresh()
        self._show()

    def _follow(self) -> None:
        if not self._throttle.skips():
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
