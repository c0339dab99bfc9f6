"""The process that `fitscope.show` and `fitscope.figure` start: `handover.py FILE [options of render]`."""

import os
import sys
from pathlib import Path

from engine import LEARNERS
from engine.document.exchange import load_job
from engine.document.files import Contents, save
from engine.document.snapshot import Snapshot, TabPlace
from engine.playback.frames import END, Job
from gui.shell.app import run
from gui.shell.registry import VIEWS
from gui.shell.render import render
from gui.shell.window import MainWindow
from gui.tab.window import opening_workspace
from main import render_options


def snapshot_of(job: Job) -> Snapshot:
    """The learner's tab, at the end of the run."""
    workspace, task = opening_workspace(VIEWS).with_new_data(job.dataset), job.dataset.task
    tab = next(tab for tab, choices in workspace.learners.items() if type(job.learner) in map(type, choices))
    workspace = workspace.with_learner(tab, job.learner)
    return Snapshot(workspace, tab, task, {tab: TabPlace(workspace.job(tab, task), END)})


def main() -> int:
    path = Path(sys.argv[1])
    snapshot = snapshot_of(load_job(path, LEARNERS))
    if sys.argv[2:]:
        options = render_options(sys.argv[1:])
        save(path, Contents(snapshot), compress=False)
        return render(options)

    def begin(window: MainWindow) -> None:
        window.files.show(snapshot, None)
        print("open", flush=True)
        os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # nobody reads the pipe from now on

    return run(prepare=begin)


if __name__ == "__main__":
    sys.exit(main())
