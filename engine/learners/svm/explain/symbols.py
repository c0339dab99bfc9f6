"""The symbols and lines that an SVM's steps and predictions share."""

from collections.abc import Callable, Sequence

import numpy as np

from ....arrays import Floats
from ....explain.expression import Expression, Mark, Number, sqrt, total
from ....explain.formula import Formula
from ....explain.notation import figure, in_full, subscript, weight_symbol
from ....explain.sums import products, shortened
from ....explain.working import Block, Row, Rule, ValueTable
from ..kernels import Kernel, Linear, Polynomial, Radial
from ..model import Machine, SVMModel

_WEIGHTS_WRITTEN_OUT = 4
_MOST_TERMS = 5
_MOST_INPUT_COLUMNS = 4


def letter(model: SVMModel) -> str:
    """Textbooks write α ≥ 0 for classes, and its signed form β for regression."""
    return "β" if model.classes is None else "α"


def signed(model: SVMModel) -> str:
    """A multiplier with its sign, as it is written inside a rule."""
    return "β" if model.classes is None else "α · y"


def shown(model: SVMModel, beta: float) -> float:
    """The value of `letter`."""
    return beta if model.classes is None else abs(beta)


def is_scaled(model: SVMModel) -> bool:
    return not model.schema.preparation.scaling.is_identity


def bias_symbol(model: SVMModel) -> str:
    """b, with a tilde if the machine's inputs are standardised or measured from another origin."""
    moved = isinstance(model.kernel, Linear) and bool(model.kernel.origin.any())
    return weight_symbol("b", moved or is_scaled(model))


def w_symbol(model: SVMModel) -> str:
    return weight_symbol("w", is_scaled(model))


def input_columns(model: SVMModel) -> list[str]:
    """The titles of the inputs in a table of support vectors. There are none if they would make it too wide."""
    preparation = model.schema.preparation
    return list(preparation.quoted_symbols) if len(preparation.features) <= _MOST_INPUT_COLUMNS else []


def kernel_blocks(model: SVMModel) -> list[Block]:
    kernel: Kernel = model.kernel
    origin = np.zeros(len(model.schema.preparation.features))
    remarks = ["on the standardised inputs"] if is_scaled(model) else []
    if isinstance(kernel, Radial | Polynomial):
        remarks.append(f"γ = {figure(kernel.gamma, 6)}")
    if isinstance(kernel, Polynomial):
        remarks += [f"c = {in_full(kernel.constant)}", f"d = {kernel.degree}"]
    return [Rule(f"K(x, x′) = {kernel.worked(origin, origin, None)[0]}", ", ".join(remarks))]


def score_rule(model: SVMModel) -> Rule:
    multiplier = "βₖ" if model.classes is None else "αₖ · yₖ"
    return Rule(f"f(x) = Σ {multiplier} · K(xₖ, x) + {bias_symbol(model)}", "over the training points k")


def labels_sentence(model: SVMModel, machine: Machine) -> str:
    earlier, later = map(model.class_name, machine.pair)
    return f"The label y is 1 for class {later} and −1 for class {earlier}."


def weighted(model: SVMModel, betas: Floats, values: Floats, mark: Callable[[int], Mark]) -> Expression:
    """Σ α·y·value, or Σ β·value."""

    def term(k: int) -> Expression:
        multiplier = Number(shown(model, betas[k]), mark(k))
        return (multiplier if model.classes is None else multiplier * np.sign(betas[k])) * values[k]

    return total(shortened(len(betas), _MOST_TERMS, term, lambda k: betas[k:] @ values[k:]))


def in_user_units(model: SVMModel, kernel: Linear, machine: Machine) -> tuple[Floats, float]:
    """A linear machine's w and b, for the inputs as they were given."""
    scaling = model.schema.preparation.scaling
    weights = kernel.normal(model.support_vectors[model.places(machine)], machine.betas) / scaling.scale
    return weights, float(machine.bias - weights @ scaling.undo(kernel.origin))


def weight_blocks(model: SVMModel, kernel: Linear, machine: Machine) -> list[Block]:
    """A linear machine's w, from its support vectors."""
    preparation, places, w = model.schema.preparation, model.places(machine), w_symbol(model)
    vectors, rows = model.support_vectors[places], model.support_rows[places]
    normal, names = kernel.normal(vectors, machine.betas), [feature.name for feature in preparation.features]

    def weight(i: int) -> Formula:
        work = weighted(model, machine.betas, vectors[:, i] - kernel.origin[i], lambda k: Mark("row", int(rows[k])))
        given = preparation.quoted_symbols[i]
        given = f"({given} − first point's)" if kernel.origin[i] else given
        return Formula(w + subscript(i + 1), normal[i], f"Σ {signed(model)} · {given}", work)

    return _each_weight(weight, names)


def user_unit_blocks(model: SVMModel, kernel: Linear, machine: Machine) -> list[Block]:
    """A linear machine's w and b in the data's units. Empty if it was trained in those."""
    if bias_symbol(model) == "b":
        return []
    preparation, w = model.schema.preparation, w_symbol(model)
    normal = kernel.normal(model.support_vectors[model.places(machine)], machine.betas)
    names = [feature.name for feature in preparation.features]
    weights, bias = in_user_units(model, kernel, machine)

    def unscaled(i: int) -> Formula:
        work = Number(normal[i]) / preparation.scaling.scale[i]
        return Formula(f"w{subscript(i + 1)}", weights[i], f"{w}{subscript(i + 1)} / sd", work)

    centre = "first point" if kernel.origin.any() else "mean"
    work = Number(machine.bias) - products(weights, preparation.scaling.undo(kernel.origin))
    return [
        "In the data's own units:",
        *(_each_weight(unscaled, names) if is_scaled(model) else []),
        Formula("b", bias, f"{bias_symbol(model)} − Σ w · {centre}", work),
    ]


def _each_weight(formula: Callable[[int], Formula], names: Sequence[str]) -> list[Block]:
    if len(names) <= _WEIGHTS_WRITTEN_OUT:
        return [formula(i) for i in range(len(names))]

    def row(i: int) -> Row:
        line = formula(i)
        return Row((Rule(line.name), names[i], line))

    return [formula(0), ValueTable(("weight", "of", "value"), len(names), row)]


def margin_formula(model: SVMModel, squared_norm: float) -> Block:
    if squared_norm <= 0:
        return f"While {w_symbol(model)} is 0, the margin has no edges."
    space = "in standardised units" if is_scaled(model) else ""
    remark = space if isinstance(model.kernel, Linear) else "in the kernel's feature space"
    rule = f"2 / ‖{w_symbol(model)}‖"
    return Formula("margin width", 2 / squared_norm**0.5, rule, 2 / sqrt(squared_norm), remark=remark)
