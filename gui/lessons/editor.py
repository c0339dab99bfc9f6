"""The panel in which a lecturer writes a lesson, from scenes set up in the real window."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QLineEdit, QListWidget, QWidget

from engine.document.files import Contents, OriginalFile, stamp_of
from engine.document.snapshot import Snapshot
from engine.errors import InputError
from engine.lessons.capture import capture, changes_since
from engine.lessons.draft import LessonDraft
from engine.lessons.files import SUFFIX, save_draft, save_for_students
from engine.lessons.lesson import LONGEST_TITLE, Lesson, read_lesson
from engine.lessons.marking import shortfall
from engine.lessons.stage import Keys, Stage, StageReader, overlaid
from gui.files.actions import FileActions, Then, do_nothing, finish_typing
from gui.files.recovery import Unsaved
from gui.lessons.page_form import PageForm
from gui.lessons.parts import file_name, save_under_a_name
from gui.lessons.progress import LessonProgress
from gui.lessons.staging import move_to, scene_in, view_in
from gui.widgets.basics import STRETCH, button, column, configured, holder, label, row, scrolling
from gui.widgets.feedback import show_message
from gui.widgets.questions import Answer, Question, ask_about_newer_file, quoted
from gui.work.client import Client

_KIND = "Fitscope lessons"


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
        self.add = button(
            "Add this scene as a page",
            self._add,
            "As the student should find it: tab, data, settings and views.",
        )
        configured(self.add, objectName="lesson-next").setProperty("ready", True)
        self.pages = configured(QListWidget(), accessibleName="Pages", maximumHeight=96)
        self.pages.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.pages.currentRowChanged.connect(self._show_page)
        self.up, self.down = button("Up", partial(self._move, -1)), button("Down", partial(self._move, 1))
        self.delete = button("Delete", self._delete)
        self.undelete = button("Put back", self._undelete, "Bring back the page that was deleted last.")
        self._deleted: list[tuple[int, Keys]] = []
        self.visit = button("Go to its scene", self._visit, "Show this page’s scene. This can be undone.")
        self.retake = button("Use this scene", self._retake, "Give this page the scene that is now in the window.")
        self.record = button(
            "Record Show me", self._record, "Go to the page’s scene, do the task, and keep the result."
        )
        self.drop = button("Remove it", self._drop_show_me, "A task need not have Show me.")
        self._recording: Stage | None = None  # the scene from which Show me is being recorded
        self._client, self.advice = Client(self._window.pacer, self), label("", "muted", wrap=True)
        show_me = holder(column(row(self.record, self.drop, spacing=4), self.advice))
        self.form = PageForm(self._window, self._write, holder(row(self.visit, self.retake, spacing=4)), show_me)
        self.heading, self.text = self.form.heading, self.form.texts["text"]
        self._fields = scrolling(self.form)
        self.message = configured(label("", "error", wrap=True), minimumWidth=1)
        self.form.refused.connect(partial(show_message, self.message))
        self.summary = configured(QLineEdit(), maxLength=300, placeholderText="A line about it (optional)")
        self.summary.setAccessibleName("Lesson summary")
        self.summary.textEdited.connect(lambda text: self._change(replace(self.draft, summary=text)))
        advice = "A copy without the answers, checks, Show me and conclusions. Keep your own to mark with."
        self.hand_out = button("Save for students…", self._hand_out, advice)
        self.try_it = button("Try it", self._try, "See the lesson as a student will, from this page.")
        self.save_button, self.save_as_button = button("Save", self.save), button("Save as…", self.save_as)
        self.leave = button("Leave", self.close_lesson, "Your own work is set aside. It comes back as you left it.")
        layout = column(
            row(label("WRITE A LESSON", "heading"), STRETCH, self.leave),
            self.title,
            *(self.summary, self.add, self.pages, row(self.up, self.down, self.delete, self.undelete, spacing=4), 4),
            *(self._fields, self.message, row(self.try_it, STRETCH, self.save_as_button, self.save_button, spacing=4)),
            self.hand_out,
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
        self.summary.setText(draft.summary)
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
        for part in (self._fields, self.delete, self.try_it, self.save_button, self.save_as_button, self.hand_out):
            part.setEnabled(row >= 0)
        self.up.setEnabled(row > 0)
        self.down.setEnabled(0 <= row < count - 1)
        self.undelete.setEnabled(bool(self._deleted))
        self._recording = None
        self._client.cancel()
        self._show_recording("")
        job = None
        with suppress(InputError):  # saving says what is wrong with it
            job = self._stage(overlaid(page["scene"], page.get("show", {}))).job if page else None
        self.form.show_page(page, job)

    def _stage(self, scene: Keys) -> Stage:
        return StageReader(self._window.defaults, self.draft.stored).read(scene)

    def _write(self, **keys: object) -> None:
        if (row := self.pages.currentRow()) >= 0:
            self._change(self.draft.changed(row, None, **keys))
            self.pages.item(row).setText(f"{row + 1}. {self.draft.pages[row]['title']}")
            if keys.keys() & {"check", "free"} and not self._recording:
                self._try_checks()

    def _show_recording(self, advice: str) -> None:
        row = self.pages.currentRow()
        has_one = row >= 0 and "show" in self.draft.pages[row]
        self.record.setText("Keep this" if self._recording else "Record again" if has_one else "Record Show me")
        self.drop.setText("Cancel" if self._recording else "Remove it")
        self.drop.setVisible(has_one or bool(self._recording))
        show_message(self.advice, advice)

    def _record(self) -> None:
        row, start = self.pages.currentRow(), self._recording

        def keep() -> None:
            assert start is not None
            finish_typing()
            show, stored = changes_since(start, scene_in(self._window), view_in(self._window))
            self._change(self.draft.changed(row, stored, show=show), row)
            self._window.document.history.setClean()
            self._try_checks()

        if start:
            self._attempt(keep)
        elif stage := self._visit():
            self._recording = stage
            self._show_recording("Do the task in the window, then press Keep this.")

    def _drop_show_me(self) -> None:
        if not self._recording:
            self._write(show=None)
        self._show_page()

    def _try_checks(self) -> None:
        """Say whether the page's own scene fails its checks, and Show me passes them."""
        draft, defaults = self.draft, self._window.defaults
        keys = draft.alone(self.pages.currentRow()).keys()

        def verdict() -> str:
            page = read_lesson(keys, defaults).pages[0]
            if page.task is None:
                return ""
            if not shortfall(page, page.stage):
                return "The page’s own scene already passes the checks."
            if page.task.solution is None:
                return ""
            fault = shortfall(page, page.task.solution)
            return f"Show me does not pass. {fault}" if fault else "✓ Show me passes the checks."

        self._client.start(
            verdict, self._show_recording, lambda error: self._show_recording(str(error).partition("”. ")[2])
        )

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

    def _visit(self) -> Stage | None:
        window, clean = self._window, not self._window.document.modified
        try:
            stage = self._stage(self.draft.pages[self.pages.currentRow()]["scene"])
        except InputError as error:
            show_message(self.message, str(error))
            return None
        move_to(window, stage, "Go to a page’s scene")
        if clean:
            window.document.history.setClean()
        return stage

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
        if self._recording:
            raise InputError("Show me is still being recorded. Press Keep this or Cancel first.")
        return read_lesson(self.draft.keys(), self._window.defaults)

    def _try(self) -> None:
        self._attempt(lambda: self._try_out(self._checked(), self.pages.currentRow()))

    def save(self, then: Then = do_nothing, otherwise: Then = do_nothing) -> None:
        if self.path is None:
            self.save_as(then, otherwise)
        elif stamp_of(self.path) in (None, self._stamp):
            self._store(self.path, then, otherwise)
        else:
            write, save_as = partial(self._store, self.path, then, otherwise), partial(self.save_as, then, otherwise)
            ask_about_newer_file(self._window, self.path, write, save_as, otherwise)

    def save_as(self, then: Then = do_nothing, otherwise: Then = do_nothing) -> None:
        if self._attempt(self._checked):
            start = self.path or self._files.folder() / (file_name(self.draft.title) + SUFFIX)
            store = partial(self._store, then=then, otherwise=otherwise)
            save_under_a_name(self._window, "Save the lesson", start, _KIND, store, otherwise)
        else:
            otherwise()

    def _hand_out(self) -> None:
        """The lesson itself is saved first, as hand-ins can be marked only with it."""
        if self.path is None or self.unsaved:
            self.save(self._hand_out)
            return
        own = self.path

        def store(path: Path) -> None:
            if path.exists() and own.exists() and path.samefile(own):
                raise InputError("That file is your own copy, with the answers. Choose another name.")
            save_for_students(path, self.draft, self._window.defaults)

        start = own.with_name(f"{own.stem} for students{SUFFIX}")
        save_under_a_name(
            self._window, "Save for students", start, _KIND, lambda path: self._attempt(partial(store, path))
        )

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
