"""The working of an exact fit: by x̄, ȳ, Sxy and Sxx for a straight line, and else by the normal equations."""

from collections.abc import Sequence

import numpy as np

from ....arrays import Floats
from ....core.set_up import row_name, rows_table
from ....explain.expression import Expression, Number, total
from ....explain.formula import Formula
from ....explain.notation import ROUNDING_ERROR, subscript
from ....explain.sums import products, shortened, summed
from ....explain.working import Block, Row, Rule, Section, ValueTable
from ....optimizers.descent import DescentState
from ...linear.equations import Equations
from ...linear.working import rows_sentence, terms_written
from ..algorithm import RegressionRun
from ..model import RegressionModel, weight_letter
from . import parts

_HIGHEST_PLAIN_DEGREE = 3  # higher powers of x as given lose too many digits
_LARGEST_PLAIN = 1e6  # of an input, in its own deviations from 0, and of its size


def exact_sections(run: RegressionRun, state: DescentState, cost: Sequence[Formula]) -> list[Section]:
    model, design = _as_worked(run, state)
    rescaled = weight_letter(model.basis) != run.weight_letter
    if weight_letter(model.basis) == "w":
        rules = Rule(f"ŷ = {parts.model_rule(model)}", "the model"), *parts.cost_rules(run, "w")
        set_up = Section("Set-up", [rows_sentence(run), *rules])
    else:
        set_up = parts.set_up(run, None)
    if run.basis.degree == 1 and design.shape[1] == 2 and np.ptp(design[:, 1]):
        solving = _line_sections(run, model, design[:, 1])
    else:
        solving = _normal_sections(run, model, design)
    equation = Section("The equation", [model.equation()]) if rescaled else parts.equation_section(run, state)
    residuals = [*parts.residual_blocks(run, model, design), *parts.with_penalty(run, state, cost)]
    return [set_up, *solving, equation, Section("Residuals and cost", residuals)]


def _as_worked(run: RegressionRun, state: DescentState) -> tuple[RegressionModel, Floats]:
    """The model and its columns. Scaling does not change an unpenalised fit, so that is worked in the data's units."""
    model, degree, scaling = run.model(state), run.basis.degree, run.basis.inputs
    if run.weight_letter == "w" or run.learner.alpha or not model.unique or degree > _HIGHEST_PLAIN_DEGREE:
        return model, run.inputs
    if (np.abs(scaling.centre) / scaling.scale).max(initial=0) ** degree > _LARGEST_PLAIN:
        return model, run.inputs
    plain = model.unscaled()
    return plain, plain.basis.design(run.schema.preparation.encode(run.problem.inputs))


def mean_formula(run: RegressionRun, symbol: str, values: Floats, name: str) -> Formula:
    return Formula(name, values.mean(), f"Σ{symbol} / m", summed(values, run.row_mark) / len(values))


def sum_of_products(run: RegressionRun, name: str, rule: str, left: Floats, right: Floats) -> Formula:
    """A sum whose terms cancel but for rounding is 0, as it is by hand."""
    value = float(left @ right)
    if abs(value) <= ROUNDING_ERROR * float(np.abs(left) @ np.abs(right)):
        value = 0.0
    if left is right:
        terms = shortened(len(left), 5, lambda i: Number(left[i], run.row_mark(i)) ** 2, lambda i: left[i:] @ left[i:])
        return Formula(name, value, rule, total(terms))
    return Formula(name, value, rule, products(left, right, run.row_mark, run.row_mark, terms_written(len(left))))


def _line_sections(run: RegressionRun, model: RegressionModel, values: Floats) -> list[Section]:
    w, x = weight_letter(model.basis), "x" if weight_letter(model.basis) == "w" else "z"
    x_bar = f"{x}\N{COMBINING MACRON}"
    x_mean, y_mean = mean_formula(run, x, values, x_bar), mean_formula(run, "y", run.targets, "ȳ")
    across, up = values - x_mean.result, run.targets - y_mean.result
    dx, dy = f"{x} − {x_bar}", "y − ȳ"
    sxy = sum_of_products(run, f"S_{x}y", f"Σ({dx})({dy})", across, up)
    sxx = sum_of_products(run, f"S_{x}{x}", f"Σ({dx})²", across, across)

    def row(at: int) -> Row:
        mark = run.row_mark(at)
        cells = (
            Formula(dx, across[at], work=Number(values[at], mark) - x_mean.result),
            Formula(dy, up[at], work=Number(run.targets[at], mark) - y_mean.result),
            Formula(f"({dx})({dy})", across[at] * up[at], work=Number(across[at]) * up[at]),
            Formula(f"({dx})²", across[at] ** 2, work=Number(across[at]) ** 2),
        )
        return Row((row_name(run, at), values[at], run.targets[at], *cells), mark)

    footer = "sum", values.sum(), run.targets.sum(), "", "", sxy.result, sxx.result
    table = ValueTable(("row", x, "y", dx, dy, f"({dx})({dy})", f"({dx})²"), len(values), row, footer=footer)
    divisor: Expression = Number(sxx.result)
    rule = f"{sxy.name} / {sxx.name}"
    if run.learner.alpha:
        divisor, rule = divisor + run.learner.alpha, f"{sxy.name} / ({sxx.name} + α)"
    slope = Formula(f"{w}₁", model.weights[1] if sxy.result else 0.0, rule, sxy.result / divisor, parts.weight_mark(1))
    work = y_mean.result - Number(slope.result, slope.mark) * x_mean.result
    intercept = Formula(f"{w}₀", work.value(17), f"ȳ − {w}₁ · {x_bar}", work, parts.weight_mark(0))
    return [
        Section("Means", [x_mean, y_mean]),
        Section("Deviations from the means", [table, sxy, sxx]),
        Section("Slope and intercept", [slope, intercept]),
    ]


def column_symbol(names: Sequence[str], position: int) -> str:
    return names[position - 1] if position else "1"


def _normal_sections(run: RegressionRun, model: RegressionModel, design: Floats) -> list[Section]:
    w, names, alpha = weight_letter(model.basis), model.column_names, run.learner.alpha

    def entry(j: int, k: int) -> Formula:
        rule = f"Σ {column_symbol(names, j)} · {column_symbol(names, k)}"
        line = sum_of_products(run, f"A_({j},{k})", rule, design[:, j], design[:, k])
        if j != k or not j or not alpha:
            return line
        assert line.work is not None
        return Formula(line.name, line.result + alpha, f"{rule} + α", line.work + alpha)

    def row(j: int) -> Floats:
        sums = design[:, j] @ design
        sums[np.abs(sums) <= ROUNDING_ERROR * np.sqrt(sums[j] * squares)] = 0.0
        sums[j] += alpha * run.penalised[j]
        return sums

    def right(j: int) -> Formula:
        return sum_of_products(run, f"b{subscript(j)}", f"Σ {column_symbol(names, j)} · y", design[:, j], run.targets)

    squares = np.einsum("ij,ij->j", design, design)
    unknowns = [f"{w}{subscript(j)}" for j in range(design.shape[1])]
    equations = Equations(unknowns, model.weights, row, entry, right, "b", parts.weight_mark)
    matrix = Rule("A = XᵀX + α · I,  b = Xᵀy", "but the first entry gets no α") if alpha else Rule("A = XᵀX,  b = Xᵀy")
    blocks: list[Block] = [
        "X has a row for each training row: a 1, and then the model's terms.",
        _design_table(run, names, design),
        Rule(f"A · {w} = b", "holds where every slope of J is 0"),
        matrix,
        *equations.table(),
    ]
    solving = equations.solving()
    if not model.unique:
        solving.append("Other weights solve them too. These are the smallest on standardised columns.")
    return [Section("The normal equations", blocks), Section("Solving them", solving)]


def _design_table(run: RegressionRun, names: Sequence[str], design: Floats) -> ValueTable:
    if len(names) > 5:
        return rows_table(run, inputs=False)

    def row(at: int) -> Row:
        return Row((row_name(run, at), *design[at].tolist(), run.targets[at]), run.row_mark(at))

    return ValueTable(("row", "1", *names, "y"), len(design), row)
