"""What was understood of a table, with every choice open, before it replaces the data."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import get_args

from PySide6.QtCore import QModelIndex, Qt, Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QAbstractItemView, QDialog, QProgressBar, QPushButton, QStackedWidget, QWidget

from engine.data.dataset import Dataset
from engine.data.import_preview import ImportChoices, ImportPreview
from engine.data.importing import ImportPlan, picture_shape
from engine.data.leaks import Leaks
from engine.data.table_summary import TableSummary
from engine.data.tasks import CLASSIFICATION, REGRESSION
from engine.errors import InputError
from engine.explain.notation import counted
from engine.tables import AmbiguityError, Kind, Options, merge_case
from engine.tables.wording import listed, quoted
from gui.tables.preview_models import INPUT, KIND, TARGET, ColumnsModel, RowsModel
from gui.tables.reading_bar import ReadingBar
from gui.tables.sources import Source
from gui.tables.target_bar import TargetBar
from gui.widgets.basics import (
    STRETCH,
    Caption,
    Card,
    button,
    check_box,
    column,
    configured,
    holder,
    label,
    row,
    scrolling,
)
from gui.widgets.feedback import show_share
from gui.widgets.grids import grid_view
from gui.widgets.popups import popup_menu
from gui.widgets.screen import resize_within_screen
from gui.widgets.segments import Segments
from gui.widgets.theme import theme
from gui.work.client import Client

_MOST_NOTES = 60
_RENAMING = {"sheet", "encoding", "separator", "skip_rows", "header"}  # after these, the columns may be others
Answers = list[tuple[str, Callable[[], None]]]


class Preview(QDialog):
    opened = Signal(object)  # the Dataset

    def __init__(
        self, parent: QWidget, client: Client, source: Source, like: Dataset, import_choices: ImportChoices
    ) -> None:
        """The split follows that of `like`."""
        super().__init__(parent)
        self.setWindowTitle("Open a table")
        self._client, self._source, self._split = client, source, (like.test_share, like.split_seed)
        self._options: Options = {}
        self._import_choices, self._merged = import_choices, frozenset[str]()
        self._table_summary: TableSummary | None = None
        self._opens_when_ready = False
        self.draft: ImportPreview | None = None
        self.sentences: list[str] = []
        self.answers: list[QPushButton] = []
        self._build()
        self._arrange()
        client.changed.connect(self._show_progress)
        self.finished.connect(self._let_go)
        self.reading.show_reading(None, {})
        self.reading.setVisible(not source.settled)
        self._work()

    def _build(self) -> None:
        self.summary, self.reading = Caption("muted", right=True), ReadingBar()
        self.reading.chosen.connect(self._reread)
        self.columns_model, self.rows_model = ColumnsModel(self, not self._source.settled), RowsModel(self)
        self.columns, self.rows = grid_view("Columns", self.columns_model, False), grid_view("Rows", self.rows_model)
        configured(self.columns, showGrid=False, tabKeyNavigation=False)
        self.rows.setTabKeyNavigation(False)
        self.columns.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
        self.columns.verticalHeader().hide()
        self.columns.verticalHeader().setDefaultSectionSize(25)
        header = configured(self.columns.horizontalHeader(), stretchLastSection=True)
        for part, width in enumerate((56, 50, 230, 92, 68)):
            header.resizeSection(part, width)
        self.columns.clicked.connect(self._use_cell)
        space = QShortcut(QKeySequence("Space"), self.columns, lambda: self._use_cell(self.columns.currentIndex()))
        space.setContext(Qt.ShortcutContext.WidgetShortcut)
        self._stack = QStackedWidget()
        self._stack.addWidget(self.columns)
        self._stack.addWidget(self.rows)
        self.pages = Segments({0: "Columns", 1: "Rows"}, "View")
        self.pages.chosen.connect(self._stack.setCurrentIndex)
        self.tasks = Segments({CLASSIFICATION: "Classification", REGRESSION: "Regression"}, "Task")
        self.tasks.chosen.connect(lambda task: self._use_choices(replace(self._import_choices, task=task)))
        self.targets = TargetBar(self.tasks)
        self.targets.chosen.connect(self._choose_target)
        self.pictures = check_box("", lambda on: self._use_choices(replace(self._import_choices, pictures=on)))
        self.pictures.hide()
        self.several = check_box(
            "Several targets", self._allow_several, "Predict several numbers at once, with the MLP."
        )
        self.several.hide()
        self.verdict = label(wrap=True)
        self.progress = configured(QProgressBar(), textVisible=False, fixedWidth=180)
        self._notes = scrolling(QWidget())
        self._notes_card = Card("notice")
        self._notes_card.fill(column(self._notes), (12, 8, 6, 8))
        self._notes_card.hide()
        self.cancel, self.open_button = button("Cancel", self.reject), button("Open", self._open)
        colours = theme()
        self.open_button.setStyleSheet(f"QPushButton:enabled {{ background: {colours.ink}; color: {colours.card}; }}")
        for each in (self.cancel, self.open_button):
            each.setMinimumWidth(84)

    def _arrange(self) -> None:
        title = Caption("brand")
        title.setText(self._source.name)
        every, none = (
            button(text, partial(self._tick_all, wanted)) for text, wanted in (("All", True), ("None", False))
        )
        self._choices = holder(
            row(self.pages, 12, label("Inputs", "muted"), every, none, self.pictures, STRETCH, self.several)
        )
        card = Card()
        card.fill(column(self._stack), (6, 4, 4, 4))
        bottom = row(self.verdict, self.progress, self.cancel, self.open_button, grow=self.verdict)
        top = row(title, self.summary)
        parts = top, self.targets, self.reading, self._choices, card, self._notes_card, bottom
        layout = column(*parts, spacing=10, grow=card)
        layout.setContentsMargins(16, 14, 16, 14)
        self.setLayout(layout)
        for each in self.findChildren(QPushButton):
            each.setAutoDefault(False)
        self.open_button.setDefault(True)
        self.columns.setFocus()
        resize_within_screen(self, 940, 620)

    # The user's choices

    def _reread(self, options: Options) -> None:
        if options.keys() & _RENAMING:
            self._options.pop("kinds", None)
            self._merged = frozenset()
        self._options, self._table_summary = options if "sheet" in options else self._options | options, None
        self._work()

    def _use_choices(self, import_choices: ImportChoices) -> None:
        self._import_choices = import_choices
        self._work()

    def _choose_target(self, name: str) -> None:
        self._use_choices(replace(self._import_choices, target=name, task=None, other_targets=None))

    def _allow_several(self, on: bool) -> None:
        self._use_choices(replace(self._import_choices, other_targets=frozenset()))

    def _tick_target(self, name: str, plan: ImportPlan) -> None:
        """The first target that is left is the one on show. The last cannot be unticked."""
        left = [each for each in plan.targets if each != name] if name in plan.targets else [*plan.targets, name]
        if left:
            self._use_choices(
                replace(self._import_choices, target=left[0], task=REGRESSION, other_targets=frozenset(left[1:]))
            )

    def _tick_all(self, wanted: bool) -> None:
        self._use_choices(self._import_choices.with_inputs(set(self.columns_model.names), wanted))

    def _use_cell(self, index: QModelIndex) -> None:
        if not (index.isValid() and self.draft and self.draft.plan):
            return
        name, plan, import_choices = self.columns_model.names[index.row()], self.draft.plan, self._import_choices
        if index.column() == TARGET and self.columns_model.several:
            self._tick_target(name, plan)
        elif index.column() == TARGET:
            self._choose_target(name)
        elif index.column() == INPUT and name not in plan.targets:
            # Quick clicks may come before the draft has caught up with the last.
            ticked = name in import_choices.ticked or (name in plan.inputs and name not in import_choices.unticked)
            self._use_choices(import_choices.with_inputs({name}, not ticked))
        elif index.column() == KIND and not self._source.settled:
            menu = popup_menu(self)
            for kind in get_args(Kind):
                menu.addAction(kind, partial(self._retype, name, kind))
            menu.popup(self.columns.viewport().mapToGlobal(self.columns.visualRect(index).bottomLeft()))

    def _retype(self, name: str, kind: Kind) -> None:
        if self.draft and self.draft.plan:
            self._import_choices = replace(self._import_choices, target=self.draft.plan.target)
        self._reread({"kinds": {**(self._options.get("kinds") or {}), name: kind}})

    def _merge(self, names: frozenset[str]) -> None:
        self._merged, self._table_summary = names, None
        self._work()

    def _open(self) -> None:
        self._opens_when_ready = self._client.busy
        if not self._client.busy and self.draft and self.draft.dataset is not None:
            self.opened.emit(self.draft.dataset)
            self.accept()

    # Work

    def _work(self) -> None:
        source, client, known, split = self._source, self._client, self._table_summary, self._split
        options, merged, import_choices = self._options.copy(), self._merged, self._import_choices

        def work() -> tuple[ImportPreview, Leaks]:
            table_summary = known
            if table_summary is None:
                table = source.read(progress=client.report, **options)
                table_summary = TableSummary.of(merge_case(table, *sorted(merged)) if merged else table)
            draft = ImportPreview.of(table_summary, import_choices, source.name, *split)
            return draft, Leaks() if draft.dataset is None else Leaks.of(draft.dataset)

        self._opens_when_ready = False
        client.start(work, lambda result: self._show(*result), self._refuse)

    def _let_go(self) -> None:
        self._client.changed.disconnect(self._show_progress)
        self._client.cancel()
        self.deleteLater()

    # What is shown

    def _show_progress(self) -> None:
        busy = self._client.busy
        self.progress.setVisible(busy and self._table_summary is None)
        show_share(self.progress, self._client.share)
        self.open_button.setEnabled(self.draft is not None and self.draft.dataset is not None)
        if busy and self._table_summary is None:
            self._say("Reading…")

    def _say(self, text: str, style: str = "") -> None:
        self.verdict.setText(text)
        if style != self.verdict.objectName():
            self.verdict.setObjectName(style)
            self.verdict.style().polish(self.verdict)

    def _show(self, draft: ImportPreview, leaks: Leaks) -> None:
        self.draft, self._table_summary = draft, draft.table_summary
        table, plan, dataset = draft.table_summary.table, draft.plan, draft.dataset
        sizes = counted(len(table), "row"), counted(len(table.columns), "column")
        self.summary.setText(", ".join([*sizes, counted(sum(draft.table_summary.missing.values()), "missing cell")]))
        self.reading.show_reading(table, self._options)
        numbers = plan is not None and plan.task == REGRESSION and len(table.columns) > 2
        self.columns_model.several = numbers and (self.several.isChecked() or bool(plan and plan.other_targets))
        configured(self.several, visible=numbers, checked=self.columns_model.several)
        self.columns_model.show(draft.table_summary, plan, draft.reasons)
        self.rows_model.show(draft.table_summary)
        self.targets.show_targets(draft.candidates, list(table.columns), plan.target if plan else None)
        self._choices.setEnabled(True)
        if plan:
            self.tasks.show_value(plan.task)
            self.tasks.buttons[REGRESSION].setEnabled(table.kinds[plan.target] != "text")
            shape = picture_shape(table, plan.target)
            configured(self.pictures, visible=bool(shape), checked=bool(plan.picture_shape))
            self.pictures.setText(f"Rows are pictures of {shape[1]} by {shape[0]} pixels" if shape else "")
        if dataset is None:
            self._say(draft.refusal or "", "error")
        else:
            what = (
                f"{len(dataset.classes)} classes"
                if dataset.classes
                else "numbers"
                if dataset.other_targets
                else "a number"
            )
            inputs, rows = counted(len(dataset.inputs.names), "input"), counted(len(dataset), "row")
            self._say(f"Predict {listed(dataset.target_names)} ({what}) from {inputs}, in {rows}.")
        notes = (
            (f"{leaks.copies.sentence} The Data tab can drop the copies.", *draft.notes)
            if leaks.copies
            else draft.notes
        )
        self._show_notes([*self._doubts(draft, leaks), *self._merge_offers(draft), *((note, []) for note in notes)])
        if self._opens_when_ready:
            self._open()

    def _doubts(self, draft: ImportPreview, leaks: Leaks) -> list[tuple[str, Answers]]:
        def leave_out(name: str) -> None:
            self._use_choices(self._import_choices.with_inputs({name}, False))

        doubts = {name: f"Is {quoted(name)} an input? {doubt}" for name, doubt in draft.doubts.items()}
        doubts |= {each.name: each.sentence for each in leaks.giveaways}
        return [(sentence, [("Leave it out", partial(leave_out, name))]) for name, sentence in doubts.items()]

    def _merge_offers(self, draft: ImportPreview) -> list[tuple[str, Answers]]:
        used = {draft.plan.target, *draft.plan.inputs} if draft.plan else set()
        offers: list[tuple[str, Answers]] = [
            (
                f"In {quoted(name)}, some labels differ only by letter case, such as {listed(groups[0])}.",
                [("Merge them", partial(self._merge, self._merged | {name}))],
            )
            for name, groups in draft.table_summary.variants.items()
            if name in used
        ]
        if self._merged:
            undo: Answers = [("Keep them apart", partial(self._merge, frozenset()))]
            offers.append((f"Labels that differ only by case are merged in {listed(sorted(self._merged))}.", undo))
        return offers

    def _refuse(self, error: InputError) -> None:
        self.draft = None
        self.summary.setText("")
        self.reading.show_reading(None, self._options)
        self.columns_model.show(None, None, {})
        self.rows_model.show(None)
        self.targets.show_targets((), [], None)
        self._choices.setEnabled(False)
        if isinstance(error, AmbiguityError):
            self._say("Answer the question to go on.")
            answers: Answers = [(choice.label, partial(self._reread, choice.options)) for choice in error.choices]
            self._show_notes([(error.question, answers)])
        else:
            self._say("The table cannot be read like this.", "error")
            self._show_notes([(str(error), [("Forget my choices", self._start_again)] if self._options else [])])

    def _start_again(self) -> None:
        self._options = {}
        self._merge(frozenset())

    def _show_notes(self, notes: list[tuple[str, Answers]]) -> None:
        if len(notes) > _MOST_NOTES:
            notes[_MOST_NOTES:] = [("\n".join(sentence for sentence, _ in notes[_MOST_NOTES:]), [])]
        self.sentences, self.answers, layout = [sentence for sentence, _ in notes], [], column(spacing=4)
        for sentence, answers in notes:
            text, buttons = label(sentence, wrap=True), [button(*answer) for answer in answers]
            layout.addLayout(row(text, *(configured(each, autoDefault=False) for each in buttons), 6, grow=text))
            self.answers += buttons
        layout.addStretch()
        self._notes.takeWidget().deleteLater()
        self._notes.setWidget(holder(layout))
        self._notes_card.setFixedHeight(min(layout.totalHeightForWidth(self.width() - 64), 128) + 20)
        self._notes_card.setVisible(bool(notes))
