"""What can go wrong with gradient boosting."""

from collections.abc import Iterator

from ....core import roles
from ....core.curves import Curves
from ....core.diagnosis import overfitting, rate_remedy
from ....core.run import State
from ....explain.notation import counted, figure
from ....explain.notice import Notice
from ..advice import depth_remedy, too_shallow
from .algorithm import BoostingRun


@roles.diagnose.register
def _diagnose(run: BoostingRun, state: State, curves: Curves) -> Iterator[Notice]:
    learner, rate, losses = run.learner, run.learner.learning_rate, curves.train_loss
    if not run.ended(state):
        return
    if state.stopped or (rate > 0.1 and losses[-1] > losses.min() + 0.2 * losses[0]) or (rate >= 2 and not run.classes):
        limit = "" if run.classes else " Only rates below 2 shrink the residuals."
        sentence = f"Rate {figure(rate)} is too high: the trees overshoot what they correct.{limit}"
        yield Notice("divergence", sentence, (rate_remedy(0.1),))
    elif rate * learner.n_estimators < 1 and losses[-1] > 0.25 * losses[0]:
        rounds = counted(learner.n_estimators, "round")
        sentence = f"Rate {figure(rate)} is too low for {rounds}: much of each residual is left."
        yield Notice("slow", sentence, (rate_remedy(min(10 / learner.n_estimators, 1.0)),), suspected=True)
    else:
        yield from too_shallow(curves, run.classes, learner.max_depth, run.members[0].tree.height)
        shallower = [] if learner.max_depth == 1 else [depth_remedy(1)]
        yield from overfitting(curves, rate_remedy(min(rate / 3, 2 / learner.n_estimators)), *shallower)
