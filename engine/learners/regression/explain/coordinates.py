"""A step of coordinate descent: one soft threshold."""

import numpy as np

from ....core.set_up import row_name
from ....explain.explanation import Explanation
from ....explain.expression import Expression, Number
from ....explain.formula import Formula
from ....explain.notation import without_quoting
from ....explain.sums import products
from ....explain.working import Block, Details, Row, Section, ValueTable
from ....optimizers.descent import DescentState
from ....optimizers.explain import SOFT_THRESHOLD
from ...linear.working import lines_or_table, sweep_sentence, terms_written, thresholded
from ..algorithm import RegressionRun
from . import parts
from .exact import mean_formula, sum_of_products


def explain_coordinate(run: RegressionRun, before: DescentState, after: DescentState) -> Explanation:
    i = before.index % run.steps_per_epoch  # among the slopes
    moments, w, names = run.moments, run.weight_letter, run.model(before).column_names
    x, name, others = names[i], run.weight_name(i + 1), before.parameters[1:].copy()
    others[i] = 0.0
    across, up = run.inputs[:, i + 1] - moments.x_means[i], run.targets - moments.y_mean
    explained = run.inputs[:, 1:] @ others - moments.x_means @ others
    residuals, dx = up - explained, f"{x} − mean"

    pull = before.memory[0][i] + moments.xx[i, i] * before.parameters[i + 1]
    work = products(across, residuals, run.row_mark, run.row_mark, terms_written(len(across)))
    c, size = Formula("c", pull, f"Σ({dx}) · r", work), sum_of_products(run, "h", f"Σ({dx})²", across, across)
    top, bottom = f"S(c, {run.l1_symbol})" if run.schedule.l1 else "c", "h"
    divisor: Expression = Number(size.result)
    if run.schedule.l2:
        bottom, divisor = f"(h + {run.l2_symbol})", divisor + run.schedule.l2
    update = thresholded(name, after.parameters[i + 1], f"{top} / {bottom}", pull, run.schedule.l1, divisor, i + 1)
    work = moments.y_mean - products(after.parameters[1:], moments.x_means, lambda k: parts.weight_mark(k + 1))
    intercept = Formula(f"{w}₀", after.parameters[0], f"ȳ − Σ {w} · mean", work, parts.weight_mark(0), assigns=True)
    cost = parts.cost_formulas(run, after)

    def row(at: int) -> Row:
        mark, rule = run.row_mark(at), "y − ȳ"
        work = Number(run.targets[at], mark) - moments.y_mean
        if len(on := np.flatnonzero(others)):
            rule += f" − Σ {w} · (term − mean)"
            work -= products(others[on], run.inputs[at, on + 1] - moments.x_means[on])
        cells = (
            Formula(dx, across[at], work=Number(run.inputs[at, i + 1], mark) - moments.x_means[i]),
            Formula("r", residuals[at], rule, work),
            Formula(f"({dx}) · r", across[at] * residuals[at], work=Number(across[at]) * residuals[at]),
            Formula(f"({dx})²", across[at] ** 2, work=Number(across[at]) ** 2),
        )
        return Row((row_name(run, at), run.inputs[at, i + 1], run.targets[at], *cells), mark)

    def mean(k: int) -> Formula:
        return mean_formula(run, names[k], run.inputs[:, k + 1], f"mean of {names[k]}")

    def sections() -> list[Section]:
        means: list[Block] = [mean_formula(run, "y", run.targets, "ȳ"), mean(i)]
        if len(names) > 1:
            means.append(Details("The mean of every term", lambda: lines_or_table(mean, len(names))))
        titles, footer = ("row", x, "y", dx, "r", f"({dx}) · r", f"({dx})²"), ("sum", *[""] * 4, pull, size.result)
        residual = (
            f"The residual r is what is left of y once its mean and every term but {without_quoting(x)} are taken away."
        )
        table = ValueTable(titles, len(across), row, footer=footer)
        rule = [SOFT_THRESHOLD] if run.schedule.l1 else []
        return [
            parts.set_up(run, before.parameters),
            Section("Means", means),
            Section(f"The pull on {name}", [residual, table, c, size]),
            Section("Update", [*rule, update, intercept]),
            parts.cost_section(run, after, cost),
            parts.equation_section(run, after),
        ]

    return Explanation(sweep_sentence(run, after, i + 1), (c, size, update), (parts.weight_mark(i + 1),), sections)
