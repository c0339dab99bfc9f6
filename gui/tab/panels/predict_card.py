"""New examples, typed or opened, with the predictions of the model at the playhead."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from math import isnan
from typing import Any

from PySide6.QtCore import QModelIndex, QObject, Qt, Signal
from PySide6.QtGui import QColor, QShowEvent
from PySide6.QtWidgets import QAbstractItemView

from engine.core.model import Model
from engine.data.columns import Column, input_column
from engine.data.dataset import Dataset
from engine.data.example_rows import Examples
from engine.errors import InputError
from engine.evaluation.examples import predicted_table, read_examples
from engine.explain.notation import counted, figure, percent
from engine.pictures.predicted import example_predictions
from engine.pictures.why import Query
from engine.playback.frames import Frame, Probe
from engine.tables import AmbiguityError, Options, Table
from engine.tables.durations import DURATIONS
from engine.tables.typed_numbers import AmbiguousNumberError
from gui.tab.canvas.canvas import Canvas
from gui.tables.actions import TableActions
from gui.tables.sources import Source
from gui.widgets.basics import STRETCH, Card, OptionalLabel, button, column, label, row
from gui.widgets.feedback import show_message
from gui.widgets.grids import ROW_HEIGHT, GridModel, Index, Role, cell_data, grid_view
from gui.widgets.theme import font, theme

Export = Callable[[str, str, Callable[[Model], Table]], None]  # takes the dialog's title, a file name and the table
_UNFINISHED = "These come from the model at the playhead, before the end of its training."
_HINT = "Type over a cell, or paste or open a table. The selected row is worked out below."
_SET_ASIDE = "Type over a cell, or paste or open a table. Your rows for other inputs are kept for that data."


def _with_unit(name: str, dataset: Dataset) -> str:
    unit = dataset.unit(name)
    return f"{name} ({'s' if unit in DURATIONS else unit})" if unit else name


class ExamplesModel(GridModel):
    """The prediction of each target, and then the inputs."""

    typed = Signal(int, int, str)  # the row, the input and the text

    def __init__(self, parent: QObject, dataset: Dataset) -> None:
        super().__init__(parent)
        self.titles = []
        self._first, self._predicted = 0, list[Column]()
        self.show(Examples.none_for(dataset), dataset)

    def show(self, examples: Examples, dataset: Dataset) -> None:
        self.examples, self._dates = examples, dataset.dates
        self.first_input = len(dataset.target_names)
        titles = [f"predicted {_with_unit(name, dataset)}" for name in dataset.target_names]
        self.reshape([*titles, *(_with_unit(name, dataset) for name in examples.inputs.names)], len(examples.inputs))

    def show_predictions(self, first: int, predicted: list[Column]) -> None:
        self._first, self._predicted = first, predicted
        if self.count:
            self.dataChanged.emit(self.index(0, 0), self.index(self.count - 1, self.first_input - 1))

    def _prediction(self, example: int, target: int) -> str:
        position = example - self._first
        if len(self._predicted) <= target or not 0 <= position < len(self._predicted[0].values):
            return "…"
        answer, chances = self._predicted[target], self._predicted[1:]
        value = answer.values[position]
        if isnan(value):
            return "–"
        text = figure(value, 6) if answer.kind == "number" else answer.spell(value)
        return f"{text}  ({percent(chances[int(value)].values[position])})" if chances and answer.levels else text

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = super().flags(index)
        return flags | Qt.ItemFlag.ItemIsEditable if index.column() >= self.first_input else flags

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if index.column() >= self.first_input:
            each = input_column(self.examples.inputs, index.column() - self.first_input, self._dates)
            return cell_data(each.spell(each.values[index.row()]), each.levels is not None, role)
        if role == Role.DisplayRole:
            return self._prediction(index.row(), index.column())
        return (
            QColor(theme().result) if role == Role.BackgroundRole else font(13, True) if role == Role.FontRole else None
        )

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        if value != self.data(index, Role.EditRole):
            self.typed.emit(index.row(), index.column() - self.first_input, value)
        return True


class PredictCard(Card):
    def __init__(self, canvas: Canvas, actions: TableActions, export: Export, close: Callable[[], None]) -> None:
        super().__init__()
        self._export = export
        self._canvas, self._context, self._actions = canvas, canvas.context, actions
        self._kept: Examples | None = None  # the document's, when they were last shown
        self.model = ExamplesModel(self, self._context.dataset)
        self.table = grid_view("New examples", self.model)
        self.table.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.add = button("Add row", self._add, "Start from the medians of the training rows.")
        self.open = button("Open…", self._choose, "Predict a table that has the inputs' columns.")
        self.save = button("Save CSV…", self._save, "Save the examples with their predictions.")
        self.unfinished = label(style="error", wrap=True)
        self.notes = label(style="hint", wrap=True)
        top = row(
            OptionalLabel("PREDICT", "heading"),
            STRETCH,
            self.add,
            self.open,
            self.save,
            button("Done", close),
            spacing=6,
        )
        self.fill(column(top, self.table, self.unfinished, self.notes, spacing=3, grow=self.table))
        self.model.typed.connect(self._type)
        self.model.modelReset.connect(lambda: self.table.setColumnWidth(0, 170))
        self.table.selectionModel().currentRowChanged.connect(self._explain)
        self.table.clicked.connect(self._explain)
        self.table.verticalScrollBar().valueChanged.connect(lambda: self._context.player.refresh())
        self._context.changed.connect(self._follow)
        self._context.document.changed.connect(self._follow_edits)
        self._context.player.pictured.connect(self._show_predictions)
        self._context.player.framed.connect(self._say_if_unfinished)

    def probes(self) -> list[Probe]:
        window = max(self.table.rowAt(0), 0), self.window().height() // ROW_HEIGHT
        return [Probe(example_predictions, (self.model.examples.inputs, *window))] if self.isVisible() else []

    def showEvent(self, event: QShowEvent) -> None:
        self._follow()

    def _follow(self) -> None:
        """Show the document's examples. Until it has some, a row of medians is offered, which is no edit."""
        dataset, document = self._context.dataset, self._context.document
        if not self.isVisible():
            return
        kept = self._kept = document.workspace.examples.get(dataset.task)
        suiting = kept.kept_for(dataset) if kept else None
        examples = suiting or Examples.none_for(dataset).with_usual_row(dataset)
        self.model.show_predictions(0, [])
        self.model.show(examples, dataset)
        self._show_predictions()
        self.notes.setText(" ".join(examples.notes)[:400] or (_SET_ASIDE if kept and not suiting else _HINT))
        if not self.table.currentIndex().isValid():
            self.table.setCurrentIndex(self.model.index(0, self.model.first_input))
        self._explain(self.table.currentIndex())

    def _follow_edits(self) -> None:
        if self._context.document.workspace.examples.get(self._context.dataset.task) is not self._kept:
            self._follow()

    def _use(self, title: str, examples: Examples) -> None:
        document = self._context.document
        document.edit(title, document.workspace.with_examples(self._context.dataset.task, examples))

    def _explain(self, index: QModelIndex) -> None:
        dataset, examples = self._context.dataset, self.model.examples
        if index.isValid() and examples.suit(dataset):
            name = f"new example {index.row() + 1:,}"
            self._canvas.ask_why(Query.of_example(dataset, examples.inputs.take([index.row()]), name))

    def _show_predictions(self) -> None:
        picture = self._context.picture
        answer = picture.answer(example_predictions) if picture else None
        current = answer is not None and answer[0] is self.model.examples.inputs
        self.model.show_predictions(*(answer[1:] if answer and current else (0, [])))
        self.save.setEnabled(picture is not None)

    def _say_if_unfinished(self, frame: Frame) -> None:
        early = frame.picture is not None and frame.picture.step.index < frame.length
        show_message(self.unfinished, _UNFINISHED if early else "")

    def _type(self, example: int, position: int, text: str, answers: Options | None = None) -> None:
        given = answers or {}
        try:
            self._use(
                "Edit example", self.model.examples.with_typed(example, position, text, self._context.dataset, given)
            )
        except AmbiguityError as error:
            self._actions.tell("", error, lambda options: self._type(example, position, text, given | options))
        except InputError as error:
            self._complain(error)
            if isinstance(error, AmbiguousNumberError):
                self.model.asked_again.emit(example, position + self.model.first_input, text)

    def _add(self) -> None:
        self._use("Add example", self.model.examples.with_usual_row(self._context.dataset))
        index = self.model.index(self.model.count - 1, self.model.first_input)
        self.table.setCurrentIndex(index)
        self.table.edit(index)

    def _choose(self) -> None:
        self._actions.ask_for_table("Open the examples to predict", lambda path: self.load(Source.of_file(path)))

    def load(self, source: Source, answers: Options | None = None) -> None:
        dataset, report, given = self._context.dataset, self._actions.client.report, answers or {}

        def done(examples: Examples) -> None:
            if examples.suit(self._context.dataset):
                origin = f"{counted(len(examples.inputs), 'example')} from {source.name}."
                self._use(f"Predict {source.name}", replace(examples, notes=(origin, *examples.notes)))

        def refused(error: InputError) -> None:
            self._actions.tell(
                "These examples cannot be predicted", error, lambda options: self.load(source, given | options)
            )

        def read(options: Options) -> Table:
            return source.read(progress=report, **(given | options))

        self._actions.run(f"Reading {source.name}…", partial(read_examples, read, dataset), done, refused)

    def _save(self) -> None:
        table = partial(predicted_table, examples=self.model.examples, dataset=self._context.dataset)
        self._export("Save the predictions", "predictions.csv", table)

    def _complain(self, error: InputError) -> None:
        self._context.complained.emit(str(error))
