"""Which task each tab opens on."""

from engine.data.tasks import CLASSIFICATION
from engine.document.snapshot import Snapshot
from engine.document.workspace import Workspace


class TaskMemory:
    """A tab keeps the task that it last had. A table that is opened comes to every tab that can take it."""

    def __init__(self) -> None:
        self._kept: dict[str, str] = {}  # by the tab's title
        self._usual = CLASSIFICATION  # for any other tab

    def task_of(self, title: str, otherwise: str | None = None) -> str:
        return self._kept.get(title, otherwise or self._usual)

    def keep(self, title: str, task: str) -> None:
        self._kept[title] = task

    def use_everywhere(self, task: str) -> None:
        self._kept, self._usual = {}, task

    def follow_tables(self, before: Workspace, after: Workspace) -> None:
        """Take note of a table that an edit has opened, or that Undo has taken away."""
        for task, new in after.datasets.items():
            old = before.datasets[task]
            if new.source and (new.source, new.target_name) != (old.source, old.target_name):
                self.use_everywhere(task)
            elif old.source and not new.source and task == self._usual:
                self._usual = next(iter(_tasks_of_tables(after)), CLASSIFICATION)

    def start_from(self, snapshot: Snapshot) -> None:
        tables = _tasks_of_tables(snapshot.workspace)
        if tables:
            self.use_everywhere(snapshot.task if snapshot.task in tables else tables[0])
        else:
            self.use_everywhere(CLASSIFICATION)
            self._kept = {tab: place.job.dataset.task for tab, place in snapshot.places.items()}


def _tasks_of_tables(workspace: Workspace) -> list[str]:
    return [task for task, dataset in workspace.datasets.items() if dataset.source]
