"""The one owner of the user's work and its undo history. Widgets send it edits and mirror it."""

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoGroup, QUndoStack

from engine.data.dataset import Dataset
from engine.data.tasks import CLASSIFICATION
from engine.document.snapshot import Snapshot
from engine.document.workspace import Workspace
from engine.experiments.record import ExperimentRecord, with_record
from gui.work.tasks import TaskMemory

UNDO_LIMIT = 500
UNDO_BYTES = 500_000_000  # each edit of a table is a copy of it


class Document(QObject):
    changed = Signal()
    replaced = Signal()  # another document is about to be shown
    kept = Signal()  # an experiment's results
    modified_changed = Signal()
    advice_hidden_changed = Signal()
    problem_opened = Signal(object)  # the tab in view should begin this `Practice`
    finish_wanted = Signal()  # the tab in view should show its finished model

    def __init__(self, workspace: Workspace, parent: QObject) -> None:
        super().__init__(parent)
        self.workspace = workspace
        self.experiments: tuple[ExperimentRecord, ...] = ()  # Undo leaves these alone, as each says what it ran on
        # Where the user is. Moving about is not an edit.
        self.tab = next(iter(workspace.learners))
        self.task = CLASSIFICATION
        self.tasks = TaskMemory()
        self.screen: str | None = None  # the title of the screen that is in view instead of `tab`
        self.gesture: object = None  # that of the latest edit
        self.advice_hidden = False  # while advice would give away the answer to a lesson's question
        self.histories = QUndoGroup(self)  # a stack joins by having this as its parent
        self.use_history(QUndoStack(self.histories, undoLimit=UNDO_LIMIT))
        self.histories.cleanChanged.connect(self.modified_changed)
        self._largest_table = 0  # bytes

    def use_history(self, history: QUndoStack) -> None:
        self.history, self.gesture = history, None
        self.histories.setActiveStack(history)

    def hide_advice(self, hidden: bool) -> None:
        if hidden != self.advice_hidden:
            self.advice_hidden = hidden
            self.advice_hidden_changed.emit()

    @property
    def dataset(self) -> Dataset:
        """The data of the task that the user is on."""
        return self.workspace.datasets[self.task]

    @property
    def modified(self) -> bool:
        return not self.history.isClean()

    def mark_saved(self, written: Snapshot | None) -> None:
        """`written` is what the file holds: edits may have been made since. None if no file holds this work."""
        if written and written.workspace == self.workspace and set(written.experiments) == set(self.experiments):
            self.history.setClean()
        else:
            self.history.resetClean()

    def replace(self, snapshot: Snapshot, saved: bool) -> None:
        """Begin another document, with no history."""
        self.history.clear()
        self.gesture, self.experiments = None, snapshot.experiments
        self.replaced.emit()
        self.tasks.start_from(snapshot)
        self._show(snapshot.workspace, snapshot.tab, snapshot.task, snapshot.screen)
        self.mark_saved(snapshot if saved else None)

    def keep(self, record: ExperimentRecord, is_work: bool) -> None:
        """Make an experiment's results the latest. If they are work, the document then has unsaved changes."""
        self.experiments = with_record(self.experiments, record)
        if is_work:
            self.history.resetClean()
            self.kept.emit()

    def go_to(self, tab: str, task: str) -> None:
        self._show(self.workspace, tab, task, None)

    def leave_screen(self) -> None:
        """Go to the learner's tab that was last in view."""
        self.go_to(self.tab, self.task)

    def go_to_screen(self, screen: str, task: str) -> None:
        self._show(self.workspace, self.tab, task, screen)

    def edit(self, title: str, workspace: Workspace, gesture: object = None) -> None:
        """Edits in a row with the same `gesture` are undone as one."""
        if workspace != self.workspace:
            edit = _Edit(
                self, title, self.workspace, workspace, gesture or object(), (self.tab, self.task, self.screen)
            )
            self.history.push(edit)
            if (edit.before.datasets, edit.before.examples) != (workspace.datasets, workspace.examples):
                self._forget_oldest_edits()

    def _forget_oldest_edits(self) -> None:
        """Keep the history within `UNDO_BYTES`. The latest edit can always be undone."""
        history = self.history
        most = max(_table_sizes(self.workspace).values())
        self._largest_table = max(self._largest_table, most)
        if self._largest_table * history.count() <= UNDO_BYTES:
            return
        kept: list[_Edit] = []
        sizes: dict[int, int] = {}
        for index in reversed(range(history.count())):
            edit = history.command(index)
            assert isinstance(edit, _Edit)
            sizes |= _table_sizes(edit.before)
            if kept and sum(sizes.values()) > UNDO_BYTES:
                break
            kept.append(edit)
        if len(kept) < history.count():
            # A QUndoStack cannot drop its oldest commands, so it is filled again.
            copies = [edit.already_done() for edit in reversed(kept)]
            history.clear()
            for copy in copies:
                history.push(copy)
            history.resetClean()

    def _show(self, workspace: Workspace, tab: str, task: str, screen: str | None) -> None:
        self.workspace, self.tab, self.screen = workspace, tab, screen
        self.task = task if screen else workspace.task_of(tab, task)
        if not screen:
            self.tasks.keep(tab, self.task)
        self.changed.emit()


def _table_sizes(workspace: Workspace) -> dict[int, int]:
    """In bytes, by identity, as edits share the tables that they do not change."""
    tables = [each.inputs for each in workspace.datasets.values()]
    tables += [each.inputs for each in workspace.examples.values()]
    return {id(table.values): table.values.nbytes for table in tables}


class _Edit(QUndoCommand):
    def __init__(
        self,
        document: Document,
        title: str,
        before: Workspace,
        after: Workspace,
        gesture: object,
        place: tuple[str, str, str | None],
    ) -> None:
        title = " ".join(title.split())  # it may hold a user's name, with tabs or line breaks
        # The second line is for the Edit menu, where a single & would mark a shortcut.
        super().__init__(f"{title}\n{title.replace('&', '&&')}")
        self._document, self.before, self.after, self.gesture = document, before, after, gesture
        self._place = place
        self._done = False

    def already_done(self) -> "_Edit":
        """A copy that changes nothing when it is pushed."""
        copy = _Edit(self._document, self.text(), self.before, self.after, self.gesture, self._place)
        copy._done = True
        return copy

    def id(self) -> int:
        return 1

    def mergeWith(self, other: QUndoCommand) -> bool:
        if not isinstance(other, _Edit) or other.gesture is not self.gesture:
            return False
        self.after = other.after
        return True

    def redo(self) -> None:
        if not self._done:
            self._apply(self.after, self.gesture)
        self._done = False

    def undo(self) -> None:
        self._apply(self.before, object())

    def _apply(self, workspace: Workspace, gesture: object) -> None:
        document = self._document
        tab, task, screen = self._place
        # Undo never changes something out of sight; the data is in sight on every tab that has its task.
        data_only = self.before.learners == self.after.learners and self.before.datasets != self.after.datasets
        if data_only and (document.screen or task in workspace.learner(document.tab).tasks):
            tab, screen = document.tab, document.screen
        document.gesture = gesture
        document.tasks.follow_tables(document.workspace, workspace)
        document._show(workspace, tab, task, screen)
