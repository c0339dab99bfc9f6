"""What can go wrong with AdaBoost."""

from collections.abc import Iterator

from ....core import roles
from ....core.curves import Curves
from ....core.diagnosis import overfitting, rate_remedy
from ....core.run import State
from ....explain.notation import figure, percent
from ....explain.notice import Notice
from ..advice import depth_remedy, too_shallow
from .algorithm import AdaBoostRun


@roles.diagnose.register
def _diagnose(run: AdaBoostRun, state: State, curves: Curves) -> Iterator[Notice]:
    learner, depth = run.learner, run.learner.max_depth
    if not run.ended(state) or not run.errors[-1]:
        return
    if not run.members[0].alpha:
        deeper = (depth_remedy(depth + 1),) if depth == run.members[0].tree.height else ()
        yield Notice("chance", "The first tree is no better than guessing, so there is nothing to boost.", deeper)
    elif learner.learning_rate >= 2 and curves.train_loss[-1] > curves.train_loss.min() + 0.02:
        sentence = (
            f"Rate {figure(learner.learning_rate)} overcorrects: the weight swings from one set of points to "
            f"another, and {percent(curves.train_loss[-1])} of the training points end up wrong."
        )
        yield Notice("divergence", sentence, (rate_remedy(1.0),))
    else:
        yield from too_shallow(curves, run.problem.class_count, depth, run.members[0].tree.height)
        yield from overfitting(curves, rate_remedy(learner.learning_rate / 10))
