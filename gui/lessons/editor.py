"""The panel in which a lecturer writes a lesson, from scenes set up in the real window."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QLineEdit, QListWidget, QPlainTextEdit, QWidget

from engine.document.files import Contents, OriginalFile, stamp_of
from engine.document.snapshot import Snapshot
from engine.errors import InputError
from engine.lessons.capture import capture
from engine.lessons.draft import LessonDraft
from engine.lessons.figures import FIGURES
from engine.lessons.files import SUFFIX, is_lesson, save_draft
from engine.lessons.lesson import CONTROLS, LONGEST_TITLE, Lesson, read_lesson
from engine.lessons.stage import Keys, StageReader
from gui.files.actions import FileActions, Then, do_nothing, finish_typing
from gui.files.recovery import Unsaved
from gui.lessons.parts import LESSON_FILTER, show_message
from gui.lessons.progress import LessonProgress
from gui.lessons.staging import move_to, view_in
from gui.widgets.basics import STRETCH, button, column, configured, holder, label, row
from gui.widgets.fields import Menu
from gui.widgets.questions import Answer, Question, choose_file, quoted

_NOTHING = "Point at nothing"
_ADVICE = "What should the student see here? Use **bold**, and live figures such as {test_accuracy} or {step}."


class LessonEditor(QWidget):
    def __init__(self, files: FileActions, progress: LessonProgress, try_out: Callable[[Lesson, int], None]) -> None:
        super().__init__()
        self._files, self._window, self._progress, self._try_out = files, files.window, progress, try_out
        self.draft = self._saved = LessonDraft()
        self.path: Path | None = None
        self._stamp: str | None = None  # of the file, when it was last read or written here
        # The author's scene while they try the lesson, and whether a page holds it.
        self.composed: tuple[Snapshot, bool] | None = None
        self.title = configured(QLineEdit(), maxLength=LONGEST_TITLE, placeholderText="The lesson’s title")
        self.title.setAccessibleName("Lesson title")
        self.title.textEdited.connect(lambda text: self._change(replace(self.draft, title=text)))
        self.add = button("Add this scene as a page", self._add, "The tab, data, settings, playhead and views.")
        configured(self.add, objectName="lesson-next").setProperty("ready", True)
        self.pages = configured(QListWidget(), accessibleName="Pages", maximumHeight=140)
        self.pages.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.pages.currentRowChanged.connect(self._show_page)
        self.up, self.down = button("Up", partial(self._move, -1)), button("Down", partial(self._move, 1))
        self.delete = button("Delete", self._delete)
        self.undelete = button("Put back", self._undelete, "Bring back the page that was deleted last.")
        self._deleted: list[tuple[int, Keys]] = []
        self.heading = configured(QLineEdit(), maxLength=LONGEST_TITLE, placeholderText="The page’s title")
        self.heading.setAccessibleName("Page title")
        self.heading.textEdited.connect(lambda text: self._write(title=text))
        self.text = configured(QPlainTextEdit(), placeholderText=_ADVICE, tabChangesFocus=True, accessibleName="Text")
        self.text.textChanged.connect(lambda: self._write(text=self.text.toPlainText()))
        self.target = Menu("Point at")
        self.target.activated.connect(lambda: self._write(point_at=self.target.currentData()))
        self.figure = configured(Menu("Insert a live figure"), placeholderText="Insert a live figure…")
        for name, figure in FIGURES.items():
            if figure.style not in ("flag", "word", "id"):
                self.figure.addItem(figure.label, name)
        self.figure.activated.connect(self._insert_figure)
        self.visit = button("Go to its scene", self._visit, "Show this page’s scene. This can be undone.")
        self.retake = button("Use this scene", self._retake, "Give this page the scene that is now in the window.")
        fields = self.heading, self.text, self.figure, self.target, row(self.visit, self.retake, spacing=4)
        self._fields = holder(column(label("THIS PAGE", "heading"), *fields, grow=self.text))
        self.message = configured(label("", "error", wrap=True), minimumWidth=1)
        self.try_it = button("Try it", self._try, "See the lesson as a student will, from this page.")
        self.save_button, self.save_as_button = button("Save", self.save), button("Save as…", self.save_as)
        self.leave = button("Leave", self.close_lesson, "Your own work is set aside. It comes back as you left it.")
        layout = column(
            row(label("WRITE A LESSON", "heading"), STRETCH, self.leave),
            self.title,
            label("Set up the window as the student should find it. Then:", "muted", wrap=True),
            *(self.add, self.pages, row(self.up, self.down, self.delete, self.undelete, spacing=4), 4),
            *(self._fields, self.message, row(self.try_it, STRETCH, self.save_as_button, self.save_button, spacing=4)),
            grow=self._fields,
        )
        layout.setContentsMargins(12, 8, 10, 12)
        self.setLayout(layout)

    @property
    def unsaved(self) -> bool:
        return self.draft != self._saved and bool(self.draft.pages)

    @property
    def _scene_changed(self) -> bool:
        """Since a page last took it."""
        return not self.composed[1] if self.composed else self._window.document.modified

    @property
    def at_risk(self) -> bool:
        return self.unsaved or self._scene_changed

    def at_stake(self) -> Unsaved:
        """What a recovery copy must hold of the lesson."""
        if not self.at_risk:
            return Unsaved()
        scene = self.composed[0] if self.composed else self._window.snapshot()
        original = OriginalFile(str(self.path), self._stamp) if self.path else None
        return Unsaved(draft=self.draft, scene=Contents(scene, original))

    def begin(self, draft: LessonDraft, path: Path | None, stamp: str | None, saved: bool) -> None:
        """`stamp` is that of the file when it was read."""
        self.draft, self._saved = draft, draft if saved else LessonDraft()
        self.path, self._stamp = path, stamp
        self._deleted, self.composed = [], None
        self.title.setText(draft.title)
        show_message(self.message, "")
        self._list(0)

    def _change(self, draft: LessonDraft, row: int | None = None) -> None:
        self.draft = draft
        self._files.autosave.follow()
        self._files.show_state()
        show_message(self.message, "")
        if row is not None:
            self._list(row)

    def _list(self, row: int) -> None:
        with QSignalBlocker(self.pages):
            self.pages.clear()
            self.pages.addItems([f"{i}. {page['title']}" for i, page in enumerate(self.draft.pages, 1)])
            self.pages.setCurrentRow(min(row, len(self.draft.pages) - 1))
        self._show_page()

    def _show_page(self) -> None:
        row, count = self.pages.currentRow(), len(self.draft.pages)
        page = self.draft.pages[row] if row >= 0 else {}
        for part in (self._fields, self.delete, self.try_it, self.save_button, self.save_as_button):
            part.setEnabled(row >= 0)
        self.up.setEnabled(row > 0)
        self.down.setEnabled(0 <= row < count - 1)
        self.undelete.setEnabled(bool(self._deleted))
        self.heading.setText(page.get("title", ""))
        with QSignalBlocker(self.text):
            self.text.setPlainText(page.get("text", ""))
        given = page.get("point_at")
        current = [given if isinstance(given, str) else ", ".join(given)] if given else []
        self.target.clear()
        self.target.addItem(_NOTHING)
        for name in dict.fromkeys([*current, *CONTROLS, *page.get("scene", {}).get("settings", {})]):
            self.target.addItem(f"Point at: {name.replace('_', ' ')}", given if name in current else name)
        self.target.setCurrentIndex(len(current))

    def _write(self, **keys: object) -> None:
        if (row := self.pages.currentRow()) >= 0:
            self._change(self.draft.changed(row, None, **keys))
            self.pages.item(row).setText(f"{row + 1}. {self.draft.pages[row]['title']}")

    def _insert_figure(self) -> None:
        self.text.insertPlainText(f"{{{self.figure.currentData()}}}")
        self.figure.setCurrentIndex(-1)
        self.text.setFocus()

    def _attempt(self, action: Callable[[], object]) -> bool:
        try:
            action()
        except InputError as error:
            show_message(self.message, str(error))
            return False
        return True

    def _take_scene(self, row: int, with_scene: Callable[[Keys, dict[str, str]], LessonDraft]) -> None:
        finish_typing()
        self._change(with_scene(*capture(self._window.snapshot(), view_in(self._window))), row)
        self._window.document.history.setClean()

    def _add(self) -> None:
        row = self.pages.currentRow() + 1
        if self._attempt(lambda: self._take_scene(row, lambda scene, stored: self.draft.with_page(row, scene, stored))):
            self.heading.setFocus()
            self.heading.selectAll()

    def _retake(self) -> None:
        row = self.pages.currentRow()
        self._attempt(lambda: self._take_scene(row, lambda scene, stored: self.draft.changed(row, stored, scene=scene)))

    def _visit(self) -> None:
        window, scene = self._window, self.draft.pages[self.pages.currentRow()]["scene"]
        reader, clean = StageReader(window.defaults, self.draft.stored), not window.document.modified
        if self._attempt(lambda: move_to(window, reader.read(scene), "Go to a page’s scene")) and clean:
            window.document.history.setClean()

    def _move(self, by: int) -> None:
        row = self.pages.currentRow()
        self._change(self.draft.moved(row, row + by), row + by)

    def _delete(self) -> None:
        row = self.pages.currentRow()
        self._deleted.append((row, self.draft.pages[row]))
        self._change(self.draft.without(row), row)

    def _undelete(self) -> None:
        (row, page), pages = self._deleted.pop(), self.draft.pages
        self._change(replace(self.draft, pages=(*pages[:row], page, *pages[row:])), row)

    def _checked(self) -> Lesson:
        if not self.draft.pages:
            raise InputError("The lesson has no page to save yet. Add this scene as a page first.")
        return read_lesson(self.draft.keys(), self._window.defaults)

    def _try(self) -> None:
        self._attempt(lambda: self._try_out(self._checked(), self.pages.currentRow()))

    def save(self, then: Then = do_nothing, otherwise: Then = do_nothing) -> None:
        if self.path is None:
            self.save_as(then, otherwise)
        elif stamp_of(self.path) in (None, self._stamp):
            self._store(self.path, then, otherwise)
        else:
            Question(
                self._window,
                f"Replace {quoted(self.path.name)}?",
                "Another program has saved it since you opened it. Replacing it loses those changes.",
                Answer("Save as…", partial(self.save_as, then, otherwise)),
                Answer("Cancel", otherwise),
                Answer("Replace", partial(self._store, self.path, then, otherwise)),
            )

    def save_as(self, then: Then = do_nothing, otherwise: Then = do_nothing) -> None:
        def chosen(path: Path) -> None:
            path = path if is_lesson(path) else path.with_name(path.name + SUFFIX)
            store = partial(self._store, path, then, otherwise)
            if not path.exists():
                store()
                return
            again = Answer("Choose another name", partial(self.save_as, then, otherwise))
            headline, detail = f"Replace {quoted(path.name)}?", "Replacing it loses the lesson that it holds."
            Question(self._window, headline, detail, again, Answer("Cancel", otherwise), Answer("Replace", store))

        if self._attempt(self._checked):
            name = "".join(each for each in self.draft.title if each.isalnum() or each in " -").strip() or "Lesson"
            start = self.path or self._files.folder() / f"{name}{SUFFIX}"
            dialog = choose_file(self._window, "Save the lesson", start, [LESSON_FILTER], chosen, saving=True)
            dialog.rejected.connect(otherwise)
        else:
            otherwise()

    def _store(self, path: Path, then: Then, otherwise: Then) -> None:
        """A lesson that would not open again is never written."""
        if self._attempt(self._checked) and self._attempt(lambda: save_draft(path, self.draft)):
            self.path, self._saved, self._stamp = path, self.draft, stamp_of(path)
            self._files.autosave.write_next()
            self._progress.remember(path)
            self._files.suspension.begin(path.stem)
            then()
        else:
            otherwise()

    def close_lesson(self, then: Then | None = None, otherwise: Then = do_nothing) -> None:
        """Asks first, if the lesson or the scene in the window would be lost."""
        end = then or self._files.suspension.end
        if self.unsaved:
            Question(
                self._window,
                f"Save the lesson {quoted(self.draft.title)}?",
                "If you do not, your changes will be lost.",
                Answer("Save", partial(self.save, partial(self.close_lesson, end, otherwise), otherwise)),
                Answer("Cancel", otherwise),
                Answer("Don’t save", end),
            )
        elif self._scene_changed:
            detail = "No page of the lesson holds your latest changes to it. They will be lost."
            Question(self._window, "Leave this scene?", detail, Answer("Stay", otherwise), risky=Answer("Leave", end))
        else:
            end()
