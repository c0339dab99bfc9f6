"""How logistic regression's terms, weights and scores are written."""

from ....arrays import Floats
from ....core.set_up import for_unit
from ....explain.expression import Mark, Number
from ....explain.formula import Formula
from ....explain.notation import subscript
from ....explain.sums import products
from ..model import LogisticModel


def term_symbol(model: LogisticModel, term: int) -> str:
    """What the arithmetic calls a column of the design. A product that was standardised is φ."""
    if term == len(model.terms):
        return "1"
    if term >= model.terms.width and not model.terms.scaling.is_identity:
        return f"φ{subscript(term + 1)}"
    return model.terms.name(term, model.schema.preparation.quoted_symbols)


def weight_symbol(model: LogisticModel, position: int) -> str:
    return for_unit(model, model.weight_name(position).partition(" ")[0], position % model.matrix.shape[1])


def score_rule(model: LogisticModel) -> str:
    return f"Σ {model.symbol('w')} · term + {model.symbol('b')}"


def score_formula(model: LogisticModel, columns: Floats, unit: int) -> Formula:
    """One unit's score, for one row of the design."""
    units, weights = model.matrix.shape[1], model.matrix[:, unit]
    work = products(weights[:-1], columns[:-1], lambda i: Mark("weight", i * units + unit))
    work += Number(weights[-1], Mark("weight", len(model.terms) * units + unit))
    return Formula(for_unit(model, "s", unit), float(columns @ weights), score_rule(model), work)
