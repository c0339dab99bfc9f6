"""The suspicion that a model passes over a rare class, for which balanced class weights are the remedy."""

import numpy as np

from ..core.class_weights import BALANCED
from ..evaluation.scoring import rare_classes
from ..explain.notation import percent
from ..explain.notice import Notice, Remedy
from ..playback.frames import Job
from .trials import NoTrialError, Trials

_FEW_FOUND = 0.5  # of a class's rows


def missed_class(job: Job, trials: Trials) -> Notice | None:
    """A suspicion, if the learner could weigh its classes and the folds find few of a rare one.

    The training rows cannot tell, as a deep tree finds every one of those.
    """
    learner, dataset, rare = job.learner, job.dataset, rare_classes(job.dataset)
    setting = learner.setting_for("class_weight")
    if not rare or not setting or not setting.applies(learner) or learner.value_for("class_weight"):
        return None
    try:
        rows = trials.held_out(learner)
    except NoTrialError:
        return None
    recalls = {k: np.mean(rows.predicted[rows.actual == k] == k) for k in rare if (rows.actual == k).any()}
    worst = min(recalls, key=recalls.__getitem__, default=None)
    if worst is None or recalls[worst] >= _FEW_FOUND:
        return None
    assert dataset.classes is not None
    share = np.mean(dataset.target[~dataset.is_test] == worst)
    found = f"only {percent(recalls[worst])}" if recalls[worst] else "none"
    sentence = (
        f"Class {dataset.classes[worst]} is rare ({percent(share)} of the training points), and in cross-validation "
        f"the model finds {found} of its points."
    )
    return Notice(
        "rare class", sentence, (Remedy("Balance the class weights", {setting.name: BALANCED}),), suspected=True
    )
