"""What can go wrong with a random forest."""

from collections.abc import Iterator

from ....core import roles
from ....core.curves import Curves
from ....core.run import State
from ....explain.notation import counted, percent
from ....explain.notice import Notice, Remedy
from ..advice import too_shallow
from .algorithm import ForestRun


@roles.diagnose.register
def _diagnose(run: ForestRun, state: State, curves: Curves) -> Iterator[Notice]:
    learner, width = run.learner, run.prepared.shape[1]
    if not run.ended(state):
        return
    if not learner.bootstrap and run.tries == width and state.index > 1:
        sentence = "Every tree sees the same points and the same inputs, so the trees differ only in ties."
        yield Notice("clones", sentence, (Remedy("Use bootstrap samples", {"bootstrap": True}),))
    height = max(member.tree.height for member in run.members)
    yield from too_shallow(curves, run.problem.class_count, learner.max_depth, height)
    unjudged = 1 - run.out_of_bag(state.index)[-1].rows / len(run.problem)
    if learner.bootstrap and unjudged > 0.05 and state.index < 10:
        sentence = (
            f"With only {counted(state.index, 'tree')} the vote is unsteady, and {percent(unjudged)} of the points "
            "are in every sample, so they have no out-of-bag answer."
        )
        yield Notice("few trees", sentence, (Remedy("Grow 100 trees", {"n_estimators": 100}),))
