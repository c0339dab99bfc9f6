"""The Data tab: the columns of the data, how they go together, and how each is to be used."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QStackedWidget, QWidget

from engine.document.view_state import CHART, INSIDE, VALUES
from gui.data.columns import ColumnsCard
from gui.data.context import OverviewContext
from gui.data.findings import FindingsCard
from gui.data.relations import PAGES, RelationsCard
from gui.data.scatter import ScatterCard
from gui.tab.base import DATA, Screen
from gui.tab.canvas.class_key import choose_positive
from gui.tab.panels.data_panel import DataPanel
from gui.tab.panels.values_card import ValuesCard
from gui.tab.panes import Panes
from gui.tables.actions import TableActions
from gui.widgets.basics import Caption, button, column, configured, holder, label, row
from gui.widgets.fields import Menu
from gui.widgets.panes import GAP, share_out, side_card, splitter
from gui.work.document import Document
from gui.work.pacer import Pacer


class TargetPanel(QWidget):
    """What is predicted, and which of two classes is the positive one."""

    def __init__(self, context: OverviewContext) -> None:
        super().__init__()
        self._context, self._name = context, Caption(right=True)
        self.positive = Menu("Positive class")
        self.positive.setToolTip("The class that is looked for: precision, recall and weights speak of it.")
        self.positive.activated.connect(lambda: choose_positive(context, self.positive.currentData()))
        self._choice = holder(row(label("Positive class"), self.positive, grow=self.positive))
        self.another = button("Predict another column…", lambda: TableActions.of(self).choose_columns())
        self.setLayout(column(row(label("TARGET", "heading"), self._name, grow=self._name), self._choice, self.another))
        context.changed.connect(self._mirror)
        self._mirror()

    def _mirror(self) -> None:
        dataset, positive = self._context.dataset, self._context.dataset.positive_class
        self._name.setText(", ".join(dataset.target_names))
        self._choice.setVisible(positive is not None)
        self.positive.clear()
        if dataset.classes and positive is not None:
            for class_id, name in enumerate(dataset.classes):
                if class_id in dataset.target:
                    self.positive.addItem(name, class_id)
            self.positive.setCurrentIndex(self.positive.findData(positive))


class DataScreen(Screen):
    title = DATA

    def __init__(self, document: Document, pacer: Pacer) -> None:
        super().__init__(document, pacer)
        self.context = context = OverviewContext(document, pacer, self)
        self.data, self.target = DataPanel(context, None), TargetPanel(context)
        self.columns, self.scatter, self.relations = ColumnsCard(context), ScatterCard(context), RelationsCard(context)
        self.findings = FindingsCard(context)
        self.values: ValuesCard | None = None
        self._main = configured(QStackedWidget(), minimumWidth=380)
        self._main.addWidget(self.columns)
        self._arrange()
        context.view_changed.connect(self._show_view)

    def _arrange(self) -> None:
        self.panes = panes = Panes(self, self.context)
        whole = splitter(Qt.Orientation.Horizontal, self, "data")
        right = splitter(Qt.Orientation.Vertical, whole, "data_relations")
        share_out(right, (panes.add("scatter", self.scatter), 530), (panes.add(CHART, self.relations), 470))
        share_out(whole, (panes.add("columns", self._main), 650), (right, 350))
        main = column(self.findings, whole, spacing=GAP, grow=whole)
        body = row(side_card(self.data, 8, self.target), main, spacing=GAP, grow=main)
        body.setContentsMargins(GAP, GAP, GAP, GAP)
        self.setLayout(body)

    def _show_view(self) -> None:
        if self.context.view.card != VALUES:
            self._main.setCurrentWidget(self.columns)
            return
        if self.values is None:
            self.values = ValuesCard(self.context, None)
            self._main.addWidget(self.values)
        self._main.setCurrentWidget(self.values)

    def set_active(self, active: bool) -> None:
        super().set_active(active)
        self.context.client.set_active(active)

    @property
    def at_rest(self) -> bool:
        return super().at_rest and not self.context.client.busy

    def escape(self) -> None:
        self.context.open_card(INSIDE)

    def other_views(self) -> dict[str, str]:
        return dict(PAGES)

    def open_view(self, view_id: str) -> None:
        self.context.change_view(chart=view_id)
