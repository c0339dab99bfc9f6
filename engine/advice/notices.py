"""The notices that a run gets: its learner's diagnosis, with every remedy tried on folds of the training rows."""

from dataclasses import replace
from typing import Any

import numpy as np

from ..core import roles
from ..core.curves import Curves
from ..core.diagnosis import OVERFITTING
from ..core.learner import Learner
from ..core.run import Run, State
from ..data.shape import Shape
from ..errors import InputError
from ..evaluation.assessment import Assessor
from ..evaluation.scoring import scoring_of, usual_scoring
from ..explain.notation import percent
from ..explain.notice import Notice, Remedy
from ..playback.frames import Job
from .rare_class import missed_class
from .trials import NoTrialError, Trials

_OVERFITTING_GAP = 0.1  # between the scores on the rows learned from and on those held out


def advise(job: Job, run: Run[Any, Any], state: State, curves: Curves) -> tuple[Notice, ...]:
    """The notices for a run, the worst first. It may fit several models, but it never uses the test rows."""
    unknown = np.full(len(curves), np.nan)
    curves = replace(curves, test_loss=unknown, test_score=unknown)
    dataset, usual = job.dataset, usual_scoring(job.dataset.task)
    if scoring_of(dataset) is not usual:
        learned = Assessor(run, dataset).train_side(state)
        # A learner tells from its accuracy or R² how closely it fits. The chosen score then judges the remedies.
        curves = replace(curves, train_score=np.append(unknown[1:], usual.value(learned.predictions)))
        if np.isnan(learned.score):
            dataset = replace(dataset, scoring=None)
    trials = Trials(dataset)
    found = *roles.diagnose(run, state, curves), *roles.diagnose_by_score(run, dataset)
    notices = [each for each in found if not (each.is_book_practice and dataset.by_hand)]
    if run.ended(state) and state.stopped != "diverged" and (missed := missed_class(job, trials)):
        # After the certain faults, which may be its cause.
        notices.insert(next((i for i, each in enumerate(notices) if each.suspected), len(notices)), missed)
    checked = (_confirmed(each, job, trials) if each.suspected else _vetted(each, job, trials) for each in notices)
    return tuple(notice for notice in checked if notice is not None)


def _confirmed(notice: Notice, job: Job, trials: Trials) -> Notice | None:
    """A suspected fault with only the remedies that clearly help, or None if no remedy does."""
    if notice.kind == OVERFITTING:
        sentence = _overfitting(job, trials)
        if sentence is None:
            return None
        notice = replace(notice, sentence=sentence)
    remedies = tuple(remedy for remedy in notice.remedies if _helps(remedy, job, trials))
    return replace(notice, remedies=remedies) if remedies else None


def _vetted(notice: Notice, job: Job, trials: Trials) -> Notice:
    """A certain fault with only its good remedies. A new setting must do no harm, and another learner must help."""
    remedies = (
        remedy
        for remedy in notice.remedies
        if (_helps(remedy, job, trials) if remedy.learner else not _harms(remedy, job, trials))
    )
    return replace(notice, remedies=tuple(remedies))


def _helps(remedy: Remedy, job: Job, trials: Trials) -> bool:
    try:
        return trials.is_better(_remedied(remedy, job), job.learner)
    except (NoTrialError, InputError):
        return False


def _harms(remedy: Remedy, job: Job, trials: Trials) -> bool:
    try:
        return trials.holds_out and trials.is_worse(_remedied(remedy, job), job.learner)
    except (NoTrialError, InputError):
        return False


def _remedied(remedy: Remedy, job: Job) -> Learner[Any]:
    if remedy.learner is None:
        return job.learner.changed(**remedy.changes)
    learner = remedy.learner().for_task(job.dataset.task)
    if job.dataset.source is not None:
        learner = learner.for_table(Shape.of(job.dataset))
    return learner.changed(**remedy.changes)


def _overfitting(job: Job, trials: Trials) -> str | None:
    """A sentence on how much better the model does on rows that it learned from, or None if the gap is small."""
    if not trials.holds_out or trials.share_tried < 0.5:  # a model may overfit a small sample but not the whole
        return None
    try:
        first = trials.first_fold(job.learner)
        if len(first.held_out) >= 25 and first.gap < _OVERFITTING_GAP / 4:
            return None
        trial = trials.all_folds(job.learner)
    except NoTrialError:
        return None
    if trial.gap < _OVERFITTING_GAP:
        return None
    scoring = trials.scoring
    if scoring is not usual_scoring(job.dataset.task):
        learned, held_out = (scoring.write(trials.score(errors)) for errors in (trial.learned, trial.held_out))
        return (
            f"Overfitting: in cross-validation on the training points, the finished model's {scoring.name} is "
            f"{learned} on those that it learns from, but {held_out} on those held out "
            f"(baseline {scoring.write(trials.baseline)})."
        )
    if job.dataset.classes is None:
        return (
            "Overfitting: in cross-validation on the training points, the model fits those that it learns from "
            "closely but misses those held out, so it has learned noise."
        )
    learned, held_out = (percent(1 - errors.mean()) for errors in (trial.learned, trial.held_out))
    return (
        f"Overfitting: in cross-validation on the training points, the finished model gets {learned} of those that it "
        f"learns from right, but only {held_out} of those held out."
    )
