"""From means and covariances to the classes' scores: the parts that the last step and every prediction share."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from itertools import combinations_with_replacement

from .....arrays import Floats
from .....explain.expression import Mark, Number, ln
from .....explain.formula import Formula
from .....explain.notation import literal, subscript
from .....explain.sums import products
from .....explain.working import Block, Details, Entry, Rule, ValueTable
from ...explain.class_tables import class_names, class_symbol, cross_table, each_class, each_class_and, left_out_note
from ..covariance import within
from ..model import DiscriminantModel

SIGMA = literal("Σ")  # a covariance, which must not be typeset as a sum
_MOST_OPEN_CLASSES = 3


def input_names(model: DiscriminantModel) -> list[str]:
    """The names of all prepared columns."""
    return [feature.name for feature in model.schema.preparation.features]


def used_names(model: DiscriminantModel) -> list[str]:
    names = input_names(model)
    return [names[column] for column in model.columns]


def left_out(model: DiscriminantModel) -> list[Block]:
    used = set(model.columns.tolist())
    names = [name for column, name in enumerate(input_names(model)) if column not in used]
    return left_out_note(names, "An input that is constant, or fixed by the others, tells nothing new.")


def input_pairs(inputs: int) -> list[tuple[int, int]]:
    """The entries of a symmetric matrix, on and above its diagonal."""
    return list(combinations_with_replacement(range(inputs), 2))


def matrix_table(symbol: str, names: Sequence[str], cell: Callable[[int, int], Entry]) -> ValueTable:
    return cross_table((symbol, "with", "value"), names, names, cell)


def for_each_class(model: DiscriminantModel, blocks: Callable[[int], list[Block]]) -> list[Block]:
    """Each class's blocks under its name. With more than a few classes, they open on demand."""
    names = class_names(model)
    if len(names) <= _MOST_OPEN_CLASSES:
        return [block for label, name in enumerate(names) for block in (f"Class {name}:", *blocks(label))]
    return [Details(f"Class {name}", partial(blocks, label)) for label, name in enumerate(names)]


def covariance_table(model: DiscriminantModel, matrix: int) -> ValueTable:
    assert model.covariances is not None
    covariance = within(model.covariances[matrix], model.columns)
    return matrix_table(SIGMA, used_names(model), lambda i, j: covariance[i, j])


def inverse_blocks(model: DiscriminantModel, matrix: int) -> list[Block]:
    """Σ⁻¹ and, where the scores need it, ln |Σ|. Up to two inputs, they are worked as by hand."""
    assert model.covariances is not None
    factor, names = model.factors[matrix], used_names(model)
    entries, log, inverse = within(model.covariances[matrix], model.columns), factor.log_determinant, factor.inverse
    logarithm = Formula(f"ln det {SIGMA}", log)
    blocks: list[Block]
    if len(names) == 1:
        blocks = [Formula(f"{SIGMA}⁻¹", inverse[0, 0], work=1 / Number(entries[0, 0]))]
        logarithm = Formula(f"ln det {SIGMA}", log, work=ln(entries[0, 0]))
    elif len(names) == 2 and abs(log) < 200:
        determinant = math.exp(log)

        def cell(i: int, j: int) -> Formula:
            top = entries[1 - i, 1 - j] if i == j else -entries[0, 1]
            rule = f"{SIGMA}{subscript(2 - i) * 2} / det {SIGMA}" if i == j else f"−{SIGMA}₁₂ / det {SIGMA}"
            name = f"({SIGMA}⁻¹){subscript(i + 1)}{subscript(j + 1)}"
            return Formula(name, inverse[i, j] if top else 0.0, rule, Number(top) / determinant)

        work = Number(entries[0, 0]) * entries[1, 1] - Number(entries[0, 1]) ** 2
        blocks = [
            Formula(f"det {SIGMA}", determinant, f"{SIGMA}₁₁ · {SIGMA}₂₂ − {SIGMA}₁₂²", work),
            matrix_table(f"{SIGMA}⁻¹", names, cell),
        ]
        logarithm = Formula(f"ln det {SIGMA}", log, work=ln(determinant))
    else:
        method = "The inverse is found by Cholesky's method, which is too long to write out. Σ times it is I."
        blocks = [method, matrix_table(f"{SIGMA}⁻¹", names, lambda i, j: inverse[i, j])]
    return blocks if model.is_linear else [*blocks, logarithm]


def _offsets(model: DiscriminantModel) -> Floats:
    assert model.means is not None
    return model.used(model.means) - model.linear.origin


def linear_blocks(model: DiscriminantModel) -> list[Block]:
    """Each class's weights and bias."""
    (origin, weights, biases), names, means = model.linear, used_names(model), _offsets(model)
    inverse = model.factors[0].inverse

    def weight(i: int, label: int) -> Formula:
        name = f"w({literal(names[i])}) for {class_symbol(model, label)}"
        return Formula(name, weights[label, i], work=products(inverse[i], means[label]), mark=Mark("class", label))

    def bias(label: int) -> Formula:
        work = ln(model.priors[label]) - Number(0.5) * products(means[label], weights[label])
        return Formula(f"b for {class_symbol(model, label)}", biases[label], work=work, mark=Mark("class", label))

    blocks: list[Block] = [f"The classes share {SIGMA}, so their squares of x cancel, and each score δ is linear."]
    if origin.any():
        blocks += [
            "The classes lie far from 0. To keep the digits, x and μ are from here on measured from their centre c.",
            cross_table(("input", "", "c"), names, ["c"], lambda i, _: origin[i]),
        ]
    rule = Rule(f"δ = w · x + b,  w = {SIGMA}⁻¹ μ,  b = ln P(class) − ½ · μ · w")
    return [*blocks, rule, *each_class_and(model, "w", names, weight), *each_class(model, "b", bias)]


def boundary_formulas(model: DiscriminantModel) -> list[Formula]:
    """Between two classes with one covariance: the terms of δ₂ − δ₁ = 0 or, with one input, the place itself."""
    (origin, weights, biases), names = model.linear, used_names(model)
    if len(names) == 1 and weights[1, 0] != weights[0, 0]:
        work = (Number(biases[0]) - biases[1]) / (Number(weights[1, 0]) - weights[0, 0])
        place = origin[0] + (biases[0] - biases[1]) / (weights[1, 0] - weights[0, 0])
        return [Formula(literal(names[0]), place, work=origin[0] + work if origin[0] else work, remark="the boundary")]
    terms = [(f"Δw({literal(name)})", weights[:, i]) for i, name in enumerate(names)] + [("Δb", biases)]
    return [Formula(name, later - earlier, work=Number(later) - earlier) for name, (earlier, later) in terms]
