"""Choosing the score that a task's models are judged by."""

from dataclasses import replace

import numpy as np

from ..evaluation.scoring import Scoring
from ..playback.frames import Origin
from .workspace import Workspace


def with_scoring(workspace: Workspace, scoring: Scoring) -> Workspace:
    """Runs keep their weights. The charted past of a continued run is in the old score, so it keeps only its losses."""
    origins = {key: _unscored(each) if key[1] == scoring.task else each for key, each in workspace.origins.items()}
    dataset = replace(workspace.datasets[scoring.task], scoring=scoring.id)
    return replace(workspace.with_dataset(dataset), origins=origins)


def _unscored(origin: Origin) -> Origin:
    if origin.past is None:
        return origin
    unknown = np.full(len(origin.past), np.nan)
    return replace(origin, past=replace(origin.past, train_score=unknown, test_score=unknown))
