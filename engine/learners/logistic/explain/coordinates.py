"""A step of coordinate descent: one soft threshold."""

from functools import partial

from ....explain.explanation import Explanation
from ....explain.expression import Expression, Mark, Number
from ....explain.formula import Formula
from ....explain.working import Section
from ....optimizers.descent import DescentState
from ....optimizers.explain import SOFT_THRESHOLD, explain_cost
from ...linear.working import finish_sentence, minimum_section, sweep_sentence, thresholded
from ..algorithm import LogisticRun
from ..lasso import LogisticCoordinates
from .parts import Slopes, cost_section, set_up
from .symbols import term_symbol, weight_symbol


def explain_coordinate(run: LogisticRun, before: DescentState, after: DescentState) -> Explanation:
    optimizer, rows = run.schedule.optimizer, len(run.inputs)
    assert isinstance(optimizer, LogisticCoordinates)
    at, slopes = optimizer.order[before.index % run.steps_per_epoch], Slopes(run, before)
    term, w = at // run.shape[1], Number(before.parameters[at], Mark("weight", at))
    x, column, letter = term_symbol(slopes.model, term), run.inputs[:, term], run.weight_name(at).partition(" ")[0]

    rule, work = slopes.data_slope(at)
    g = Formula("g", run.gradient_after(before)[at] - run.l2[at] * w.exact, rule, work, w.mark)
    rule = f"(Σ q · {x}²) / 4m" if run.class_weights else f"Σ{x}² / 4m"
    h = Formula("h", optimizer.curvatures[term], rule, slopes.weighted_sum(column, column) / (4 * Number(rows)))
    c = Formula("c", h.result * w.exact - g.result, f"h · {letter} − g", h.result * w - g.result)
    top, bottom, limits = "c", "h", []
    divisor: Expression = Number(h.result)
    if run.l1[at]:
        top, limits = "S(c, τ)", [Formula("τ", run.l1[at], f"{run.l1_symbol} / m", Number(run.schedule.l1) / rows)]
    if run.l2[at]:
        bottom, divisor = f"(h + {run.l2_symbol} / m)", divisor + Number(run.schedule.l2) / rows
    update = thresholded(letter, after.parameters[at], f"{top} / {bottom}", c.result, run.l1[at], divisor, at)

    def sections() -> list[Section]:
        why = "The slope of the cross-entropy along this weight is g, and it never bends by more than h."
        return [
            set_up(run, before.parameters),
            slopes.errors_section(),
            Section(f"The pull on {run.weight_name(at)}", [why, g, h, c]),
            Section("Update", [*limits, *([SOFT_THRESHOLD] if limits else []), update]),
            cost_section(run, after, explain_cost(run, after, run.loss_name)),
        ]

    return Explanation(sweep_sentence(run, after, at), (g, h, c, *limits, update), (Mark("weight", at),), sections)


def explain_finish(run: LogisticRun, after: DescentState) -> Explanation:
    """The last step, which goes straight to the minimum."""
    cost = explain_cost(run, after, run.loss_name)

    def sections() -> list[Section]:
        slopes = Slopes(run, after)
        found = "Newton's method, with a lasso solved at each of its steps, finds these weights:"
        symbol = partial(weight_symbol, slopes.model)
        return [
            set_up(run, after.parameters, weights_are=found),
            slopes.errors_section(),
            minimum_section(run, after, run.order, symbol, slopes.slope),
            cost_section(run, after, cost),
        ]

    return Explanation(finish_sentence(run, after), (cost,), sections=sections)
