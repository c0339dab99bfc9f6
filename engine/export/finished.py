"""The end of a run, for exports that must not depend on how far the window has got."""

from typing import Any

import numpy as np

from ..core.model import Model
from ..core.run import Step
from ..errors import InputError
from ..playback.frames import Job


def last_step(job: Job) -> Step[Any, Any]:
    run = job.begin()
    with np.errstate(all="ignore"):
        return Step(run, run.finish(), None)


def finished_model(job: Job, last: Step[Any, Any] | None = None) -> Model:
    """The model at the end of the run, whose last step is `last` if known. A run that diverged is refused."""
    last = last or last_step(job)
    if last.state.stopped == "diverged":
        raise InputError(
            "Training diverged, so there is no finished model to predict with. "
            "Change the settings, or move the playhead to an earlier step and use the model there."
        )
    return last.model
