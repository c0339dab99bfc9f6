"""Keeps a recovery copy of unsaved work, a lesson being written included, and offers back those that a crash left."""

from collections.abc import Callable
from datetime import date, datetime
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer

from engine.document.files import Contents, OriginalFile
from engine.errors import InputError
from gui.files.recovery import RecoveryCopy, Unsaved, abandoned_copies
from gui.widgets.questions import PATIENCE_MILLISECONDS, Answer, Question, is_asking, quoted

if TYPE_CHECKING:
    from gui.files.actions import FileActions

DELAY_MILLISECONDS = 1500  # from the first change that the copy lacks


class Autosave(QObject):
    def __init__(self, files: "FileActions") -> None:
        super().__init__(files)
        self._files, self._window = files, files.window
        self.copy = RecoveryCopy()
        self.trouble = ""  # why the latest copy could not be written
        self._timer = QTimer(self, singleShot=True, interval=DELAY_MILLISECONDS)
        self._timer.timeout.connect(self.write)
        self._window.document.changed.connect(self.follow)
        self._window.document.kept.connect(self.follow)

    def follow(self) -> None:
        suspension = self._files.suspension
        if not self._timer.isActive() and (suspension.work is None or suspension.editor):
            self._timer.start()

    def forget(self) -> None:
        """The work is saved or given up. This waits its turn behind any copy that is being written."""
        self._files.client.add(self.copy.discard, lambda _: self._report(""), lambda error: self._report(str(error)))

    def stop(self) -> None:
        """Call once the workers have stopped."""
        self._timer.stop()
        self.copy.discard()

    def write(self) -> None:
        if not self._files.client.busy:
            self.write_next()
        else:
            self._timer.start()

    def write_next(self, then: Callable[[bool], object] = lambda _: None) -> None:
        """Bring the copy up to date as soon as other file work is done. `then` is told whether that worked."""
        files, editor = self._files, self._files.suspension.editor
        unsaved = editor.at_stake() if editor else Unsaved()
        if files.modified:
            original = OriginalFile(str(files.path), files.stamp) if files.path else None
            unsaved = unsaved._replace(work=Contents(files.suspension.work or self._window.snapshot(), original))

        def finish(trouble: str) -> None:
            self._report(trouble)
            then(not trouble)

        if any(unsaved) or self.copy.written:
            files.client.add(partial(self.copy.write, unsaved), lambda _: finish(""), lambda error: finish(str(error)))
        else:
            then(True)

    def _report(self, trouble: str) -> None:
        if trouble and not self.trouble:
            # Not a dialog: it would land in the middle of a stroke.
            self._window.tab.context.complained.emit(f"No recovery copy can be kept, so save your work. {trouble}")
        self.trouble = trouble
        self._files.show_state()

    # After a crash

    def offer(self, otherwise: Callable[[], object] = lambda: None) -> None:
        copies = abandoned_copies()
        copy = next((each for each in copies if each.claim()), None)
        if copy is None:
            otherwise()
            return
        task = partial(copy.read, self._window.defaults)
        found, unreadable = partial(self._ask, copy, len(copies) - 1), partial(self._ask_about_unreadable, copy)
        self._files.client.add(task, found, unreadable, "Looking for unsaved work…")

    def _ask(self, copy: RecoveryCopy, others: int, unsaved: Unsaved) -> None:
        if is_asking(self._window):
            QTimer.singleShot(PATIENCE_MILLISECONDS, self, partial(self._ask, copy, others, unsaved))
            return
        written = copy.written or datetime.now()
        day = "today" if written.date() == date.today() else f"on {written.day} {written:%B %Y}"
        detail = f"Fitscope stopped unexpectedly. This copy was made {day} at {written:%H:%M}."
        if others:
            more = "is one more copy" if others == 1 else f"are {others} more copies"
            detail += f"\n\nThere {more}, under File > Recover unsaved work."
        # A lesson alone only sets the open work aside, so that work need not be saved first.
        guard = self._files.once_saved if unsaved.work else self._files.lessons.once_free
        Question(
            self._window,
            f"Restore your unsaved {_name_of(unsaved)}?",
            detail,
            Answer("Restore", partial(guard, partial(self._restore, copy, unsaved), copy.release)),
            Answer("Not now", copy.release),
            Answer("Discard", partial(self._discard, copy)),
        )

    def _ask_about_unreadable(self, copy: RecoveryCopy, error: InputError) -> None:
        keep, discard = Answer("Keep it", copy.release), Answer("Discard", partial(self._discard, copy))
        Question(self._window, "A copy of unsaved work cannot be restored", str(error), keep, risky=discard)

    def _discard(self, copy: RecoveryCopy) -> None:
        copy.discard()
        self.offer()

    def _restore(self, copy: RecoveryCopy, unsaved: Unsaved) -> None:
        if work := unsaved.work:
            original = work.recovery_of
            path, stamp = (Path(original.path), original.stamp) if original else (None, None)
            self._files.show(work.snapshot, path, saved=False, stamp=stamp)
        if unsaved.draft:
            self._files.lessons.resume(unsaved.draft, unsaved.scene)
        # The old copy goes only once this window has its own, so there is no moment without one.
        self.write_next(lambda written: copy.discard() if written else copy.release())


def _name_of(unsaved: Unsaved) -> str:
    names = []
    if unsaved.work:
        original = unsaved.work.recovery_of
        names.append(f"work on {quoted(Path(original.path).stem)}" if original else "work")
    if unsaved.draft:
        names.append(f"lesson {quoted(unsaved.draft.title)}")
    return " and ".join(names)
