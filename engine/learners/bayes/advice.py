"""What may be wrong with a naive Bayes run."""

from collections.abc import Iterator

import numpy as np

from ...core import roles
from ...core.curves import Curves
from ...core.run import State
from ...explain.notation import counted, figure, percent
from ...explain.notice import Notice, Remedy
from ...pausing import pause_point
from ...picking import spaced
from ..logistic import LogisticRegression
from ..mlp import MLP
from .algorithm import BayesRun, WordRun
from .discriminants import LDA
from .likelihoods import Bells, Counts
from .model import BayesModel

_STRONG_CORRELATION = 0.9
_ROWS_TO_CORRELATE = 20  # with fewer, a strong correlation may be chance
_FEW_ROWS = 30  # with more, an input that never varies in a class may really tell that class apart
_POOR_ACCURACY = 0.8
_NO_SMOOTHING = 1e-6


@roles.diagnose.register
def diagnose(run: BayesRun, state: State, curves: Curves) -> Iterator[Notice]:
    model = run.model(state)
    notices = [
        next(found, None) for found in (_narrow_bells(run, model), _zero_counts(run, model), _correlated(run, model))
    ]
    yield from filter(None, notices)
    accuracy = float(curves.train_score[-1])
    if run.ended(state) and accuracy < _POOR_ACCURACY and not any(each and not each.suspected for each in notices):
        yield Notice(
            "shape",
            f"The run ends with only {percent(accuracy)} of the training points right: the classes may differ "
            "in ways that naive Bayes, which takes one input at a time, cannot see.",
            (Remedy("Try the MLP", learner=MLP),),
            suspected=True,
        )


def _narrow_bells(run: BayesRun, model: BayesModel) -> Iterator[Notice]:
    for name, bells in zip(run.schema.preparation.names, model.likelihoods, strict=False):
        if isinstance(bells, Bells) and not bells.constant and run.learner.var_smoothing < 1e-4:
            for label in np.flatnonzero(bells.spreads <= bells.floor):
                yield Notice(
                    "needle",
                    f"{name} does not vary in class {model.class_name(label)} ({counted(run.sizes[label], 'row')}), "
                    "so its bell is very narrow and rules the class out at any other value.",
                    (Remedy("Widen the bells", {"var_smoothing": 0.01}),),
                    suspected=run.sizes[label] > _FEW_ROWS,
                )


def _zero_counts(run: BayesRun, model: BayesModel) -> Iterator[Notice]:
    preparation = run.schema.preparation
    for name, counts in zip(preparation.names, model.likelihoods, strict=False):
        if isinstance(counts, Counts) and counts.alpha < _NO_SMOOTHING:
            for label, level in np.argwhere(counts.counts == 0):
                feature = f"{name} = {counts.level_names(preparation)[level]}"
                yield _zero_count(f"No row of class {model.class_name(label)} has {feature}", "that level")


@roles.diagnose.register
def diagnose_words(run: WordRun, state: State, curves: Curves) -> Iterator[Notice]:
    model, features = run.model(state), run.schema.preparation.features
    counts = run.words.counts[:, : model.learned]
    if run.words.alpha >= _NO_SMOOTHING:
        return
    never, always = counts == 0, counts == run.sizes[:, None]
    if never.any():
        label, word = np.argwhere(never)[0]
        yield _zero_count(f"No row of class {model.class_name(label)} has “{features[word].name}”", "that word")
    elif run.words.bernoulli and always.any():
        label, word = np.argwhere(always)[0]
        yield _zero_count(f"Every row of class {model.class_name(label)} has “{features[word].name}”", "its absence")


def _zero_count(finding: str, cause: str) -> Notice:
    sentence = f"{finding}, so without smoothing {cause} rules the class out, whatever the other inputs say."
    return Notice("zero count", sentence, (Remedy("Add 1 to each count", {"alpha": 1.0}),))


def _correlated(run: BayesRun, model: BayesModel) -> Iterator[Notice]:
    """The naive assumption is that, within a class, the inputs are independent."""
    numeric = [bells for bells in model.likelihoods if isinstance(bells, Bells) and not bells.constant]
    rows = run.order[spaced(len(run.order), 1000)]
    if len(numeric) < 2 or len(rows) - run.problem.class_count < _ROWS_TO_CORRELATE:
        return
    labels = run.problem.target[rows]
    offsets = np.array([(run.prepared[rows, b.column] - b.means[labels]) / b.deviations[labels] for b in numeric])
    offsets /= np.maximum(np.linalg.norm(offsets, axis=1, keepdims=True), 1e-300)
    strongest, pair = 0.0, (0, 0)
    for first in range(len(numeric) - 1):
        pause_point()
        correlations = offsets[first + 1 :] @ offsets[first]
        at = int(np.abs(correlations).argmax())
        if abs(correlations[at]) > abs(strongest):
            strongest, pair = float(correlations[at]), (first, first + 1 + at)
    if abs(strongest) > _STRONG_CORRELATION:
        one, other = (run.schema.preparation.features[numeric[i].column].name for i in pair)
        yield Notice(
            "correlated",
            f"{one} and {other} move together within the classes (r = {figure(strongest, 2)}), "
            "but naive Bayes counts them as separate evidence.",
            (Remedy("Try logistic regression", learner=LogisticRegression), Remedy("Try LDA", learner=LDA)),
            suspected=True,
        )
