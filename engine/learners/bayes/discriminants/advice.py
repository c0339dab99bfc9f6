"""What may be wrong with a discriminant run: above all, a covariance with no inverse."""

from collections.abc import Iterator

from ....core import roles
from ....core.curves import Curves
from ....core.diagnosis import overfitting
from ....core.run import State
from ....explain.notation import figure, percent
from ....explain.notice import Notice, Remedy
from ...mlp import MLP
from .algorithm import DiscriminantRun
from .explain.steps import why_singular
from .settings import LDA, QDA

_POOR_ACCURACY = 0.8


@roles.diagnose.register
def diagnose(run: DiscriminantRun, state: State, curves: Curves) -> Iterator[Notice]:
    if not run.ended(state):
        return
    learner, accuracy = run.learner, float(curves.train_score[-1])
    pooling = () if learner.pools else (Remedy("Share one covariance: LDA", learner=LDA),)
    if run.covariances.singular:
        sentence = f"{why_singular(run)} It is only widened a little, which makes the answers far too sure."
        yield Notice("singular", sentence, (_shrink(0.1), _shrink(0.001), *pooling))
    elif accuracy < _POOR_ACCURACY:
        shapes = "one ellipse that all of them share" if learner.pools else "one ellipse each"
        freeing = (Remedy("Try QDA", learner=QDA),) if learner.pools else ()
        yield Notice(
            "shape",
            f"The run ends with only {percent(accuracy)} of the training points right: {shapes} may not describe "
            "the classes.",
            (*freeing, Remedy("Try the MLP", learner=MLP)),
            suspected=True,
        )
    elif learner.shrinkage < 0.3 and run.divisors.min() < 10 * len(run.covariances.columns):
        yield from overfitting(curves, _shrink(0.3), *pooling)


def _shrink(shrinkage: float) -> Remedy:
    return Remedy(f"Use shrinkage {figure(shrinkage)}", {"shrinkage": shrinkage, "scaled_shrinkage": True})
