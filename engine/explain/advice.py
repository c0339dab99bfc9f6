"""The notices that a run gets."""

from typing import Any

from ..core.run import Run, State
from ..evaluation.curves import Curves
from ..playback.frames import Job
from .notice import Notice


def advise(job: Job, run: Run[Any, Any], state: State, curves: Curves) -> tuple[Notice, ...]:
    """The worst first."""
    return tuple(run.diagnose(state, curves))
