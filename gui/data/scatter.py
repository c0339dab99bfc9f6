"""Any two columns against each other."""

from functools import partial

from engine.data.columns import Column
from engine.overview.relations import scatter
from engine.pictures.cloud import Cloud
from gui.data.context import OverviewContext
from gui.drawing.scatter import Scatter
from gui.widgets.basics import Caption, Card, column, label, row
from gui.widgets.fields import Menu
from gui.work.client import Client


class ScatterCard(Card):
    view_id, view_title = "scatter", "Scatter"

    def __init__(self, context: OverviewContext) -> None:
        super().__init__()
        self._context, self._client = context, Client(context.pacer, self)
        self.plot, self.caption = Scatter("Scatter", context.spotlight), Caption()
        self.across, self.up = Menu("Across"), Menu("Up")
        self._asked: object = None
        for menu in (self.across, self.up):
            menu.view().setMinimumWidth(230)
            menu.setMinimumWidth(70)
            menu.activated.connect(lambda: context.plot(self.across.currentText(), self.up.currentText()))
        top = row(label("SCATTER", "heading"), 4, self.up, label("by"), self.across, spacing=6)
        top.setStretchFactor(self.up, 1)
        top.setStretchFactor(self.across, 1)
        self.fill(column(top, self.plot, self.caption, spacing=4, grow=self.plot))
        context.surveyed.connect(self._mirror)
        context.view_changed.connect(self._mirror)

    def _mirror(self) -> None:
        overview = self._context.overview
        if overview is None:
            return
        names, pair = [name for name in overview.names if name in overview.summaries], self._context.plotted(overview)
        for menu, name in zip((self.across, self.up), pair, strict=True):
            menu.set_items(names)
            menu.setCurrentIndex(names.index(name))
        asked = [overview.summaries[name] for name in pair]
        if asked != self._asked:
            self._asked, columns = asked, [each.listed.plotted for each in asked]
            self._client.start(partial(scatter, overview.dataset, columns), partial(self._show, columns))

    def _show(self, columns: list[Column], result: tuple[Cloud, str]) -> None:
        cloud, caption = result
        for side, each in zip(("bottom", "left"), columns, strict=True):
            self.plot.axis(side).show_as(each.levels, each.is_date)
        self.plot.show_cloud(cloud if len(cloud.rows) else None)
        self.caption.setText(caption)
