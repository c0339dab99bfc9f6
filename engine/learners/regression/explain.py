"""A regression's steps and failures, in words and numbers."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from ...core.curves import Curves
from ...core.diagnosis import STANDARDISE, overfitting, rate_remedy, uneven_scales
from ...core.losses import half_squared_error
from ...explain.explanation import Explanation, Formula
from ...explain.expression import Mark, Number
from ...explain.notation import counted, digits_apart, figure
from ...explain.notice import Notice, Remedy
from ...explain.sums import products, summed
from ...optimizers.descent import DescentState

if TYPE_CHECKING:
    from .algorithm import RegressionRun

_EXPLAINED_WEIGHTS = 4
_NEAR_ENOUGH = 0.02


def _cost(run: "RegressionRun", state: DescentState) -> tuple[Formula, ...]:
    """J. With a penalty, the error that the chart shows comes first, under its own name."""
    errors, rows = run.targets - run.inputs @ state.parameters, len(run.targets)
    rule, work = "Σ(y − ŷ)² / 2m", Number(float(errors @ errors), Mark("squares", "sse")) / (2 * Number(rows))
    curve = Mark("curve", "train")
    if not run.learner.alpha:
        return (Formula("J", run.objective(state), rule, work, curve),)
    error = Formula(
        half_squared_error.name, run.mean_loss(state.parameters, run.inputs, run.targets), rule, work, curve
    )
    size = float(state.parameters[1:] @ state.parameters[1:])
    work = Number(error.result, curve) + run.learner.alpha * Number(size) / (2 * Number(rows))
    return error, Formula("J", run.objective(state), f"{error.name} + α · Σ{run.weight_letter}² / 2m", work)


def _explain_exact_finish(run: "RegressionRun", before: DescentState, after: DescentState) -> Explanation:
    descent = "has all but arrived" if after.index < run.limit else f"has had its {counted(run.limit, 'iteration')}"
    sentence = f"Descent {descent}, so this last step solves for the bottom of J: the least-squares fit."
    digits = digits_apart([run.objective(before), run.objective(after)])
    *error, cost = _cost(run, after)
    earlier = f"it was {figure(run.objective(before), digits)}"
    return Explanation(sentence, (*error, replace(cost, remark=earlier, digits=digits)))


def explain_step(
    run: "RegressionRun", before: DescentState | None, after: DescentState, focus: Mark | None
) -> Explanation:
    if before is None:
        sentence = "Nothing is learned in this run yet. J measures how far this first guess misses the points."
        return Explanation(sentence, _cost(run, after))
    if not run.descends:
        sentence = "Least squares solves for the weights at which every slope of J is 0, in one step."
        return Explanation(sentence, _cost(run, after))
    if after.stopped and after.parameters is run.best_weights:
        return _explain_exact_finish(run, before, after)
    if after.parameters is before.parameters:
        return Explanation(
            f"At rate {figure(run.rate)} this step would make J enormous, so the weights stay and the run stops."
        )

    errors = run.inputs @ before.parameters - run.targets
    columns = run.model(before).column_names
    selected = run.focused_weight(before, after, focus)
    many = len(columns) >= _EXPLAINED_WEIGHTS
    lines = []
    for j in (0, selected or 1) if many else range(len(columns) + 1):
        if j:
            rule, work = (
                f"mean((ŷ − y) · {columns[j - 1]})",
                products(errors, run.inputs[:, j], run.row_mark, run.row_mark, 3),
            )
        else:
            rule, work = "mean(ŷ − y)", summed(errors, run.row_mark, 3)
        lines.append(run.explain_gradient(before, j, rule, work / len(errors)))
        lines += run.explain_update(before, after, j, run.weight_name(j))
    if after.stopped == "converged" and run.model(after).reads_like(run.model_at(run.best_weights)):
        sentence = "After this step the slopes of J are almost 0: descent has reached the bottom."
    elif after.stopped == "converged":
        sentence = "The curve is within the tolerance of the best one, so descent stops a little short of the bottom."
    else:
        sentence = f"Each weight steps against its slope g of J, at rate η = {figure(run.rate)}."
    if columns and not run.basis.inputs.is_identity:
        sentence += f" The weights {run.weight_letter} act on standardised inputs, such as {columns[0]}."
    return Explanation(sentence, (*lines, *_cost(run, after)))


def diagnose(run: "RegressionRun", state: DescentState, curves: Curves) -> Iterator[Notice]:
    learner, rows = run.learner, len(run.targets)
    exact = Remedy("Use the exact fit", {"solver": "exact"})
    if run.descends and run.rate >= run.stable_rate and state.stopped != "converged":
        yield Notice(
            "diverged",
            f"Rate {figure(run.rate)} diverges: each step overshoots the bottom. "
            f"The largest stable rate here is {figure(run.stable_rate, 5)}.",
            (rate_remedy(run.safe_rate),),
        )
    elif run.descends and run.ended(state) and run.shortfall(state.parameters) > _NEAR_ENOUGH:
        yield from uneven_scales(run)
        gap = f"J = {figure(run.objective(state))}, short of the exact fit's {figure(run.cost(run.best_weights))}"
        if run.rate < run.safe_rate / 2:
            sentence = f"Rate {figure(run.rate)} is too low to arrive: the run ends at {gap}."
            yield Notice("slow", sentence, (rate_remedy(run.safe_rate), exact))
        else:
            scale = [STANDARDISE] * (not learner.standardize)
            yield Notice("short", f"Descent ends at {gap}.", (exact, *scale))

    lower = [Remedy("Lower the degree", {"degree": min(learner.degree // 2, rows - 1)})] * (learner.degree > 1)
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
