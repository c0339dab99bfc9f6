"""The window in which a lecturer marks a folder of hand-ins, and opens any of them."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QAbstractItemView, QDialog, QTableView

from engine.errors import InputError
from engine.explain.notation import counted
from engine.lessons.files import SUFFIX, load_lesson
from engine.lessons.hand_in import load_work
from engine.lessons.lesson import Lesson
from engine.lessons.marking import (
    MarkedFile,
    check_markable,
    files_in,
    lesson_answered,
    mark_file,
    marks_table,
    save_marks,
)
from engine.lessons.work import Work
from gui.files.actions import FileActions
from gui.lessons.parts import LESSON_FILTER, SHIPPED, save_under_a_name
from gui.widgets.basics import Caption, button, column, configured, label, row, tooltip
from gui.widgets.feedback import show_message
from gui.widgets.grids import GridModel, Index, Role, cell_data
from gui.widgets.questions import choose_file, choose_folder, quoted
from gui.widgets.screen import resize_within_screen
from gui.work.client import Client

_WIDEST_COLUMN = 190  # pixels
_FIRST_PART = 4  # the column
_WHICH_LESSON = "Your own copy, which has the answers. Fitscope finds its own lessons by itself."


class _MarksModel(GridModel):
    def __init__(self) -> None:
        super().__init__()
        self.titles = []
        self.rows: list[MarkedFile] = []
        self.columns: list[list[object]] = []

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        value, parts = self.columns[index.column()][index.row()], self.rows[index.row()].parts
        if role == Role.ToolTipRole:
            part = index.column() - _FIRST_PART
            return tooltip(parts[part].remark if 0 <= part < len(parts) else value if isinstance(value, str) else "")
        text = value if isinstance(value, str) else "–" if value is None else f"{value:g}"
        return cell_data(text or " ", isinstance(value, str), role)


class MarksDialog(QDialog):
    def __init__(self, files: FileActions, review: Callable[[Lesson, Work, MarkedFile], None]) -> None:
        super().__init__(files.window)
        self.setWindowTitle("Mark hand-ins")
        self._files, self._review, self._defaults = files, review, files.window.defaults
        self.client, self._opener = Client(files.window.pacer, self), Client(files.window.pacer, self)
        self._lesson: Lesson | None = None
        self._lesson_path: Path | None = None
        self._folder: Path | None = None
        self.model, self._lesson_name, self._folder_name = _MarksModel(), Caption("muted"), Caption("muted")
        self._lesson_name.setText(_WHICH_LESSON)
        self._folder_name.setText("The folder that holds the students’ files")
        self.choose_lesson = configured(button("Lesson…", self._choose_lesson), minimumWidth=110)
        self.choose_folder = configured(button("Hand-ins…", self._choose_folder), minimumWidth=110)
        self.table = configured(QTableView(), model=self.model, accessibleName="Marks", wordWrap=False)
        self.table.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.table.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.table.setTabKeyNavigation(False)
        self.table.horizontalHeader().setStretchLastSection(True)
        self.table.verticalHeader().hide()
        self.table.activated.connect(lambda: self._open())
        self.table.selectionModel().selectionChanged.connect(lambda: self._mirror())
        self.status, self.message = Caption("muted"), label("", "error", wrap=True)
        self.open_work = button("Open this work", self._open, "See the student’s answers and scenes in the window.")
        self.save = button("Save marks…", self._save, "As CSV, for a spreadsheet.")
        ends = self.open_work, self.save, button("Close", self.reject)
        for each in (self.choose_lesson, self.choose_folder, *ends):
            each.setAutoDefault(False)
        layout = column(
            row(self.choose_lesson, self._lesson_name, grow=self._lesson_name),
            row(self.choose_folder, self._folder_name, grow=self._folder_name),
            *(self.table, self.message, row(self.status, *ends, grow=self.status)),
            spacing=8,
            grow=self.table,
        )
        layout.setContentsMargins(16, 14, 16, 14)
        self.setLayout(layout)
        resize_within_screen(self, 1100, 520)
        self.message.hide()
        self.client.changed.connect(self._mirror)
        self._mirror()

    def show_folder(self, folder: Path) -> None:
        self.show()
        self._use_folder(folder)

    def _choose_lesson(self) -> None:
        choose_file(self, "The lesson, with its answers", self._files.folder(), [LESSON_FILTER], self._use_lesson)

    def _choose_folder(self) -> None:
        start = self._folder or (self._lesson_path.parent if self._lesson_path else self._files.folder())
        choose_folder(self, "The folder of hand-ins", start, self._use_folder)

    def _use_lesson(self, path: Path) -> None:
        self._lesson_path = path
        self._lesson_name.setText(str(path))
        self._start()

    def _use_folder(self, folder: Path) -> None:
        self._folder = folder
        self._folder_name.setText(str(folder))
        if self._lesson_path and self._lesson_path.parent != SHIPPED:
            self._start()
            return
        self._use_shipped(None)
        find = partial(lesson_answered, folder, sorted(SHIPPED.glob(f"*{SUFFIX}")), self._defaults)
        self.client.start(find, self._use_shipped, partial(self._refuse, folder))

    def _use_shipped(self, path: Path | None) -> None:
        self._lesson_path = path
        self._lesson_name.setText(f"Fitscope’s own lesson {quoted(path.stem)}" if path else _WHICH_LESSON)
        self._start()

    def _refuse(self, path: Path, error: InputError) -> None:
        show_message(self.message, f"{quoted(path.name)}: {error}")

    def _start(self) -> None:
        """The lesson is read again each time, as its author may have corrected an answer."""
        path, folder = self._lesson_path, self._folder
        self.message.hide()
        self.status.setText("")
        self._show([])
        if path is None:
            return

        def read() -> Lesson:
            lesson = load_lesson(path, self._defaults)
            check_markable(lesson)
            return lesson

        def list_files(lesson: Lesson) -> None:
            self._lesson = lesson
            if folder:
                self.client.add(
                    partial(files_in, folder, [path]), partial(self._mark, lesson), partial(self._refuse, folder)
                )

        self.client.start(read, list_files, partial(self._refuse, path))

    def _mark(self, lesson: Lesson, paths: list[Path]) -> None:
        """Marks the first of those that have no row yet, and then comes back for the next."""
        rows = self.model.rows
        if len(rows) == len(paths):
            noted = sum(bool(each.note) for each in rows)
            self.status.setText(counted(len(rows), "file") + (f"; {noted:,} not marked in full" if noted else ""))
            return

        def marked(new: MarkedFile) -> None:
            self._show([*rows, new])
            self._mark(lesson, paths)

        self.status.setText(f"Marking {len(rows) + 1:,} of {len(paths):,}…")
        self.client.add(partial(mark_file, lesson, paths[len(rows)], self._defaults), marked)

    def _show(self, rows: list[MarkedFile]) -> None:
        table = marks_table(self._lesson, self._folder, rows) if rows and self._lesson and self._folder else {}
        chosen = self.table.currentIndex().row()
        self.model.rows, self.model.columns = rows, list(table.values())
        self.model.reshape([title.capitalize() for title in table], len(rows))
        self.table.selectRow(chosen)
        for position in range(len(table) - 1 if len(rows) < 30 else 0):
            self.table.resizeColumnToContents(position)
            self.table.setColumnWidth(position, min(self.table.columnWidth(position) + 8, _WIDEST_COLUMN))
        self._mirror()

    @property
    def _chosen(self) -> MarkedFile | None:
        chosen = self.table.selectionModel().selectedRows()
        return self.model.rows[chosen[0].row()] if chosen and chosen[0].row() < len(self.model.rows) else None

    def _mirror(self) -> None:
        self.open_work.setEnabled(bool(self._chosen and self._chosen.parts))
        self.save.setEnabled(bool(self.model.rows) and not self.client.busy)

    def _open(self) -> None:
        marked, lesson = self._chosen, self._lesson
        if marked and marked.parts and lesson:
            load, refuse = partial(load_work, marked.path, lesson), partial(self._refuse, marked.path)
            self._opener.start(load, lambda work: self._review(lesson, work, marked), refuse)

    def _save(self) -> None:
        lesson, folder, rows = self._lesson, self._folder, self.model.rows
        assert lesson and folder

        def store(path: Path) -> None:
            try:
                save_marks(path, lesson, folder, rows)
            except InputError as error:
                self._refuse(path, error)
            else:
                self.status.setText(f"Saved {quoted(path.name)}")

        save_under_a_name(self, "Save the marks", folder.parent / "marks.csv", "CSV tables", store)

    def reject(self) -> None:
        if self.client.busy:
            self.client.cancel()
            self.status.setText("Stopped. Choose the folder again to mark it all.")
            self._show([])
        super().reject()
