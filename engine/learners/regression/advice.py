"""What may be wrong with a regression run."""

from collections.abc import Iterator

from ...core import roles
from ...core.curves import Curves
from ...core.diagnosis import STANDARDISE, overfitting, rate_remedy, uneven_scales
from ...explain.notation import counted, figure
from ...explain.notice import Notice, Remedy
from ...optimizers.descent import DescentState
from .algorithm import RegressionRun

_NEAR_ENOUGH = 0.02  # to the best curve, as a share of y's deviation
_NEAR_ENOUGH_IN_BATCHES = 0.3  # which always wander round it


@roles.diagnose.register
def diagnose(run: RegressionRun, state: DescentState, curves: Curves) -> Iterator[Notice]:
    learner, rows = run.learner, len(run.targets)
    exact = Remedy("Use the exact fit", {"solver": "exact"})
    if learner.l1_ratio:
        exact = Remedy("End on the exact fit", {"solver": "cd", "exact_finish": True, "max_iter": 1000, "tol": 1e-4})
    near_enough = _NEAR_ENOUGH_IN_BATCHES if run.takes_batches else _NEAR_ENOUGH
    if run.takes_batches and state.stopped == "diverged":
        sentence = f"Rate {figure(run.rate)} diverges: a step on so few rows overshoots the bottom."
        yield Notice("diverged", sentence, (rate_remedy(run.safe_rate),))
    elif learner.method in ("gd", "sgd") and run.rate >= run.stable_rate and state.stopped != "converged":
        yield Notice(
            "diverged",
            f"Rate {figure(run.rate)} diverges: each step overshoots the bottom. "
            f"The largest stable rate here is {figure(run.stable_rate, 5)}.",
            (rate_remedy(run.safe_rate),),
        )
    elif run.descends and run.ended(state) and run.shortfall(state.parameters) > near_enough:
        yield from uneven_scales(run)
        gap = f"J = {figure(run.objective(state))}, short of the exact fit's {figure(run.cost(run.best_weights))}"
        if run.rate and run.takes_batches and run.rate > 2 * run.safe_rate:
            sentence = f"At rate {figure(run.rate)} each batch throws the weights about, so the run ends at {gap}."
            yield Notice("overshooting", sentence, (rate_remedy(run.safe_rate), exact))
        elif run.rate and run.rate < run.safe_rate / 2:
            sentence = f"Rate {figure(run.rate)} is too low to arrive: the run ends at {gap}."
            yield Notice("slow", sentence, (rate_remedy(run.safe_rate), exact))
        else:
            scale = [] if learner.standardize else [STANDARDISE]
            yield Notice("short", f"Descent ends at {gap}.", (exact, *scale))

    lower = [Remedy("Lower the degree", {"degree": min(learner.degree // 2, rows - 1)})] if learner.degree > 1 else []
    penalty = Remedy("Add a penalty", {"alpha": min(max(10 * learner.alpha, 0.1), 1e12)})
    if run.is_underdetermined:
        weights = len(state.parameters)
        few = f"{counted(rows, 'training point')} cannot fix {weights} weights"
        cause = few if rows < weights else "Some inputs or points repeat what others say"
        yield Notice(
            "not unique",
            f"{cause}, so the coefficients are not unique: others fit just as well.",
            (*lower, penalty),
        )
    elif len(state.parameters) > 2:
        yield from overfitting(curves, penalty, *lower)
