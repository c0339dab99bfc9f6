"""New, Open, Save and Save As, and the question that guards unsaved work."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, QStandardPaths
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QAbstractItemView, QApplication, QLineEdit, QMenu

from engine.document.files import SUFFIX, Contents, is_document, load, save, stamp_of
from engine.document.snapshot import Snapshot
from engine.document.worked_examples import WorkedExample, worked_examples
from engine.errors import InputError
from engine.lessons.files import SUFFIX as LESSON_SUFFIX
from engine.lessons.files import is_lesson
from engine.lessons.hand_in import is_hand_in
from gui.files.arrivals import Arrivals
from gui.files.autosave import Autosave
from gui.files.lessons import LessonCommands
from gui.files.preferences import Preferences
from gui.files.suspension import Suspension
from gui.tab.window import TabWindow
from gui.tables.actions import TABLE_FILTER
from gui.widgets.basics import tooltip
from gui.widgets.questions import Answer, Question, ask_about_newer_file, ask_to_replace, choose_file, quoted
from gui.widgets.theme import RESOURCES
from gui.work.client import Client

Then = Callable[[], object]
Stamp = str | None
_DOCUMENTS = f"Fitscope documents (*{SUFFIX})"
_UNTITLED = "Untitled"
EXAMPLES = RESOURCES / "examples"


def do_nothing() -> None:
    pass


def finish_typing() -> None:
    """A value that is typed but not yet entered is part of the work."""
    field = QApplication.focusWidget()
    if field and (viewport := field.parent()) and isinstance(table := viewport.parent(), QAbstractItemView):
        # After Enter, Qt enters a cell by a queued call, which must not come after the editor has gone.
        QApplication.sendPostedEvents(table.itemDelegate(), QEvent.Type.MetaCall)
    if field and (isinstance(field, QLineEdit) or field.findChild(QLineEdit)):
        field.clearFocus()


class FileActions(QObject):
    lessons: LessonCommands  # set by `gui.lessons.actions.LessonActions`

    def __init__(self, window: TabWindow) -> None:
        super().__init__(window)
        self.window, self._document = window, window.document
        self.path: Path | None = None
        self.stamp: Stamp = None  # of the file, when this window last read or wrote it
        self._saves_under_way = 0
        self.preferences = Preferences()
        self.client = Client(window.pacer, self)
        self.suspension = Suspension(self)
        self.autosave = Autosave(self)
        self.arrivals = Arrivals(self)
        self.recent = QMenu("Open recent", window, toolTipsVisible=True)
        self.recent.aboutToShow.connect(self._list_recent)
        self._document.modified_changed.connect(self.show_state)
        self.client.changed.connect(self.show_state)

    @property
    def name(self) -> str:
        return self.path.stem if self.path else _UNTITLED

    @property
    def modified(self) -> bool:
        """The user's own work, whether it is in view or set aside."""
        return not self.suspension.history.isClean()

    @property
    def at_risk(self) -> bool:
        """Whether closing now would lose something."""
        editor = self.suspension.editor
        return self.modified or self._saves_under_way > 0 or bool(editor and editor.at_risk)

    def add_to(self, menu: QMenu) -> None:
        menu.addAction("New", QKeySequence("Ctrl+N"), self.new)
        menu.addAction("Open…", QKeySequence("Ctrl+O"), self.choose_and_open)
        menu.addMenu(self.recent)
        self._list_examples(menu.addMenu("Open worked example"))
        menu.addAction("Recover unsaved work…", self.recover)
        menu.addSeparator()
        menu.addAction("Save", QKeySequence("Ctrl+S"), lambda: (self.suspension.editor or self).save())
        menu.addAction("Save as…", QKeySequence("Ctrl+Shift+S"), lambda: (self.suspension.editor or self).save_as())

    def show_state(self) -> None:
        # Qt puts the mark of unsaved changes at [*], and reads a doubled one as those three characters.
        name = self.suspension.title if self.suspension.work else self.name
        self.window.setWindowTitle(f"{name.replace('[*]', '[*][*]')}[*] – Fitscope")
        editor = self.suspension.editor
        self.window.setWindowModified(editor.unsaved if editor else self.modified and not self.suspension.work)
        self.window.status.setText(self.client.title or ("No recovery copy" if self.autosave.trouble else ""))

    def show(self, snapshot: Snapshot, path: Path | None, saved: bool = True, stamp: Stamp = None) -> None:
        """Replace the open document, without asking."""
        self.suspension.end()
        self.path, self.stamp = path, stamp
        self.autosave.forget()
        self.window.restore(snapshot, saved)
        self.show_state()

    def once_saved(self, then: Then, otherwise: Then = do_nothing) -> None:
        """Go on when nothing unsaved can be lost, or the user has given it up."""
        finish_typing()
        if self.suspension.editor:
            self.lessons.once_free(partial(self._once_work_saved, then, otherwise), otherwise)
        else:
            self._once_work_saved(then, otherwise)

    def _once_work_saved(self, then: Then, otherwise: Then) -> None:
        self.suspension.end()  # the question is about the user's own work, so that must be in view
        again = partial(self.once_saved, then, otherwise)
        if self._saves_under_way:
            self.client.add(do_nothing, lambda _: again(), lambda _: otherwise())
        elif not self._document.modified:
            then()
        else:
            Question(
                self.window,
                f"Save your changes to {quoted(self.name)}?" if self.path else "Save your work?",
                "If you do not save, your changes will be lost.",
                Answer("Save", partial(self.save, again, otherwise)),
                Answer("Cancel", otherwise),
                Answer("Don’t save", then),
            )

    def once_not_saving(self, then: Then) -> None:
        if self._saves_under_way:
            self.client.add(do_nothing, lambda _: self.once_not_saving(then), lambda _: None)
        else:
            then()

    # Opening

    def begin(self, path: Path | None) -> None:
        """At the start: open the file on the command line, and offer back any work that a crash left."""
        if path:
            self.open_path(path)
        self.autosave.offer()

    def new(self) -> None:
        defaults, tab = self.window.defaults, self._document.tab
        self.once_saved(lambda: self.show(Snapshot(defaults, tab, self._document.task), None))

    def choose_and_open(self) -> None:
        both = TABLE_FILTER.replace("Tables (", f"Documents and tables (*{SUFFIX} *{LESSON_SUFFIX} ")
        kinds = [both, _DOCUMENTS, TABLE_FILTER, "All files (*)"]
        choose_file(self.window, "Open", self.folder(), kinds, self.open_path)

    def open_path(self, path: Path) -> None:
        """A document replaces the open one. A lesson is started, and a hand-in explained. Anything else is a table."""
        path = path.absolute()
        if is_lesson(path) or is_hand_in(path):
            self.lessons.open_path(path)
            return
        if not is_document(path):
            self.window.tables.open_path(path)
            return

        def task() -> tuple[Stamp, Contents]:
            return stamp_of(path), load(path, self.window.defaults)

        title = f"Opening {quoted(path.name)}…"
        self.client.add(task, partial(self._loaded, path), partial(self._not_opened, path), title)

    def _list_examples(self, menu: QMenu) -> None:
        menu.setToolTipsVisible(True)
        for example in worked_examples(EXAMPLES):
            action = menu.addAction(example.title, partial(self.open_example, example))
            action.setToolTip(tooltip(f"{example.summary} {example.source}."))

    def open_example(self, example: WorkedExample) -> None:
        """It opens untitled, so that Save never writes over the example."""

        def loaded(contents: Contents) -> None:
            self.once_saved(partial(self.show, contents.snapshot, None))

        read = partial(load, example.path, self.window.defaults)
        self.client.add(read, loaded, partial(self._not_opened, example.path), f"Opening {quoted(example.title)}…")

    def recover(self) -> None:
        detail = "If Fitscope is ever stopped with work unsaved, a copy is offered here and at the next start."
        self.autosave.offer(lambda: Question(self.window, "There is no unsaved work to recover", detail))

    def _loaded(self, path: Path, result: tuple[Stamp, Contents]) -> None:
        stamp, contents = result

        def show() -> None:
            if stamp_of(path) != stamp:  # answering "Save" wrote this very file
                self.open_path(path)
            else:
                self.show(contents.snapshot, path, stamp=stamp)
                self._remember(path)
                if contents.left_out:
                    headline = f"{quoted(path.name)} was opened without its experiment results"
                    Question(self.window, headline, f"{contents.left_out} The data and settings were opened in full.")

        # Asked only now: a file that cannot be opened needs no question, and edits made meanwhile count too.
        self.once_saved(show)

    def _not_opened(self, path: Path, error: InputError) -> None:
        if stamp_of(path) is None:
            self.preferences.set_recent([other for other in self.preferences.recent if other != path])
        Question(self.window, f"{quoted(path.name)} cannot be opened", str(error))

    # Saving

    def save(self, then: Then = do_nothing, otherwise: Then = do_nothing) -> None:
        path = self.path
        if path is None or self.suspension.work:
            self.save_as(then, otherwise)
        elif self._saves_under_way or stamp_of(path) in (None, self.stamp):
            self._write(path, then, otherwise)
        else:
            write, save_as = partial(self._write, path, then, otherwise), partial(self.save_as, then, otherwise)
            ask_about_newer_file(self.window, path, write, save_as, otherwise)

    def save_as(self, then: Then = do_nothing, otherwise: Then = do_nothing) -> None:
        def chosen(typed: Path) -> None:
            path = typed if is_document(typed) else typed.with_name(typed.name + SUFFIX)
            again, stamp = Answer("Choose another name", partial(self.save_as, then, otherwise)), stamp_of(path)
            aside = self.path if self.suspension.work else None
            if aside and stamp and stamp == stamp_of(aside) and path.samefile(aside):
                detail = "It holds the work that is set aside. A scene from a lesson needs a file of its own."
                Question(self.window, f"{quoted(path.name)} is in use", detail, again, Answer("Cancel", otherwise))
            else:
                write = partial(self._write, path, then, otherwise)
                ask_to_replace(self.window, typed, [path], write, again, otherwise)

        start = self.folder() / f"{'Lesson scene' if self.suspension.work else self.name}{SUFFIX}"
        choose_file(self.window, "Save as", start, [_DOCUMENTS], chosen, saving=True).rejected.connect(otherwise)

    def _write(self, path: Path, then: Then, otherwise: Then) -> None:
        finish_typing()
        snapshot, only_a_copy = self.window.snapshot(), self.suspension.work is not None

        def saved(_result: object) -> None:
            self._saves_under_way -= 1
            if only_a_copy:
                self._remember(path)
                then()
                return
            self.path, self.stamp = path, stamp_of(path)
            self._document.mark_saved(snapshot)
            if self._document.modified:
                self.autosave.follow()
            else:
                self.autosave.forget()
            self._remember(path)
            self.show_state()
            then()

        def failed(cause: InputError) -> None:
            self._saves_under_way -= 1
            kept = "Your work is still open"
            if stamp_of(path):
                kept += ", and the old file is unchanged"
            elsewhere = Answer("Save elsewhere…", partial(self.save_as, then, otherwise))
            headline = f"{quoted(path.name)} was not saved"
            Question(self.window, headline, f"{cause} {kept}.", elsewhere, Answer("Cancel", otherwise))

        self._saves_under_way += 1
        self.client.add(partial(save, path, Contents(snapshot)), saved, failed, "Saving…")

    # Recent files

    def _remember(self, path: Path) -> None:
        self.preferences.set_recent([path, *self.preferences.recent])

    def folder(self) -> Path:
        documents = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
        folders = [*(path.parent for path in (self.path, *self.preferences.recent) if path), Path(documents)]
        return next(filter(os.path.isdir, folders), Path.home())

    def _list_recent(self) -> None:
        self.recent.clear()
        paths = self.preferences.recent
        for path in paths:
            ambiguous = sum(other.stem == path.stem for other in paths) > 1
            title = f"{path.stem}  –  {path.parent}" if ambiguous else path.stem
            action = self.recent.addAction(title.replace("&", "&&"), partial(self.open_path, path))
            action.setToolTip(tooltip(str(path)))
        self.recent.addSeparator()
        clear = self.recent.addAction(
            "Clear this list" if paths else "None yet", lambda: self.preferences.set_recent([])
        )
        clear.setEnabled(bool(paths))
