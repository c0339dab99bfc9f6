"""The logistic model's weights as a table."""

from ...core import roles
from ...core.weight_blocks import BIAS, WeightBlock
from .model import LogisticModel


@roles.weight_blocks.register
def weight_blocks(model: LogisticModel, count: int) -> list[WeightBlock]:
    symbols = model.schema.preparation.symbols
    terms = [model.terms.name(term, symbols) for term in range(len(model.terms))]
    return [WeightBlock.of_matrix(model.unit_classes(), [*terms, BIAS])]
