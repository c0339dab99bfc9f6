"""The export dialog's options for a class's sheets."""

from collections import deque
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import ClassVar

from PySide6.QtGui import QImage

from engine.errors import InputError
from engine.exercises.documents import task_of_document
from engine.exercises.kinds import kinds
from engine.exercises.sheets.class_set import (
    FILES,
    MOST_SEED,
    MOST_VARIANTS,
    SHEETS,
    SOLUTIONS,
    USUAL_VARIANTS,
    ClassSet,
    fresh_seed,
)
from engine.exercises.sheets.students import read_students
from engine.explain.notation import counted, series
from gui.export.exporter import Exporter, Steps
from gui.export.kinds import ExportKind
from gui.export.sheets.files import SheetFiles, first_page
from gui.tab.base import Tab
from gui.tab.window import TabWindow
from gui.widgets.basics import button, configured
from gui.widgets.fields import Menu, TextField
from gui.widgets.questions import choose_file
from gui.widgets.segments import Segments

_CHOOSE_LIST = "Choose a list…"
_NOTE = (
    f"Each student gets different numbers. Saving writes {series(FILES)} to a folder.\n\n"
    "The same seed gives the same problems again, so keep it from the students."
)


class SheetsKind(ExportKind):
    title = "Sheets for a class"
    formats: ClassVar = {"": "Folder"}
    copyable = False
    is_folder = True

    def __init__(self, exporter: Exporter, tab: Tab) -> None:
        super().__init__(exporter, tab)
        self._students: tuple[str, ...] = ()
        self._list_to_read: Path | None = None
        self.problem = Menu("Problem")
        for name, kind in kinds().items():
            self.problem.addItem(kind.title, name)
        window = tab.window()
        if isinstance(window, TabWindow) and not window.document.screen:
            self.problem.addItem("Like the one on this tab", "")
            self._snapshot = window.snapshot()
        self.form.addRow("Problem", self.problem)
        self.headline = configured(TextField("Title"), placeholderText="Automatic", maxLength=120)
        self.form.addRow("Title", self.headline)
        self.students = configured(button(_CHOOSE_LIST, self._choose_or_drop_list), autoDefault=False)
        self.form.addRow("Students", self.students)
        self.count = self.add_number("Variants", 1, MOST_VARIANTS, USUAL_VARIANTS)
        self.seed = self.add_number("Seed", 0, MOST_SEED, fresh_seed())
        self.side = Segments({SHEETS: "Sheet", SOLUTIONS: "Solution"}, "Preview")
        self.form.addRow("Preview", self.side)
        self.shown = self.add_number("of variant", 1, USUAL_VARIANTS, 1)
        self.note.setText(_NOTE)
        self.headline.typed.connect(self._use_headline)
        self.count.valueChanged.connect(self.shown.setMaximum)
        changes = self.problem.currentIndexChanged, self.side.chosen, self.seed.valueChanged, self.shown.valueChanged
        for change in changes:
            change.connect(self.changed)

    def _use_headline(self, text: str) -> None:
        self.headline.show_text(text.strip())
        self.changed.emit()

    def _choose_or_drop_list(self) -> None:
        if self._students:
            self._use_students(())
            self.changed.emit()
        else:
            choose_file(self, "Choose a list of students", self.folder, ["All files (*)"], self.read_list)

    def read_list(self, path: Path) -> None:
        """It is read on the worker, before the next preview."""
        self._list_to_read = path
        self.changed.emit()

    def _use_students(self, students: tuple[str, ...]) -> None:
        self._students = students
        self.error.hide()
        self.students.setText(f"Remove {counted(len(students), 'name')}" if students else _CHOOSE_LIST)
        self.count.setEnabled(not students)
        if students:
            self.shown.blockSignals(True)  # a preview is under way, and must not be started again from inside
            self.count.setValue(len(students))
            self.shown.blockSignals(False)

    def _class_set(self) -> Steps[ClassSet]:
        if self._list_to_read:
            try:
                students = yield from self.exporter.work(partial(read_students, self._list_to_read), "Reading…")
                self._use_students(students)
            except InputError as error:
                self._refuse(str(error))
            self._list_to_read = None
        source = self.problem.currentData() or task_of_document(self._snapshot)
        return ClassSet(source, self.count.value(), self.seed.value(), self._students, self.headline.text().strip())

    def paths(self, path: Path) -> list[Path]:
        return [path / name for name in FILES]

    def preview(self) -> Steps[QImage | str]:
        wanted = replace((yield from self._class_set()), count=self.shown.value())
        variant = yield from self.exporter.work(lambda: deque(wanted.variants(), maxlen=1)[0], "Drawing a problem…")
        return first_page(self.side.value, variant, wanted.seed)

    def save(self, path: Path) -> Steps[None]:
        wanted = yield from self._class_set()
        variants = wanted.variants()
        with SheetFiles(wanted.seed) as files:
            for done in range(wanted.count):
                self.exporter.say(f"Variant {done + 1:,} of {wanted.count:,}", done / wanted.count)
                yield from files.add((yield from self.exporter.work(partial(next, variants))))
            write = files.finish()
        yield from self.exporter.work(partial(write, path), "Saving…")
