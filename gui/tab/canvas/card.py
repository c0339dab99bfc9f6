"""The canvas with its tools, classes and legend."""

from functools import partial

from PySide6.QtCore import QEvent, QSize, Qt, QTimer
from PySide6.QtGui import QResizeEvent

from engine.data import editing
from engine.data.columns import input_column, target_column
from engine.explain.notation import figure
from gui.drawing.markers import class_icon
from gui.tab.canvas.axes_bar import AxesBar
from gui.tab.canvas.class_key import ClassKey, choose_positive
from gui.tab.canvas.data_canvas import DataCanvas
from gui.tab.canvas.tools import TOOLS, BrushTool, PointTool, WhyTool
from gui.widgets.basics import Caption, Card, column, icon_button, row, tooltip
from gui.widgets.segments import Segments

_ADD = "add"
_MOST_NAMED_CLASSES = 3
_MARGINS = 48  # pixels, with the corner's button


class CanvasCard(Card):
    view_id, view_title = "canvas", "Canvas"

    def __init__(self, canvas: DataCanvas) -> None:
        super().__init__()
        self.canvas = canvas
        self._context = context = canvas.context
        self.tools = Segments({tool: tool.title for tool in TOOLS}, "Tool", {tool: tool.help for tool in TOOLS})
        self.tools.show_value(type(self.canvas.tool))
        self.tools.chosen.connect(self.canvas.choose)
        self.classes = Segments({}, "Class to draw")
        self.classes.chosen.connect(self._choose_class)
        self.fit = icon_button(
            "fit", "Fit the view to the data. Scroll to zoom; drag with the right button to pan.", self.canvas.fit, 16
        )
        self.legend = Caption()
        self._shown_classes: object = None
        self._source: str | None = None
        self.key, self.axes = ClassKey(), AxesBar(context, self)
        self.key.chosen.connect(self._choose_class)
        self.key.made_positive.connect(partial(choose_positive, context))
        self._top, self._second = row(self.tools, 4, self.key, self.classes, spacing=2, grow=self.key), row()
        self._second.setAlignment(Qt.AlignmentFlag.AlignLeft)
        self.fill(
            column(
                self._top,
                self._second,
                self.axes,
                self.canvas,
                row(2, self.legend, self.fit, spacing=0, grow=self.legend),
                spacing=0,
                grow=self.canvas,
            ),
            (10, 10, 8, 4),
        )
        context.changed.connect(self._mirror)
        context.spotlight.changed.connect(self.write_legend)
        canvas.asked.connect(self.write_legend)
        canvas.asked.connect(lambda: self.tools.show_value(type(canvas.tool)))
        self._mirror()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange and self.layout():
            self._shown_classes = None  # their markers have other colours in another theme
            self._mirror()

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        """Classes with long names go under the tools, rather than squeeze their words out."""
        needed = self.tools.minimumSizeHint().width() + self.classes.minimumSizeHint().width() + _MARGINS
        here, there = (self._top, self._second) if needed > self.width() else (self._second, self._top)
        if here.indexOf(self.classes) >= 0:
            here.removeWidget(self.classes)
            there.addWidget(self.classes)

    def _choose_class(self, choice: int | str) -> None:
        if choice == _ADD:
            self.canvas.label = len(self._context.dataset.classes or ())
            self._context.edit_data("Add class", editing.add_class(self._context.dataset))
        else:
            self.canvas.label = int(choice)
        if not isinstance(self.canvas.tool, PointTool | BrushTool):
            self.canvas.choose(BrushTool)
        self._mirror()

    def take_over_from(self, other: "CanvasCard") -> None:
        """On the same points, the tool in hand and the question asked stay as they are."""
        if other.canvas.context.dataset is self._context.dataset:
            tool = other.canvas.tool
            self._context.change_view(tool=tool.id, why=other.canvas.why_place if isinstance(tool, WhyTool) else None)
            self.canvas.label = other.canvas.label
            self._mirror()

    def _offer_tools(self) -> None:
        dataset = self._context.dataset
        for tool, segment in self.tools.buttons.items():
            obstacle = tool.obstacle_on(dataset)
            segment.setEnabled(obstacle is None)
            segment.setToolTip(tooltip(f"{obstacle} Use “Edit values” instead." if obstacle else tool.help))
        # A table opens with the one tool that cannot change it by accident.
        arrived, self._source = dataset.source != self._source, dataset.source
        if arrived or self.canvas.tool.obstacle_on(dataset):
            self.canvas.choose(BrushTool if dataset.source is None and not dataset.projection.rows else WhyTool)

    def _mirror(self) -> None:
        dataset = self._context.dataset
        self._offer_tools()
        self.fit.setVisible(not dataset.projection.rows)
        classes = (dataset.classes or ()) if dataset.source is None else ()
        if classes != self._shown_classes:
            self._shown_classes = classes
            self.classes.setVisible(bool(classes))
            add = {_ADD: "+"} if len(classes) < editing.MOST_DRAWN_CLASSES else {}
            self.classes.offer({**dict(enumerate(classes)), **add}, {_ADD: "Add a class"})
            if add:
                self.classes.buttons[_ADD].setAccessibleName("Add a class")
            named = len(classes) <= _MOST_NAMED_CLASSES
            for class_id, name in enumerate(classes):
                segment = self.classes.buttons[class_id]
                segment.setIcon(class_icon(class_id))
                segment.setAccessibleName(f"Draw class {name}")
                segment.setIconSize(QSize(15, 15))
                segment.setToolTip(tooltip(f"Draw class {name}"))
                segment.setToolButtonStyle(
                    Qt.ToolButtonStyle.ToolButtonTextBesideIcon if named else Qt.ToolButtonStyle.ToolButtonIconOnly
                )
                if not named:
                    segment.setFixedWidth(23)
            QTimer.singleShot(0, self, partial(self.resizeEvent, None))  # once the new buttons have their sizes
        self.canvas.label = min(self.canvas.label, max(len(dataset.classes or ()) - 1, 0))
        self.classes.show_value(self.canvas.label)
        listed = () if classes else dataset.classes or ()
        drawn = None if editing.cannot_draw(dataset) else self.canvas.label
        self.key.show_classes(listed, drawn, dataset.positive_class if listed else None)
        self.key.setEnabled(bool(listed))
        self.write_legend()

    def write_legend(self) -> None:
        pointed = self._context.spotlight.pointed_index("row")
        if pointed is not None and pointed < len(self._context.dataset):
            self.legend.setText(self._describe(pointed))
            return
        self.legend.setText("   ".join(self.legend_parts()))

    def legend_parts(self) -> list[str]:
        return self.canvas.legend()

    def _describe(self, point: int) -> str:
        dataset = self._context.dataset
        side = "test" if dataset.is_test[point] else "training"
        if dataset.source is None:
            x, y = (figure(value, 6) for value in dataset.coordinates[point])
            label = f", class {dataset.classes[dataset.target[point]]}" if dataset.classes else ""
            return f"point {point + 1}: ({x}, {y}){label}, {side}"
        shown = [input_column(dataset.inputs, position, dataset.dates) for position in dataset.projection.columns]
        values = (f"{c.name} {c.spell(c.values[point]) or 'missing'}" for c in (target_column(dataset), *shown))
        return f"row {point + 1:,} ({side}): {',  '.join(values)}"
