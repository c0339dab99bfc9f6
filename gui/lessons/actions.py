"""Starts and ends lessons, and the writing of them. Meanwhile the user's own work is set aside."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QDockWidget, QMenu, QStackedWidget, QWidget

from engine.document.files import Contents, stamp_of
from engine.document.view_state import ViewState
from engine.errors import InputError
from engine.lazy import lazy
from engine.lessons.draft import LessonDraft
from engine.lessons.files import load_draft, load_lesson
from engine.lessons.hand_in import is_hand_in
from engine.lessons.lesson import Lesson, read_lesson
from engine.lessons.marking import MarkedFile
from engine.lessons.work import Work
from gui.drawing.restyle import resize_for_zoom
from gui.files.actions import FileActions, finish_typing
from gui.lessons.editor import LessonEditor
from gui.lessons.marks import MarksDialog
from gui.lessons.panel import LessonPanel
from gui.lessons.parts import LESSON_FILTER, SHIPPED
from gui.lessons.pointing import ControlPointer
from gui.lessons.progress import LessonProgress
from gui.lessons.visit import PageVisit
from gui.tab.canvas.tools import BrushTool
from gui.tab.learner_tab import LearnerTab
from gui.widgets.basics import configured
from gui.widgets.questions import Answer, Question, choose_file, quoted

WIDTH = 300
T = TypeVar("T")


class LessonActions(QObject):
    changed = Signal()  # progress, or which lessons there are
    settings_wanted = Signal(object)  # the names of those that the open page speaks of or lets the student change

    def __init__(self, files: FileActions) -> None:
        super().__init__(files.window)
        self.window, self._files, self._suspension = files.window, files, files.suspension
        files.lessons = self
        self.progress, self.pointer = LessonProgress(), ControlPointer(files.window)
        self._views: dict[LearnerTab, ViewState] = {}  # the user's own
        self._suspension.ending.connect(self._put_away)
        self._suspension.ended.connect(self._restore_views)

    @lazy
    def _stack(self) -> QStackedWidget:
        return configured(QStackedWidget(), objectName="lesson", fixedWidth=WIDTH)

    @lazy
    def dock(self) -> QDockWidget:
        dock = configured(QDockWidget("Lesson"), titleBarWidget=QWidget(), widget=self._stack, objectName="lessons")
        dock.setFeatures(QDockWidget.DockWidgetFeature.NoDockWidgetFeatures)
        dock.toggleViewAction().setVisible(False)
        self.window.addDockWidget(Qt.DockWidgetArea.RightDockWidgetArea, dock)
        return dock

    @lazy
    def panel(self) -> LessonPanel:
        panel = LessonPanel(PageVisit(self.window), self.pointer, self.progress, self._leave_panel, self._files.folder)
        panel.visit.changed.connect(self._tell_settings)
        self._stack.addWidget(panel)
        return panel

    @lazy
    def editor(self) -> LessonEditor:
        editor = LessonEditor(self._files, self.progress, self._try_out)
        self._stack.addWidget(editor)
        return editor

    @lazy
    def marks(self) -> MarksDialog:
        return MarksDialog(self._files, self._review)

    @property
    def is_being_read(self) -> bool:
        return self._suspension.work is not None and self.panel.lesson is not None

    def _tell_settings(self) -> None:
        page = self.panel.visit.page
        free = sorted(page.task.free) if page and page.task else []
        self.settings_wanted.emit((*page.point_at, *free) if page else ())

    def add_to(self, menu: QMenu) -> None:
        menu.addAction("Open a lesson…", lambda: self.choose_and_open())
        menu.addAction("Write a lesson", lambda: self.write())
        menu.addAction("Mark hand-ins…", lambda: self.mark())

    def mark(self) -> None:
        self.marks.show()
        self.marks.activateWindow()

    def _review(self, lesson: Lesson, work: Work, marked: MarkedFile) -> None:
        def begin() -> None:
            self.marks.hide()
            self._show(self.panel, work.name or marked.path.stem)
            self.panel.review(lesson, work, marked)

        self.once_free(begin)

    def choose_and_open(self, to_edit: bool = False) -> None:
        chosen = self.edit_path if to_edit else self.open_path
        choose_file(self.window, "Open a lesson", self._files.folder(), [LESSON_FILTER, "All files (*)"], chosen)

    def open_path(self, path: Path) -> None:
        if is_hand_in(path):
            self._explain_hand_in(path)
        else:
            self._load(path, partial(load_lesson, path, self.window.defaults), self.start)

    def _explain_hand_in(self, path: Path) -> None:
        detail = (
            "It holds a student’s answers to a lesson, for the teacher. To see and mark them, choose File > Mark "
            "hand-ins, and then the lesson with its answers and the folder of hand-ins.\n\n"
            "To go on with your own work, open the lesson itself."
        )
        answers = Answer("Mark hand-ins…", lambda: self.marks.show_folder(path.parent)), Answer("Close")
        Question(self.window, f"{quoted(path.name)} is a hand-in", detail, *answers)

    def edit_path(self, path: Path) -> None:
        """One of Fitscope's own lessons is edited as a copy."""

        def read() -> tuple[str | None, LessonDraft]:
            stamp, draft = stamp_of(path), load_draft(path)
            if read_lesson(draft.written, self.window.defaults).for_students:
                raise InputError("It is a copy for students, without the answers. Edit the lesson that it came from.")
            return stamp, draft

        def begin(stamp: str | None, draft: LessonDraft) -> None:
            if stamp_of(path) != stamp:  # answering "Save" wrote this very file
                self._suspension.end()
                self.edit_path(path)
            else:
                self._begin_writing(draft, None if path.parent == SHIPPED else path, stamp)

        self._load(path, read, lambda found: self.once_free(partial(begin, *found)))

    def _load(self, path: Path, read: Callable[[], T], then: Callable[[T], None]) -> None:
        def loaded(result: T) -> None:
            if path.parent != SHIPPED:
                self.progress.remember(path.absolute())
            then(result)

        self._files.client.add(read, loaded, partial(self._refuse, path), f"Opening {quoted(path.name)}…")

    def _refuse(self, path: Path, error: InputError) -> None:
        Question(self.window, f"{quoted(path.name)} cannot be opened", str(error))

    def start(self, lesson: Lesson, page: int | None = None) -> None:
        def begin() -> None:
            self._show(self.panel, lesson.title)
            self.panel.begin(lesson, page)

        self.once_free(begin)

    def write(self) -> None:
        """The window starts from the user's own scene, as a copy."""
        self.once_free(partial(self._begin_writing, LessonDraft()))

    def resume(self, draft: LessonDraft, scene: Contents | None) -> None:
        """Go on with the lesson in a recovery copy, without asking."""
        original = scene.recovery_of if scene else None
        path, stamp = (Path(original.path), original.stamp) if original else (None, None)
        self._begin_writing(draft, path, stamp, saved=False)
        if scene:
            self.window.restore(scene.snapshot, saved=False)

    def _begin_writing(
        self, draft: LessonDraft, path: Path | None = None, stamp: str | None = None, saved: bool = True
    ) -> None:
        self._show(self.editor, path.stem if path else "New lesson")
        self.editor.begin(draft, path, stamp, saved)
        self._suspension.editor = self.editor
        self._files.show_state()
        document = self.window.document
        if document.screen == "Lessons":
            document.leave_screen()

    def once_free(self, then: Callable[[], object], otherwise: Callable[[], object] = lambda: None) -> None:
        """Go on when nothing of a lesson that is being written can be lost, or its author has given it up."""
        finish_typing()
        go_on = partial(self._files.once_not_saving, then)
        if self._suspension.editor:
            self._leave_panel()
            self.editor.close_lesson(go_on, otherwise)
        else:
            go_on()

    def _show(self, page: QWidget, title: str) -> None:
        if self._suspension.work is None:
            self._views = {tab: tab.context.view for tab in self.window.findChildren(LearnerTab)}
        else:
            self._put_away()
        self._suspension.begin(title)
        self.window.document.history.clear()
        self._stack.setCurrentWidget(page)
        self.dock.show()
        resize_for_zoom(self.dock)

    def _try_out(self, lesson: Lesson, page: int) -> None:
        self.editor.composed = self.window.snapshot(), not self.window.document.modified
        self._stack.setCurrentWidget(self.panel)
        self.panel.begin(lesson, page, keeps_progress=False)

    def _leave_panel(self) -> None:
        if not self._suspension.editor:
            was_marking = self.panel.marked is not None
            self._suspension.end()
            if was_marking:
                self.mark()
        elif self.editor.composed:
            self.panel.stop()
            self._tell_settings()
            self.window.restore(*self.editor.composed)
            self.editor.composed = None
            self._stack.setCurrentWidget(self.editor)

    def _put_away(self) -> None:
        if self._suspension.editor:
            self._suspension.editor = None
            self._files.autosave.write_next()  # without the lesson, which is saved or given up
        self.panel.stop()
        self._tell_settings()
        self.dock.hide()

    def _restore_views(self) -> None:
        for tab in self.window.findChildren(LearnerTab):
            view = self._views.get(tab, ViewState(tool=BrushTool.id))
            tab.context.show_view(replace(view, why=None, selected=None))
        self._views = {}
        self.changed.emit()
