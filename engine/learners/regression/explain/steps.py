"""A regression's steps: each one's card and working, and its row in the Steps table."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ....core import roles
from ....core.roles import Cell
from ....explain.explanation import Explanation
from ....explain.expression import Mark
from ....explain.notation import counted, digits_apart, figure, without_quoting
from ....explain.working import Section
from ....optimizers import explain as descent
from ....optimizers.descent import DescentState
from ...linear.working import finish_sentence, minimum_section
from ..algorithm import RegressionRun
from . import parts
from .coordinates import explain_coordinate
from .descent import SquaredErrorSlopes
from .exact import exact_sections

_EXPLAINED_WEIGHTS = 4


@roles.explain_step.register
def explain_step(
    run: RegressionRun, before: DescentState | None, after: DescentState, focus: Mark | None
) -> Explanation:
    if before is None:
        return _explain_start(run, after)
    if after.stopped and after.parameters is run.best_weights:
        return _explain_exact_fit(run, before, after)
    if run.learner.method == "cd":
        return explain_coordinate(run, before, after)
    if after.stopped == "diverged" and np.array_equal(after.parameters, before.parameters):
        sentence = f"At rate {figure(run.rate)} this step would make J enormous, so the weights stay and the run stops."
        return Explanation(sentence, sections=lambda: SquaredErrorSlopes(run, before).sections(0))
    return _explain_descent(run, before, after, focus)


def _explain_start(run: RegressionRun, state: DescentState) -> Explanation:
    cost = parts.cost_formulas(run, state)
    return Explanation(
        "Nothing is learned in this run yet. J measures how far this first guess misses the points.",
        cost,
        sections=lambda: [parts.set_up(run, state.parameters), parts.cost_section(run, state, cost, folded=False)],
    )


def _explain_exact_fit(run: RegressionRun, before: DescentState, after: DescentState) -> Explanation:
    *error, cost = parts.cost_formulas(run, after)
    sentence = "Least squares solves for the weights at which every slope of J is 0, in one step."
    if run.descends:
        so_far = "has almost arrived" if after.index < run.limit else f"has had its {counted(run.limit, 'iteration')}"
        sentence = f"Descent {so_far}, so this last step solves for the bottom of J: the least-squares fit."
        digits = digits_apart([run.objective(before), run.objective(after)])
        cost = replace(cost, remark=f"it was {figure(run.objective(before), digits)}", digits=digits)
    if run.learner.method == "cd":
        sentence = finish_sentence(run, after)

    def sections() -> list[Section]:
        if not (run.schedule.l1 and run.learner.degree):
            return exact_sections(run, after, (*error, cost))
        slopes = SquaredErrorSlopes(run, after)
        how = "With the zeros and the other weights' signs known, the bottom solves linear equations. They give:"
        return [
            parts.set_up(run, after.parameters, weights_are=how),
            slopes.errors_section(),
            minimum_section(run, after, range(len(after.parameters)), run.weight_name, slopes.slope),
            parts.cost_section(run, after, (*error, cost)),
            parts.equation_section(run, after),
        ]

    return Explanation(sentence, (*error, cost), sections=sections)


def _explain_descent(run: RegressionRun, before: DescentState, after: DescentState, focus: Mark | None) -> Explanation:
    slopes, cost = SquaredErrorSlopes(run, before), parts.cost_formulas(run, after)
    columns, chosen = slopes.names, descent.focused_weight(run, before, after, focus)
    shown: Sequence[int] = (0, chosen or 1) if len(columns) >= _EXPLAINED_WEIGHTS else range(len(columns) + 1)
    if run.learner.method == "adam" or run.schedule.l1:  # one weight's lines fill the card
        shown = (chosen,)
    lines = [line for j in shown for line in (slopes.slope(j), *slopes.update(after, j))]
    method = run.learner.method
    if method == "newton":
        sentence = "Newton's method finds the step d from J's slopes g and curvatures. J is a bowl, so one is enough."
    elif run.takes_batches:
        sentence = (
            f"The errors of {counted(len(slopes.rows), 'row')} give each slope g, and each weight steps against it."
        )
        if after.stopped == "converged":
            sentence = "J has not fallen for 11 epochs, so the run ends. Batches never quite settle on the bottom."
    elif after.stopped == "converged" and run.model(after).reads_like(run.model_at(run.best_weights)):
        sentence = "After this step the slopes of J are almost 0: descent has reached the bottom."
    elif after.stopped == "converged":
        sentence = "The curve is within the tolerance of the best one, so descent stops a little short of the bottom."
    else:
        sentence = f"Each weight steps against its slope g of J, at rate η = {figure(run.rate)}."
    if columns and not run.basis.inputs.is_identity:
        sentence += (
            f" The weights {run.weight_letter} act on standardised inputs, such as {without_quoting(columns[0])}."
        )

    def sections() -> list[Section]:
        lit = chosen if focus and focus.kind == "weight" else None
        return [
            *slopes.sections(chosen),
            *(slopes.newton_sections(after) if method == "newton" else ()),
            Section("Update", descent.update_blocks(run, before, after, run.weight_name, lit)),
            parts.cost_section(run, after, cost),
            parts.equation_section(run, after),
        ]

    return Explanation(sentence, (*lines, *cost), descent.batch_marks(run, slopes.rows), sections)


@roles.table_columns.register
def table_columns(run: RegressionRun) -> Sequence[str]:
    return [*descent.parameter_columns(run), "J"]


@roles.table_row.register
def table_row(run: RegressionRun, before: DescentState, after: DescentState) -> Sequence[Cell]:
    return [*descent.parameter_row(run, before, after), run.objective(after)]
